//! The catalogue, and hashing in one call.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyTuple};
use seastack::identify::{Input, Operation};
use seastack::{Digest, Hash};

use crate::errors::OrRaise;
use crate::integers::{self, Integer, digest, integers};
use crate::table::{Bytes, Table};
use crate::{sponges, work};

/// Up to this many elements take about a millisecond at most, so the call keeps the GIL.
pub const FEW: usize = 64;

pub fn named(name: &str) -> PyResult<Hash> {
    Hash::named(name).or_raise()
}

/// The full name of every hash in the catalogue.
#[pyfunction]
pub fn hashes() -> Vec<&'static str> {
    Hash::all().map(|hash| hash.name()).collect()
}

/// A hash's parameters, origin, modes and security notes.
#[pyfunction]
pub fn info<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
    let (info, facts) = (named(name)?.info(), PyDict::new(py));
    facts.set_item("name", info.name)?;
    facts.set_item("aliases", info.aliases)?;
    facts.set_item("family", info.family)?;
    facts.set_item("origin", info.origin)?;
    facts.set_item("standing", info.standing)?;
    facts.set_item("field", info.field.map(|field| field.name))?;
    facts.set_item("modulus", info.field.map(|field| Integer(field.modulus)))?;
    facts.set_item("element_bytes", info.field.map(|field| field.element_bytes))?;
    facts.set_item("width", info.permutation.map(|permutation| permutation.width))?;
    facts.set_item("rate", info.permutation.map(|permutation| permutation.rate))?;
    facts.set_item("digest_elements", info.digest_elements)?;
    facts.set_item("digest_bytes", info.digest_bytes)?;
    facts.set_item("modes", info.modes.iter().map(|mode| mode.name).collect::<Vec<_>>())?;
    facts
        .set_item("byte_modes", info.byte_modes.iter().map(|mode| mode.name).collect::<Vec<_>>())?;
    facts.set_item("notes", info.notes)?;
    Ok(facts)
}

/// Hashes field elements. The digest is an int, a tuple of ints if it has several elements, or bytes.
#[pyfunction]
#[pyo3(signature = (name, inputs, *, mode = None))]
pub fn hash<'py>(
    name: &str,
    inputs: &Bound<'py, PyAny>,
    mode: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, hash, inputs, mode) =
        (inputs.py(), named(name)?, integers(inputs)?, mode.unwrap_or("hash"));
    if inputs.len() <= FEW {
        return digest(py, &hash.hash_in_mode(mode, &inputs).or_raise()?);
    }
    let mode = mode.to_owned();
    digest(py, &work::abandonable(py, move || hash.hash_in_mode(&mode, &inputs))?)
}

/// Hashes one or more strings of bytes. Most modes join them; for Solana each is one input.
#[pyfunction]
#[pyo3(signature = (name, *strings, mode = None))]
pub fn hash_bytes<'py>(
    py: Python<'py>,
    name: &str,
    strings: Vec<Bytes>,
    mode: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    let (hash, mode) = (named(name)?, mode.unwrap_or("hash_bytes").to_owned());
    if hash.byte_mode_info(&mode).or_raise()?.streams {
        let mut hasher = seastack::Hasher::new(hash);
        strings
            .iter()
            .try_for_each(|string| sponges::absorb(py, &mut hasher, string.as_slice()))?;
        return digest(py, &hasher.finish());
    }
    let strings: Vec<Vec<u8>> = strings.iter().map(|string| string.as_slice().to_vec()).collect();
    let work = move || {
        hash.hash_bytes_in_mode(&mode, &strings.iter().map(Vec::as_slice).collect::<Vec<_>>())
    };
    digest(py, &work::abandonable(py, work)?)
}

/// Applies the permutation to one state.
#[pyfunction]
pub fn permute<'py>(name: &str, state: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
    integers::tuple(state.py(), &named(name)?.permute(&integers(state)?).or_raise()?)
}

/// Joins two digests, as a node of a commitment's tree does.
#[pyfunction]
pub fn compress<'py>(
    name: &str,
    left: &Bound<'py, PyAny>,
    right: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let hash = named(name)?;
    let read = |value: &Bound<'py, PyAny>| -> PyResult<Digest> {
        match value.cast::<PyBytes>() {
            Ok(bytes) if hash.info().digest_elements.is_none() => {
                hash.digest_from_le_bytes(bytes.as_bytes())
            }
            _ if value.try_iter().is_ok() => hash.digest_from_elements(&integers(value)?),
            _ => hash.digest_from_elements(&[value.extract::<Integer>()?.0]),
        }
        .or_raise()
    };
    digest(left.py(), &hash.compress(&read(left)?, &read(right)?).or_raise()?)
}

/// The results for `rows` rows: a list, or with `packed` their bytes, if a word of NumPy's can hold each element.
fn results<'py>(
    py: Python<'py>,
    bytes: &[u8],
    rows: usize,
    element_bytes: Option<usize>,
    packed: bool,
) -> PyResult<Bound<'py, PyAny>> {
    if packed && element_bytes.is_none_or(|size| size <= 8) {
        return Ok(PyByteArray::new(py, bytes).into_any());
    }
    let each = bytes.chunks((bytes.len() / rows.max(1)).max(1));
    Ok(integers::list(py, each.map(|bytes| integers::encoded(py, bytes, element_bytes)))?
        .into_any())
}

#[pyfunction]
pub fn hash_rows<'py>(
    py: Python<'py>,
    name: &str,
    table: &Table,
    mode: Option<&str>,
    packed: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (hash, mut digests) = (named(name)?, Vec::new());
    if table.height > 0 {
        let matrix = py.detach(|| table.matrix()).or_raise()?;
        work::in_steps(py, table.height, |rows| {
            digests.append(&mut hash.hash_rows_to_le_bytes(
                mode.unwrap_or("hash"),
                &matrix,
                rows,
            )?);
            Ok(())
        })?;
    }
    let info = hash.info();
    results(
        py,
        &digests,
        table.height,
        info.digest_elements.and(info.field).map(|it| it.element_bytes),
        packed,
    )
}

#[pyfunction]
pub fn permute_rows<'py>(
    py: Python<'py>,
    name: &str,
    table: &Table,
    packed: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (mut hash, mut bytes) = (named(name)?, Vec::new());
    let size = hash.info().field.map_or(0, |field| field.element_bytes);
    if table.height > 0 {
        hash = hash.for_width(table.width).or_raise()?;
    }
    work::in_steps(py, table.height, |rows| {
        let permuted = hash.permute_many(&table.rows(rows.clone())?);
        let permuted = permuted
            .map_err(|error| error.at(format_args!("in the states from index {}", rows.start)))?;
        permuted.iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()[..size]));
        Ok(())
    })?;
    results(py, &bytes, table.height, Some(size), packed)
}

/// Each explanation as the arguments of Python's `Explanation`.
#[pyfunction]
pub fn identify<'py>(
    written: String,
    inputs: &Bound<'py, PyAny>,
    are_bytes: bool,
) -> PyResult<Bound<'py, PyList>> {
    let py = inputs.py();
    let input = if are_bytes {
        Input::Bytes(inputs.extract()?)
    } else {
        Input::Elements(integers(inputs)?)
    };
    let explanations =
        work::abandonable(py, move || seastack::identify::explain(&written, &input))?;
    let describe = |it: &seastack::identify::Explanation| {
        let functions = it.functions.iter().map(|function| match &function.operation {
            Operation::Hash(mode) => (function.hash.name(), "hash", Some(mode.name)),
            Operation::HashBytes(mode) => (function.hash.name(), "hash_bytes", Some(mode.name)),
            Operation::Node => (function.hash.name(), "compress", None),
            _ => (function.hash.name(), "permute", None),
        });
        let deviations: Vec<String> = it.deviations.iter().map(ToString::to_string).collect();
        let intended = it.intended.as_ref().map(|intended| digest(py, intended)).transpose()?;
        Ok((
            functions.collect::<Vec<_>>(),
            deviations,
            digest(py, &it.output)?,
            (it.part.start, it.part.end),
            intended,
            it.coincidence,
        ))
    };
    integers::list(py, explanations.iter().map(describe))
}
