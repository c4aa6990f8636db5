//! Goldilocks in vector registers. Write B for 2^32. Then `B^2 = B - 1`, `B^3 = -1` and `1 / B = 1 - B`.

use super::{EPSILON, Goldilocks, P};
use crate::arch::{Register, Register256, cast};
use crate::field::circulant::doubles::{circulant_single, circulant64};
use crate::field::circulant::shifts::circulant_by_shifts;
use crate::field::circulant::{Circulant, map_parts};
use crate::field::lanes::{Factor, Lanes, Load, Multiplicand, WordLanes, max_weight};

/// `low + high * B`, with signed 64-bit limbs of magnitude at most `weight * 2^34`. A sum takes
/// two instructions and no carry.
#[derive(Clone, Copy)]
pub(crate) struct PackedGoldilocks<R> {
    pub(crate) low: R,
    pub(crate) high: R,
}

/// Any 64-bit values.
#[derive(Clone, Copy)]
pub(crate) struct Residue<R>(R);

/// A multiple of `p = (B + 1) + (B - 2) B` with both limbs near 2^60. Adding it makes any limb positive.
const BIAS: (u64, u64) = ((EPSILON + 2) << 28, (EPSILON - 1) << 28);

/// Flipping this bit turns a signed number into an unsigned one, in the same order.
const SIGN: u64 = 1 << 63;

#[inline(always)]
fn low_word<R: Register>(x: R) -> R {
    x.and(x.constant64(EPSILON))
}

#[inline(always)]
fn high_word<R: Register>(x: R) -> R {
    x.shift_right64(32)
}

/// A residue of `a + b`, given `a` [flipped](Register::FLIP). One of the two must be at most p, so
/// that making up for a carry cannot carry again.
#[inline(always)]
fn add_flipped<R: Register>(a: R, b: R) -> R {
    let sum = a.add64(b);
    // One addition both corrects for the carry and undoes the flip.
    sum.add64(a.greater_flipped64(sum).blend64(a.constant64(R::FLIP)))
}

#[inline(always)]
fn shift_right_signed<R: Register>(x: R, bits: u32) -> R {
    x.xor(x.constant64(SIGN)).shift_right64(bits).sub64(x.constant64(SIGN >> bits))
}

impl<R: Register> Residue<R> {
    /// The 128-bit product: words 0 and 1, each in the low half of a 64-bit lane, and the upper 64 bits.
    #[inline(always)]
    fn product(self, other: Self) -> (R, R, R) {
        let (a, b) = (self.0, other.0);
        let (a_high, b_high) = (a.high64(), b.high64());
        // A product of two words leaves room to add two more words.
        let first = a.mul64(b);
        let cross = a_high.mul64(b).add64(high_word(first));
        let second = a.mul64(b_high).add64(low_word(cross));
        let upper = a_high.mul64(b_high).add64(high_word(cross)).add64(high_word(second));
        (first, second, upper)
    }

    /// Reduces `lower + upper * 2^64`.
    #[inline(always)]
    fn reduce(lower: R, upper: R) -> Self {
        // Word 2, `w`, is worth `w (B - 1) = (w - 1) B + (B - w)`, or p if it is zero. Either is at
        // least B - 1, so subtracting word 3 borrows nothing.
        let less_one = upper.low64().sub(upper.constant(1)).min(upper.constant64(u64::MAX - 1));
        let third = less_one.xor(upper.constant64(R::FLIP | EPSILON));
        Self(add_flipped(third.sub64(high_word(upper)), lower))
    }
}

impl<R: Register> Multiplicand for Residue<R> {
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (first, second, upper) = self.product(other);
        Self::reduce(first.blend64(second.low64()), upper)
    }

    #[inline(always)]
    fn square(self) -> Self {
        let (a, a_high) = (self.0, self.0.high64());
        // The cross term is doubled, so it is shifted by 33 bits and not 32.
        let (first, cross) = (a.mul64(a), a.mul64(a_high));
        let carried = cross.add64(first.shift_right64(33)).shift_right64(31);
        Self::reduce(first.add64(cross.shift_left64(33)), a_high.mul64(a_high).add64(carried))
    }
}

impl<R: Register> PackedGoldilocks<R> {
    /// `self - constant` with both limbs in `[0, 2^61)`.
    #[inline(always)]
    pub(crate) fn positive(self, constant: u64) -> Self {
        const { assert!(max_weight::<Goldilocks>() << 34 < 1 << 59) };
        let low = self.low.add64(self.low.constant64(BIAS.0 - (constant & EPSILON)));
        Self { low, high: self.high.add64(low.constant64(BIAS.1 - (constant >> 32))) }
    }

    /// The values below p.
    #[inline(always)]
    pub(crate) fn canonical(self) -> R {
        Self::to_stored(self.narrow(Goldilocks(0)))
    }
}

/// For four elements of a single state.
impl<R: Register256> PackedGoldilocks<R> {
    /// As [`WordLanes::circulant`].
    #[inline(always)]
    pub fn circulant_single<const Q: usize>(state: &mut [Self; Q], matrix: &Circulant<Q>) {
        let (mut lows, mut highs) = ([state[0].low; Q], [state[0].high; Q]);
        for i in 0..Q {
            Self { low: lows[i], high: highs[i] } =
                if matrix.is_heavy() { state[i].partially_reduce() } else { state[i] };
        }
        (lows, highs) = (circulant_single(lows, matrix), circulant_single(highs, matrix));
        for i in 0..Q {
            state[i] = Self { low: lows[i], high: highs[i] };
        }
    }

    /// Rotates the elements: `[a, b, c, d]` becomes `[d, a, b, c]`.
    #[inline(always)]
    pub fn previous(self) -> Self {
        Self { low: self.low.previous_long(self.low), high: self.high.previous_long(self.high) }
    }

    /// Swaps element `i` with element `i ^ 2`.
    #[inline(always)]
    pub fn swap_halves(self) -> Self {
        Self { low: self.low.swap_fours(), high: self.high.swap_fours() }
    }

    /// Element 0 of `self`, followed by elements 1 to 3 of `rest`.
    #[inline(always)]
    pub fn first_then(self, rest: Self) -> Self {
        let first = R::load(self.low.simd(), [[0xff; 8], [0; 8], [0; 8], [0; 8]].as_flattened());
        Self {
            low: first.and(self.low).xor(first.not_and(rest.low)),
            high: first.and(self.high).xor(first.not_and(rest.high)),
        }
    }
}

impl<R: Register256> Residue<R> {
    /// Shifts the elements up by one. Element 0 gets the last element of `before`.
    #[inline(always)]
    pub fn previous(self, before: Self) -> Self {
        Self(self.0.previous_long(before.0))
    }
}

operators! {
    impl[R: Register] PackedGoldilocks<R> {
        Add::add(self, other) { Self { low: self.low.add64(other.low), high: self.high.add64(other.high) } }
        Sub::sub(self, other) { Self { low: self.low.sub64(other.low), high: self.high.sub64(other.high) } }
    }
}

impl<R: Register> Lanes for PackedGoldilocks<R> {
    type Field = Goldilocks;
    type Multiplicand = Residue<R>;

    #[inline(always)]
    fn narrow(self, constant: Goldilocks) -> Residue<R> {
        let Self { low, high } = self.positive(constant.0);
        // `small` is below 2^62, so adding `FLIP` flips it, and that addition merges with the bias's.
        let small = low.add64(low.constant64(R::FLIP));
        let small = small.add64(high.high64().mul64(high.constant64(EPSILON).opaque()));
        Residue(add_flipped(small, high.shift_left64(32)))
    }

    #[inline(always)]
    fn widen(a: Residue<R>) -> Self {
        Self { low: low_word(a.0), high: high_word(a.0) }
    }

    #[inline(always)]
    fn product(a: Residue<R>, b: Residue<R>) -> Self {
        let (first, second, upper) = a.product(b);
        let (third, fourth) = (low_word(upper), high_word(upper));
        Self {
            low: low_word(first).sub64(third).sub64(fourth),
            high: low_word(second).add64(third),
        }
    }

    /// As in [`Residue::square`], but word 0 keeps 33 bits, so word 1 keeps only 31.
    #[inline(always)]
    fn square(Residue(a): Residue<R>) -> Self {
        let a_high = high_word(a);
        let first = a.mul64(a);
        let cross = a.mul64(a_high).add64(first.shift_right64(33));
        let upper = a_high.mul64(a_high).add64(cross.shift_right64(31));
        let (third, fourth) = (low_word(upper), high_word(upper));
        Self {
            low: first.and(a.constant64((1 << 33) - 1)).sub64(third).sub64(fourth),
            high: low_word(cross.add64(cross)).add64(third),
        }
    }

    #[inline(always)]
    fn scale(a: Residue<R>, factor: Goldilocks) -> Self {
        Self::product(a, Residue(a.0.constant64(factor.0)))
    }

    #[inline(always)]
    fn partially_reduce(self) -> Self {
        let Self { low, high } = self.positive(0);
        let third = high_word(high);
        Self {
            low: low_word(low).sub64(third),
            high: low_word(high).add64(high_word(low)).add64(third),
        }
    }
}

impl<R: Register> WordLanes for PackedGoldilocks<R> {
    type Stored = R;

    #[inline(always)]
    fn to_stored(Residue(x): Residue<R>) -> R {
        let flipped = x.xor(x.constant64(R::FLIP));
        x.add64(high_word(flipped.greater_flipped64(x.constant64((P - 1) ^ R::FLIP))))
    }

    #[inline(always)]
    fn from_stored(stored: R) -> Residue<R> {
        Residue(stored)
    }

    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => {
                let zero = self.low.constant64(0);
                let mut product = Self { low: zero, high: zero };
                for bit in 0..5 {
                    if factor >> bit & 1 == 1 {
                        let low = self.low.shift_left64(bit);
                        product = product + Self { low, high: self.high.shift_left64(bit) };
                    }
                }
                product
            }
            Factor::TwoTo(64) => Self {
                low: self.low.constant64(0).sub64(self.low).sub64(self.high),
                high: self.low,
            },
            Factor::TwoTo(-64) => Self {
                low: self.high,
                high: self.low.constant64(0).sub64(self.low).sub64(self.high),
            },
            Factor::TwoTo(exponent) => {
                // The bits shifted out of a limb form a word whose weight is `1 / B` times the limb's.
                let bits = exponent.unsigned_abs();
                let below_low = low_word(self.low.shift_left64(32 - bits));
                let below_high = low_word(self.high.shift_left64(32 - bits));
                Self {
                    low: shift_right_signed(self.low, bits).add64(below_high).add64(below_low),
                    high: shift_right_signed(self.high, bits).sub64(below_low),
                }
            }
        }
    }

    /// Partially reduced limbs lie within `1.5 * 2^31` of 2^31.
    #[inline(always)]
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        if matrix.is_heavy() {
            for element in &mut *state {
                *element = element.partially_reduce();
            }
        }
        if matrix.suits_shifts {
            map_parts!(state.low, circulant_by_shifts(matrix));
            map_parts!(state.high, circulant_by_shifts(matrix));
        } else {
            map_parts!(state.low, circulant64(matrix));
            map_parts!(state.high, circulant64(matrix));
        }
    }
}

impl<R: Register> Load<R::Simd> for PackedGoldilocks<R> {
    const COUNT: usize = R::COUNT / 2;

    #[inline(always)]
    fn load(simd: R::Simd, elements: &[Goldilocks]) -> Self {
        Self::widen(Residue(R::load(simd, cast::bytes(elements))))
    }

    #[inline(always)]
    fn store(self, elements: &mut [Goldilocks]) {
        self.canonical().store(cast::bytes_mut(elements));
    }
}
