//! Slices of field elements to and from canonical little-endian bytes.

use core::fmt;

use super::{Backend, Kernel, PREFETCH_BYTES, Simd};
use crate::error::LengthError;
use crate::field::Field;
use crate::uint::U256;

/// Why bytes could not be decoded as field elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are not [`Field::BYTES`] bytes for each element.
    Length(LengthError),
    /// A value is not below p.
    NotBelowModulus {
        /// The index of the first such value.
        index: usize,
    },
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length(error) => error.fmt(f),
            Self::NotBelowModulus { index } => {
                write!(f, "element {index} is not below the modulus")
            }
        }
    }
}

impl core::error::Error for DecodeError {}

/// Decodes [`Field::BYTES`] little-endian bytes per element. A value not below p is an error.
pub fn decode_le<F: Field>(
    backend: Backend,
    bytes: &[u8],
    elements: &mut [F],
) -> Result<(), DecodeError> {
    LengthError::check("bytes", bytes.len(), size_of_val(elements)).map_err(DecodeError::Length)?;
    if backend.run(Decode { bytes, elements }) {
        return Ok(());
    }
    let index = bytes.chunks_exact(F::BYTES).take_while(|bytes| read::<F>(bytes).is_some()).count();
    Err(DecodeError::NotBelowModulus { index })
}

/// Encodes each element's canonical value as [`Field::BYTES`] little-endian bytes.
pub fn encode_le<F: Field>(
    backend: Backend,
    elements: &[F],
    bytes: &mut [u8],
) -> Result<(), LengthError> {
    LengthError::check("bytes", bytes.len(), size_of_val(elements))?;
    backend.run(Encode { elements, bytes });
    Ok(())
}

#[inline(always)]
fn read<F: Field>(bytes: &[u8]) -> Option<F> {
    F::from_uint(U256::from_le_slice(bytes)?)
}

// These loops have no early exit, so the compiler vectorises them for each instruction set.

struct Decode<'a, F> {
    bytes: &'a [u8],
    elements: &'a mut [F],
}

impl<F: Field> Kernel for Decode<'_, F> {
    /// Whether every value was below p.
    type Output = bool;
    const WIDE: bool = F::BYTES <= 8;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> bool {
        let mut refused = 0u32;
        for (element, bytes) in self.elements.iter_mut().zip(self.bytes.chunks_exact(F::BYTES)) {
            let value = read(bytes);
            refused |= u32::from(value.is_none());
            *element = value.unwrap_or(F::ZERO);
        }
        refused == 0
    }
}

struct Encode<'a, F> {
    elements: &'a [F],
    bytes: &'a mut [u8],
}

impl<F: Field> Kernel for Encode<'_, F> {
    type Output = ();
    const WIDE: bool = F::BYTES <= 8;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for line in 0..self.bytes.len().min(PREFETCH_BYTES) / 64 {
            simd.prefetch(self.bytes, PREFETCH_BYTES + 64 * line);
        }
        for (element, bytes) in self.elements.iter().zip(self.bytes.chunks_exact_mut(F::BYTES)) {
            bytes.copy_from_slice(&element.to_uint().to_le_bytes()[..F::BYTES]);
        }
    }
}
