//! The back end with one lane: plain integers.

use super::vector::Words;
use super::{Kernel, Simd, scalar};
use crate::field::monty31::Prime31;

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Portable {
    /// Out of line, so that a vector kernel's caller does not pay for this one's stack frame.
    #[inline(never)]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

impl Simd for Portable {
    type Words = u32;
    type Monty31<P: Prime31> = scalar::Monty31Sum<P>;
    type Mersenne31 = scalar::Mersenne31Sum;
    type Goldilocks = scalar::GoldilocksSum;
}

impl Words for u32 {
    type Simd = Portable;
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(_: Portable, word: u32) -> Self {
        word
    }

    #[inline(always)]
    fn load(_: Portable, bytes: &[u8]) -> Self {
        Self::from_le_bytes(bytes.as_chunks().0[0])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..4].copy_from_slice(&self.to_le_bytes());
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
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        u32::rotate_right(self, bits)
    }
}
