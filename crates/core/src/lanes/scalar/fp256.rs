use core::hint::black_box;
use core::marker::PhantomData;
use core::ops::{Add, Sub};

use crate::field::fp256::Prime256;
use crate::field::limbs::{self, COUNT, Limb, Limbs, Wide};
use crate::field::{Field, Fp256};
use crate::lanes::integer::Portable;
use crate::lanes::{Lanes, Load, Multiplicand, max_weight};

/// A way to multiply 256-bit integers. A value of the type proves that the CPU has it.
pub(crate) trait Multiplier: Copy {
    #[inline(always)]
    fn product(self, a: &Limbs, b: &Limbs) -> Wide {
        limbs::product(a, b)
    }

    #[inline(always)]
    fn square(self, a: &Limbs) -> Wide {
        limbs::square(a)
    }

    /// As [`Fp256::montgomery_reduce`], or larger by up to 2^192.
    #[inline(always)]
    fn reduce<P: Prime256>(self, wide: Wide) -> (Limbs, bool) {
        Fp256::<P>::montgomery_reduce(wide)
    }

    /// The reduced product, which must fit.
    #[inline(always)]
    fn reduced_product<P: Prime256>(self, a: &Limbs, b: &Limbs) -> Limbs {
        self.reduce::<P>(self.product(a, b)).0
    }

    #[inline(always)]
    fn reduced_square<P: Prime256>(self, a: &Limbs) -> Limbs {
        self.reduce::<P>(self.square(a)).0
    }

    #[inline(always)]
    fn reduced_dot<P: Prime256>(
        self,
        terms: &[Residue<Self, P>],
        coefficients: &[Fp256<P>],
    ) -> Fp256Sum<Self, P> {
        let (mut sum, mut top) = (self.product(&terms[0].0, &coefficients[0].0), 0 as Limb);
        for (term, coefficient) in terms[1..].iter().zip(&coefficients[1..]) {
            let carry;
            (sum, carry) = limbs::add(sum, self.product(&term.0, &coefficient.0));
            top = top.wrapping_add(carry.into());
        }
        let (low, carry) = self.reduce::<P>(sum);
        Fp256Sum::new(self, low, top.wrapping_add(carry.into()))
    }
}

#[cfg(not(any(narrow_cpu, seastack_limb32)))]
impl Multiplier for Portable {}

/// A product takes kilobytes of code here, so each kind has one copy.
#[cfg(any(narrow_cpu, seastack_limb32))]
impl Multiplier for Portable {
    #[inline(never)]
    fn product(self, a: &Limbs, b: &Limbs) -> Wide {
        limbs::product(a, b)
    }

    #[inline(never)]
    fn reduce<P: Prime256>(self, wide: Wide) -> (Limbs, bool) {
        Fp256::<P>::montgomery_reduce(wide)
    }

    #[inline(always)]
    fn reduced_product<P: Prime256>(self, a: &Limbs, b: &Limbs) -> Limbs {
        crate::field::fp256::narrow_product::<P>(a, b)
    }

    #[cfg(not(all(target_arch = "riscv32", target_feature = "m")))]
    #[inline(never)]
    fn reduced_square<P: Prime256>(self, a: &Limbs) -> Limbs {
        Fp256::<P>::montgomery_reduce(limbs::square(a)).0
    }

    #[cfg(all(target_arch = "riscv32", target_feature = "m"))]
    #[inline(always)]
    fn reduced_square<P: Prime256>(self, a: &Limbs) -> Limbs {
        crate::lanes::riscv::square::<P>(a)
    }

    #[cfg(all(target_arch = "riscv32", target_feature = "m"))]
    #[inline(always)]
    fn reduced_dot<P: Prime256>(
        self,
        terms: &[Residue<Self, P>],
        coefficients: &[Fp256<P>],
    ) -> Fp256Sum<Self, P> {
        Fp256Sum(wordwise(crate::lanes::riscv::dot::<P>(terms, coefficients)), self, PhantomData)
    }
}

/// A Montgomery form of magnitude at most `weight * 2^261`, in two's complement.
#[derive(Clone, Copy)]
pub(crate) struct Fp256Sum<M, P>([Limb; COUNT + 1], M, PhantomData<P>);

/// A Montgomery form below 2p if `4p < 2^256`, otherwise below 1.01 p.
#[derive(Clone, Copy)]
pub(crate) struct Residue<M, P>(Limbs, M, PhantomData<P>);

/// A copy that the compiler does not turn into a call to `memcpy`, as it does nine words on RISC-V.
#[inline(always)]
fn wordwise(limbs: [Limb; COUNT + 1]) -> [Limb; COUNT + 1] {
    if cfg!(target_arch = "riscv32") { limbs::add(limbs, [0; COUNT + 1]).0 } else { limbs }
}

const fn is_roomy<P: Prime256>() -> bool {
    P::P[3] < 1 << 62
}

impl<M: Multiplier, P: Prime256> Residue<M, P> {
    #[cfg(narrow_cpu)]
    pub fn zero(multiplier: M) -> Self {
        Self([0; COUNT], multiplier, PhantomData)
    }

    #[inline(always)]
    fn of_product(multiplier: M, value: Limbs) -> Self {
        Self(
            if is_roomy::<P>() { value } else { Fp256::<P>::from_sum(value).0 },
            multiplier,
            PhantomData,
        )
    }
}

impl<M: Multiplier, P: Prime256> Multiplicand for Residue<M, P> {
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::of_product(self.1, self.1.reduced_product::<P>(&self.0, &other.0))
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self::of_product(self.1, self.1.reduced_square::<P>(&self.0))
    }
}

impl<M: Multiplier, P: Prime256> Fp256Sum<M, P> {
    /// The multiple of p that has 271 bits: more than any weight allows a value.
    const BIAS: [Limb; COUNT + 1] = {
        assert!(max_weight::<Fp256<P>>() <= 1 << 8);
        let shift = 271 - Fp256::<P>::MODULUS.bits();
        let (mut bias, mut i) = ([0; COUNT + 1], 0);
        while i < COUNT {
            bias[i] |= Fp256::<P>::P[i] << shift;
            bias[i + 1] = Fp256::<P>::P[i] >> (Limb::BITS - shift);
            i += 1;
        }
        bias
    };

    /// The quotient comes from bits 240 to 271, and falls short by less than 1.01.
    #[cfg_attr(narrow_cpu, inline(never))]
    #[cfg_attr(not(narrow_cpu), inline(always))]
    fn residue(&self, constant: &Fp256<P>) -> Residue<M, P> {
        // Limbs that the compiler can see break its chain of carries.
        let bias = black_box(&Self::BIAS);
        let addend = Self(*bias, self.1, PhantomData) - Self::new(self.1, constant.0, 0);
        let Self(mut value, ..) = *self + addend;
        #[allow(clippy::unnecessary_cast, reason = "a limb may have 32 bits or 64")]
        let top = (value[COUNT] << 16 | value[COUNT - 1] >> (Limb::BITS - 16)) as u32;
        let quotient = (u64::from(top).wrapping_mul(P::RECIPROCAL) >> 43) as Limb;
        let (minus_p, _) = limbs::subtract([0; COUNT], Fp256::<P>::P);
        limbs::add_multiple(&mut value, &minus_p, quotient);
        Residue(value.as_chunks().0[0], self.1, PhantomData)
    }

    #[inline(always)]
    fn new(multiplier: M, low: Limbs, top: Limb) -> Self {
        let mut all = [top; COUNT + 1];
        all[..COUNT].copy_from_slice(&low);
        Self(all, multiplier, PhantomData)
    }
}

impl<M: Multiplier, P: Prime256> Add for Fp256Sum<M, P> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(limbs::add(self.0, other.0).0, self.1, PhantomData)
    }
}

impl<M: Multiplier, P: Prime256> Sub for Fp256Sum<M, P> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(limbs::subtract(self.0, other.0).0, self.1, PhantomData)
    }
}

impl<M: Multiplier, P: Prime256> Lanes for Fp256Sum<M, P> {
    type Field = Fp256<P>;
    type Multiplicand = Residue<M, P>;

    #[inline(always)]
    fn narrow(self, constant: Fp256<P>) -> Residue<M, P> {
        Self(wordwise(self.0), self.1, PhantomData).residue(&constant)
    }

    #[inline(always)]
    fn widen(a: Residue<M, P>) -> Self {
        Self::new(a.1, a.0, 0)
    }

    #[inline(always)]
    fn product(a: Residue<M, P>, b: Residue<M, P>) -> Self {
        Self::new(a.1, a.1.reduced_product::<P>(&a.0, &b.0), 0)
    }

    #[inline(always)]
    fn scale(a: Residue<M, P>, factor: Fp256<P>) -> Self {
        Self::product(a, Residue(factor.0, a.1, PhantomData))
    }

    /// With room, `x / 4 + 2.02 p` never passes `2.7 p`, and so fits the limbs as it is.
    #[inline(always)]
    fn rescale(self, factor: Fp256<P>) -> Self {
        let low = Residue(self.0.as_chunks().0[0], self.1, PhantomData);
        Self::scale(if is_roomy::<P>() { low } else { self.narrow(Field::ZERO) }, factor)
    }

    /// Each term adds less than 2^254 to the result.
    #[inline(always)]
    fn dot(terms: &[Residue<M, P>], coefficients: &[Fp256<P>]) -> Self {
        terms[0].1.reduced_dot(terms, coefficients)
    }
}

impl<M: Multiplier, P: Prime256> Load<M> for Fp256Sum<M, P> {
    const COUNT: usize = 1;

    #[inline(always)]
    fn load(multiplier: M, elements: &[Fp256<P>]) -> Self {
        Self::new(multiplier, elements[0].0, 0)
    }

    #[inline(always)]
    fn store(self, elements: &mut [Fp256<P>]) {
        elements[0] = Fp256::from_sum(self.narrow(Field::ZERO).0);
    }
}
