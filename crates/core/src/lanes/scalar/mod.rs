//! [`Lanes`](super::Lanes) with a single lane: signed integers wide enough that linear layers never
//! reduce. The sums are checked for overflow in debug builds.

/// Implements `+` and `-` on the integer inside.
macro_rules! integer_sums {
    ([$($generics:tt)*] $sum:ty) => {
        impl<$($generics)*> core::ops::Add for $sum {
            type Output = Self;
            #[inline(always)]
            fn add(mut self, other: Self) -> Self {
                self.0 += other.0;
                self
            }
        }

        impl<$($generics)*> core::ops::Sub for $sum {
            type Output = Self;
            #[inline(always)]
            fn sub(mut self, other: Self) -> Self {
                self.0 -= other.0;
                self
            }
        }
    };
}

mod fp256;
#[cfg_attr(any(narrow_cpu, seastack_limb32), path = "goldilocks32.rs")]
mod goldilocks;
mod mersenne31;
mod monty31;

#[cfg(narrow_cpu)]
pub(crate) use self::fp256::Residue;
pub(crate) use self::fp256::{Fp256Sum, Multiplier};
pub(crate) use self::goldilocks::GoldilocksSum;
pub(crate) use self::mersenne31::Mersenne31Sum;
pub(crate) use self::monty31::Monty31Sum;

use super::circulant::Circulant;

/// The matrix times one integer from each element. Four times the result must fit.
#[inline(always)]
fn circulant<L: Copy, const Q: usize>(
    state: &[L],
    matrix: &Circulant<Q>,
    integer: impl Fn(L) -> i64,
) -> [[i64; Q]; 4] {
    let mut integers = [[0; Q]; 4];
    for (x, &element) in integers.as_flattened_mut().iter_mut().zip(&state[..4 * Q]) {
        *x = integer(element);
    }
    integers = matrix.apply(integers);
    for x in integers.as_flattened_mut() {
        *x >>= 2;
    }
    integers
}

/// A residue modulo a 31-bit `p` of a sum of products of words up to `p`. It is at most
/// `2^32 (2^32 mod p + 1) <= 2^60`, as is the share of each four terms, so 48 terms fit.
#[inline(always)]
fn folded_dot<T: Copy, C: Copy>(
    terms: &[T],
    coefficients: &[C],
    p: u32,
    words: impl Fn(T, C) -> (u32, u32),
) -> i64 {
    let product = |term, coefficient| {
        let (a, b) = words(term, coefficient);
        u64::from(a) * u64::from(b)
    };
    let fold = |sum: u64| (sum >> 32) * u64::from(p.wrapping_neg() % p) + u64::from(sum as u32);
    let (fours, rest) = terms.as_chunks::<4>();
    let (factors, rest_factors) = coefficients[..terms.len()].as_chunks::<4>();
    let (mut sum, mut last) = (0, 0);
    for (&[a, b, c, d], &[e, f, g, h]) in fours.iter().zip(factors) {
        sum += fold(product(a, e) + product(b, f) + product(c, g) + product(d, h));
    }
    for i in 0..3 {
        if let (Some(&term), Some(&factor)) = (rest.get(i), rest_factors.get(i)) {
            last += product(term, factor);
        }
    }
    fold(sum + fold(last)).cast_signed()
}
