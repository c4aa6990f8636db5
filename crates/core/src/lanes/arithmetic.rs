//! What a permutation may do with lanes of field elements.

use core::ops::{Add, Sub};

use super::circulant::Circulant;
use super::vector::Longs;
use crate::field::{Factor, Field};

/// The heaviest value that [`Lanes`] of the field must handle.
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

    type Multiplicand: Multiplicand;

    /// `self - constant`, ready to be multiplied. A difference needs no reduction to fit a signed
    /// word, so tables hold their round constants negated.
    fn narrow(self, constant: Self::Field) -> Self::Multiplicand;

    fn widen(a: Self::Multiplicand) -> Self;

    /// A product that goes on into a linear layer.
    fn product(a: Self::Multiplicand, b: Self::Multiplicand) -> Self;

    /// [`product`](Self::product) of a value with itself.
    #[inline(always)]
    fn square(a: Self::Multiplicand) -> Self {
        Self::product(a, a)
    }

    fn scale(a: Self::Multiplicand, factor: Self::Field) -> Self;

    /// [`scale`](Self::scale) for a value that is either just [lightened](Self::lighten), or the sum
    /// of such a value and an earlier result of this method.
    #[inline(always)]
    fn rescale(self, factor: Self::Field) -> Self {
        Self::scale(self.narrow(Field::ZERO), factor)
    }

    /// The sum of 1 to 48 [settled](Multiplicand::settle) terms, each times its coefficient. Unlike
    /// the others, this result weighs 8.
    #[inline(always)]
    fn dot(terms: &[Self::Multiplicand], coefficients: &[Self::Field]) -> Self {
        let mut sum = Self::scale(terms[0], coefficients[0]);
        for (&term, &coefficient) in terms[1..].iter().zip(&coefficients[1..]) {
            sum = sum + Self::scale(term, coefficient);
        }
        sum.lighten()
    }

    /// The same elements at weight 1.
    #[inline(always)]
    fn lighten(self) -> Self {
        Self::widen(self.narrow(Field::ZERO))
    }
}

/// The form of [`Lanes`] in which one product feeds another.
pub(crate) trait Multiplicand: Copy {
    fn mul(self, other: Self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self.mul(self)
    }

    /// Prepares a term of [`Lanes::dot`].
    #[inline(always)]
    fn settle(self) -> Self {
        self
    }
}

/// [`Lanes`] of a field whose elements fit a machine word.
pub(crate) trait WordLanes: Lanes {
    /// Elements as they are stored: fully reduced, one in each word or long.
    type Stored: Longs;

    fn to_stored(a: Self::Multiplicand) -> Self::Stored;
    fn from_stored(stored: Self::Stored) -> Self::Multiplicand;

    /// An integer multiplies the weight, and a power of two at most doubles it or adds 1.
    fn times(self, factor: Factor) -> Self;

    /// Multiplies `4 Q` elements by the matrix, and their weight by its row sum.
    ///
    /// The new weight must be within 2^16, unless the matrix [is heavy](Circulant::is_heavy): then
    /// the elements may have any weight, and the new one is the row sum.
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>);
}

/// [`Lanes`] that move to and from memory on the instruction set `S`.
pub(crate) trait Load<S>: Lanes {
    const COUNT: usize;

    /// Reads the first `COUNT` elements, at weight 1.
    fn load(simd: S, elements: &[Self::Field]) -> Self;

    /// Reduces fully and writes the first `COUNT` elements.
    fn store(self, elements: &mut [Self::Field]);
}
