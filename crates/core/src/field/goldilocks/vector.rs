//! Goldilocks as a [`Vector`]. Write B for 2^32, so that `B^2 = B - 1`.

use core::marker::PhantomData;

use super::{EPSILON, Goldilocks, P, PackedGoldilocks};
use crate::arch::{InstructionSet, Register, cast, inlined};
use crate::field::lanes::{Multiplicand, WordLanes};
use crate::field::vector::{Accumulator, COLUMNS, FromFactor, HasFactor, MAX_TERMS, Vector};

/// Where a constant is cut, so that many products of a limb and a word add up without a carry.
const CUTS: [u32; 3] = [0, 22, 43];

/// A constant `c`.
#[derive(Clone, Copy)]
pub struct Factor64 {
    value: u64,
    /// Those of `c` and of `B c`, by which an element's low and high words are multiplied.
    limbs: [[u32; 3]; 2],
}

impl HasFactor for Goldilocks {
    type Factor = Factor64;

    #[inline]
    fn factor(self) -> Factor64 {
        let limbs = |Self(x)| {
            let bits = |from: u32, to: u32| (x << (64 - to) >> (64 - to + from)) as u32;
            [bits(CUTS[0], CUTS[1]), bits(CUTS[1], CUTS[2]), bits(CUTS[2], 64)]
        };
        Factor64 { value: self.0, limbs: [limbs(self), limbs(self * Self(1 << 32))] }
    }
}

impl FromFactor for Goldilocks {
    #[inline(always)]
    fn from_factor(factor: &Factor64) -> Self {
        Self(factor.value)
    }
}

/// Values below p. `L` supplies the instruction set's own multiplication.
#[derive(Clone, Copy)]
pub(crate) struct Vector64<R, L = PackedGoldilocks<R>>(pub(super) R, PhantomData<L>);

impl<R: Register, L> Vector64<R, L> {
    #[inline(always)]
    pub(super) fn new(longs: R) -> Self {
        Self(longs, PhantomData)
    }

    /// `a - b` for `a < p` and `b <= p`. A borrow is worth `B - 1`.
    #[inline(always)]
    fn difference(a: R, b: R) -> Self {
        let flip = a.constant64(R::FLIP);
        Self::new(a.sub64(b).sub64(b.xor(flip).greater_flipped64(a.xor(flip)).shift_right64(32)))
    }
}

operators! {
    impl[R: Register, L: WordLanes<Field = Goldilocks, Stored = R>] Vector64<R, L> {
        Add::add(self, other) { Self::difference(self.0, self.0.constant64(P).sub64(other.0)) }
        Sub::sub(self, other) { Self::difference(self.0, other.0) }
        Mul::mul(self, other) { Self::new(L::to_stored(L::from_stored(self.0).mul(L::from_stored(other.0)))) }
    }
}

impl<R: Register<Simd: InstructionSet>, L: WordLanes<Field = Goldilocks, Stored = R>> Vector
    for Vector64<R, L>
{
    type Field = Goldilocks;
    type Token = R::Simd;
    type Products = Products64<L>;
    type Multiples = Multiples64<R>;
    const LANES: usize = R::BYTES / 8;

    inlined! {
        fn splat(simd: R::Simd, element: Goldilocks) -> Self { Self::new(R::splat64(simd, element.0)) }
        fn load(simd: R::Simd, elements: &[Goldilocks]) -> Self { Self::new(R::load(simd, cast::bytes(elements))) }
        fn store(self, elements: &mut [Goldilocks]) { self.0.store(cast::bytes_mut(elements)) }
        fn prefetch(simd: R::Simd, elements: &[Goldilocks], index: usize) {
            simd.prefetch(cast::bytes(elements), index.wrapping_mul(8))
        }
        fn scale(self, factor: &Factor64) -> Self { self * Self::new(self.0.constant64(factor.value)) }
    }

    #[inline(always)]
    fn load_columns(simd: R::Simd, rows: &[Goldilocks], stride: usize) -> [Self; COLUMNS] {
        let left = R::load_long_columns(simd, cast::bytes(rows), 8 * stride);
        let right = R::load_long_columns(simd, cast::bytes(&rows[4..]), 8 * stride);
        let mut columns = [Self::new(left[0]); COLUMNS];
        for j in 0..4 {
            (columns[j].0, columns[j + 4].0) = (left[j], right[j]);
        }
        columns
    }
}

/// A sum in the lazily reduced lanes `L`, whose weight is one more than its terms.
#[derive(Clone, Copy)]
pub(crate) struct Products64<L>(L);

impl<R: Register, L: WordLanes<Field = Goldilocks, Stored = R>>
    Accumulator<Vector64<R, L>, Vector64<R, L>> for Products64<L>
{
    inlined! {
        fn new(first: Vector64<R, L>) -> Self { Self(L::widen(L::from_stored(first.0))) }
        fn add(self, a: Vector64<R, L>, b: Vector64<R, L>) -> Self {
            Self(self.0 + L::product(L::from_stored(a.0), L::from_stored(b.0)))
        }
        fn finish(self) -> Vector64<R, L> { Vector64::new(L::to_stored(self.0.narrow(Goldilocks(0)))) }
    }
}

/// The sum of each part times 2 to its cut. A term adds less than 2^55 to a part.
#[derive(Clone, Copy)]
pub(crate) struct Multiples64<R>([R; 3]);

impl<R: Register, L> Accumulator<Vector64<R, L>, &Factor64> for Multiples64<R> {
    #[inline(always)]
    fn new(Vector64(x, _): Vector64<R, L>) -> Self {
        let high = x.shift_right64(32).shift_left64(32 - CUTS[1]);
        Self([x.and(x.constant64(EPSILON)), high, x.constant64(0)])
    }

    #[inline(always)]
    fn add(mut self, Vector64(x, _): Vector64<R, L>, factor: &Factor64) -> Self {
        for (part, sum) in self.0.iter_mut().enumerate() {
            let low = x.mul64(x.broadcast(factor.limbs[0][part]));
            *sum = sum.add64(low.add64(x.high64().mul64(x.broadcast(factor.limbs[1][part]))));
        }
        self
    }

    /// The parts are below 2^62, so both limbs come to less than 2^53, which is a weight of 2^19.
    #[inline(always)]
    fn finish(self) -> Vector64<R, L> {
        const { assert!(MAX_TERMS <= 64) };
        let [a, b, c] = self.0;
        let word = a.constant64(EPSILON);
        // What `c` has at `B^2`.
        let top = c.shift_right64(64 - CUTS[2]);
        let low = a.and(word).add64(b.shift_left64(CUTS[1]).and(word)).sub64(top);
        let high = a.shift_right64(32).add64(b.shift_right64(32 - CUTS[1]));
        let high = high.add64(c.shift_left64(CUTS[2] - 32).and(word)).add64(top);
        Vector64::new(PackedGoldilocks { low, high }.canonical())
    }
}
