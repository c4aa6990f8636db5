//! The 31-bit fields with IFMA: one element in each 64-bit lane, so that a sum needs no reduction.
//!
//! A product is Montgomery's, with R = 2^52. For `m = -a b / p mod R`,
//!
//! ```text
//! (a b + m p) / R = high(a b) + high(m p) + 1,
//! ```
//!
//! because the two low halves add up to R. That takes three instructions once `-b / p` is known, and
//! gives a number from 1 to `p + a b / R`. It fails if both low halves are zero, so `a` is always
//! positive and below 2^50, and `b` is never a multiple of 4.
//!
//! Values are signed. In multiples of p, each operation takes and gives:
//!
//! | operation | takes | gives |
//! |---|---|---|
//! | S-box | -256 to 768 | 0 to 2 |
//! | `rescale` | 0 to 2^18 | 0 to 2 |
//! | `partially_reduce` | within 2^20 - 2 | 0 to 2 |
//! | `made_positive` | any | 2^12 more |
//! | `circulant` | from 0 | up to 2^19 |
//! | `store` | -2^12 to 2^18 - 2^12 | |
//!
//! A lower bound of 0 excludes 0 itself. `permutation/ranges.rs` checks that the kernels keep to these.

#[cfg(test)]
mod tests;

use core::marker::PhantomData;

use super::Reductions;
use crate::arch::{
    Avx512, Bits, GROUP, Ifma, Longs, Pair, Register, Register512, Zmm, cast, inlined,
};
use crate::field::circulant::{Circulant, Coefficient, Exact};
use crate::field::lanes::Factor;
use crate::field::prepared::{factor31, minus_inverse, scale_bits};
use crate::field::sbox_lanes::{Prepared, PreparedLanes, SboxLanes, WordSboxLanes};
use crate::field::{Field, Representation};

#[derive(Clone, Copy)]
pub(crate) struct Unreduced<R, F>(R, Ifma, PhantomData<F>);

impl<R: Register512, F: Field> Unreduced<R, F> {
    const P: u64 = F::MODULUS.to_limbs()[0];
    const TWO_ADICITY: u32 = (Self::P - 1).trailing_zeros();
    const IS_MERSENNE: bool = matches!(F::REPRESENTATION, Representation::Mersenne31);

    /// The ratio of this form to the stored one, as a power of two.
    const CONVERSION_BITS: i32 = scale_bits::<F>() as i32 - if Self::IS_MERSENNE { 0 } else { 32 };

    inlined! {
        fn with(self, register: R) -> Self { Self(register, self.1, PhantomData) }
        fn constant(self, value: u64) -> Self { self.with(self.0.constant64(value)) }
        fn shift_left(self, bits: u32) -> Self { self.with(self.0.shift_left64(bits)) }
        fn shift_right(self, bits: u32) -> Self { self.with(self.0.shift_right_signed64(bits)) }
        fn low_bits(self, bits: u32) -> Self { self.with(self.0.and(self.0.constant64((1 << bits) - 1))) }
        fn plus_low(self, a: Self, b: Self) -> Self { self.with(self.0.plus_low52(self.1, a.0, b.0)) }
        fn plus_high(self, a: Self, b: Self) -> Self { self.with(self.0.plus_high52(self.1, a.0, b.0)) }
        fn low(self, other: Self) -> Self { self.constant(0).plus_low(self, other) }
    }

    /// `2^exponent` modulo p.
    const fn two_to(exponent: i32) -> u64 {
        let (mut power, mut count) = (1, 0);
        while count < exponent.unsigned_abs() {
            let half = (power + power % 2 * Self::P) / 2;
            (power, count) = (if exponent < 0 { half } else { 2 * power % Self::P }, count + 1);
        }
        power
    }

    /// `self + a b / R`, given `-b / p` too.
    #[inline(always)]
    fn plus_montgomery(self, a: Self, b: Self, b_over_p: Self) -> Self {
        let m = a.low(b_over_p);
        (self + self.constant(1)).plus_high(a, b).plus_high(m, self.constant(Self::P))
    }

    /// Squares a value below 2^32, with fewer multiplications than a product takes. The result's
    /// low 52 bits are positive, and below 2^41 if the value is below `1.01 p` or the field is Mersenne31.
    #[inline(always)]
    fn folded_square(self) -> Self {
        let square = self.with(self.0.mul64(self.0));
        if Self::IS_MERSENNE {
            let high = self.with(square.0.shift_right64(31));
            return square.plus_low(high, self.constant(Self::P.wrapping_neg()));
        }
        // Divides by 2^22, as `2^-22 = -(p - 1) / 2^22`.
        let high = self.with(square.0.shift_right64(22)) + self.constant(Self::P);
        high.plus_low(square.low_bits(22), self.constant((Self::P >> 22).wrapping_neg()))
    }
}

/// A partly computed S-box. Every product has the input as its second factor, so they share its quotient by p.
#[derive(Clone, Copy)]
pub(crate) struct Power<L> {
    power: L,
    x: L,
    x_over_p: L,
}

operators! {
    impl[R: Register512, F: Field] Unreduced<R, F> {
        Add::add(self, other) { self.with(self.0.add64(other.0)) }
        Sub::sub(self, other) { self.with(self.0.sub64(other.0)) }
    }
}

impl<R: Register512, F: Field> SboxLanes for Unreduced<R, F> {
    type Field = F;
    type Constant = Prepared;
    type Power = Power<Self>;
    type Part = Unreduced<Zmm, F>;
    const PARTS: usize = R::BYTES / Zmm::BYTES;

    inlined! {
        fn part(&mut self, index: usize) -> Self::Part { Unreduced(*self.0.part(index), self.1, PhantomData) }
        fn set_part(&mut self, index: usize, part: Self::Part) { *self.0.part(index) = part.0 }
        fn finish(Power { power, x, x_over_p }: Power<Self>) -> Self { x.constant(0).plus_montgomery(power, x, x_over_p) }
    }

    #[inline(always)]
    fn start(self, constant: &Prepared) -> Power<Self> {
        // The sum is 1 or 2 modulo 4, and below `1030 p`.
        let x = self + self.with(self.0.choose64(constant));
        Power { power: x, x, x_over_p: x.low(x.constant(const { minus_inverse(Self::P) })) }
    }

    /// Computes all but the last product. The square is below `1.51 p`, and the cube below `p + 2^22`.
    #[inline(always)]
    fn advance(mut partial: Power<Self>) -> Power<Self> {
        partial.power = Self::finish(partial);
        if F::SBOX_DEGREE == 7 {
            partial.power = Self::finish(partial);
        }
        if F::SBOX_DEGREE > 3 {
            partial.power = partial.power.folded_square();
        }
        partial
    }

    /// Barrett's reduction of `self + 2^20 p`. The quotient is at least 1, too small, and short by less than 2.
    #[inline(always)]
    fn partially_reduce(self) -> Self {
        // The low half of `-quotient * p` is 2^52 too large, and a factor's upper bits are ignored.
        let biased = self + self.constant((Self::P << 20).wrapping_sub(1 << 52));
        let quotient = self.constant(0).plus_high(biased, self.constant((1 << 52) / Self::P));
        biased.plus_low(quotient, self.constant(Self::P.wrapping_neg()))
    }

    #[inline(always)]
    fn made_positive(self) -> Self {
        self + self.constant(Self::P << 12)
    }

    #[inline(always)]
    fn rescale(self, factor: &Prepared) -> Self {
        self.rescale_plus(factor, self.constant(0))
    }

    #[inline(always)]
    fn rescale_plus(self, &[factor, factor_over_p]: &Prepared, addend: Self) -> Self {
        addend.plus_montgomery(self, self.constant(factor), self.constant(factor_over_p))
    }
}

impl<R: Register512, F: Field> WordSboxLanes for Unreduced<R, F> {
    /// Dividing by `2^bits` adds up to `2^bits p` if `bits <= 16`. Larger divisors add at most `p`, or
    /// give at most `2^15 p`. A power from 2^1 to 2^22 takes 0 to `256 p`, and gives 0 to `2p`.
    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        let (p, adicity) = (Self::P, Self::TWO_ADICITY);
        match factor {
            Factor::Small(factor) if factor.is_power_of_two() => self.shift_left(factor.ilog2()),
            Factor::Small(factor) => {
                assert!((factor - 1).is_power_of_two(), "no instance has such a factor");
                self.shift_left(factor.ilog2()) + self
            }
            // Only Mersenne31 has these, as rotations.
            Factor::TwoTo(bits @ 0..) => {
                let bits = bits.cast_unsigned();
                self.shift_left(bits).low_bits(31) + self.shift_right(31 - bits)
            }
            // Since 2^bits divides p - 1, its inverse is `p - (p - 1) / 2^bits`.
            Factor::TwoTo(exponent) => match exponent.unsigned_abs() {
                bits @ ..=16 => self
                    .shift_right(bits)
                    .plus_low(self.low_bits(bits), self.constant(p - (p >> bits))),
                bits if bits <= adicity => {
                    self.shift_right(bits) - self.low_bits(bits).low(self.constant(p >> bits))
                }
                bits => {
                    assert!(bits == 2 * adicity, "no instance has such a factor");
                    self.partially_reduce().low(self.constant((p >> adicity).pow(2)))
                }
            },
        }
    }

    /// The elements must be positive.
    #[inline(always)]
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        for index in 0..Self::PARTS {
            let mut parts = [[state[0].part(index); Q]; 4];
            for (part, element) in parts.as_flattened_mut().iter_mut().zip(&mut *state) {
                *part = element.part(index);
            }
            for (Unreduced(quarters, ifma, _), element) in
                matrix.apply(parts).as_flattened().iter().zip(&mut *state)
            {
                element.set_part(
                    index,
                    Unreduced(quarters.shift_left64(12).shift_right64(14), *ifma, PhantomData),
                );
            }
        }
    }
}

/// Products are counted in quarters, and are right only in their low 52 bits.
impl<F: Field> Exact for Unreduced<Zmm, F> {
    inlined! {
        fn times(self, coefficient: Coefficient) -> Self { self.constant(0).plus_product(self, coefficient) }
        fn plus_product(self, term: Self, coefficient: Coefficient) -> Self {
            self.plus_low(term, self.constant(coefficient.quarters.cast_unsigned()))
        }
    }
}

/// The even elements are in the first register, and the odd ones in the second.
impl<F: Field> PreparedLanes for Unreduced<Pair<Zmm>, F> {
    type Token = Ifma;

    inlined! {
        fn token(simd: Avx512) -> Option<Ifma> { simd.ifma() }
        fn enter(ifma: Ifma, work: impl FnOnce()) { ifma.run(work) }
    }

    #[inline(always)]
    fn load(ifma: Ifma, elements: &[F; GROUP]) -> Self {
        let words = Zmm::load(ifma.avx512(), cast::bytes(elements));
        let even = words.and(words.constant64(u32::MAX.into()));
        let stored = Self(Pair(even, words.shift_right64(32)), ifma, PhantomData);
        let conversion = const { factor31(Self::two_to(Self::CONVERSION_BITS), Self::P) };
        stored.made_positive().rescale(&conversion)
    }

    #[inline(always)]
    fn store(self, elements: &mut [F; GROUP]) {
        let conversion = const { factor31(Self::two_to(-Self::CONVERSION_BITS), Self::P) };
        let Pair(even, odd) = self.made_positive().rescale(&conversion).0;
        even.blend64(odd.low64())
            .subtract_p_if_above(Self::P as u32)
            .store(cast::bytes_mut(elements));
    }
}
