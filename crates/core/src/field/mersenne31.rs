//! The Mersenne prime 2^31 - 1.

use core::ops::{Add, Mul, Sub};

use super::{Field, Sealed, lift_negative};
use crate::uint::U256;

pub(crate) const P: u32 = (1 << 31) - 1;

/// An element of the field of 2^31 - 1 elements. Zero has one form: it is never held as p.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Mersenne31(pub(crate) u32);

impl Mersenne31 {
    /// Wraps a value, which must be below p.
    #[inline(always)]
    pub(crate) const fn from_stored(stored: u32) -> Self {
        Self(stored)
    }

    /// Reduces a value below 2p.
    #[inline(always)]
    pub(crate) const fn from_sum(sum: u32) -> Self {
        Self(lift_negative(sum.wrapping_sub(P), P))
    }
}

impl Sealed for Mersenne31 {
    const SBOX_DEGREE: u32 = 5;
}

impl Field for Mersenne31 {
    const NAME: &'static str = "mersenne31";
    const MODULUS: U256 = U256::from_u64(P as u64);
    const ZERO: Self = Self::from_stored(0);
    const ONE: Self = Self::from_stored(1);

    #[inline(always)]
    fn from_uint(value: U256) -> Option<Self> {
        let value = value.to_u64()?;
        (value < u64::from(P)).then_some(Self(value as u32))
    }

    #[inline(always)]
    fn to_uint(self) -> U256 {
        self.0.into()
    }
}

impl Add for Mersenne31 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_sum(self.0.wrapping_add(other.0))
    }
}

impl Sub for Mersenne31 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(lift_negative(self.0.wrapping_sub(other.0), P))
    }
}

impl Mul for Mersenne31 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // 2^31 = 1, so the bits above the 31st fold onto the bottom.
        let product = u64::from(self.0) * u64::from(other.0);
        Self::from_sum((product as u32 & P).wrapping_add((product >> 31) as u32))
    }
}

derive_operators!([] Mersenne31);
