//! The arithmetic of a number-theoretic transform, which postpones reductions between its layers.

use super::Field;
use super::vector::{HasFactor, OneLane, Vector};
use crate::arch::{InstructionSet, inlined};

/// The most layers of butterflies that a value may pass through before it is reduced or scaled.
pub(crate) const MAX_LAYERS: u32 = 12;

/// A [`Vector`] that can be transposed.
pub(crate) trait Interleave: Vector {
    /// Lanes from `self` and `other` in turn: those of their first halves, then those of their second.
    fn interleave(self, other: Self) -> [Self; 2];
}

/// A vector of elements on their way through a transform.
pub(crate) trait Butterflies: Copy {
    type Field: HasFactor;
    type Simd: InstructionSet + Sync;
    /// The same elements as they are in memory.
    type Vector: Interleave<Field = Self::Field, Token = Self::Simd>;
    /// A factor for each lane, prepared for many products.
    type Twiddle: Copy;

    const LANES: usize = Self::Vector::LANES;

    /// Goldilocks' lanes may hold any 64-bit residues.
    fn new(simd: Self::Simd, vector: Self::Vector) -> Self;
    fn reduce(self) -> Self::Vector;

    /// Does most of the work of making twiddles. Each lane of the results is just bits, not an element.
    fn prepare(factors: Self::Vector) -> [Self::Vector; 2];
    fn twiddle(prepared: [Self::Vector; 2]) -> Self::Twiddle;

    /// Cooley and Tukey's butterfly: `a + t b` and `a - t b`.
    fn forward(a: Self, b: Self, t: Self::Twiddle) -> [Self; 2];

    /// Gentleman and Sande's butterfly: `a + b` and `t (a - b)`. Neither input may come straight from
    /// [`forward`](Self::forward).
    fn inverse(a: Self, b: Self, t: Self::Twiddle) -> [Self; 2];

    /// The product, which is ready for another [`MAX_LAYERS`] layers.
    fn scale(self, t: Self::Twiddle) -> Self;
}

/// Butterflies that reduce every result, for instruction sets that have nothing better.
#[derive(Clone, Copy)]
pub(crate) struct Reduced<V>(V);

impl<V: Interleave<Token: InstructionSet + Sync>> Butterflies for Reduced<V> {
    type Field = V::Field;
    type Simd = V::Token;
    type Vector = V;
    type Twiddle = V;

    inlined! {
        fn reduce(self) -> V { self.0 }
        fn prepare(factors: V) -> [V; 2] { [factors; 2] }
        fn twiddle([factors, _]: [V; 2]) -> V { factors }
        fn inverse(a: Self, b: Self, t: V) -> [Self; 2] { [Self(a.0 + b.0), Self((a.0 - b.0) * t)] }
        fn scale(self, t: V) -> Self { Self(self.0 * t) }
    }

    /// Goldilocks' sum of any residue and zero is below p.
    #[inline(always)]
    fn new(simd: V::Token, vector: V) -> Self {
        Self(vector + V::splat(simd, V::Field::ZERO))
    }

    #[inline(always)]
    fn forward(a: Self, b: Self, t: V) -> [Self; 2] {
        let product = b.0 * t;
        [Self(a.0 + product), Self(a.0 - product)]
    }
}

impl<F: Field> Interleave for OneLane<F>
where
    Self: Vector,
{
    inlined! {
        fn interleave(self, other: Self) -> [Self; 2] { [self, other] }
    }
}
