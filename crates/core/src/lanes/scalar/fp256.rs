use core::marker::PhantomData;
use core::ops::{Add, Sub};

use crate::field::fp256::Prime256;
use crate::field::limbs::{self, COUNT, Limb, Limbs, Wide};
use crate::field::{Field, Fp256};
use crate::lanes::{Lanes, Load, Multiplicand, max_weight};

/// A Montgomery form of magnitude at most `weight * 2^261`, in two's complement.
#[derive(Clone, Copy)]
pub(crate) struct Fp256Sum<P>([Limb; COUNT + 1], PhantomData<P>);

/// A Montgomery form below 2p if `4p < 2^256`, otherwise below 1.01 p.
#[derive(Clone, Copy)]
pub(crate) struct Residue<P>(Limbs, PhantomData<P>);

impl<P: Prime256> Residue<P> {
    #[inline(always)]
    fn reduce(product: Wide) -> Self {
        let (value, _) = Fp256::<P>::montgomery_reduce(product);
        let roomy = P::P[3] < 1 << 62;
        Self(if roomy { value } else { Fp256::<P>::from_sum(value).0 }, PhantomData)
    }
}

impl<P: Prime256> Multiplicand for Residue<P> {
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::reduce(limbs::product(&self.0, &other.0))
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self::reduce(limbs::square(&self.0))
    }
}

impl<P: Prime256> Fp256Sum<P> {
    /// The multiple of p that has 271 bits: more than any weight allows a value.
    const BIAS: Self = {
        assert!(max_weight::<Fp256<P>>() <= 1 << 8);
        let shift = 271 - Fp256::<P>::MODULUS.bits();
        let (mut bias, mut i) = ([0; COUNT + 1], 0);
        while i < COUNT {
            bias[i] |= Fp256::<P>::P[i] << shift;
            bias[i + 1] = Fp256::<P>::P[i] >> (Limb::BITS - shift);
            i += 1;
        }
        Self(bias, PhantomData)
    };

    #[inline(always)]
    fn new(low: Limbs, top: Limb) -> Self {
        let mut all = [top; COUNT + 1];
        all[..COUNT].copy_from_slice(&low);
        Self(all, PhantomData)
    }
}

impl<P: Prime256> Add for Fp256Sum<P> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(limbs::add(self.0, other.0).0, PhantomData)
    }
}

impl<P: Prime256> Sub for Fp256Sum<P> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(limbs::subtract(self.0, other.0).0, PhantomData)
    }
}

impl<P: Prime256> Lanes for Fp256Sum<P> {
    type Field = Fp256<P>;
    type Multiplicand = Residue<P>;

    /// The quotient comes from bits 240 to 271, and falls short by less than 1.01.
    #[inline(always)]
    fn narrow(self, constant: Fp256<P>) -> Residue<P> {
        let Self(mut value, _) = self + (Self::BIAS - Self::new(constant.0, 0));
        let top = (value[COUNT] << 16 | value[COUNT - 1] >> (Limb::BITS - 16)) as u32;
        let quotient = (u64::from(top).wrapping_mul(P::RECIPROCAL) >> 43) as Limb;
        let (minus_p, _) = limbs::subtract([0; COUNT], Fp256::<P>::P);
        limbs::add_multiple(&mut value, &minus_p, quotient);
        Residue(value.as_chunks().0[0], PhantomData)
    }

    #[inline(always)]
    fn widen(a: Residue<P>) -> Self {
        Self::new(a.0, 0)
    }

    #[inline(always)]
    fn product(a: Residue<P>, b: Residue<P>) -> Self {
        Self::new(Fp256::<P>::montgomery_reduce(limbs::product(&a.0, &b.0)).0, 0)
    }

    #[inline(always)]
    fn scale(a: Residue<P>, factor: Fp256<P>) -> Self {
        Self::product(a, Residue(factor.0, PhantomData))
    }

    /// Each term adds less than 2^254 to the result.
    #[inline(always)]
    fn dot(terms: &[Residue<P>], coefficients: &[Fp256<P>]) -> Self {
        let (mut sum, mut top): (Wide, Limb) = ([0; 2 * COUNT], 0);
        for (term, coefficient) in terms.iter().zip(coefficients) {
            let carry;
            (sum, carry) = limbs::add(sum, limbs::product(&term.0, &coefficient.0));
            top = top.wrapping_add(carry.into());
        }
        let (low, carry) = Fp256::<P>::montgomery_reduce(sum);
        Self::new(low, top.wrapping_add(carry.into()))
    }
}

impl<S, P: Prime256> Load<S> for Fp256Sum<P> {
    const COUNT: usize = 1;

    #[inline(always)]
    fn load(_: S, elements: &[Fp256<P>]) -> Self {
        Self::new(elements[0].0, 0)
    }

    #[inline(always)]
    fn store(self, elements: &mut [Fp256<P>]) {
        elements[0] = Fp256::from_sum(self.narrow(Field::ZERO).0);
    }
}
