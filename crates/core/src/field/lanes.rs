//! The traits in which permutations are written: one field element in each SIMD lane, with lazy
//! reduction. Scalar code is the case of one lane.

use core::ops::{Add, Sub};

use super::Field;
use super::circulant::Circulant;
use crate::arch::Longs;

/// A constant that is cheaper to multiply by than a general element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Factor {
    /// An integer from 1 to 16.
    Small(u32),
    /// `2^exponent`. Mersenne31 takes any exponent. The other fields take negative ones, down to
    /// -32 or twice the two-adicity of a 31-bit prime; Goldilocks also takes 64 and -64.
    TwoTo(i32),
}

/// The largest weight that [`Lanes`] of the field must support.
pub(crate) const fn max_weight<F: Field>() -> u64 {
    if F::BYTES <= 8 { 1 << 24 } else { 1 << 8 }
}

/// One field element in each lane, not necessarily reduced.
///
/// Linear operations may postpone their reductions, so each value has a *weight* that bounds its
/// size. A sum or difference weighs as much as its terms together, and whatever the methods below
/// return weighs 1. The caller keeps all weights within [`max_weight`].
pub(crate) trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    type Field: Field;

    /// The same elements, reduced far enough to be multiplied.
    type Multiplicand: Multiplicand;

    /// Computes `self - constant`, reduced far enough to be multiplied. A difference fits a signed
    /// word with no reduction, unlike a sum, so tables store their round constants negated.
    fn narrow(self, constant: Self::Field) -> Self::Multiplicand;

    /// Converts a multiplicand back to the form that supports addition.
    fn widen(a: Self::Multiplicand) -> Self;

    /// Multiplies, and returns the form that supports addition, for a linear layer.
    fn product(a: Self::Multiplicand, b: Self::Multiplicand) -> Self;

    /// [`product`](Self::product) of a value with itself.
    #[inline(always)]
    fn square(a: Self::Multiplicand) -> Self {
        Self::product(a, a)
    }

    /// The product with a constant.
    fn scale(a: Self::Multiplicand, factor: Self::Field) -> Self;

    /// [`scale`](Self::scale) for a product, a value just [partially reduced](Self::partially_reduce), or the sum
    /// of a value so reduced and an earlier result of this method.
    #[inline(always)]
    fn rescale(self, factor: Self::Field) -> Self {
        Self::scale(self.narrow(Field::ZERO), factor)
    }

    /// The sum of 1 to 48 [non-negative](Multiplicand::make_non_negative) terms, each times its coefficient. Unlike
    /// the others, this result weighs 8.
    #[inline(always)]
    fn dot(terms: &[Self::Multiplicand], coefficients: &[Self::Field]) -> Self {
        let mut sum = Self::scale(terms[0], coefficients[0]);
        for (&term, &coefficient) in terms[1..].iter().zip(&coefficients[1..]) {
            sum = sum + Self::scale(term, coefficient);
        }
        sum.partially_reduce()
    }

    /// Whether these lanes wait on each product's latency. A kernel should then give the CPU other work
    /// beside each product, at some cost in code.
    const IS_LATENCY_BOUND: bool = false;

    /// `a b`, and `COPIES a b + addend - constant` reduced far enough to be multiplied. `COPIES` is 1 or 2.
    #[inline(always)]
    fn product_and_sum<const COPIES: usize>(
        a: Self::Multiplicand,
        b: Self::Multiplicand,
        addend: Self,
        constant: Self::Field,
    ) -> [Self::Multiplicand; 2] {
        product_then_sum::<Self, COPIES>(a, b, addend, constant)
    }

    /// Partially reduces the elements, to weight 1.
    #[inline(always)]
    fn partially_reduce(self) -> Self {
        Self::widen(self.narrow(Field::ZERO))
    }
}

/// [`Lanes::product_and_sum`], one step after the other.
#[inline(always)]
pub(super) fn product_then_sum<L: Lanes, const COPIES: usize>(
    a: L::Multiplicand,
    b: L::Multiplicand,
    mut addend: L,
    constant: L::Field,
) -> [L::Multiplicand; 2] {
    let product = a.mul(b);
    for _ in 0..COPIES {
        addend = addend + L::widen(product);
    }
    [product, addend.narrow(constant)]
}

/// The form of [`Lanes`] for chains of multiplications, as inside an S-box.
pub(crate) trait Multiplicand: Copy {
    fn mul(self, other: Self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self.mul(self)
    }

    /// Makes the value non-negative, as a term of [`Lanes::dot`] must be.
    #[inline(always)]
    fn make_non_negative(self) -> Self {
        self
    }
}

/// [`Lanes`] of a field whose elements fit a machine word.
pub(crate) trait WordLanes: Lanes {
    /// Elements in their memory representation: fully reduced, one in each 32-bit or 64-bit lane.
    type Stored: Longs;

    fn to_stored(a: Self::Multiplicand) -> Self::Stored;
    fn from_stored(stored: Self::Stored) -> Self::Multiplicand;

    /// Multiplies by a constant. An integer scales the weight; a power of two at most doubles it or adds 1.
    fn times(self, factor: Factor) -> Self;

    /// Multiplies `4 Q` elements by the matrix, and their weight by its row sum.
    ///
    /// The new weight must be within 2^16, unless the matrix [is heavy](Circulant::is_heavy): then
    /// the elements may have any weight, and the new one is the row sum.
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>);
}

/// [`Lanes`] that can be loaded and stored with the instruction set `S`.
pub(crate) trait Load<S>: Lanes {
    const COUNT: usize;

    /// Reads the first `COUNT` elements, at weight 1.
    fn load(simd: S, elements: &[Self::Field]) -> Self;

    /// Reduces fully and writes the first `COUNT` elements.
    fn store(self, elements: &mut [Self::Field]);
}

/// Implements `+` and `-` for a single lane that is one signed integer, wide enough that a linear
/// layer never reduces. Debug builds check the sums for overflow.
macro_rules! integer_sums {
    ([$($generics:tt)*] $sum:ty) => {
        operators! {
            impl[$($generics)*] $sum {
                Add::add(self, other) { let mut sum = self; sum.0 += other.0; sum }
                Sub::sub(self, other) { let mut sum = self; sum.0 -= other.0; sum }
            }
        }
    };
}

pub(super) use integer_sums;
