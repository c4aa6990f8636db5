//! Python's integers, in and out. Nothing is rounded or reduced.

use std::fmt::Display;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyInt, PyList, PyTuple};
use seastack::{Digest, U256};

use crate::iterables::{self, Order};

/// How many conversions pass between looks at Ctrl-C.
const BETWEEN_SIGNALS: usize = 1 << 14;

/// From this length, a list repays setting up a `map`.
const LONG_LIST: usize = 128;

/// An integer from 0 to 2^256 - 1.
#[derive(Clone, Copy)]
pub struct Integer(pub U256);

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        read(&value, &"the value").map(Self)
    }
}

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static FROM_BYTES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Some(small) = self.0.to_u64() {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        let find = || py.get_type::<PyInt>().getattr("from_bytes").map(Bound::unbind);
        FROM_BYTES
            .get_or_try_init(py, find)?
            .bind(py)
            .call1((PyBytes::new(py, &self.0.to_be_bytes()),))
    }
}

/// A count or a place. A negative one is a `ValueError`, and does not count from the end.
#[derive(Clone, Copy)]
pub struct Index(pub usize);

impl FromPyObject<'_, '_> for Index {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        index(read(&value, &"the number")?).map(Self)
    }
}

pub fn index(value: U256) -> PyResult<usize> {
    let small = value.to_u64().and_then(|value| usize::try_from(value).ok());
    small.ok_or_else(|| {
        PyValueError::new_err(format!("{value} is too large for an index or a count"))
    })
}

fn read(value: &Bound<'_, PyAny>, place: &dyn Display) -> PyResult<U256> {
    static WORD_LIMIT: PyOnceLock<Py<PyInt>> = PyOnceLock::new();
    static TO_BYTES: PyOnceLock<(Py<PyAny>, Py<PyInt>)> = PyOnceLock::new();
    let py = value.py();
    if !value.is_instance_of::<PyInt>() {
        return match value.call_method0(intern!(py, "__index__")) {
            Ok(exact) if exact.is_instance_of::<PyInt>() => read(&exact, place),
            _ => Err(not_an_integer(value, place)?),
        };
    }
    // Comparing first is cheaper than the exception that a large value would raise.
    let word_limit = WORD_LIMIT.get_or_init(py, || PyInt::new(py, u64::MAX).unbind());
    if value.is_exact_instance_of::<PyInt>()
        && value.le(word_limit)?
        && let Ok(word) = value.extract::<u64>()
    {
        return Ok(word.into());
    }
    let find = || {
        PyResult::Ok((
            py.get_type::<PyInt>().getattr("to_bytes")?.unbind(),
            PyInt::new(py, 32).unbind(),
        ))
    };
    let (to_bytes, length) = TO_BYTES.get_or_try_init(py, find)?;
    match to_bytes.bind(py).call1((value, length)) {
        Ok(bytes) => from_bytes(&bytes),
        Err(_) if value.lt(0)? => Err(PyValueError::new_err(format!(
            "{place} is negative; write -x as the modulus minus x"
        ))),
        Err(_) => {
            Err(PyValueError::new_err(format!("{place} is not below 2^256, nor below any modulus")))
        }
    }
}

fn not_an_integer(value: &Bound<'_, PyAny>, place: &dyn Display) -> PyResult<PyErr> {
    let name = value.get_type().name()?;
    Ok(if value.hasattr("__float__")? && !value.hasattr("__len__")? {
        PyValueError::new_err(format!(
            "{place} is a {name}, which may have lost digits; pass an int"
        ))
    } else {
        PyTypeError::new_err(format!("{place} must be an int, not {name}"))
    })
}

/// Appends the integers of an iterable. `within` ends the name of a bad one's place.
fn extend(
    all: &mut Vec<U256>,
    values: &Bound<'_, PyAny>,
    order: Order,
    within: &dyn Display,
) -> PyResult<()> {
    let values = &iterables::values(values, order, within)?;
    if let Ok(list) = values.cast_exact::<PyList>()
        && list.len() >= LONG_LIST
    {
        let before = all.len();
        match extend_with_ints(all, list) {
            Err(error) if is_about_a_value(list.py(), &error) => all.truncate(before),
            other => return other,
        }
    }
    for (index, value) in values.try_iter()?.enumerate() {
        all.push(read(&value?, &format_args!("the value at index {index}{within}"))?);
        if all.len().is_multiple_of(BETWEEN_SIGNALS) {
            values.py().check_signals()?;
        }
    }
    Ok(())
}

/// Twice as fast, for `map` calls without making tuples. It takes only ints, and names no place.
fn extend_with_ints(all: &mut Vec<U256>, list: &Bound<'_, PyList>) -> PyResult<()> {
    let py = list.py();
    let (to_bytes, lengths) = (
        py.get_type::<PyInt>().getattr("to_bytes")?,
        py.import("itertools")?.call_method1("repeat", (32,))?,
    );
    all.reserve(list.len());
    for bytes in
        py.import("builtins")?.call_method1("map", (to_bytes, list, lengths))?.try_iter()?
    {
        all.push(from_bytes(&bytes?)?);
        if all.len().is_multiple_of(BETWEEN_SIGNALS) {
            py.check_signals()?;
        }
    }
    Ok(())
}

fn is_about_a_value(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<PyTypeError>(py) || error.is_instance_of::<PyOverflowError>(py)
}

/// Reads what `to_bytes(32)` gave.
fn from_bytes(bytes: &Bound<'_, PyAny>) -> PyResult<U256> {
    Ok(U256::from_be_bytes(bytes.cast::<PyBytes>()?.as_bytes().as_chunks().0[0]))
}

pub fn integers(values: &Bound<'_, PyAny>) -> PyResult<Vec<U256>> {
    let mut all = Vec::with_capacity(16);
    extend(&mut all, values, Order::Matters, &"").map(|()| all)
}

/// For keys and indices, which may also come as a set.
pub fn unordered(values: &Bound<'_, PyAny>) -> PyResult<Vec<U256>> {
    let mut all = Vec::new();
    extend(&mut all, values, Order::Ignored, &"").map(|()| all)
}

pub fn indices(values: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
    unordered(values)?.into_iter().map(index).collect()
}

/// The integers of rows that all have one length, and that length.
pub fn rows(rows: &Bound<'_, PyAny>, order: Order) -> PyResult<(Vec<U256>, usize)> {
    let (mut all, mut width) = (Vec::new(), None);
    for (index, row) in iterables::rows(rows, order, &"")?.try_iter()?.enumerate() {
        let before = all.len();
        extend(&mut all, &row?, Order::Matters, &format_args!(" in the row at index {index}"))?;
        let (found, expected) = (all.len() - before, *width.get_or_insert(all.len()));
        if found != expected || found == 0 {
            let message = format!(
                "the row at index {index} has {found} values, but each must have {}",
                expected.max(1)
            );
            return Err(PyValueError::new_err(message));
        }
    }
    Ok((all, width.unwrap_or(0)))
}

pub fn pairs(values: &Bound<'_, PyAny>) -> PyResult<Vec<(U256, U256)>> {
    match rows(values, Order::Ignored)? {
        (all, 0 | 2) => {
            Ok(all.as_chunks().0.iter().map(|&[first, second]| (first, second)).collect())
        }
        (_, width) => Err(PyValueError::new_err(format!("expected pairs, not rows of {width}"))),
    }
}

pub fn list<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = PyResult<T>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (count, item) in (1usize..).zip(items) {
        list.append(item?)?;
        if count.is_multiple_of(BETWEEN_SIGNALS) {
            py.check_signals()?;
        }
    }
    Ok(list)
}

pub fn tuple<'py>(py: Python<'py>, values: &[U256]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, values.iter().copied().map(Integer))
}

/// An int, a tuple of ints or bytes. `element_bytes` is `None` for the last.
pub fn encoded<'py>(
    py: Python<'py>,
    bytes: &[u8],
    element_bytes: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let element = |bytes| Integer(U256::from_le_slice(bytes).unwrap_or_default());
    match element_bytes {
        None => Ok(PyBytes::new(py, bytes).into_any()),
        Some(size) if size == bytes.len() => element(bytes).into_pyobject(py),
        Some(size) => Ok(PyTuple::new(py, bytes.chunks(size).map(element))?.into_any()),
    }
}

pub fn digest<'py>(py: Python<'py>, digest: &Digest) -> PyResult<Bound<'py, PyAny>> {
    let bytes = digest.as_le_bytes();
    encoded(py, bytes, digest.elements().map(|elements| bytes.len() / elements.len()))
}
