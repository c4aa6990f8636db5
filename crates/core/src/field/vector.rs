//! Vectors of fully reduced elements, for provers.
//!
//! A permutation knows its own bounds, and so can postpone reductions in [`Lanes`](super::lanes::Lanes).
//! A program that is only known at run time cannot. So here every result is reduced, except inside a
//! sum of products.

use core::ops::{Add, Mul, Sub};

use super::Field;
use crate::arch::{Portable, inlined};

/// The most terms that one [`Accumulator`] takes.
pub const MAX_TERMS: usize = 64;

/// The columns that [`Vector::load_columns`] reads.
pub const COLUMNS: usize = 8;

/// A field with a fast way to multiply by a constant.
pub trait HasFactor: Field {
    /// A constant, with what has been computed from it to speed up products.
    type Factor: Copy + Send + Sync;

    /// Prepares a constant, in about the time of one product.
    fn factor(self) -> Self::Factor;
}

/// One element in each lane of a SIMD register.
///
/// Plonky3 may store a Goldilocks element as any 64-bit residue. For such a vector, `vector + zero` reduces it,
/// and must come before any other operation, in that order.
pub trait Vector: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The field of the elements.
    type Field: HasFactor;
    /// Proves that the CPU has the instructions.
    type Token: Copy;
    /// Sums products of two vectors.
    type Products: Accumulator<Self, Self>;
    /// Sums multiples of vectors by constants.
    type Multiples: for<'a> Accumulator<Self, &'a Factor<Self>>;

    /// The number of elements: a power of two, up to 64 bytes of them.
    const LANES: usize;

    /// Puts `element` in every lane.
    fn splat(token: Self::Token, element: Self::Field) -> Self;

    /// Reads the first [`LANES`](Self::LANES) elements. It panics if there are fewer, as do the next two.
    fn load(token: Self::Token, elements: &[Self::Field]) -> Self;

    /// Writes the first [`LANES`](Self::LANES) elements.
    fn store(self, elements: &mut [Self::Field]);

    /// Reads the start of [`LANES`](Self::LANES) rows that lie `stride` elements apart. Vector `j` gets
    /// element `j` of every row.
    fn load_columns(token: Self::Token, rows: &[Self::Field], stride: usize) -> [Self; COLUMNS];

    /// Hints that `elements[index]` will be read soon. The index may be out of range.
    fn prefetch(token: Self::Token, elements: &[Self::Field], index: usize);

    /// The product with a constant.
    fn scale(self, factor: &Factor<Self>) -> Self;
}

/// A prepared constant for the vector `V`.
pub type Factor<V> = <<V as Vector>::Field as HasFactor>::Factor;

/// A sum of up to [`MAX_TERMS`] products of a `V` and a `T`, which is reduced once at the end.
///
/// Breaking one of its limits gives a wrong result.
pub trait Accumulator<V, T>: Copy {
    /// Starts the sum at `first`, which does not count as a term.
    fn new(first: V) -> Self;

    /// Adds a product. Every second one must be followed by a [`carry`](Self::carry), and so must the last.
    #[must_use]
    fn add(self, a: V, b: T) -> Self;

    /// Makes room for two more products.
    #[inline(always)]
    #[must_use]
    fn carry(self) -> Self {
        self
    }

    /// The reduced sum.
    fn finish(self) -> V;
}

/// A vector of one lane, for CPUs without SIMD.
#[derive(Clone, Copy)]
pub(crate) struct OneLane<F>(F);

/// Recovers the constant that a factor was made from.
pub(crate) trait FromFactor: HasFactor {
    fn from_factor(factor: &Self::Factor) -> Self;
}

operators! {
    impl[F: Field] OneLane<F> {
        Add::add(self, other) { Self(self.0 + other.0) }
        Sub::sub(self, other) { Self(self.0 - other.0) }
        Mul::mul(self, other) { Self(self.0 * other.0) }
    }
}

impl<F: FromFactor> Vector for OneLane<F> {
    type Field = F;
    type Token = Portable;
    type Products = Self;
    type Multiples = Self;
    const LANES: usize = 1;

    inlined! {
        fn splat(_: Portable, element: F) -> Self { Self(element) }
        fn load(_: Portable, elements: &[F]) -> Self { Self(elements[0]) }
        fn store(self, elements: &mut [F]) { elements[0] = self.0 }
        fn load_columns(_: Portable, rows: &[F], _: usize) -> [Self; COLUMNS] { rows.as_chunks().0[0].map(Self) }
        fn prefetch(_: Portable, _: &[F], _: usize) {}
        fn scale(self, factor: &F::Factor) -> Self { Self(self.0 * F::from_factor(factor)) }
    }
}

impl<F: Field> Accumulator<Self, Self> for OneLane<F> {
    inlined! {
        fn new(first: Self) -> Self { first }
        fn add(self, a: Self, b: Self) -> Self { self + a * b }
        fn finish(self) -> Self { self }
    }
}

impl<F: FromFactor> Accumulator<Self, &F::Factor> for OneLane<F> {
    inlined! {
        fn new(first: Self) -> Self { first }
        fn add(self, a: Self, factor: &F::Factor) -> Self { self + a.scale(factor) }
        fn finish(self) -> Self { self }
    }
}
