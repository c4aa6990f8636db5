//! Primes of up to 255 bits in Montgomery form.

use core::hash::Hash;
use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use super::{Field, Sealed};
use crate::uint::U256;

/// The scalar field of the BN254 curve, also known as alt_bn128.
pub type Bn254 = Fp256<Bn254Prime>;

/// An element of a large field such as [`Bn254`], held as `x * 2^256 mod p`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp256<P>(pub(crate) Limbs, PhantomData<P>);

type Limbs = [u64; 4];

/// A prime below 2^255, so that the sum of two elements fits in four limbs.
pub trait Prime256: Copy + Eq + Hash + Send + Sync + 'static {
    const NAME: &'static str;
    const P: Limbs;
    const SBOX_DEGREE: u32;
    /// `-1 / p` modulo 2^64.
    const NEGATIVE_INVERSE: u64 = word_inverse(Self::P[0]).wrapping_neg();
    /// How many products fit one reduction: `n * p^2 < 2^256 * p` keeps its result below 2p.
    const PRODUCTS_PER_REDUCTION: usize = (u64::MAX / (Self::P[3] + 1)) as usize;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bn254Prime {}

impl Prime256 for Bn254Prime {
    const NAME: &'static str = "bn254";
    const P: Limbs =
        [0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029];
    const SBOX_DEGREE: u32 = 5;
}

impl<P: Prime256> Fp256<P> {
    /// Wraps a Montgomery form, which must be below p.
    #[inline(always)]
    pub(crate) const fn from_stored(stored: Limbs) -> Self {
        Self(stored, PhantomData)
    }

    /// The sum of `a[i] * b[i]`, with one reduction for several products.
    #[inline]
    pub(crate) fn dot(a: &[Self], b: &[Self]) -> Self {
        let mut total = Self::ZERO;
        for (a, b) in a.chunks(P::PRODUCTS_PER_REDUCTION).zip(b.chunks(P::PRODUCTS_PER_REDUCTION)) {
            let mut sum = [0; 8];
            for (a, b) in a.iter().zip(b) {
                sum = add(sum, product(&a.0, &b.0));
            }
            total += Self::montgomery_reduce(sum);
        }
        total
    }

    /// Divides a value below `2^256 * p` by 2^256.
    #[inline(always)]
    fn montgomery_reduce(mut wide: [u64; 8]) -> Self {
        let mut overflow = false;
        for i in 0..4 {
            let quotient = wide[i].wrapping_mul(P::NEGATIVE_INVERSE);
            let carry = add_multiple(&mut wide[i..i + 4], &P::P, quotient);
            (wide[i + 4], overflow) = wide[i + 4].carrying_add(carry, overflow);
        }
        Self::from_sum([wide[4], wide[5], wide[6], wide[7]])
    }

    /// Reduces a value below 2p.
    #[inline(always)]
    fn from_sum(sum: Limbs) -> Self {
        let (difference, borrow) = subtract(sum, P::P);
        Self::from_stored(select(borrow, sum, difference))
    }
}

/// Adds `a * factor` to `sum` and returns the limb that is carried out.
#[inline(always)]
fn add_multiple(sum: &mut [u64], a: &Limbs, factor: u64) -> u64 {
    let mut carry = 0;
    for i in 0..4 {
        (sum[i], carry) = a[i].carrying_mul_add(factor, sum[i], carry);
    }
    carry
}

#[inline(always)]
fn product(a: &Limbs, b: &Limbs) -> [u64; 8] {
    let mut wide = [0; 8];
    for i in 0..4 {
        wide[i + 4] = add_multiple(&mut wide[i..i + 4], a, b[i]);
    }
    wide
}

/// Adds, dropping the last carry.
#[inline(always)]
fn add<const N: usize>(mut a: [u64; N], b: [u64; N]) -> [u64; N] {
    let mut carry = false;
    for i in 0..N {
        (a[i], carry) = a[i].carrying_add(b[i], carry);
    }
    a
}

#[inline(always)]
fn subtract(mut a: Limbs, b: Limbs) -> (Limbs, bool) {
    let mut borrow = false;
    for i in 0..4 {
        (a[i], borrow) = a[i].borrowing_sub(b[i], borrow);
    }
    (a, borrow)
}

#[inline(always)]
fn select(condition: bool, mut if_true: Limbs, if_false: Limbs) -> Limbs {
    for i in 0..4 {
        if_true[i] = select_unpredictable(condition, if_true[i], if_false[i]);
    }
    if_true
}

/// The inverse of an odd word modulo 2^64. Each Newton step doubles the number of correct bits.
const fn word_inverse(odd: u64) -> u64 {
    let mut inverse = 1u64;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}

/// `2^exponent mod p`, by doubling, for constants.
const fn power_of_two(mut exponent: u32, p: Limbs) -> Limbs {
    let (p_low, p_high) =
        (p[0] as u128 | (p[1] as u128) << 64, p[2] as u128 | (p[3] as u128) << 64);
    let (mut low, mut high) = (1u128, 0u128);
    while exponent > 0 {
        (low, high) = (low << 1, high << 1 | low >> 127);
        if high > p_high || (high == p_high && low >= p_low) {
            (low, high) = (low.wrapping_sub(p_low), high - p_high - (low < p_low) as u128);
        }
        exponent -= 1;
    }
    [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64]
}

impl<P: Prime256> Sealed for Fp256<P> {
    const SBOX_DEGREE: u32 = P::SBOX_DEGREE;
}

impl<P: Prime256> Field for Fp256<P> {
    const NAME: &'static str = P::NAME;
    const MODULUS: U256 = U256::from_limbs(P::P);
    const ZERO: Self = Self::from_stored([0; 4]);
    const ONE: Self = Self::from_stored(power_of_two(256, P::P));

    #[inline]
    fn from_uint(value: U256) -> Option<Self> {
        let r_squared = const { Self::from_stored(power_of_two(512, P::P)) };
        let (_, below_p) = subtract(value.to_limbs(), P::P);
        below_p.then(|| Self::from_stored(value.to_limbs()) * r_squared)
    }

    #[inline]
    fn to_uint(self) -> U256 {
        let [a, b, c, d] = self.0;
        U256::from_limbs(Self::montgomery_reduce([a, b, c, d, 0, 0, 0, 0]).0)
    }
}

impl<P: Prime256> Add for Fp256<P> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_sum(add(self.0, other.0))
    }
}

impl<P: Prime256> Sub for Fp256<P> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (difference, borrow) = subtract(self.0, other.0);
        Self::from_stored(add(difference, select(borrow, P::P, [0; 4])))
    }
}

impl<P: Prime256> Mul for Fp256<P> {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::montgomery_reduce(product(&self.0, &other.0))
    }
}

derive_operators!([P: Prime256] Fp256<P>);
