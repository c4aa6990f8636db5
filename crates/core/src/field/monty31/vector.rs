//! KoalaBear and BabyBear as a [`Vector`].

use core::marker::PhantomData;

use super::{Monty31, PackedMonty31, Prime31};
use crate::arch::{InstructionSet, Longs, Pair, Register, Words, cast, inlined};
use crate::field::lanes::{Multiplicand, WordLanes};
use crate::field::vector::{Accumulator, COLUMNS, FromFactor, HasFactor, Vector};
use crate::field::word31::Reductions;

/// A constant `c`, ready for Montgomery's reduction or for Shoup's.
#[derive(Clone, Copy)]
pub struct Factor31 {
    /// `c 2^32 mod p`.
    stored: u32,
    canonical: u32,
    /// `c 2^32 / p`, rounded down.
    ratio: u32,
}

impl<P: Prime31> HasFactor for Monty31<P> {
    type Factor = Factor31;

    #[inline]
    fn factor(self) -> Factor31 {
        // `c 2^32 = ratio p + stored`, which modulo 2^32 gives the ratio, and then `c`.
        let ratio = self.0.wrapping_neg().wrapping_mul(P::INVERSE);
        let canonical = ((u64::from(ratio) * u64::from(P::P) + u64::from(self.0)) >> 32) as u32;
        Factor31 { stored: self.0, canonical, ratio }
    }
}

impl<P: Prime31> FromFactor for Monty31<P> {
    #[inline(always)]
    fn from_factor(factor: &Factor31) -> Self {
        Self::from_stored(factor.stored)
    }
}

/// Montgomery forms in `[0, p)`. `L` supplies the instruction set's own multiplication.
#[derive(Clone, Copy)]
pub(crate) struct Vector31<R, P, L = PackedMonty31<R, P>>(pub(super) R, PhantomData<(P, L)>);

impl<R, P, L> Vector31<R, P, L> {
    #[inline(always)]
    pub(super) fn new(words: R) -> Self {
        Self(words, PhantomData)
    }
}

operators! {
    impl[R: Register, P: Prime31, L: WordLanes<Stored = R>] Vector31<R, P, L> {
        Add::add(self, other) { Self::new(self.0.add(other.0).subtract_p_if_above(P::P)) }
        Sub::sub(self, other) { Self::new(self.0.sub(other.0).add_p_if_negative(P::P)) }
        Mul::mul(self, other) { Self::new(L::to_stored(L::from_stored(self.0).mul(L::from_stored(other.0)))) }
    }
}

impl<R, P, L> Vector for Vector31<R, P, L>
where
    R: Register<Simd: InstructionSet>,
    P: Prime31,
    L: WordLanes<Stored = R>,
{
    type Field = Monty31<P>;
    type Token = R::Simd;
    type Products = Sum31<R>;
    type Multiples = Sum31<R>;
    const LANES: usize = R::COUNT;

    inlined! {
        fn splat(simd: R::Simd, element: Monty31<P>) -> Self { Self::new(R::splat(simd, element.0)) }
        fn load(simd: R::Simd, elements: &[Monty31<P>]) -> Self { Self::new(R::load(simd, cast::bytes(elements))) }
        fn store(self, elements: &mut [Monty31<P>]) { self.0.store(cast::bytes_mut(elements)) }
        fn prefetch(simd: R::Simd, elements: &[Monty31<P>], index: usize) {
            simd.prefetch(cast::bytes(elements), index.wrapping_mul(4))
        }
    }

    #[inline(always)]
    fn load_columns(simd: R::Simd, rows: &[Monty31<P>], stride: usize) -> [Self; COLUMNS] {
        let words = R::load_columns(simd, cast::bytes(rows), 4 * stride);
        let mut columns = [Self::new(words[0]); COLUMNS];
        for j in 1..COLUMNS {
            columns[j].0 = words[j];
        }
        columns
    }

    #[inline(always)]
    fn scale(self, factor: &Factor31) -> Self {
        let x = self.0;
        Self::new(shoup::<R, P>(
            x,
            x.broadcast(factor.canonical),
            x.broadcast(factor.ratio),
            x.broadcast(factor.ratio),
        ))
    }
}

/// Shoup's product of any words and the constants that [`Factor31`] describes, in `[0, p)`. The odd
/// lanes' ratios are read from the even lanes of `odd_ratio`.
///
/// The estimated quotient is short by less than 2, so the remainder is below `2 p`.
#[inline(always)]
pub(super) fn shoup<R: Register, P: Prime31>(x: R, canonical: R, ratio: R, odd_ratio: R) -> R {
    let quotient = x.mul64(ratio).high_words64(x.high64().mul64(odd_ratio));
    let multiple = quotient.mul(x.constant(P::P).opaque());
    x.mul(canonical).sub(multiple).subtract_p_if_above(P::P)
}

/// Products of Montgomery forms in 64-bit lanes: the even ones, then the odd. After a carry each is below
/// `2^32 p`, and two more products add less than that again.
#[derive(Clone, Copy)]
pub(crate) struct Sum31<R>(Pair<R>);

impl<R: Register> Sum31<R> {
    #[inline(always)]
    fn starting_at(words: R) -> Self {
        Self(Pair(words.shift_left64(32), words.constant(0).blend64(words)))
    }

    /// Takes p from each high word that is at least p.
    #[inline(always)]
    fn carried<P: Prime31>(self) -> Self {
        Self(self.0.min(self.0.sub(self.0.constant64(u64::from(P::P) << 32))))
    }

    /// Montgomery's reduction. Both high words are below p, and the low ones cancel.
    #[inline(always)]
    fn reduced<P: Prime31>(self) -> R {
        let Self(sum) = self;
        let quotient = sum.mul64(sum.constant(P::INVERSE).opaque());
        let Pair(even, odd) = sum.sub(quotient.mul64(sum.constant(P::P).opaque()));
        even.high64().blend64(odd).add_p_if_negative(P::P)
    }
}

impl<R: Register, P: Prime31, L> Accumulator<Vector31<R, P, L>, Vector31<R, P, L>> for Sum31<R> {
    inlined! {
        fn new(first: Vector31<R, P, L>) -> Self { Self::starting_at(first.0) }
        fn add(self, a: Vector31<R, P, L>, b: Vector31<R, P, L>) -> Self {
            Self(self.0.add64(Pair(a.0, a.0.high64()).mul64(Pair(b.0, b.0.high64()))))
        }
        fn carry(self) -> Self { self.carried::<P>() }
        fn finish(self) -> Vector31<R, P, L> { Vector31::new(self.reduced::<P>()) }
    }
}

impl<R: Register, P: Prime31, L> Accumulator<Vector31<R, P, L>, &Factor31> for Sum31<R> {
    inlined! {
        fn new(first: Vector31<R, P, L>) -> Self { Self::starting_at(first.0) }
        fn add(self, a: Vector31<R, P, L>, factor: &Factor31) -> Self {
            Self(self.0.add64(Pair(a.0, a.0.high64()).mul64(self.0.broadcast(factor.stored))))
        }
        fn carry(self) -> Self { self.carried::<P>() }
        fn finish(self) -> Vector31<R, P, L> { Vector31::new(self.reduced::<P>()) }
    }
}
