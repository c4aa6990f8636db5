//! What a proof is about.

use std::sync::atomic::AtomicBool;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};
use seastack::U256;
use seastack_circuits::{Claim, OpenedChunk, OpenedRows};

use crate::commitments::Commitment;
use crate::errors::{OrRaise, invalid};
use crate::hashes::{named, read_digest};
use crate::integers::{self, Index, Integer, digest, integers};
use crate::table::Bytes;
use crate::work;

#[pyclass(frozen, module = "seastack._native")]
pub struct Statement(pub seastack_circuits::Statement);

#[pymethods]
impl Statement {
    #[new]
    fn new(claims: Vec<Bound<'_, PyAny>>, commit_hash: &str) -> PyResult<Self> {
        let mut claims = claims.iter().map(read_claim).collect::<PyResult<Vec<_>>>()?;
        let claim = if claims.len() == 1 { claims.remove(0) } else { Claim::All(claims) };
        seastack_circuits::Statement::new(claim, named(commit_hash)?).map(Self).or_raise()
    }

    /// Each as the name of its class in Python, and then its fields.
    fn claims<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.claim().parts().iter().map(|claim| write_claim(py, claim)).collect()
    }

    fn check_is_about(&self, trusted: &Commitment) -> PyResult<()> {
        self.0.check_is_about(&trusted.0).or_raise()
    }

    fn commit_hash(&self) -> &'static str {
        self.0.commit_hash().name()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: Bytes) -> PyResult<Self> {
        let read = || seastack_circuits::Statement::from_json(text.as_slice());
        work::stoppable(py, &AtomicBool::new(false), read).map(Self)
    }
}

fn read_claim(claim: &Bound<'_, PyAny>) -> PyResult<Claim> {
    let field = |name| claim.getattr(name);
    let count = |name| PyResult::Ok(field(name)?.extract::<Index>()?.0 as u64);
    Ok(match &*claim.get_type().name()?.to_cow()? {
        "Chain" => {
            let hash = named(&field("hash")?.extract::<String>()?)?;
            let [start, end] = ["start", "end"].map(|name| read_digest(hash, &field(name)?));
            Claim::Chain { hash, count: count("count")?, start: start?, end: end? }
        }
        "Membership" => {
            let commitment = field("commitment")?.cast::<Commitment>()?.get().0.clone();
            let given = field("openings")?.cast_into::<PyDict>()?.copy()?;
            let given = given.iter().map(|(index, data)| Ok((index.extract::<Index>()?.0, data)));
            let mut given = given.collect::<PyResult<Vec<_>>>()?;
            given.sort_by_key(|opening| opening.0);
            let chunk = |(index, chunk): (usize, Bound<'_, PyAny>)| {
                Ok(OpenedChunk { index, bytes: chunk.extract::<Bytes>()?.as_slice().to_vec() })
            };
            let opening = |(index, rows): (usize, Bound<'_, PyAny>)| {
                let rows = rows.try_iter()?.map(|row| integers(&row?)).collect::<PyResult<_>>()?;
                Ok(OpenedRows { index, rows })
            };
            if commitment.byte_length().is_some() {
                Claim::Chunks {
                    commitment,
                    chunks: given.into_iter().map(chunk).collect::<PyResult<_>>()?,
                }
            } else {
                let openings = given.into_iter().map(opening).collect::<PyResult<_>>()?;
                Claim::Membership { commitment, openings }
            }
        }
        "Factorial" => {
            Claim::Factorial { n: count("n")?, result: field("result")?.extract::<Integer>()?.0 }
        }
        other => return Err(PyTypeError::new_err(format!("expected a claim, not {other}"))),
    })
}

fn write_claim<'py>(py: Python<'py>, claim: &Claim) -> PyResult<Bound<'py, PyAny>> {
    match claim {
        Claim::Chain { hash, count, start, end } => {
            ("Chain", hash.name(), count, digest(py, start)?, digest(py, end)?)
                .into_bound_py_any(py)
        }
        Claim::Membership { commitment, openings } => {
            let row = |row: &Vec<U256>| integers::list(py, row.iter().map(|&it| Ok(Integer(it))));
            let by_index = PyDict::new(py);
            for OpenedRows { index, rows } in openings {
                by_index.set_item(index, integers::list(py, rows.iter().map(row))?)?;
            }
            ("Membership", Commitment(commitment.clone()), by_index).into_bound_py_any(py)
        }
        Claim::Chunks { commitment, chunks } => {
            let by_index = chunks.iter().map(|it| (it.index, PyBytes::new(py, &it.bytes)));
            ("Membership", Commitment(commitment.clone()), by_index.into_py_dict(py)?)
                .into_bound_py_any(py)
        }
        Claim::Factorial { n, result } => ("Factorial", n, Integer(*result)).into_bound_py_any(py),
        _ => Err(invalid("Python has no class for this claim; see to_json()")).or_raise(),
    }
}
