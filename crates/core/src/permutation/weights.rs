//! Follows each value's weight through every permutation.

use core::marker::PhantomData;
use core::ops::{Add, Sub};

#[cfg(x86_vectors)]
use super::ranges::Range;
use super::reinforced_concrete::ReinforcedConcrete;
use super::{AnyWidth, FixedWidth};
use crate::batch::{AnyWidthRounds, FixedWidthRounds, MAX_WIDTH, Phases, SCRATCH};
use crate::field::Field;
use crate::field::circulant::Circulant;
use crate::field::lanes::{Factor, Lanes, Multiplicand, WordLanes, max_weight};

/// Lanes that hold nothing but their weight, and fail when it passes the limit.
#[derive(Clone, Copy)]
struct Weight<F, const IS_LATENCY_BOUND: bool>(u64, PhantomData<F>);

fn weight<F: Field, const B: bool>(weight: u64) -> Weight<F, B> {
    assert!(weight <= max_weight::<F>(), "a value of {} weighs {weight}", F::NAME);
    Weight(weight, PhantomData)
}

impl<F: Field, const B: bool> Add for Weight<F, B> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        weight(self.0 + other.0)
    }
}

impl<F: Field, const B: bool> Sub for Weight<F, B> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(other)
    }
}

impl Multiplicand for () {
    fn mul(self, (): ()) {}
}

impl<F: Field, const B: bool> Lanes for Weight<F, B> {
    type Field = F;
    type Multiplicand = ();
    const IS_LATENCY_BOUND: bool = B;

    fn narrow(self, _: F) {}

    fn widen((): ()) -> Self {
        weight(1)
    }

    fn product((): (), (): ()) -> Self {
        weight(1)
    }

    fn scale((): (), _: F) -> Self {
        weight(1)
    }

    fn dot(terms: &[()], coefficients: &[F]) -> Self {
        assert!((1..=48).contains(&terms.len()) && terms.len() == coefficients.len());
        weight(8)
    }
}

impl<F: Field, const B: bool> WordLanes for Weight<F, B> {
    type Stored = u64;

    fn to_stored((): ()) -> u64 {
        0
    }

    fn from_stored(_: u64) {}

    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => weight(self.0 * u64::from(factor)),
            Factor::TwoTo(64 | -64) => self + self,
            Factor::TwoTo(_) => weight(self.0 + 1),
        }
    }

    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        let heaviest = state.iter().map(|element| element.0).max().unwrap();
        let new = matrix.row_sum * if matrix.is_heavy() { 1 } else { heaviest };
        assert!(matrix.is_heavy() || new <= 1 << 16, "a matrix gives the weight {new}");
        state.fill(weight(new));
    }
}

/// All phases together, and each alone as a benchmark runs it. There are none unless the rounds have prepared constants.
#[cfg(x86_vectors)]
fn each_phase(has_prepared: bool) -> impl Iterator<Item = Phases> {
    [Phases::ALL, Phases(1), Phases(2), Phases(4)].into_iter().filter(move |_| has_prepared)
}

pub(super) trait Weigh<F> {
    fn weigh(&self, width: usize);
}

impl<F: Field, R: AnyWidthRounds<F>> Weigh<F> for AnyWidth<R> {
    fn weigh(&self, width: usize) {
        self.0.apply(
            &mut [weight::<F, false>(1); MAX_WIDTH][..width],
            &mut [(); SCRATCH],
            Phases::ALL,
        );
        self.0.apply(
            &mut [weight::<F, true>(1); MAX_WIDTH][..width],
            &mut [(); SCRATCH],
            Phases::ALL,
        );
        #[cfg(x86_vectors)]
        for phases in each_phase(R::HAS_PREPARED && F::BYTES <= 8) {
            let state = &mut [Range::loaded(); MAX_WIDTH][..width];
            self.0.apply_prepared(state, phases);
            state.iter().for_each(|element| element.store());
        }
    }
}

impl<R: FixedWidthRounds<T>, const T: usize> Weigh<R::Field> for FixedWidth<T, R> {
    fn weigh(&self, _: usize) {
        self.0.apply(&mut [weight::<_, false>(1); T], Phases::ALL);
        #[cfg(x86_vectors)]
        for phases in each_phase(R::HAS_PREPARED) {
            let mut state = [Range::loaded(); T];
            self.0.apply_prepared(&mut state, phases);
            state.into_iter().for_each(Range::store);
        }
    }
}

/// It reduces every value fully.
impl<F> Weigh<F> for ReinforcedConcrete<F> {
    fn weigh(&self, _: usize) {}
}

#[test]
#[should_panic(expected = "weighs 512")]
fn a_heavy_value_is_noticed() {
    (0..9).fold(weight::<crate::field::Bn254, false>(1), |x, _| x + x);
}
