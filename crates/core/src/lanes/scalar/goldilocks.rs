use crate::field::Goldilocks;
use crate::field::goldilocks::{self, EPSILON, P};
use crate::lanes::{Factor, Lanes, Load, MAX_WEIGHT, Multiplicand};

/// A value of magnitude at most `weight * 2^64`.
#[derive(Clone, Copy)]
pub(crate) struct GoldilocksSum(i128);

/// Any 64-bit value.
#[derive(Clone, Copy)]
pub(crate) struct Residue(u64);

impl GoldilocksSum {
    #[inline(always)]
    fn reduce(self) -> Residue {
        // A multiple of p makes the value positive and leaves it below 2^96.
        const { assert!(MAX_WEIGHT < 1 << 30) };
        let positive = self.0 + (i128::from(P) << 30);
        Residue(goldilocks::add(positive as u64, (positive >> 64) as u64 * EPSILON))
    }
}

impl Multiplicand for Residue {
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(goldilocks::multiply(self.0, other.0))
    }
}

impl Lanes for GoldilocksSum {
    type Field = Goldilocks;
    type Multiplicand = Residue;

    #[inline(always)]
    fn narrow(self, constant: Goldilocks) -> Residue {
        (self - Self(constant.0.into())).reduce()
    }

    #[inline(always)]
    fn product(a: Residue, b: Residue) -> Self {
        Self(a.mul(b).0.into())
    }

    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => Self(self.0 * i128::from(factor)),
            Factor::TwoTo(exponent) => {
                // 2^bits divides p - 1, so 2^-bits = -(p - 1) / 2^bits.
                let bits = exponent.unsigned_abs();
                let remainder = self.0 as u64 & ((1 << bits) - 1);
                Self((self.0 >> bits) - i128::from(remainder * (P >> bits)))
            }
        }
    }

    #[inline(always)]
    fn lighten(self) -> Self {
        Self(self.reduce().0.into())
    }
}

impl<S> Load<S> for GoldilocksSum {
    const COUNT: usize = 1;

    #[inline(always)]
    fn load(_: S, elements: &[Goldilocks]) -> Self {
        Self(elements[0].0.into())
    }

    #[inline(always)]
    fn store(self, elements: &mut [Goldilocks]) {
        elements[0] = Goldilocks::from_residue(self.reduce().0);
    }
}

integer_sums!([] GoldilocksSum);
