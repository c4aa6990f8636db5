//! Hashes of input that arrives in pieces. A call that fails or is interrupted absorbs nothing.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use seastack::{Digest, Hash};

use crate::errors::OrRaise;
use crate::hashes::{FEW, named};
use crate::integers::{self, Index, digest, integers};
use crate::table::Bytes;
use crate::work;

pub fn absorb(
    py: Python<'_>,
    hash: Hash,
    hasher: &mut seastack::Hasher,
    bytes: &[u8],
) -> PyResult<()> {
    // A brief call keeps the GIL.
    if work::is_brief(hash, bytes.len()) {
        hasher.update(bytes);
        return Ok(());
    }
    let mut next = hasher.clone();
    work::in_steps(py, bytes.len(), |range| {
        next.update(&bytes[range]);
        Ok(())
    })?;
    *hasher = next;
    Ok(())
}

fn squeeze(
    py: Python<'_>,
    outputs: impl FnOnce() -> seastack::Result<Digest> + Send + 'static,
) -> PyResult<Bound<'_, PyTuple>> {
    integers::tuple(py, &work::abandonable(py, outputs)?.elements().unwrap_or_default())
}

/// Seastack's length-bound sponge over field elements, for any permutation of the catalogue.
///
/// Outputs under different separators are unrelated.
#[pyclass(module = "seastack")]
pub struct Sponge(seastack::Sponge);

#[pymethods]
impl Sponge {
    #[new]
    #[pyo3(signature = (name, *, separator = None))]
    fn new(name: &str, separator: Option<&[u8]>) -> PyResult<Self> {
        let hash = named(name)?;
        let sponge = separator.map_or_else(
            || seastack::Sponge::new(hash),
            |it| seastack::Sponge::with_separator(hash, it),
        );
        sponge.map(Self).or_raise()
    }

    /// Appends elements. How the input is cut into pieces makes no difference.
    fn update(&mut self, elements: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, elements) = (elements.py(), integers(elements)?);
        if elements.len() <= FEW {
            return self.0.update(&elements).or_raise();
        }
        let mut next = self.0.clone();
        work::in_steps(py, elements.len(), |range| {
            let start = range.start;
            next.update(&elements[range])
                .map_err(|error| error.at(format_args!("from index {start}")))
        })?;
        self.0 = next;
        Ok(())
    }

    /// The digest of the input so far.
    fn digest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        digest(py, &self.0.finish())
    }

    /// The first outputs, which start with the digest.
    fn squeeze<'py>(&self, py: Python<'py>, count: Index) -> PyResult<Bound<'py, PyTuple>> {
        let sponge = self.0.clone();
        squeeze(py, move || sponge.squeeze(count.0))
    }

    /// A sponge that goes on from the same input.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }
}

/// An incremental hash of bytes: BLAKE3, Keccak or SHA itself, or the sponge over any permutation.
#[pyclass(module = "seastack")]
pub struct Hasher(seastack::Hasher, Hash);

#[pymethods]
impl Hasher {
    #[new]
    #[pyo3(signature = (name, *, separator = None))]
    fn new(name: &str, separator: Option<&[u8]>) -> PyResult<Self> {
        let hash = named(name)?;
        let hasher = separator.map_or_else(
            || Ok(seastack::Hasher::new(hash)),
            |it| seastack::Hasher::with_separator(hash, it),
        );
        hasher.map(|hasher| Self(hasher, hash)).or_raise()
    }

    /// Appends bytes. How the input is cut into pieces makes no difference.
    fn update(&mut self, py: Python<'_>, data: Bytes) -> PyResult<()> {
        absorb(py, self.1, &mut self.0, data.as_slice())
    }

    /// The digest of the input so far.
    fn digest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        digest(py, &self.0.finish())
    }

    /// The first outputs of a sponge, which start with the digest.
    fn squeeze<'py>(&self, py: Python<'py>, count: Index) -> PyResult<Bound<'py, PyTuple>> {
        let hasher = self.0.clone();
        squeeze(py, move || hasher.squeeze(count.0))
    }

    /// A hasher that goes on from the same input.
    fn copy(&self) -> Self {
        Self(self.0.clone(), self.1)
    }
}
