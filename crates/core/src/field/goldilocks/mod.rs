//! The prime 2^64 - 2^32 + 1. Modulo it, 2^64 = 2^32 - 1 and 2^96 = -1.

mod butterfly;
#[cfg(x86_vectors)]
pub(crate) mod fused;
mod packed;
#[cfg(any(neon, simd128))]
pub(crate) mod packed128;
#[cfg_attr(any(cpu32, seastack_limb32), path = "scalar32.rs")]
mod scalar;
mod single;
mod vector;

use core::hint::select_unpredictable;

#[cfg(any(x86_vectors, neon))]
pub(crate) use self::butterfly::Lazy64;
pub(crate) use self::packed::PackedGoldilocks;
pub(crate) use self::scalar::GoldilocksSum;
pub(crate) use self::vector::Vector64;
use super::{Field, IS_CPU32, Representation, sign_mask};
use crate::arch::cast::plain_struct;
use crate::uint::U256;

/// 2^64 mod p: what a carry out of 64 bits is worth.
pub(crate) const EPSILON: u64 = (1 << 32) - 1;
pub(crate) const P: u64 = EPSILON.wrapping_neg();

plain_struct! {
    /// An element of the field of 2^64 - 2^32 + 1 elements.
    pub struct Goldilocks(u64);
}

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
    if IS_CPU32 {
        let sum = a.wrapping_add(b);
        return sum.wrapping_add(spread_top_bit(a & b | (a | b) & !sum));
    }
    let (sum, carry) = a.overflowing_add(b);
    select_unpredictable(carry, sum.wrapping_add(EPSILON), sum)
}

/// A 64-bit residue of `a - b`, for any `a` and `b <= p`. It is below p if `a < b + p`.
#[inline(always)]
fn subtract(a: u64, b: u64) -> u64 {
    if IS_CPU32 {
        let difference = a.wrapping_sub(b);
        return difference.wrapping_sub(spread_top_bit(!a & b | (!a | b) & difference));
    }
    let (difference, borrow) = a.overflowing_sub(b);
    select_unpredictable(borrow, difference.wrapping_sub(EPSILON), difference)
}

/// A 64-bit residue of `a * b`, for any `a` and `b`.
#[inline(always)]
pub(crate) fn multiply(a: u64, b: u64) -> u64 {
    if IS_CPU32 {
        let (low, high) = product_halves(a, b);
        return fold_halves(low, high);
    }
    let (low, high) = a.carrying_mul(b, 0);
    add(subtract(low, high >> 32), (high & EPSILON).wrapping_mul(EPSILON))
}

/// [`EPSILON`] if the top bit is set. A 32-bit CPU may compare 64-bit values with a branch.
#[inline(always)]
fn spread_top_bit(bits: u64) -> u64 {
    sign_mask((bits >> 32) as u32).into()
}

/// `a * b` modulo p as `low + 2^32 high`, each of magnitude below 2^33.
#[inline(always)]
pub(crate) fn product_halves(a: u64, b: u64) -> (i64, i64) {
    let [a0, a1, b0, b1] = [a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32];
    let (x0, carry) = a0.carrying_mul(b0, 0);
    let (x1, x2) = a1.carrying_mul(b0, carry);
    let (x1, carry) = a0.carrying_mul(b1, x1);
    let (x2, x3) = a1.carrying_mul_add(b1, x2, carry);
    (i64::from(x0) - i64::from(x2) - i64::from(x3), i64::from(x1) + i64::from(x2))
}

/// A 64-bit residue of `low + 2^32 high`, for magnitudes up to 2^61.
///
/// After the first fold the value is within 2^62 of `[0, 2^64)`, so after the second it is inside.
#[inline(always)]
pub(crate) fn fold_halves(low: i64, high: i64) -> u64 {
    let fold = |low: i64, high: i64| {
        let high = high + (low >> 32);
        (i64::from(low as u32) - (high >> 32), i64::from(high as u32) + (high >> 32))
    };
    let (low, high) = fold(low, high);
    let (low, high) = fold(low, high);
    low.wrapping_add(high << 32).cast_unsigned()
}

impl Field for Goldilocks {
    const NAME: &'static str = "goldilocks";
    const MODULUS: U256 = U256::from_u64(P);
    const REPRESENTATION: Representation = Representation::Goldilocks;
    const SBOX_DEGREE: u32 = 7;
    const ZERO: Self = Self::from_stored(0);
    const ONE: Self = Self::from_stored(1);

    #[inline(always)]
    fn from_uint(value: U256) -> Option<Self> {
        let value = value.to_u64()?;
        // Adding 2^64 - p clears a set top bit exactly when the value is at least p.
        let is_below = if IS_CPU32 {
            spread_top_bit(value & !value.wrapping_add(EPSILON)) == 0
        } else {
            value < P
        };
        is_below.then_some(Self(value))
    }

    #[inline(always)]
    fn to_uint(self) -> U256 {
        self.0.into()
    }
}

operators! {
    impl[] Goldilocks {
        Add::add(self, other) { Self(subtract(self.0, P.wrapping_sub(other.0))) }
        Sub::sub(self, other) { Self(subtract(self.0, other.0)) }
        Mul::mul(self, other) { Self::from_residue(multiply(self.0, other.0)) }
    }
}

derive_operators!([] Goldilocks);
