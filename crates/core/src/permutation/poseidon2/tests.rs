use core::marker::PhantomData;
use core::ops::{Add, Sub};

use super::plonky3::Plonky3;
use super::{Instance, permute};
use crate::field::{BabyBear, Field, Goldilocks, KoalaBear, Mersenne31};
use crate::lanes::{Factor, Lanes, MAX_WEIGHT, Multiplicand};

/// Lanes that hold nothing but their weight, and fail when it passes the limit.
#[derive(Clone, Copy)]
struct Weight<F>(u64, PhantomData<F>);

fn weight<F>(weight: u64) -> Weight<F> {
    assert!(weight <= MAX_WEIGHT, "a value weighs {weight}");
    Weight(weight, PhantomData)
}

impl<F> Add for Weight<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        weight(self.0 + other.0)
    }
}

impl<F> Sub for Weight<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(other)
    }
}

impl<F: Field> Multiplicand for Weight<F> {
    fn mul(self, _: Self) -> Self {
        self
    }
}

impl<F: Field> Lanes for Weight<F> {
    type Field = F;
    type Multiplicand = Self;

    fn narrow(self, _: F) -> Self {
        weight(1)
    }

    fn product(_: Self, _: Self) -> Self {
        weight(1)
    }

    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => weight(self.0 * u64::from(factor)),
            Factor::TwoTo(_) => weight(self.0 + 1),
        }
    }

    fn lighten(self) -> Self {
        weight(1)
    }
}

fn follow_weights<F, const T: usize>()
where
    Plonky3<F>: Instance<T>,
{
    let mut state = [weight(1); T];
    permute::<Plonky3<F>, Weight<_>, T>(&mut state);
    // Each row of the external matrix sums to this.
    assert!(state.iter().all(|element| element.0 == 7 * (T as u64 / 4 + 1)));
}

#[test]
fn no_value_outgrows_its_lanes() {
    follow_weights::<KoalaBear, 16>();
    follow_weights::<KoalaBear, 24>();
    follow_weights::<BabyBear, 16>();
    follow_weights::<BabyBear, 24>();
    follow_weights::<Mersenne31, 16>();
    follow_weights::<Mersenne31, 24>();
    follow_weights::<Goldilocks, 8>();
    follow_weights::<Goldilocks, 12>();
    follow_weights::<Goldilocks, 16>();
}
