//! Commitments made in parts. Parts and pieces of proofs travel as JSON.

use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use seastack::{Dimensions, Hash, Part, PartData, Result};

use crate::commitments::{Commitment, Proof};
use crate::errors::OrRaise;
use crate::hashes::named;
use crate::integers::{self, Index};
use crate::table::{Bytes, Table, are_brief};
use crate::work;

#[derive(FromPyObject)]
enum Subject {
    Length(u64),
    Shapes(Vec<(usize, usize)>),
}

#[derive(FromPyObject)]
enum Data {
    Bytes(Bytes),
    Rows(Vec<Py<Table>>),
}

impl Data {
    /// A part is small enough to wait for.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        hash: Hash,
        work: impl FnOnce(PartData<'_>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let is_brief = match self {
            Self::Bytes(bytes) => work::is_brief(hash, bytes.as_slice().len()),
            Self::Rows(tables) => are_brief(hash, tables),
        };
        work::stoppable_unless(py, is_brief, &AtomicBool::new(false), || match self {
            Self::Bytes(bytes) => work(PartData::Bytes(bytes.as_slice())),
            Self::Rows(tables) => work(PartData::Rows(
                &tables.iter().map(|it| it.get().matrix()).collect::<Result<Vec<_>>>()?,
            )),
        })
    }
}

#[pyclass(frozen, module = "seastack._native")]
pub struct Partition {
    partition: seastack::Partition,
    hash: Hash,
}

#[pymethods]
impl Partition {
    #[new]
    fn new(name: &str, subject: Subject, cap_height: Index, part_leaves: Index) -> PyResult<Self> {
        let hash = named(name)?;
        let partition = match subject {
            Subject::Length(length) => seastack::Partition::of_bytes(hash, length, part_leaves.0),
            Subject::Shapes(shapes) => {
                let sizes: Vec<_> = shapes
                    .into_iter()
                    .map(|(height, width)| Dimensions { height, width })
                    .collect();
                seastack::Partition::of_matrices(hash, &sizes, cap_height.0, part_leaves.0)
            }
        };
        partition.map(|partition| Self { partition, hash }).or_raise()
    }

    fn parts(&self) -> usize {
        self.partition.parts()
    }

    fn byte_range(&self, part: usize) -> PyResult<(u64, u64)> {
        self.partition.bytes(part).map(|range| (range.start, range.end)).or_raise()
    }

    fn row_counts(&self, part: usize) -> PyResult<Vec<usize>> {
        self.partition
            .rows(part)
            .map(|rows| rows.iter().map(|rows| rows.len()).collect())
            .or_raise()
    }

    fn commit(&self, py: Python<'_>, part: usize, data: Data) -> PyResult<String> {
        data.with(py, self.hash, |data| Ok(self.partition.commit(part, data)?.to_json()))
    }

    fn open(
        &self,
        py: Python<'_>,
        part: usize,
        data: Data,
        indices: Vec<usize>,
    ) -> PyResult<String> {
        data.with(py, self.hash, |data| Ok(self.partition.open(part, data, &indices)?.to_json()))
    }

    fn merge(&self, py: Python<'_>, parts: Vec<String>) -> PyResult<Merged> {
        // A part's text is longer than the nodes that it holds.
        let is_brief = work::is_brief(self.hash, parts.iter().map(String::len).sum());
        work::stoppable_unless(py, is_brief, &AtomicBool::new(false), || {
            let parts = parts.iter().map(|part| Part::from_json(part.as_bytes()));
            self.partition.merge(parts.collect::<Result<Vec<_>>>()?).map(Merged)
        })
    }
}

#[pyclass(frozen, module = "seastack._native")]
pub struct Merged(seastack::Merged);

#[pymethods]
impl Merged {
    fn commitment(&self) -> Commitment {
        Commitment(self.0.commitment().clone())
    }

    /// The indices as ints, if all lie in the tree.
    fn indices(&self, indices: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        let (indices, last) = (integers::indices(indices)?, self.0.commitment().leaves() - 1);
        match indices.iter().find(|&&index| index > last) {
            None => Ok(indices),
            Some(index) => Err(pyo3::exceptions::PyValueError::new_err(format!(
                "index {index} is beyond the tree, whose leaves are 0 to {last}"
            ))),
        }
    }

    fn open(&self, py: Python<'_>, pieces: Vec<String>) -> PyResult<Proof> {
        work::stoppable(py, &AtomicBool::new(false), || {
            let pieces = pieces.iter().map(|piece| seastack::Proof::from_json(piece.as_bytes()));
            self.0.open(&pieces.collect::<Result<Vec<_>>>()?).map(Proof)
        })
    }
}
