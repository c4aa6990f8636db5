//! Plain integers as vectors of one lane.

use super::{Bits, InstructionSet, Longs, Words, inlined};

/// The instruction set that every CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl InstructionSet for Portable {
    type Words = u32;
    type Longs = u64;
}

macro_rules! bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            type Simd = Portable;

            #[inline(always)]
            fn simd(self) -> Portable {
                Portable
            }

            #[inline(always)]
            fn load(_: Portable, bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[0])
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                bytes[..Self::BYTES].copy_from_slice(&self.to_le_bytes());
            }

            inlined! {
                fn xor(self, other: Self) -> Self { self ^ other }
                fn and(self, other: Self) -> Self { self & other }
                fn not_and(self, other: Self) -> Self { !self & other }
            }
        }
    )*};
}
bits!(u32, u64);

impl Words for u32 {
    #[inline(always)]
    fn splat(_: Portable, word: u32) -> Self {
        word
    }

    #[inline(always)]
    fn load_columns(simd: Portable, bytes: &[u8], _: usize) -> [Self; 8] {
        let mut columns = [0; 8];
        for (column, bytes) in columns.iter_mut().zip(bytes[..32].chunks_exact(4)) {
            *column = Self::load(simd, bytes);
        }
        columns
    }

    #[inline(always)]
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], _: usize) {
        for (column, bytes) in columns.into_iter().zip(bytes[..32].chunks_exact_mut(4)) {
            column.store(bytes);
        }
    }

    #[inline(always)]
    fn opaque(self) -> Self {
        self
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        u32::rotate_right(self, bits)
    }
}

impl Longs for u64 {
    inlined! {
        fn splat64(_: Portable, value: u64) -> Self { value }
        fn add64(self, other: Self) -> Self { self.wrapping_add(other) }
        fn shift_left64(self, bits: u32) -> Self { self << bits }
        fn shift_right64(self, bits: u32) -> Self { self >> bits }
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let high = ((self >> 32) as u32).wrapping_mul((other >> 32) as u32);
        u64::from(high) << 32 | u64::from((self as u32).wrapping_mul(other as u32))
    }

    #[inline(always)]
    fn rotate_left64(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }
}
