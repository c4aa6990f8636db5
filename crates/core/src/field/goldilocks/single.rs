//! Moves one element of a single state between its vector register and scalar code.

use super::{Goldilocks, PackedGoldilocks, fold_halves};
use crate::arch::{Register256, cast};

impl<R: Register256> PackedGoldilocks<R> {
    /// Element 0.
    #[inline(always)]
    pub fn first(self) -> Goldilocks {
        let [mut lows, mut highs] = [[0u64; 4]; 2];
        self.low.store(cast::bytes_mut(&mut lows));
        self.high.store(cast::bytes_mut(&mut highs));
        Goldilocks::from_residue(fold_halves(lows[0].cast_signed(), highs[0].cast_signed()))
    }

    /// Swaps element `i` with element `i ^ 1`.
    #[inline(always)]
    pub fn swap_neighbours(self) -> Self {
        Self { low: self.low.swap_pairs(), high: self.high.swap_pairs() }
    }

    /// `value` times each of four integers below 2^26. The weight is at most the largest of them.
    #[inline(always)]
    pub fn multiples(simd: R::Simd, value: u64, factors: &[u64; 4]) -> Self {
        let (value, factors) = (R::splat64(simd, value), R::load(simd, cast::bytes(factors)));
        Self { low: value.mul64(factors), high: value.high64().mul64(factors) }
    }
}
