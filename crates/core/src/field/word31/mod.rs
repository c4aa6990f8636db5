//! What the 31-bit fields share.

#[cfg(x86_vectors)]
pub(crate) mod ifma;
#[cfg(any(neon, simd128))]
pub(crate) mod packed128;

use super::lanes::{Load, WordLanes};
use super::mersenne31::PackedMersenne31;
use super::monty31::{PackedMonty31, Prime31};
use super::{Field, Mersenne31, Monty31};
use crate::arch::{Register, Register256};

/// Partial reductions of 32-bit or 64-bit lanes, modulo a 31-bit prime.
pub(super) trait Reductions: Register {
    /// Subtracts `p` from each word that is at least `p`.
    #[inline(always)]
    fn subtract_p_if_above(self, p: u32) -> Self {
        self.min(self.sub(self.constant(p)))
    }

    /// Adds `p < 2^31` to the negative ones among words in `[-p, p]`.
    #[inline(always)]
    fn add_p_if_negative(self, p: u32) -> Self {
        self.min(self.add(self.constant(p)))
    }

    /// The same residue modulo `p < 2^31`, at most `2^32 (2^32 mod p + 1)`. For each 31-bit field
    /// that leaves room for four more products of elements.
    #[inline(always)]
    fn fold64(self, p: u32) -> Self {
        let carried = self.high64().mul64(self.constant(p.wrapping_neg() % p).opaque());
        carried.add64(self.and(self.constant64(u32::MAX.into())))
    }
}

impl<R: Register> Reductions for R {}

/// The sum of non-negative terms times their coefficients in 64-bit lanes, [folded](Reductions::fold64).
macro_rules! packed_dot {
    ($terms:ident, $coefficients:ident, $p:expr) => {{
        let (fours, rest) = $terms.as_chunks::<4>();
        let (factors, rest_factors) = $coefficients[..$terms.len()].as_chunks::<4>();
        let mut sum = $terms[0].0.constant64(0);
        for (terms, factors) in fours.iter().zip(factors) {
            let mut products = [sum; 4];
            for i in 0..4 {
                products[i] = terms[i].0.mul64(sum.broadcast(factors[i].0));
            }
            let [a, b, c, d] = products;
            sum = sum.add64(a.add64(b).add64(c.add64(d))).fold64($p);
        }
        if !rest.is_empty() {
            for (term, factor) in rest.iter().zip(rest_factors) {
                sum = sum.add64(term.0.mul64(sum.broadcast(factor.0)));
            }
            sum = sum.fold64($p);
        }
        sum
    }};
}

pub(super) use packed_dot;

/// A residue modulo a 31-bit `p` of a sum of products of words up to `p`. It is at most
/// `2^32 (2^32 mod p + 1) <= 2^60`, as is the share of each four terms, so 48 terms fit.
#[inline(always)]
pub(super) fn scalar_dot<T: Copy, C: Copy>(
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

/// Eight elements of one state. Each is one reduced word, so shuffling words shuffles elements.
pub(crate) trait StateLanes<R: Register256>: WordLanes + Load<R::Simd> {
    fn words(self) -> R;
    fn with_words(self, words: R) -> Self;

    /// Broadcasts `element` to every lane.
    fn spread(self, element: Self::Field) -> Self;

    /// Declares that `a` is the same in every lane, so the compiler computes only the even lanes' products.
    fn uniform(a: Self::Multiplicand) -> Self::Multiplicand;

    /// [`narrow`](Lanes::narrow) with a constant for each lane.
    #[inline(always)]
    fn narrow_by(self, constants: Self) -> Self::Multiplicand {
        self.with_words(self.words().sub(constants.words())).narrow(Field::ZERO)
    }
}

macro_rules! state_lanes {
    ([$($generics:tt)*] $field:ty, $lanes:ty) => {
        impl<R: Register256, $($generics)*> StateLanes<R> for $lanes {
            #[inline(always)]
            fn words(self) -> R {
                self.0
            }

            #[inline(always)]
            fn with_words(mut self, words: R) -> Self {
                self.0 = words;
                self
            }

            #[inline(always)]
            fn spread(self, element: $field) -> Self {
                self.with_words(self.0.broadcast(element.0))
            }

            #[inline(always)]
            fn uniform(mut a: Self::Multiplicand) -> Self::Multiplicand {
                a.0.1 = a.0.0;
                a
            }
        }
    };
}

state_lanes!([P: Prime31] Monty31<P>, PackedMonty31<R, P>);
state_lanes!([] Mersenne31, PackedMersenne31<R>);
