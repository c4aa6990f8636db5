//! The prime 2^64 - 2^32 + 1. Modulo it, 2^64 = 2^32 - 1 and 2^96 = -1.

use core::hint::select_unpredictable;
use core::ops::{Add, Mul, Sub};

use super::{Field, Sealed};
use crate::uint::U256;

/// 2^64 mod p: what a carry out of 64 bits is worth.
pub(crate) const EPSILON: u64 = (1 << 32) - 1;
pub(crate) const P: u64 = EPSILON.wrapping_neg();

/// An element of the field of 2^64 - 2^32 + 1 elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Goldilocks(pub(crate) u64);

impl Goldilocks {
    /// Wraps a value, which must be below p.
    #[inline(always)]
    pub(crate) const fn from_stored(stored: u64) -> Self {
        Self(stored)
    }

    /// Reduces any 64-bit value.
    #[inline(always)]
    pub(crate) fn from_residue(residue: u64) -> Self {
        Self(subtract(residue, P))
    }
}

/// A 64-bit residue of `a + b`, for any `a` and `b <= p`.
#[inline(always)]
pub(crate) fn add(a: u64, b: u64) -> u64 {
    let (sum, carry) = a.overflowing_add(b);
    select_unpredictable(carry, sum.wrapping_add(EPSILON), sum)
}

/// A 64-bit residue of `a - b`, for any `a` and `b <= p`. It is below p if `a < b + p`.
#[inline(always)]
fn subtract(a: u64, b: u64) -> u64 {
    let (difference, borrow) = a.overflowing_sub(b);
    select_unpredictable(borrow, difference.wrapping_sub(EPSILON), difference)
}

/// A 64-bit residue of `a * b`, for any `a` and `b`.
#[inline(always)]
pub(crate) fn multiply(a: u64, b: u64) -> u64 {
    let (low, high) = a.carrying_mul(b, 0);
    add(subtract(low, high >> 32), (high & EPSILON).wrapping_mul(EPSILON))
}

impl Sealed for Goldilocks {
    const SBOX_DEGREE: u32 = 7;
}

impl Field for Goldilocks {
    const NAME: &'static str = "goldilocks";
    const MODULUS: U256 = U256::from_u64(P);
    const ZERO: Self = Self::from_stored(0);
    const ONE: Self = Self::from_stored(1);

    #[inline(always)]
    fn from_uint(value: U256) -> Option<Self> {
        let value = value.to_u64()?;
        (value < P).then_some(Self(value))
    }

    #[inline(always)]
    fn to_uint(self) -> U256 {
        self.0.into()
    }
}

impl Add for Goldilocks {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(subtract(self.0, P.wrapping_sub(other.0)))
    }
}

impl Sub for Goldilocks {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(subtract(self.0, other.0))
    }
}

impl Mul for Goldilocks {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_residue(multiply(self.0, other.0))
    }
}

derive_operators!([] Goldilocks);
