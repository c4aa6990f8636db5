//! 31-bit primes in Montgomery form.

mod butterfly;
mod packed;
mod scalar;
mod vector;

use core::hash::Hash;
use core::marker::PhantomData;

#[cfg(any(x86_vectors, neon, simd128))]
pub(crate) use self::butterfly::Lazy31;
pub(crate) use self::packed::PackedMonty31;
pub(crate) use self::scalar::Monty31Sum;
pub(crate) use self::vector::Vector31;
use super::{Field, Representation, add_p_if_negative};
use crate::arch::cast::plain_struct;
use crate::uint::U256;

/// The field of 2^31 - 2^24 + 1 elements.
pub type KoalaBear = Monty31<KoalaBearPrime>;

/// The field of 2^31 - 2^27 + 1 elements.
pub type BabyBear = Monty31<BabyBearPrime>;

plain_struct! {
    /// An element of [`KoalaBear`] or [`BabyBear`], held as `x * 2^32 mod p`.
    pub struct Monty31<P>(u32);
}

/// A prime between 2^30 and 2^31 that is 1 modulo 2^16.
pub trait Prime31: Copy + Eq + Hash + Send + Sync + 'static {
    const NAME: &'static str;
    const P: u32;
    const SBOX_DEGREE: u32;
    /// The inverse of p modulo 2^32: `(1 + k)(1 - k) = 1` there when 2^16 divides k.
    const INVERSE: u32 = 2u32.wrapping_sub(Self::P);
    const TWO_ADICITY: u32 = (Self::P - 1).trailing_zeros();
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum KoalaBearPrime {}

impl Prime31 for KoalaBearPrime {
    const NAME: &'static str = "koalabear";
    const P: u32 = (1 << 31) - (1 << 24) + 1;
    const SBOX_DEGREE: u32 = 3;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BabyBearPrime {}

impl Prime31 for BabyBearPrime {
    const NAME: &'static str = "babybear";
    const P: u32 = (1 << 31) - (1 << 27) + 1;
    const SBOX_DEGREE: u32 = 7;
}

impl<P: Prime31> Monty31<P> {
    /// Wraps a Montgomery form, which must be below p.
    #[inline(always)]
    pub(crate) const fn from_stored(stored: u32) -> Self {
        Self(stored, PhantomData)
    }

    /// `a * b / 2^32 mod p`, for `b < p`.
    #[inline(always)]
    const fn montgomery(a: u32, b: u32) -> u32 {
        // a * b and quotient * p have the same low half, and high halves below p.
        let quotient = a.wrapping_mul(b.wrapping_mul(P::INVERSE));
        add_p_if_negative(high_half(a, b).wrapping_sub(high_half(quotient, P::P)), P::P)
    }
}

#[inline(always)]
const fn high_half(a: u32, b: u32) -> u32 {
    ((a as u64 * b as u64) >> 32) as u32
}

impl<P: Prime31> Field for Monty31<P> {
    const NAME: &'static str = P::NAME;
    const MODULUS: U256 = U256::from_u64(P::P as u64);
    const REPRESENTATION: Representation = Representation::Montgomery31;
    const SBOX_DEGREE: u32 = P::SBOX_DEGREE;
    const ZERO: Self = Self::from_stored(0);
    const ONE: Self = Self::from_stored(((1 << 32) % P::P as u64) as u32);

    #[inline(always)]
    fn from_uint(value: U256) -> Option<Self> {
        let r_squared = const { ((1 << 64) % P::P as u128) as u32 };
        let value = value.to_u64()?;
        let element = Self::from_stored(Self::montgomery(value as u32, r_squared));
        (value < u64::from(P::P)).then_some(element)
    }

    #[inline(always)]
    fn to_uint(self) -> U256 {
        Self::montgomery(self.0, 1).into()
    }
}

operators! {
    impl[P: Prime31] Monty31<P> {
        Add::add(self, other) {
            Self::from_stored(add_p_if_negative(self.0.wrapping_add(other.0).wrapping_sub(P::P), P::P))
        }
        Sub::sub(self, other) { Self::from_stored(add_p_if_negative(self.0.wrapping_sub(other.0), P::P)) }
        Mul::mul(self, other) { Self::from_stored(Self::montgomery(self.0, other.0)) }
    }
}

derive_operators!([P: Prime31] Monty31<P>);
