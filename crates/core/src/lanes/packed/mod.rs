//! [`Lanes`](super::Lanes) in vector registers, for any instruction set that has a [`Register`].

mod double;
mod fp256;
#[cfg(x86_vectors)]
mod fused;
mod goldilocks;
mod mersenne31;
mod monty31;
mod pair;
mod shifted;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(crate) use self::fp256::Residue;
pub(crate) use self::fp256::{PackedFp256, VectorMultiplier};
#[cfg(x86_vectors)]
pub(crate) use self::fused::{Fused, Spilled};
pub(crate) use self::goldilocks::PackedGoldilocks;
pub(crate) use self::mersenne31::PackedMersenne31;
pub(crate) use self::monty31::PackedMonty31;
pub(crate) use self::pair::Pair;

use super::vector::{Longs, Words};

/// What field arithmetic needs beyond [`Words`] and [`Longs`]. Methods that end in `64` see the
/// register as 64-bit lanes, each made of a low and a high word; the others see words.
pub(crate) trait Register: Words + Longs {
    /// One register of the CPU's, for work that has registers enough in flight without a pair.
    type Part: Register;

    /// The index must be below `BYTES / Part::BYTES`.
    fn part(&mut self, index: usize) -> &mut Self::Part;

    /// The same value, hidden from an optimiser that would rewrite its uses for the worse.
    fn opaque(self) -> Self;

    fn sub(self, other: Self) -> Self;
    /// The unsigned minimum.
    fn min(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    fn sub64(self, other: Self) -> Self;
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

    /// `word` in every lane, for one that is known only at run time.
    #[inline(always)]
    fn broadcast(self, word: u32) -> Self {
        Self::splat(self.simd(), word)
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

    /// The same residue modulo `p < 2^31`, at most `2^32 (2^32 mod p + 1)`. For each 31-bit field
    /// that leaves room for four more products of elements.
    #[inline(always)]
    fn fold64(self, p: u32) -> Self {
        let carried = self.high64().mul64(self.constant(p.wrapping_neg() % p).opaque());
        carried.add64(self.and(self.constant64(u32::MAX.into())))
    }
}

/// Replaces one register of each of `4 Q` elements with what `$apply` makes of them all, a
/// [part](Register::Part) at a time.
macro_rules! map_parts {
    ($state:ident . $field:tt, $apply:ident($($argument:expr),*)) => {
        for index in 0..R::BYTES / <R::Part as crate::lanes::vector::Bits>::BYTES {
            let mut parts = [[*$state[0].$field.part(index); Q]; 4];
            for (part, element) in parts.as_flattened_mut().iter_mut().zip(&mut $state[..4 * Q]) {
                *part = *element.$field.part(index);
            }
            let parts = $apply(parts, $($argument),*);
            for (part, element) in parts.as_flattened().iter().zip(&mut $state[..4 * Q]) {
                *element.$field.part(index) = *part;
            }
        }
    };
}

/// The sum of settled terms times their coefficients in 64-bit lanes, [folded](Register::fold64).
macro_rules! folded_dot {
    ($terms:ident, $coefficients:ident, $p:expr) => {{
        let (fours, rest) = $terms.as_chunks::<4>();
        let (factors, rest_factors) = $coefficients[..$terms.len()].as_chunks::<4>();
        let mut sum = $terms[0].0.constant64(0);
        for (terms, factors) in fours.iter().zip(factors) {
            let mut products = [sum; 4];
            for i in 0..4 {
                products[i] = terms[i].0.mul64(sum.broadcast(factors[i].0));
            }
            let [a, b, c, d] = products;
            sum = sum.add64(a.add64(b).add64(c.add64(d))).fold64($p);
        }
        if !rest.is_empty() {
            for (term, factor) in rest.iter().zip(rest_factors) {
                sum = sum.add64(term.0.mul64(sum.broadcast(factor.0)));
            }
            sum = sum.fold64($p);
        }
        sum
    }};
}

use {folded_dot, map_parts};
