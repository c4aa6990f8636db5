//! Matrices of fixed-size integers, and their checked conversion to field elements.

use std::ops::Range;

use seastack_core::field::{Bn254, Field};
use seastack_core::{Backend, U256, decode_le};

use super::{Dimensions, Storage};
use crate::error::{error, require};
use crate::{FieldInfo, Result};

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
            for (row, value) in buffer.chunks_exact_mut(row_bytes).zip(values.chunks_exact(size)) {
                row[column * size..][..size].copy_from_slice(value);
            }
        }
        Ok(buffer)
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

#[inline]
pub(crate) fn is_element(field: &FieldInfo, value: U256) -> bool {
    value < field.modulus || *field == WORD
}

pub(crate) fn check_element(field: FieldInfo, value: U256) -> Result<()> {
    let FieldInfo { name, modulus, .. } = field;
    require!(is_element(&field, value), "{value} is not below the {name} modulus {modulus}");
    Ok(())
}

/// Checks each value, and appends its canonical bytes.
pub(crate) fn encode_elements(
    field: FieldInfo,
    values: impl IntoIterator<Item = U256>,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    for (position, value) in (1..).zip(values) {
        if !is_element(&field, value) {
            return check_element(field, value)
                .map_err(|it| it.at(format_args!("value {position}")));
        }
        push_value(bytes, value, field.element_bytes);
    }
    Ok(())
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
            self.values(bytes, FieldInfo::of::<F>(), first, width)
                .try_for_each(|value| value.map(drop))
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
        let mut little = [0; 32];
        little[..bytes.len()].copy_from_slice(bytes);
        if self.big_endian {
            little[..bytes.len()].reverse();
        }
        let negative = self.signed && little[bytes.len() - 1] >> 7 == 1;
        (!negative).then_some(U256::from_le_bytes(little))
    }

    /// Each value, or an error with its row and column if it is not a field element.
    pub(super) fn values(
        self,
        bytes: &[u8],
        field: FieldInfo,
        first: usize,
        width: usize,
    ) -> impl Iterator<Item = Result<U256>> {
        let check = move |bytes| {
            let value =
                self.value(bytes).ok_or_else(|| error!(InvalidInput, "the value is negative"))?;
            check_element(field, value).map(|()| value)
        };
        bytes.chunks_exact(self.size).enumerate().map(move |(position, bytes)| {
            let (row, column) = (first + position / width + 1, position % width + 1);
            check(bytes).map_err(|error| {
                error.at(format_args!("row {row}, column {column} (counting from 1)"))
            })
        })
    }
}

/// Appends a value that fits in `size` little-endian bytes, where that is 4, 8 or 32.
#[inline]
pub(crate) fn push_value(bytes: &mut Vec<u8>, value: U256, size: usize) {
    // Copies of a constant size compile to plain stores.
    let value = value.to_le_bytes();
    match size {
        4 => bytes.extend_from_slice(&value[..4]),
        8 => bytes.extend_from_slice(&value[..8]),
        _ => bytes.extend_from_slice(&value),
    }
}
