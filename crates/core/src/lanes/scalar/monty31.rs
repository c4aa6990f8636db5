use core::marker::PhantomData;

use crate::field::monty31::Prime31;
use crate::field::{Monty31, lift_negative};
use crate::lanes::{Factor, Lanes, Load, MAX_WEIGHT, Multiplicand};

/// A Montgomery form of magnitude at most `weight * p`.
#[derive(Clone, Copy)]
pub(crate) struct Monty31Sum<P>(i64, PhantomData<P>);

/// A Montgomery form in `(-p, p)`.
#[derive(Clone, Copy)]
pub(crate) struct Signed<P>(i32, PhantomData<P>);

impl<P: Prime31> Monty31Sum<P> {
    #[inline(always)]
    fn new(value: i64) -> Self {
        Self(value, PhantomData)
    }

    /// Subtracts the nearest multiple of p, or nearly: dropping 26 bits moves the quotient by
    /// less than 1/16, and rounding the reciprocal by less than 1/32.
    #[inline(always)]
    fn reduce(self) -> Signed<P> {
        const { assert!(MAX_WEIGHT < 1 << 25) };
        let reciprocal = const { (1 << 61) / P::P as i64 };
        let quotient = (i64::from((self.0 >> 26) as i32) * reciprocal + (1 << 34)) >> 35;
        Signed((self.0 - quotient * i64::from(P::P)) as i32, PhantomData)
    }

    /// Divides by `2^bits`, a divisor of `p - 1`: then `2^-bits = -(p - 1) / 2^bits`.
    #[inline(always)]
    fn halve(self, bits: u32) -> Self {
        Self::new((self.0 >> bits) - (self.0 & ((1 << bits) - 1)) * i64::from(P::P >> bits))
    }
}

impl<P: Prime31> Multiplicand for Signed<P> {
    /// The result is at most `(p^2 + 2^31 p) / 2^32 < p` in magnitude.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = i64::from(self.0) * i64::from(other.0);
        let quotient = (product as u32).wrapping_mul(P::INVERSE).cast_signed();
        Self(((product - i64::from(quotient) * i64::from(P::P)) >> 32) as i32, PhantomData)
    }
}

impl<P: Prime31> Lanes for Monty31Sum<P> {
    type Field = Monty31<P>;
    type Multiplicand = Signed<P>;

    #[inline(always)]
    fn narrow(self, constant: Monty31<P>) -> Signed<P> {
        (self - Self::new(constant.0.into())).reduce()
    }

    #[inline(always)]
    fn product(a: Signed<P>, b: Signed<P>) -> Self {
        Self::new(a.mul(b).0.into())
    }

    #[inline(always)]
    fn times(self, factor: Factor) -> Self {
        match factor {
            Factor::Small(factor) => Self::new(self.0 * i64::from(factor)),
            Factor::TwoTo(exponent) => match exponent.unsigned_abs() {
                bits if bits <= P::TWO_ADICITY => self.halve(bits),
                bits => self.halve(bits - P::TWO_ADICITY).halve(P::TWO_ADICITY),
            },
        }
    }

    #[inline(always)]
    fn lighten(self) -> Self {
        Self::new(self.reduce().0.into())
    }
}

impl<S, P: Prime31> Load<S> for Monty31Sum<P> {
    const COUNT: usize = 1;

    #[inline(always)]
    fn load(_: S, elements: &[Monty31<P>]) -> Self {
        Self::new(elements[0].0.into())
    }

    #[inline(always)]
    fn store(self, elements: &mut [Monty31<P>]) {
        elements[0] = Monty31::from_stored(lift_negative(self.reduce().0.cast_unsigned(), P::P));
    }
}

integer_sums!([P] Monty31Sum<P>);
