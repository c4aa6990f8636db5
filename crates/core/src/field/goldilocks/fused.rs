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

use super::{Goldilocks, P, PackedGoldilocks};
use crate::arch::{Avx512, Bits, GROUP, InstructionSet, Pair, Register512, Zmm, cast, inlined};
use crate::field::circulant::Circulant;
use crate::field::circulant::doubles::{Double, MAGIC};
use crate::field::lanes::Factor;
use crate::field::sbox_lanes::{Prepared, PreparedLanes, SboxLanes, WordSboxLanes};

const B: f64 = (1u64 << 32) as f64;

/// For a result that is exact, or of which only the sign is used. Unlike [`mul_add_nearest`], this
/// instruction can take an operand from memory.
#[inline(always)]
fn mul_add<R: Register512>(a: Double<R>, b: Double<R>, addend: Double<R>) -> Double<R> {
    Double(a.mul_add(b, addend).0.keep_order())
}

#[inline(always)]
fn mul_add_nearest<R: Register512>(a: Double<R>, b: Double<R>, addend: Double<R>) -> Double<R> {
    Double(a.0.mul_add_nearest(b.0, addend.0).keep_order())
}

/// The integer nearest to `x / 2^bits`, which must be below 2^51.
#[inline(always)]
fn shifted_right<R: Register512>(x: Double<R>, bits: u32) -> Double<R> {
    let magic = x.constant(MAGIC);
    mul_add_nearest(x, x.constant(1.0 / (1u64 << bits) as f64), magic) - magic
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

impl<R: Register512> Product<R> {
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

impl<R: Register512> Fused<R> {
    /// From any 64-bit values.
    #[inline(always)]
    pub fn from_stored(x: R) -> Self {
        Self { low: Double::from_low_words(x, 0), high: Double::from_low_words(x.high64(), 0) }
    }

    /// From any 64-bit values, minus `2^31 (B + 1)`, which leaves them light.
    #[inline(always)]
    pub fn centred(x: R) -> Self {
        let centre = 1 << 31;
        Self {
            low: Double::from_low_words(x, centre),
            high: Double::from_low_words(x.high64(), centre),
        }
    }

    /// The limbs must be below 2^51.
    #[inline(always)]
    pub fn to_integers(self) -> PackedGoldilocks<R> {
        PackedGoldilocks { low: self.low.to_integers(0), high: self.high.to_integers(0) }
    }

    /// Converts to canonical 64-bit values. The limbs may be up to 2^52.
    ///
    /// This is for a single state. Going through [`to_integers`](Self::to_integers) takes fewer instructions,
    /// but waits for two comparisons instead of one.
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

    #[inline(always)]
    pub fn constant(self, &[low, high]: &Prepared) -> Self {
        Self { low: Double(self.low.0.constant64(low)), high: Double(self.low.0.constant64(high)) }
    }

    /// The S-box of each element minus its constant, made light if asked. There must be an even number.
    ///
    /// The inputs are reduced in a pass of their own, which leaves two S-boxes short enough for the CPU to overlap.
    #[inline(always)]
    pub fn powers<const LIGHT: bool>(state: &mut [Self], constants: &[Prepared]) {
        for (x, constant) in state.iter_mut().zip(constants) {
            *x = (*x - x.constant(constant)).partially_reduce();
        }
        // Stops the compiler from merging the passes.
        for [x, y] in black_box(state).as_chunks_mut().0 {
            let (a, b) = ((x.square(), *x), (y.square(), *y));
            let (a, b) = (Self::advance(a), Self::advance(b));
            let (a, b) = (Self::finish(a), Self::finish(b));
            (*x, *y) = if LIGHT { (a.partially_reduce(), b.partially_reduce()) } else { (a, b) };
        }
    }

    /// One register of one limb.
    #[inline(always)]
    fn limb(&mut self, is_high: bool, index: usize) -> &mut Zmm {
        if is_high { self.high.0.part(index) } else { self.low.0.part(index) }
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
        let (first, second) =
            (Product::of(a - b, a + b), Product::of(mul_add(a, a.constant(2.0), b), b));
        Self {
            low: mul_add(second.opposite, a.constant(1.0 / B), first.remainder),
            high: mul_add(first.opposite + second.opposite, a.constant(-1.0 / B), second.remainder),
        }
    }
}

operators! {
    impl[R: Register512] Fused<R> {
        Add::add(self, other) { Self { low: self.low + other.low, high: self.high + other.high } }
        Sub::sub(self, other) { Self { low: self.low - other.low, high: self.high - other.high } }
    }
}

impl<R: Register512> Mul for Fused<R> {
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

/// In multiples of a light value, an S-box gives 2^13 and `rescale` gives 5. Both take any value. No
/// value may exceed 2^20.99, or half of that when it is stored.
impl<R: Register512> SboxLanes for Fused<R> {
    type Field = Goldilocks;
    type Constant = Prepared;
    /// Two powers of the input, whose product is the result once they have advanced.
    type Power = (Self, Self);
    type Part = Self;

    inlined! {
        fn part(&mut self, _index: usize) -> Self { *self }
        fn set_part(&mut self, _index: usize, part: Self) { *self = part }
        fn sboxes(state: &mut [Self], constants: &[Prepared]) { Self::powers::<false>(state, constants) }
        fn advance((square, x): (Self, Self)) -> (Self, Self) { (square.square(), square * x) }
        fn finish((fourth, cube): (Self, Self)) -> Self { fourth * cube }
        fn rescale(self, factor: &Prepared) -> Self { self.partially_reduce() * self.constant(factor) }
    }

    #[inline(always)]
    fn start(self, constant: &Prepared) -> (Self, Self) {
        let x = (self - self.constant(constant)).partially_reduce();
        (x.square(), x)
    }

    /// Reduces limbs of up to 2^52, so that the value is light.
    #[inline(always)]
    fn partially_reduce(self) -> Self {
        let Self { low, high } = self;
        let (second, third) = (shifted_right(low, 32), shifted_right(high, 32));
        Self {
            low: mul_add(second, low.constant(-B), low) - third,
            high: mul_add(third, low.constant(1.0 - B), high) + second,
        }
    }
}

impl<R: Register512> WordSboxLanes for Fused<R> {
    /// Dividing by a power of two adds at most 2 to the weight.
    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        let Self { low, high } = self;
        match factor {
            Factor::Small(1) => self,
            Factor::Small(factor) => {
                let factor = low.constant(factor.into());
                Self { low: low * factor, high: high * factor }
            }
            Factor::TwoTo(exponent) => {
                // The bits shifted out of a limb form a word whose weight is `1 / B = 1 - B` times the limb's.
                let (bits, divisor) = (exponent.unsigned_abs(), (1u64 << -exponent) as f64);
                let (new_low, new_high) = (shifted_right(low, bits), shifted_right(high, bits));
                let below_low = mul_add(new_low, low.constant(-divisor), low);
                let below_high = mul_add(new_high, low.constant(-divisor), high);
                Self {
                    low: mul_add(below_low + below_high, low.constant(B / divisor), new_low),
                    high: mul_add(below_low, low.constant(-B / divisor), new_high),
                }
            }
        }
    }

    /// The new limbs must be below 2^50.4. For light values, that allows Tip5's matrix.
    #[inline(always)]
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        for index in 0..R::BYTES / Zmm::BYTES {
            for is_high in [false, true] {
                let mut limbs = [[Double(*state[0].limb(is_high, index)); Q]; 4];
                for (limb, element) in limbs.as_flattened_mut().iter_mut().zip(&mut *state) {
                    limb.0 = *element.limb(is_high, index);
                }
                for (limb, element) in matrix.apply(limbs).as_flattened().iter().zip(&mut *state) {
                    *element.limb(is_high, index) = limb.0;
                }
            }
        }
    }
}

impl PreparedLanes for Fused<Pair<Zmm>> {
    type Token = Avx512;

    inlined! {
        fn token(simd: Avx512) -> Option<Avx512> { Some(simd) }
        fn enter(simd: Avx512, work: impl FnOnce()) { simd.run(work) }
        fn load(simd: Avx512, elements: &[Goldilocks; GROUP]) -> Self { Self::from_stored(Pair::load(simd, cast::bytes(elements))) }
        fn store(self, elements: &mut [Goldilocks; GROUP]) { self.to_integers().canonical().store(cast::bytes_mut(elements)) }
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
    pub fn join(first: Fused<Zmm>, second: Fused<Zmm>) -> Self {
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
    pub fn spread<R: Register512>(&self, simd: Avx512, index: usize) -> Fused<R> {
        Fused {
            low: Double(R::splat64(simd, u64::from_le_bytes(self.0[0][index]))),
            high: Double(R::splat64(simd, u64::from_le_bytes(self.0[1][index]))),
        }
    }
}
