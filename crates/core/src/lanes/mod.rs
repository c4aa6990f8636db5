//! Arithmetic on many states at once, one in each lane of a vector.
//!
//! There are three layers. An instruction set supplies integer vectors ([`vector`]). Each field's
//! arithmetic is written once over those, as a [`Lanes`] type, and once more for plain integers
//! ([`scalar`]). Each permutation is written once over [`Lanes`].
//!
//! Vector code runs at speed only once it is inlined into the `#[target_feature]` function that
//! [`Backend::run`] calls. So everything below a [`Kernel`] is `#[inline(always)]`, and uses plain
//! loops: no closures, no `array::map`.

use core::ops::{Add, Sub};

use crate::field::monty31::Prime31;
use crate::field::{Field, Goldilocks, Mersenne31, Monty31};

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod backend;
#[allow(unsafe_code)]
pub(crate) mod cast;
pub(crate) mod columns;
mod portable;
mod scalar;
pub(crate) mod vector;

#[cfg(target_arch = "x86_64")]
mod packed;

pub use backend::{Backend, BackendError};

/// The most lanes that any back end of this target has. Batches are cut into groups of this size.
pub(crate) const GROUP: usize = if cfg!(target_arch = "x86_64") { 16 } else { 1 };

/// An instruction set. A value of the type proves that the CPU has it.
pub(crate) trait Simd: Copy {
    type Words: vector::Words<Simd = Self>;
    type Monty31<P: Prime31>: Load<Self, Field = Monty31<P>>;
    type Mersenne31: Load<Self, Field = Mersenne31>;
    type Goldilocks: Load<Self, Field = Goldilocks>;

    /// Hints that `bytes[offset]` will be read soon. The offset may be out of range.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _offset: usize) {}
}

/// Work that can run on any instruction set.
pub(crate) trait Kernel {
    type Output;
    /// Must be `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// A field that has [`Lanes`] on every instruction set.
pub(crate) trait LaneField: Field {
    type Lanes<S: Simd>: Load<S, Field = Self>;
}

impl<P: Prime31> LaneField for Monty31<P> {
    type Lanes<S: Simd> = S::Monty31<P>;
}

impl LaneField for Mersenne31 {
    type Lanes<S: Simd> = S::Mersenne31;
}

impl LaneField for Goldilocks {
    type Lanes<S: Simd> = S::Goldilocks;
}

/// The heaviest value that [`Lanes`] must handle.
pub(crate) const MAX_WEIGHT: u64 = 1 << 24;

/// One field element in each lane, not necessarily reduced.
///
/// Linear operations may postpone their reductions, so each value has a *weight* that bounds its
/// size. A value just loaded, or returned by `product` or `lighten`, weighs 1; a sum or difference
/// weighs as much as its terms together; `times` follows [`Factor`]. The caller keeps all weights
/// within [`MAX_WEIGHT`].
pub(crate) trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    type Field: Field;

    type Multiplicand: Multiplicand;

    /// `self - constant`, ready to be multiplied. A difference needs no reduction to fit a signed
    /// word, so tables hold their round constants negated.
    fn narrow(self, constant: Self::Field) -> Self::Multiplicand;

    /// A product that goes on into a linear layer.
    fn product(a: Self::Multiplicand, b: Self::Multiplicand) -> Self;

    fn times(self, factor: Factor) -> Self;

    /// The same elements at weight 1.
    fn lighten(self) -> Self;
}

/// [`Lanes`] that move to and from memory on the instruction set `S`.
pub(crate) trait Load<S>: Lanes {
    const COUNT: usize;

    /// Reads the first `COUNT` elements.
    fn load(simd: S, elements: &[Self::Field]) -> Self;

    /// Reduces fully and writes the first `COUNT` elements.
    fn store(self, elements: &mut [Self::Field]);
}

/// A constant that is cheaper to multiply by than a general element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Factor {
    /// An integer from 1 to 16, which multiplies the weight.
    Small(u32),
    /// `2^exponent`, which adds at most 1 to the weight. Mersenne31 takes any exponent; the other
    /// fields take negative ones, down to -32 or twice the two-adicity of a 31-bit prime.
    TwoTo(i32),
}

/// The form of [`Lanes`] in which one product feeds another.
pub(crate) trait Multiplicand: Copy {
    fn mul(self, other: Self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self.mul(self)
    }
}
