//! Butterflies over Goldilocks, in doubles. Write B for 2^32, so that `B^2 = B - 1`.
//!
//! A sixth root of unity obeys the same equation. So `low + high B` multiplies like a complex number,
//! and the bounds below are on that number's modulus, its *size*. Neither limb, nor their sum, exceeds
//! 1.16 times the size.
//!
//! A twiddle has a size of at most `0.87 B`, and a product sheds a factor of B. So in any rounding mode,
//! a product is at most 0.87 times the size of its input, plus `3.5 B`. A layer therefore at most doubles
//! the size plus `4 B`. That starts below `6 B`, so limbs stay below `2^(35 + MAX_LAYERS)`.

use core::marker::PhantomData;

use super::{EPSILON, Goldilocks, PackedGoldilocks, Vector64};
use crate::arch::{InstructionSet, Register};
use crate::field::butterfly::{Butterflies, Interleave, MAX_LAYERS};
use crate::field::circulant::doubles::{Double, MAGIC};
use crate::field::lanes::WordLanes;

const B: f64 = (1u64 << 32) as f64;

const _: () = assert!(35 + MAX_LAYERS <= 50, "products and conversions take limbs below 2^50");

/// `low + high B`, with integers for limbs. The register's multiply-add must round only once.
#[derive(Clone, Copy)]
pub(crate) struct Lazy64<R, L = PackedGoldilocks<R>> {
    low: Double<R>,
    high: Double<R>,
    lanes: PhantomData<L>,
}

/// Limbs of at most `B / 2` in magnitude, and their sum.
#[derive(Clone, Copy)]
pub(crate) struct Twiddle64<R>([Double<R>; 3]);

/// Splits a product below 2^83 into a multiple of B and a remainder. The first is returned plus
/// `(MAGIC + 1) B`, and the second is within B of B.
#[inline(always)]
fn split_product<R: Register>(a: Double<R>, b: Double<R>) -> [Double<R>; 2] {
    let rounded = a.mul_add(b, a.constant(MAGIC * B));
    [rounded, a.mul_add(b, a.constant((MAGIC + 1.0) * B) - rounded)]
}

impl<R: Register, L: Copy> Lazy64<R, L> {
    #[inline(always)]
    fn of(low: Double<R>, high: Double<R>) -> Self {
        Self { low, high, lanes: PhantomData }
    }

    /// The two words of each lane, each minus `offset`.
    #[inline(always)]
    fn from_words(x: R, offset: u32) -> Self {
        Self::of(Double::from_low_words(x, offset), Double::from_low_words(x.high64(), offset))
    }

    /// Karatsuba: the products of the lows, the highs and the sums have weights `1 - B`, -1 and B.
    #[inline(always)]
    fn times(self, Twiddle64([low, high, sum]): Twiddle64<R>) -> Self {
        let [lows, lows_left] = split_product(self.low, low);
        let [highs, highs_left] = split_product(self.high, high);
        let [sums, sums_left] = split_product(self.low + self.high, sum);
        let inverse = low.constant(1.0 / B);
        Self::of(
            (lows - sums).mul_add(inverse, lows_left - highs_left),
            (sums - highs).mul_add(inverse, sums_left - lows_left),
        )
    }
}

operators! {
    impl[R: Register, L: Copy] Lazy64<R, L> {
        Add::add(self, other) { Self::of(self.low + other.low, self.high + other.high) }
        Sub::sub(self, other) { Self::of(self.low - other.low, self.high - other.high) }
    }
}

impl<R, L> Butterflies for Lazy64<R, L>
where
    R: Register<Simd: InstructionSet + Sync>,
    L: WordLanes<Field = Goldilocks, Stored = R>,
{
    type Field = Goldilocks;
    type Simd = R::Simd;
    type Vector = Vector64<R, L>;
    type Twiddle = Twiddle64<R>;

    #[inline(always)]
    fn new(_: R::Simd, vector: Self::Vector) -> Self {
        Self::from_words(vector.0, 0)
    }

    /// The bits of [`MAGIC`] are `e B`. So those of the two doubles are the integers `(e + 2^31) B - e - low`
    /// and `e B + 2^31 + high`, and modulo p, the value is B times the second minus the first.
    #[inline(always)]
    fn reduce(self) -> Self::Vector {
        const E: f64 = (MAGIC.to_bits() >> 32) as f64;
        let first = (self.low - self.low.constant(MAGIC - E)).0;
        let second = (self.high + self.high.constant(MAGIC + B / 2.0)).0;
        let carried = second.high64().mul64(second.constant64(EPSILON).opaque());
        // The second term is within 2^52 of 2^63, so both are below p.
        Vector64::new(second.shift_left64(32)) - Vector64::new(first.sub64(carried))
    }

    #[inline(always)]
    fn prepare(factors: Self::Vector) -> [Self::Vector; 2] {
        let half = 1 << 31;
        let raised = factors + Vector64::new(factors.0.constant(half));
        let Self { low, high, .. } = Self::from_words(raised.0, half);
        [Vector64::new(low.0), Vector64::new(high.0)]
    }

    #[inline(always)]
    fn twiddle([low, high]: [Self::Vector; 2]) -> Twiddle64<R> {
        let (low, high) = (Double(low.0), Double(high.0));
        Twiddle64([low, high, low + high])
    }

    #[inline(always)]
    fn forward(a: Self, b: Self, t: Twiddle64<R>) -> [Self; 2] {
        let product = b.times(t);
        [a + product, a - product]
    }

    #[inline(always)]
    fn inverse(a: Self, b: Self, t: Twiddle64<R>) -> [Self; 2] {
        [a + b, (a - b).times(t)]
    }

    /// Carries both limbs, which leaves them below `B + 2^19`.
    #[inline(always)]
    fn scale(self, t: Twiddle64<R>) -> Self {
        let Self { low, high, .. } = self.times(t);
        let (magic, inverse) = (low.constant(MAGIC), low.constant(1.0 / B));
        let (second, third) =
            (low.mul_add(inverse, magic) - magic, high.mul_add(inverse, magic) - magic);
        Self::of(
            second.mul_add(low.constant(-B), low) - third,
            third.mul_add(low.constant(1.0 - B), high) + second,
        )
    }
}

impl<R: Register<Simd: InstructionSet>, L: WordLanes<Field = Goldilocks, Stored = R>> Interleave
    for Vector64<R, L>
{
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let [first, second] = self.0.interleave64(other.0);
        [Self::new(first), Self::new(second)]
    }
}
