//! Goldilocks arithmetic in doubles, using fused multiply-add (FMA).
//!
//! Write B for 2^32, so `B^2 = B - 1`. Two FMAs give both halves of an exact product. This takes fewer
//! instructions than integer arithmetic, and a circulant matrix can follow with no conversion.
//!
//! The drawback is that limbs grow. In units of 2^31, squaring limbs of size `a` gives limbs of `5 + 2 a^2`,
//! and multiplying by limbs of size `b` gives `2 + 2.5 a b`. So this suits one S-box between two matrices:
//! from a light `x`, the limbs of `x^3 x^4` stay below 2^44, and intermediate products below 2^75.
//!
//! Those bounds need rounding to nearest, and the caller's thread may be in another mode. So each
//! step that rounds is a [`mul_add_nearest`], whose instruction names its mode. All other steps are
//! exact, and the mode can change only the sign of their zeros.

use core::hint::black_box;
use core::ops::Mul;

use super::P;
use crate::arch::{Avx512, Bits, Pair, Register, Zmm};
use crate::field::circulant::Circulant;
use crate::field::circulant::doubles::{Double, MAGIC};

const B: f64 = (1u64 << 32) as f64;

/// Registers whose [`mul_add_f64`](Register::mul_add_f64) rounds once.
pub(crate) trait Fusing: Register<Simd = Avx512> {
    /// A scheduling barrier. It keeps independent dependency chains interleaved as the source has them.
    fn keep_order(self) -> Self;

    /// `self * other + addend`, rounded to nearest whatever the thread's rounding mode.
    fn mul_add_nearest(self, other: Self, addend: Self) -> Self;
}

impl Fusing for Zmm {
    #[inline(always)]
    fn keep_order(self) -> Self {
        Zmm::keep_order(self)
    }

    #[inline(always)]
    fn mul_add_nearest(self, other: Self, addend: Self) -> Self {
        Zmm::mul_add_nearest(self, other, addend)
    }
}

impl Fusing for Pair<Zmm> {
    #[inline(always)]
    fn keep_order(self) -> Self {
        Self(self.0.keep_order(), self.1.keep_order())
    }

    #[inline(always)]
    fn mul_add_nearest(self, other: Self, addend: Self) -> Self {
        Self(self.0.mul_add_nearest(other.0, addend.0), self.1.mul_add_nearest(other.1, addend.1))
    }
}

/// For a result that is exact, or of which only the sign is used. Unlike [`mul_add_nearest`], this
/// instruction can take an operand from memory.
#[inline(always)]
fn mul_add<R: Fusing>(a: Double<R>, b: Double<R>, addend: Double<R>) -> Double<R> {
    Double(a.mul_add(b, addend).0.keep_order())
}

#[inline(always)]
fn mul_add_nearest<R: Fusing>(a: Double<R>, b: Double<R>, addend: Double<R>) -> Double<R> {
    Double(a.0.mul_add_nearest(b.0, addend.0).keep_order())
}

/// A product below 2^83, as a multiple of B and a remainder within `B / 2` of B.
///
/// Centring the remainder on zero would work too, but Bochs 2.7 loses one that is 64 bits below its product.
#[derive(Clone, Copy)]
struct Product<R> {
    /// The multiple, plus `(MAGIC + 1) B`.
    rounded: Double<R>,
    /// Minus the multiple.
    opposite: Double<R>,
    remainder: Double<R>,
}

impl<R: Fusing> Product<R> {
    #[inline(always)]
    fn of(a: Double<R>, b: Double<R>) -> Self {
        let rounded = mul_add_nearest(a, b, a.constant(MAGIC * B));
        let opposite = a.constant((MAGIC + 1.0) * B) - rounded;
        Self { rounded, opposite, remainder: mul_add(a, b, opposite) }
    }
}

/// `low + high * B`, with integers for limbs. It is *light* if neither exceeds `2^31 + 2^22` in
/// magnitude.
#[derive(Clone, Copy)]
pub(crate) struct Fused<R> {
    low: Double<R>,
    high: Double<R>,
}

impl<R: Fusing> Fused<R> {
    /// From any 64-bit values.
    #[inline(always)]
    pub fn from_stored(x: R) -> Self {
        Self { low: Double::from_low_words(x), high: Double::from_low_words(x.high64()) }
    }

    /// Converts to canonical 64-bit values. The limbs may be up to 2^52.
    #[inline(always)]
    pub fn to_stored(self) -> R {
        let Self { low, high } = self.partially_reduce();
        // The value is between -p and p, and rounding keeps its sign. When rounding is downwards, zero
        // comes out as minus zero. Read as unsigned integers, only negative doubles are above that.
        const { assert!(R::FLIP == 0, "the comparison must be unsigned") };
        let sign = mul_add(high, high.constant(B), low).0;
        let lift =
            sign.greater_flipped64(sign.constant64((-0.0f64).to_bits())).and(sign.constant64(P));
        low.to_integers(0).add64(high.to_integers(0).shift_left64(32)).add64(lift)
    }

    /// Reduces limbs of up to 2^52, so that the value is light.
    #[inline(always)]
    pub fn partially_reduce(self) -> Self {
        let Self { low, high } = self;
        let (magic, inverse) = (low.constant(MAGIC), low.constant(1.0 / B));
        let second = mul_add_nearest(low, inverse, magic);
        let third = mul_add_nearest(high, inverse, magic);
        let (second, third) = (second - magic, third - magic);
        Self {
            low: mul_add(second, low.constant(-B), low) - third,
            high: mul_add(third, low.constant(1.0 - B), high) + second,
        }
    }

    /// Multiplies by `B^2 = 2^64`, which at most doubles the limbs.
    #[inline(always)]
    pub fn to_montgomery(self) -> Self {
        Self { low: self.low.constant(0.0) - self.low - self.high, high: self.low }
    }

    /// Divides by `B^2`.
    #[inline(always)]
    pub fn leave_montgomery(self) -> Self {
        Self { low: self.high, high: self.low.constant(0.0) - self.low - self.high }
    }

    /// `(a + b B)^2 = (a - b) (a + b) + (2 a + b) b B`.
    #[inline(always)]
    pub fn square(self) -> Self {
        let Self { low: a, high: b } = self;
        let (first, second) = (Product::of(a - b, a + b), Product::of(a + b + a, b));
        Self {
            low: mul_add(second.opposite, a.constant(1.0 / B), first.remainder),
            high: mul_add(first.opposite + second.opposite, a.constant(-1.0 / B), second.remainder),
        }
    }

    /// Takes light values to limbs below 2^50.4, if the matrix has no larger row sum than Tip5's.
    #[inline(always)]
    pub fn circulant(state: &mut [Self; 16], matrix: &Circulant<4>) {
        let [mut lows, mut highs] = [[[state[0].low; 4]; 4]; 2];
        for (i, element) in state.iter().enumerate() {
            (lows[i / 4][i % 4], highs[i / 4][i % 4]) = (element.low, element.high);
        }
        (lows, highs) = (matrix.apply(lows), matrix.apply(highs));
        for (i, element) in state.iter_mut().enumerate() {
            *element = Self { low: lows[i / 4][i % 4], high: highs[i / 4][i % 4] };
        }
    }
}

operators! {
    impl[R: Fusing] Fused<R> {
        Add::add(self, other) { Self { low: self.low + other.low, high: self.high + other.high } }
        Sub::sub(self, other) { Self { low: self.low - other.low, high: self.high - other.high } }
    }
}

impl<R: Fusing> Mul for Fused<R> {
    type Output = Self;

    /// Karatsuba: the products of the lows, the highs and the sums have weights `1 - B = 1 / B`, -1 and B.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (lows, highs) = (Product::of(self.low, other.low), Product::of(self.high, other.high));
        let sums = Product::of(self.low + self.high, other.low + other.high);
        let inverse = self.low.constant(1.0 / B);
        Self {
            low: mul_add(lows.rounded - sums.rounded, inverse, lows.remainder - highs.remainder),
            high: mul_add(sums.rounded - highs.rounded, inverse, sums.remainder - lows.remainder),
        }
    }
}

/// For the eight elements of a single state.
impl Fused<Zmm> {
    /// Element `i` of the result is element `sources[i]`.
    #[inline(always)]
    pub fn shuffle(self, sources: [u64; 8]) -> Self {
        let Self { low: Double(low), high: Double(high) } = self;
        Self { low: Double(low.shuffle64(&sources)), high: Double(high.shuffle64(&sources)) }
    }
}

/// For the sixteen elements of a single state.
impl Fused<Pair<Zmm>> {
    #[inline(always)]
    fn join(first: Fused<Zmm>, second: Fused<Zmm>) -> Self {
        Self {
            low: Double(Pair(first.low.0, second.low.0)),
            high: Double(Pair(first.high.0, second.high.0)),
        }
    }

    #[inline(always)]
    pub fn halves(self) -> (Fused<Zmm>, Fused<Zmm>) {
        let Self { low: Double(low), high: Double(high) } = self;
        (
            Fused { low: Double(low.0), high: Double(high.0) },
            Fused { low: Double(low.1), high: Double(high.1) },
        )
    }

    #[inline(always)]
    pub fn with_first_four(mut self, other: Fused<Zmm>) -> Self {
        let four = Zmm::load(other.low.0.simd(), [[0xff; 32], [0; 32]].as_flattened());
        for (Double(Pair(limb, _)), new) in
            [(&mut self.low, other.low), (&mut self.high, other.high)]
        {
            *limb = four.and(new.0).xor(four.not_and(*limb));
        }
        self
    }

    /// As [`circulant`](Fused::circulant). The sum and the difference of the state's halves are
    /// each multiplied by a matrix of half the width.
    #[inline(always)]
    pub fn circulant_single(self, matrix: &Circulant<4>, scratch: &mut Spilled) -> Self {
        let (simd, (first, second)) = (self.low.0.simd(), self.halves());
        scratch.store(Self::join(first + second, first - second));
        let columns = matrix.columns.as_flattened().as_flattened().as_flattened();
        // Each half's terms alternate between two accumulators, to shorten the dependency chain.
        let mut sums = [[first; 2]; 2];
        for j in 0..8 {
            let upper = Double(Zmm::load(simd, &columns[8 * (16 - j)..]));
            let lower = Double(Zmm::load(simd, &columns[8 * (24 - j)..]));
            for (half, doubled) in [upper + lower, upper - lower].into_iter().enumerate() {
                let entries = doubled * doubled.constant(0.5);
                let Fused { low, high } = scratch.spread(simd, 8 * half + j);
                let sum = &mut sums[half][j % 2];
                (sum.low, sum.high) = if j < 2 {
                    (low * entries, high * entries)
                } else {
                    (mul_add(low, entries, sum.low), mul_add(high, entries, sum.high))
                };
            }
        }
        let (even, odd) = (sums[0][0] + sums[0][1], sums[1][0] + sums[1][1]);
        Self::join(even + odd, even - odd)
    }
}

/// Sixteen elements spilled to memory, from where a load broadcasts one to every lane at no extra cost.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Spilled([[[u8; 8]; 16]; 2]);

impl Spilled {
    pub const ZEROS: Self = Self([[[0; 8]; 16]; 2]);

    #[inline(always)]
    pub fn store(&mut self, elements: Fused<Pair<Zmm>>) {
        elements.low.0.store(self.0[0].as_flattened_mut());
        elements.high.0.store(self.0[1].as_flattened_mut());
        // Otherwise the compiler turns the loads into shuffles.
        black_box(self);
    }

    #[inline(always)]
    pub fn spread<R: Fusing>(&self, simd: Avx512, index: usize) -> Fused<R> {
        Fused {
            low: Double(R::splat64(simd, u64::from_le_bytes(self.0[0][index]))),
            high: Double(R::splat64(simd, u64::from_le_bytes(self.0[1][index]))),
        }
    }
}
