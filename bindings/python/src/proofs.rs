//! The proofs of membership trees.

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use seastack::Result;
use seastack::membership::{self, CircuitInput, Language};

use crate::commitments::{Reduced, reduce};
use crate::errors::OrRaise;
use crate::integers::{self, Index, Integer};

type Names = Option<BTreeMap<String, String>>;

fn circuit_input(
    language: &str,
    names: Names,
    make: impl FnOnce(Language) -> Result<CircuitInput>,
) -> PyResult<String> {
    let mut input = match language {
        "circom" => make(Language::Circom).or_raise()?,
        "noir" => make(Language::Noir).or_raise()?,
        _ => {
            return Err(PyValueError::new_err(format!(
                "the language is circom or noir, not {language:?}"
            )));
        }
    };
    names.iter().flatten().try_for_each(|(old, new)| input.rename(old, new)).or_raise()?;
    Ok(input.to_string())
}

/// The claim that a leaf is in a LeanIMT, an IMT or a CodexTree.
#[pyclass(frozen, eq, module = "seastack")]
#[derive(PartialEq)]
pub struct LeafProof(pub membership::LeafProof);

#[pymethods]
impl LeafProof {
    /// The root that the prover had.
    #[getter]
    fn root(&self) -> Integer {
        Integer(self.0.root)
    }

    /// The leaf.
    #[getter]
    fn leaf(&self) -> Integer {
        Integer(self.0.leaf)
    }

    /// The leaf's index. In a LeanIMT, levels without a sibling give it no bit.
    #[getter]
    fn index(&self) -> u64 {
        self.0.position.index()
    }

    /// The other children of each node above the leaf, from the bottom and from the left.
    #[getter]
    fn siblings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        integers::tuple(py, &self.0.siblings)
    }

    /// The text of a circom input.json or a Noir Prover.toml, padded to the circuit's depth.
    #[pyo3(signature = (language = "circom", *, depth = None, rename = None))]
    fn circuit_input(
        &self,
        language: &str,
        depth: Option<Index>,
        rename: Names,
    ) -> PyResult<String> {
        circuit_input(language, rename, |language| {
            self.0.circuit_input(language, depth.map(|it| it.0))
        })
    }

    /// The proof as zk-kit has it, with decimal strings for its bigints.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Reads that shape.
    #[classmethod]
    fn from_json(_: &Bound<'_, PyType>, text: &str) -> PyResult<Self> {
        membership::LeafProof::from_json(text.as_bytes()).map(Self).or_raise()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        reduce(this)
    }

    fn __repr__(&self) -> String {
        format!("<LeafProof of {} with index {}>", self.0.leaf, self.index())
    }
}

/// The claim that a key of an SMT has a value, or is absent.
#[pyclass(frozen, eq, module = "seastack")]
#[derive(PartialEq)]
pub struct SparseProof(pub membership::SparseProof);

#[pymethods]
impl SparseProof {
    /// Whether the claim is that the key is present.
    #[getter]
    fn found(&self) -> bool {
        self.value().is_some()
    }

    /// The key's value, or None if it is absent.
    #[getter]
    fn value(&self) -> Option<Integer> {
        self.0.lookup.value().map(Integer)
    }

    /// From the root downwards.
    #[getter]
    fn siblings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        integers::tuple(py, &self.0.siblings)
    }

    /// The text of an input for circomlib's SMTVerifier, padded to the circuit's depth.
    #[pyo3(signature = (language = "circom", *, root, key, depth = None, rename = None))]
    fn circuit_input(
        &self,
        language: &str,
        root: Integer,
        key: Integer,
        depth: Option<Index>,
        rename: Names,
    ) -> PyResult<String> {
        circuit_input(language, rename, |language| {
            self.0.circuit_input(root.0, key.0, language, depth.map(|it| it.0))
        })
    }

    /// The proof as circomlibjs has it, with decimal strings for its elements.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Reads that shape.
    #[classmethod]
    fn from_json(_: &Bound<'_, PyType>, text: &str) -> PyResult<Self> {
        membership::SparseProof::from_json(text.as_bytes()).map(Self).or_raise()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        reduce(this)
    }

    fn __repr__(&self) -> String {
        self.value().map_or("<SparseProof of absence>".to_owned(), |it| {
            format!("<SparseProof of the value {}>", it.0)
        })
    }
}
