//! The SIMD operations that field arithmetic needs.

use super::{Longs, Words};

/// A SIMD register, or a [`Pair`](super::Pair) of them. Methods that end in `64` act on 64-bit
/// lanes, each made of a low and a high 32-bit word; the others act on 32-bit lanes.
pub(crate) trait Register: Words + Longs {
    /// One hardware register. Code that is short of registers processes a pair one half at a time.
    type Part: Register;

    /// The index must be below `BYTES / Part::BYTES`.
    fn part(&mut self, index: usize) -> &mut Self::Part;

    fn sub(self, other: Self) -> Self;
    /// The unsigned minimum.
    fn min(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;

    fn sub64(self, other: Self) -> Self;
    /// The product of the low words.
    fn mul64(self, other: Self) -> Self;
    /// The product of the low words, as signed numbers.
    fn mul_signed64(self, other: Self) -> Self;
    /// All ones where `self > other` as signed numbers, otherwise zero.
    fn greater_signed64(self, other: Self) -> Self;
    /// Copies the high word of each 64-bit lane into both of its halves.
    fn high64(self) -> Self;
    /// Copies the low word of each 64-bit lane into both of its halves.
    fn low64(self) -> Self;
    /// In each 64-bit lane, the low word of `self` and the high word of `high`.
    fn blend64(self, high: Self) -> Self;

    /// Lanes from `self` and `other` in turn: those of their first halves, then those of their second.
    fn interleave(self, other: Self) -> [Self; 2];
    fn interleave64(self, other: Self) -> [Self; 2];

    fn add_f64(self, other: Self) -> Self;
    fn sub_f64(self, other: Self) -> Self;
    fn mul_f64(self, other: Self) -> Self;
    /// `self * other + addend`, rounded once or twice.
    fn mul_add_f64(self, other: Self, addend: Self) -> Self;

    /// What to xor into both sides of [`greater_flipped64`](Self::greater_flipped64): zero for an
    /// instruction set that can compare unsigned longs.
    const FLIP: u64 = 1 << 63;

    /// All ones where `self ^ FLIP > other ^ FLIP` as unsigned numbers, otherwise zero.
    #[inline(always)]
    fn greater_flipped64(self, other: Self) -> Self {
        self.greater_signed64(other)
    }

    /// In each 64-bit lane, the high word of `self` and then that of `other`.
    #[inline(always)]
    fn high_words64(self, other: Self) -> Self {
        self.high64().blend64(other)
    }

    /// Copies `word`, a run-time value, to every 32-bit lane.
    #[inline(always)]
    fn broadcast(self, word: u32) -> Self {
        Self::splat(self.simd(), word)
    }
}

/// A register of eight words, with the shuffles that the single-state kernels need.
pub(crate) trait Register256: Register {
    /// Shifts the 64-bit lanes up by one. Lane 0 gets the last lane of `before`.
    #[inline(always)]
    fn previous_long(self, before: Self) -> Self {
        let mut bytes = [0; 64];
        before.store(&mut bytes);
        self.store(&mut bytes[32..]);
        Self::load(self.simd(), &bytes[24..])
    }

    /// Rotates each group of four words: `[a, b, c, d]` becomes `[b, c, d, a]`.
    fn next_in_four(self) -> Self;
    /// Swaps word `i` with word `i ^ 2`.
    fn swap_pairs(self) -> Self;
    /// Swaps word `i` with word `i ^ 4`.
    fn swap_fours(self) -> Self;
}
