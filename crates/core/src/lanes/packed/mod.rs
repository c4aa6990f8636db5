//! [`Lanes`](super::Lanes) in vector registers, for any instruction set that has a [`Register`].

mod goldilocks;
mod mersenne31;
mod monty31;
mod pair;

pub(crate) use goldilocks::PackedGoldilocks;
pub(crate) use mersenne31::PackedMersenne31;
pub(crate) use monty31::PackedMonty31;
pub(crate) use pair::Pair;

use super::vector::Words;

/// What field arithmetic needs beyond [`Words`]. Methods that end in `64` see the register as
/// 64-bit lanes, each made of a low and a high word; the others see words. All of them wrap.
pub(crate) trait Register: Words {
    /// The proof of CPU support that having this value implies.
    fn simd(self) -> Self::Simd;

    /// The same value, hidden from an optimiser that would rewrite its uses for the worse.
    fn opaque(self) -> Self;

    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// The unsigned minimum.
    fn min(self, other: Self) -> Self;
    /// `!self & other`.
    fn not_and(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    fn splat64(simd: Self::Simd, value: u64) -> Self;
    fn add64(self, other: Self) -> Self;
    fn sub64(self, other: Self) -> Self;
    fn shift_left64(self, bits: u32) -> Self;
    fn shift_right64(self, bits: u32) -> Self;
    /// The product of the low words.
    fn mul64(self, other: Self) -> Self;
    /// The product of the low words, as signed numbers.
    fn mul_signed64(self, other: Self) -> Self;
    /// All ones where `self > other` as signed numbers, otherwise zero.
    fn greater_signed64(self, other: Self) -> Self;
    /// The high word, in both places.
    fn high64(self) -> Self;
    /// The low word, in both places.
    fn low64(self) -> Self;
    /// The low word of `self` under the high word of `high`.
    fn blend64(self, high: Self) -> Self;

    /// `word` in every lane.
    #[inline(always)]
    fn constant(self, word: u32) -> Self {
        Self::splat(self.simd(), word)
    }

    /// `value` in every 64-bit lane.
    #[inline(always)]
    fn constant64(self, value: u64) -> Self {
        Self::splat64(self.simd(), value)
    }

    /// Subtracts `p` where that leaves a word positive or zero.
    #[inline(always)]
    fn drop_excess(self, p: u32) -> Self {
        self.min(self.sub(self.constant(p)))
    }

    /// Adds `p < 2^31` to the negative ones among words in `[-p, p]`.
    #[inline(always)]
    fn lift_negative(self, p: u32) -> Self {
        self.min(self.add(self.constant(p)))
    }
}
