//! What a hash is described over.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitXor, Not, Shr};

/// A word of 32 or 64 bits: an integer, or a wire of a circuit.
///
/// In a proof, `&` costs a gate for each bit, and `+`, which wraps, one fewer. All else is free, and so is any
/// operation on constants alone, or with zero.
pub trait Word:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shr<usize, Output = Self>
{
    /// The low bits of `value`.
    fn constant(value: impl Into<u64>) -> Self;

    /// Any number of bits may be given.
    fn rotate_right(self, bits: u32) -> Self;
}

/// A word whose value is known.
pub(crate) trait Integer: Word {
    const BYTES: usize;

    fn read(bytes: &[u8], is_big_endian: bool) -> Self;
    fn write(self, bytes: &mut [u8], is_big_endian: bool);
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Word for Wrapping<$integer> {
            #[inline(always)]
            fn constant(value: impl Into<u64>) -> Self {
                Self(value.into() as $integer)
            }

            #[inline(always)]
            fn rotate_right(self, bits: u32) -> Self {
                Self(self.0.rotate_right(bits))
            }
        }

        impl Integer for Wrapping<$integer> {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8], is_big_endian: bool) -> Self {
                let word = <$integer>::from_le_bytes(bytes.try_into().expect("it is one word"));
                Self(if is_big_endian { word.swap_bytes() } else { word })
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8], is_big_endian: bool) {
                bytes.copy_from_slice(&if is_big_endian { self.0.to_be_bytes() } else { self.0.to_le_bytes() });
            }
        }
    )*};
}

integers!(u32 u64);
