//! What the instruction sets with registers of four words have in common.

use super::across::Octet;
use super::packed::{Pair, Register};
use super::vector::Bits;

/// A register of four words, whose multiplier takes neighbouring words and not alternate ones.
pub(crate) trait Quartet: Register {
    /// The 64-bit products of the first two words.
    fn mul_first(self, other: Self) -> Self;
    /// The 64-bit products of the last two words.
    fn mul_last(self, other: Self) -> Self;
    fn mul_signed_first(self, other: Self) -> Self;
    fn mul_signed_last(self, other: Self) -> Self;

    /// The first two words, as longs.
    fn extend_first(self) -> Self;
    fn extend_last(self) -> Self;
    /// The first two words, as longs under those of `high`.
    fn zip_first(self, high: Self) -> Self;
    fn zip_last(self, high: Self) -> Self;
    /// All ones where a word of `self` is the greater as an unsigned number, otherwise zero.
    fn greater(self, other: Self) -> Self;

    /// The low words of the longs of `self`, then of `last`.
    fn low_words(self, last: Self) -> Self;
    /// The high words of the longs of `self`, then of `last`.
    fn high_words(self, last: Self) -> Self;
    /// Word `i` takes word `i + 1`, and the last the first.
    fn next_word(self) -> Self;
    fn swap_longs(self) -> Self;
}

impl<Q: Quartet> Octet for Pair<Q> {
    #[inline(always)]
    fn next_in_four(self) -> Self {
        Self(self.0.next_word(), self.1.next_word())
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        Self(self.0.swap_longs(), self.1.swap_longs())
    }

    #[inline(always)]
    fn swap_fours(self) -> Self {
        Self(self.1, self.0)
    }
}

/// The circulant matrix for lanes that wrap packed ones.
macro_rules! borrow_circulant {
    ($state:ident, $matrix:ident, $quarter:ident) => {
        let mut packed = [[$state[0].0; $quarter]; 4];
        let packed = packed.as_flattened_mut();
        for i in 0..4 * $quarter {
            packed[i] = $state[i].0;
        }
        WordLanes::circulant(packed, $matrix);
        for i in 0..4 * $quarter {
            $state[i].0 = packed[i];
        }
    };
}

pub(super) use borrow_circulant;

/// [`Words::load_columns`](super::vector::Words::load_columns).
#[inline(always)]
pub(super) fn load_columns<Q: Quartet>(simd: Q::Simd, bytes: &[u8], stride: usize) -> [Q; 8] {
    let mut halves = [Q::splat(simd, 0); 8];
    for i in 0..4 {
        let row = &bytes[i * stride..][..32];
        (halves[i], halves[i + 4]) = (Q::load(simd, row), Q::load(simd, &row[16..]));
    }
    transpose_fours(halves)
}

/// [`Words::store_columns`](super::vector::Words::store_columns).
#[inline(always)]
pub(super) fn store_columns<Q: Quartet>(columns: [Q; 8], bytes: &mut [u8], stride: usize) {
    let halves = transpose_fours(columns);
    for i in 0..4 {
        Pair(halves[i], halves[i + 4]).store(&mut bytes[i * stride..]);
    }
}

/// Transposes two 4 by 4 matrices of words.
#[inline(always)]
fn transpose_fours<Q: Quartet>(mut rows: [Q; 8]) -> [Q; 8] {
    for [a, b, c, d] in rows.as_chunks_mut().0 {
        let (ab_even, ab_odd) = (a.low_words(*b), a.high_words(*b));
        let (cd_even, cd_odd) = (c.low_words(*d), c.high_words(*d));
        (*a, *c) = (ab_even.low_words(cd_even), ab_even.high_words(cd_even));
        (*b, *d) = (ab_odd.low_words(cd_odd), ab_odd.high_words(cd_odd));
    }
    rows
}
