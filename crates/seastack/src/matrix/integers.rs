//! Matrices of fixed-size integers, and their checked conversion to field elements.

use std::ops::Range;

use seastack_core::field::{Bn254, Field};
use seastack_core::{Backend, U256, decode_le};

use super::{Dimensions, Storage};
use crate::digest::read_value;
use crate::error::error;
use crate::{Error, FieldInfo, Result};

pub struct Integers<'a> {
    pub(crate) storage: Storage<'a>,
    /// Where the values start.
    pub(crate) offset: u64,
    pub(crate) format: IntegerFormat,
    pub(crate) column_major: bool,
}

impl Integers<'_> {
    /// The bytes of some rows, one row after another.
    pub(super) fn read<'s>(
        &'s self,
        dimensions: Dimensions,
        rows: Range<usize>,
        buffer: &'s mut Vec<u8>,
    ) -> Result<&'s [u8]> {
        let size = self.format.size;
        let row_bytes = dimensions.width * size;
        if !self.column_major {
            let offset = self.offset + rows.start as u64 * row_bytes as u64;
            return self.storage.read(offset, rows.len() * row_bytes, buffer);
        }
        buffer.resize(rows.len() * row_bytes, 0);
        let mut scratch = Vec::new();
        for column in 0..dimensions.width {
            let first = column as u64 * dimensions.height as u64 + rows.start as u64;
            let offset = self.offset + first * size as u64;
            let values = self.storage.read(offset, rows.len() * size, &mut scratch)?;
            let target = buffer.get_mut(column * size..).unwrap_or_default();
            // Copies of a constant size compile to plain stores.
            match size {
                4 => scatter(values, 4, target, row_bytes),
                8 => scatter(values, 8, target, row_bytes),
                _ => scatter(values, size, target, row_bytes),
            }
        }
        Ok(buffer)
    }
}

/// Copies values of `size` bytes to places that are `stride` bytes apart.
#[inline(always)]
fn scatter(values: &[u8], size: usize, target: &mut [u8], stride: usize) {
    for (place, value) in target.chunks_mut(stride).zip(values.chunks_exact(size)) {
        place[..size].copy_from_slice(value);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct IntegerFormat {
    /// In bytes: 1, 2, 4, 8 or 32.
    pub size: usize,
    pub signed: bool,
    pub big_endian: bool,
}

/// A pseudo-field for the nodes of a byte-oriented hash. Every 256-bit value is an element of it.
pub(crate) const WORD: FieldInfo = {
    let mut word = FieldInfo::of::<Bn254>();
    (word.name, word.modulus) = ("256-bit", U256::from_limbs([u64::MAX; 4]));
    word
};

#[inline(always)]
pub(crate) fn is_element(field: &FieldInfo, value: U256) -> bool {
    match field.modulus.to_u64() {
        Some(modulus) => value.to_u64().is_some_and(|value| value < modulus),
        None => value < field.modulus || *field == WORD,
    }
}

#[inline]
pub(crate) fn check_element(field: FieldInfo, value: U256) -> Result<()> {
    if is_element(&field, value) { Ok(()) } else { Err(not_an_element(field, value)) }
}

#[cold]
fn not_an_element(FieldInfo { name, modulus, .. }: FieldInfo, value: U256) -> Error {
    error!(InvalidInput, "{value} is not below the {name} modulus {modulus}")
}

/// Checks each value, and appends its canonical bytes.
pub(crate) fn encode_elements(
    field: FieldInfo,
    values: impl IntoIterator<Item = U256>,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    let values = values.into_iter();
    bytes.reserve(values.size_hint().0 * field.element_bytes);
    match field.element_bytes {
        4 => for_each_element(field, values, |value| push_value(bytes, value, 4)),
        8 => for_each_element(field, values, |value| push_value(bytes, value, 8)),
        _ => for_each_element(field, values, |value| push_value(bytes, value, 32)),
    }
}

/// Checks that these are the canonical bytes of elements.
pub(crate) fn check_encoded(field: FieldInfo, bytes: &[u8]) -> Result<()> {
    for_each_element(field, bytes.chunks_exact(field.element_bytes).map(read_value), |_| {})
}

/// Passes each value to `take`, up to the first that is not an element.
#[inline(always)]
fn for_each_element(
    field: FieldInfo,
    mut values: impl Iterator<Item = U256>,
    mut take: impl FnMut(U256),
) -> Result<()> {
    // Zipped with a counter, each value would pass through the stack in misaligned pieces, which is slow.
    let mut position = 0usize;
    values.try_for_each(|value| {
        position += 1;
        if !is_element(&field, value) {
            return Err(not_an_element(field, value).at(format_args!("value {position}")));
        }
        take(value);
        Ok(())
    })
}

impl IntegerFormat {
    /// Unsigned and little-endian.
    pub const fn unsigned(size: usize) -> Self {
        Self { size, signed: false, big_endian: false }
    }

    /// Converts rows of `width`, which start at row `first` of their matrix.
    pub(super) fn decode<F: Field>(
        self,
        backend: Backend,
        bytes: &[u8],
        first: usize,
        width: usize,
        elements: &mut [F],
    ) -> Result<()> {
        // A negative value reads as 2^31 or more, so the range check catches it in all fields but Goldilocks.
        let sign_is_caught = !self.signed || F::MODULUS.bits() < 8 * self.size as u32;
        let valid = match self.size {
            size if size == F::BYTES && !self.big_endian && sign_is_caught => {
                decode_le(backend, bytes, elements).is_ok()
            }
            1 => self.convert::<F, 1>(bytes, elements),
            2 => self.convert::<F, 2>(bytes, elements),
            4 => self.convert::<F, 4>(bytes, elements),
            8 => self.convert::<F, 8>(bytes, elements),
            _ => self.convert::<F, 32>(bytes, elements),
        };
        if valid {
            Ok(())
        } else {
            self.values(bytes, FieldInfo::of::<F>(), first, width).map(drop)
        }
    }

    /// Returns whether every value was an element.
    fn convert<F: Field, const SIZE: usize>(self, bytes: &[u8], elements: &mut [F]) -> bool {
        elements.iter_mut().zip(bytes.as_chunks::<SIZE>().0).all(|(element, bytes)| {
            self.value(bytes).and_then(F::from_uint).map(|value| *element = value).is_some()
        })
    }

    /// `None` for a negative value.
    #[inline(always)]
    pub(super) fn value(self, bytes: &[u8]) -> Option<U256> {
        let top = if self.big_endian { bytes[0] } else { bytes[bytes.len() - 1] };
        if self.signed && top >> 7 == 1 {
            return None;
        }
        if !self.big_endian {
            return Some(read_value(bytes));
        }
        let mut padded = [0; 32];
        padded[32 - bytes.len()..].copy_from_slice(bytes);
        Some(U256::from_be_bytes(padded))
    }

    /// The values, or an error with the row and column of the first that is not a field element.
    pub(super) fn values(
        self,
        bytes: &[u8],
        field: FieldInfo,
        first: usize,
        width: usize,
    ) -> Result<Vec<U256>> {
        let mut values = Vec::with_capacity(bytes.len() / self.size);
        for bytes in bytes.chunks_exact(self.size) {
            let error = match self.value(bytes) {
                Some(value) if is_element(&field, value) => {
                    values.push(value);
                    continue;
                }
                Some(value) => not_an_element(field, value),
                None => error!(InvalidInput, "the value is negative"),
            };
            let (row, column) = (first + values.len() / width + 1, values.len() % width + 1);
            return Err(error.at(format_args!("row {row}, column {column} (counting from 1)")));
        }
        Ok(values)
    }
}

/// Appends a value that fits in `size` little-endian bytes, where that is 4, 8 or 32.
#[inline(always)]
pub(crate) fn push_value(bytes: &mut Vec<u8>, value: U256, size: usize) {
    // Copies of a constant size compile to plain stores.
    let value = value.to_le_bytes();
    match size {
        4 => bytes.extend_from_slice(&value[..4]),
        8 => bytes.extend_from_slice(&value[..8]),
        _ => bytes.extend_from_slice(&value),
    }
}
