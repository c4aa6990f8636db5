//! Runs another crate's code on the vectors of a back end.

use core::marker::PhantomData;

use super::{Backend, Kernel, Simd};
use crate::field::Goldilocks;
use crate::field::monty31::{Monty31, Prime31};
use crate::field::vector::{HasFactor, Vector};

/// Work that is written once over [`Vector`], and compiled for every instruction set.
pub trait VectorKernel<F> {
    /// What it returns.
    type Output;

    /// Does the work.
    ///
    /// It is fast only if it is inlined into the one function that has the CPU's features. So this method
    /// and all that it calls with a vector must be `#[inline(always)]`, and use neither closures nor
    /// `array::map`.
    fn run<V: Vector<Field = F>>(self, token: V::Token) -> Self::Output;
}

/// A field that has vectors: KoalaBear, BabyBear or Goldilocks.
pub trait VectorField: HasFactor {
    /// Runs the kernel on the back end's vectors. Choosing them takes a few nanoseconds.
    fn run<K: VectorKernel<Self>>(backend: Backend, kernel: K) -> K::Output;
}

struct Over<F, K>(K, PhantomData<F>);

impl<P: Prime31, K: VectorKernel<Monty31<P>>> Kernel for Over<Monty31<P>, K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> K::Output {
        self.0.run::<S::Vector31<P>>(simd)
    }
}

impl<K: VectorKernel<Goldilocks>> Kernel for Over<Goldilocks, K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> K::Output {
        self.0.run::<S::Vector64>(simd)
    }
}

impl<P: Prime31> VectorField for Monty31<P> {
    #[inline]
    fn run<K: VectorKernel<Self>>(backend: Backend, kernel: K) -> K::Output {
        backend.run(Over::<Self, K>(kernel, PhantomData))
    }
}

impl VectorField for Goldilocks {
    #[inline]
    fn run<K: VectorKernel<Self>>(backend: Backend, kernel: K) -> K::Output {
        backend.run(Over::<Self, K>(kernel, PhantomData))
    }
}
