use crate::field::Mersenne31;
use crate::field::mersenne31::P;
use crate::lanes::{Factor, Lanes, Load, MAX_WEIGHT, Multiplicand};

/// A value of magnitude at most `weight * 2^33`.
#[derive(Clone, Copy)]
pub(crate) struct Mersenne31Sum(i64);

/// Adds the bits above the 31st onto the bottom, since 2^31 = 1.
#[inline(always)]
fn fold(value: i64) -> i64 {
    (value & i64::from(P)) + (value >> 31)
}

/// A value of magnitude a little above 2^31. A folded sum has at most 1.04 times that, its square
/// 1.09 and its fourth power 1.19, so no product reaches 2^63.
#[derive(Clone, Copy)]
pub(crate) struct Folded(i64);

impl Multiplicand for Folded {
    /// Only squares come here, so the product is not negative.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(fold(self.0 * other.0) - i64::from(P))
    }
}

impl Lanes for Mersenne31Sum {
    type Field = Mersenne31;
    type Multiplicand = Folded;

    #[inline(always)]
    fn narrow(self, constant: Mersenne31) -> Folded {
        const { assert!(MAX_WEIGHT <= 1 << 24) };
        Folded(fold(self.0 - i64::from(constant.0)))
    }

    #[inline(always)]
    fn product(a: Folded, b: Folded) -> Self {
        Self(fold(a.0 * b.0))
    }

    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => Self(self.0 * i64::from(factor)),
            Factor::TwoTo(exponent) => {
                let bits = exponent.rem_euclid(31);
                Self((self.0 << bits & i64::from(P)) + (self.0 >> (31 - bits)))
            }
        }
    }

    #[inline(always)]
    fn lighten(self) -> Self {
        Self(fold(self.0))
    }
}

impl<S> Load<S> for Mersenne31Sum {
    const COUNT: usize = 1;

    #[inline(always)]
    fn load(_: S, elements: &[Mersenne31]) -> Self {
        Self(elements[0].0.into())
    }

    #[inline(always)]
    fn store(self, elements: &mut [Mersenne31]) {
        // The first fold is within 2^26 of [0, p], so the second is in [0, p].
        elements[0] = Mersenne31::from_sum(fold(fold(self.0)) as u32);
    }
}

integer_sums!([] Mersenne31Sum);
