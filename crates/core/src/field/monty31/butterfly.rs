//! Butterflies over KoalaBear and BabyBear.

use core::marker::PhantomData;

use super::vector::shoup;
use super::{Monty31, PackedMonty31, Prime31, Vector31};
use crate::arch::{InstructionSet, Register, inlined};
use crate::field::butterfly::{Butterflies, Interleave};
use crate::field::lanes::WordLanes;
use crate::field::word31::Reductions;

/// Montgomery forms. [`forward`](Butterflies::forward) leaves them below `2 p`, because half of them
/// are multiplied next, which takes any word. Every other method leaves them below `p`.
#[derive(Clone, Copy)]
pub(crate) struct Lazy31<R, P, L = PackedMonty31<R, P>>(R, PhantomData<(P, L)>);

/// The constants of Shoup's product.
#[derive(Clone, Copy)]
pub(crate) struct Twiddle31<R> {
    canonical: R,
    ratio: R,
    odd_ratio: R,
}

impl<R: Register, P: Prime31, L> Lazy31<R, P, L> {
    #[inline(always)]
    fn of(words: R) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    fn product(words: R, t: Twiddle31<R>) -> R {
        shoup::<R, P>(words, t.canonical, t.ratio, t.odd_ratio)
    }

    /// A residue of `a - b` below `2 p`, for `a` and `b` below `p`.
    #[inline(always)]
    fn difference(a: R, b: R) -> R {
        a.add(a.constant(P::P)).sub(b)
    }
}

impl<R, P, L> Butterflies for Lazy31<R, P, L>
where
    R: Register<Simd: InstructionSet + Sync>,
    P: Prime31,
    L: WordLanes<Stored = R>,
{
    type Field = Monty31<P>;
    type Simd = R::Simd;
    type Vector = Vector31<R, P, L>;
    type Twiddle = Twiddle31<R>;

    inlined! {
        fn new(_: R::Simd, vector: Self::Vector) -> Self { Self::of(vector.0) }
        fn reduce(self) -> Self::Vector { Vector31::new(self.0.subtract_p_if_above(P::P)) }
        fn scale(self, t: Twiddle31<R>) -> Self { Self::of(Self::product(self.0, t)) }
    }

    /// As [`HasFactor::factor`](crate::field::vector::HasFactor::factor), in every lane.
    #[inline(always)]
    fn prepare(factors: Self::Vector) -> [Self::Vector; 2] {
        let (stored, p) = (factors.0, factors.0.constant(P::P).opaque());
        let ratio = stored.mul(stored.constant(P::INVERSE.wrapping_neg()));
        // Adding `stored` to `ratio p` clears its low word, and carries unless both are zero.
        let high = ratio.mul64(p).high_words64(ratio.high64().mul64(p));
        [Vector31::new(high.add(stored.min(stored.constant(1)))), Vector31::new(ratio)]
    }

    #[inline(always)]
    fn twiddle([canonical, ratio]: [Self::Vector; 2]) -> Twiddle31<R> {
        // Opaque, or the compiler widens the ratios outside a loop and multiplies 64 bits within it.
        let (canonical, ratio) = (canonical.0, ratio.0.opaque());
        Twiddle31 { canonical, ratio, odd_ratio: ratio.high64().opaque() }
    }

    #[inline(always)]
    fn forward(a: Self, b: Self, t: Twiddle31<R>) -> [Self; 2] {
        let (a, product) = (a.0.subtract_p_if_above(P::P), Self::product(b.0, t));
        [Self::of(a.add(product)), Self::of(Self::difference(a, product))]
    }

    #[inline(always)]
    fn inverse(a: Self, b: Self, t: Twiddle31<R>) -> [Self; 2] {
        let sum = a.0.add(b.0).subtract_p_if_above(P::P);
        [Self::of(sum), Self::of(Self::product(Self::difference(a.0, b.0), t))]
    }
}

impl<R: Register<Simd: InstructionSet>, P: Prime31, L: WordLanes<Stored = R>> Interleave
    for Vector31<R, P, L>
{
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let [first, second] = self.0.interleave(other.0);
        [Self::new(first), Self::new(second)]
    }
}
