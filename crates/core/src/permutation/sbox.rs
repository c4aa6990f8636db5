//! The S-box x^3, x^5 or x^7, in stages.
//!
//! A CPU's out-of-order window covers some 60 vector instructions, fewer than the dependency chain
//! of one S-box. Splitting it into stages lets a permutation interleave independent work.

use crate::field::Field;
use crate::field::fp256::Prime256;
use crate::field::lanes::{Lanes, Multiplicand};

/// A partly computed S-box: two powers of the input. After `advance`, their product is the result.
#[derive(Clone, Copy)]
pub(crate) struct Power<L: Lanes>(L::Multiplicand, L::Multiplicand);

impl<L: Lanes> Power<L> {
    /// Starts the S-box of `x - constant`.
    #[inline(always)]
    pub fn start(x: L, constant: L::Field) -> Self {
        Self::of(x.narrow(constant))
    }

    #[inline(always)]
    pub fn of(x: L::Multiplicand) -> Self {
        Self(x.square(), x)
    }

    /// The middle stage, which does nothing for x^3.
    #[inline(always)]
    pub fn advance(self) -> Self {
        const { assert!(matches!(L::Field::SBOX_DEGREE, 3 | 5 | 7)) };
        let Self(square, x) = self;
        match L::Field::SBOX_DEGREE {
            3 => self,
            5 => Self(square.square(), x),
            _ => Self(square.square(), square.mul(x)),
        }
    }

    #[inline(always)]
    pub fn finish(self) -> L {
        L::product(self.0, self.1)
    }

    /// As `finish`, but returns the form that can be multiplied again.
    #[inline(always)]
    pub fn multiplicand(self) -> L::Multiplicand {
        self.0.mul(self.1)
    }

    /// The result, and the next S-box's input, as [`Lanes::product_and_sum`] gives them.
    #[inline(always)]
    pub fn with_next_input<const COPIES: usize>(
        self,
        addend: L,
        constant: L::Field,
    ) -> [L::Multiplicand; 2] {
        L::product_and_sum::<COPIES>(self.0, self.1, addend, constant)
    }
}

/// Replaces each element with the S-box of `element - constant`.
#[inline(always)]
pub(super) fn sboxes<L: Lanes>(state: &mut [L], constants: &[L::Field]) {
    let constants = &constants[..state.len()];
    if L::Field::BYTES == 8 && state.len().is_multiple_of(2) {
        // Over Goldilocks even one stage exceeds the out-of-order window, so two S-boxes are interleaved.
        for ([x, y], &[c, d]) in state.as_chunks_mut().0.iter_mut().zip(constants.as_chunks().0) {
            let (a, b) = (x.narrow(c), y.narrow(d));
            let (a, b) = (Power::of(a), Power::of(b));
            let (a, b) = (a.advance(), b.advance());
            (*x, *y) = (a.finish(), b.finish());
        }
        return;
    }
    // Each S-box starts before the previous one ends.
    let mut power = Power::start(state[0], constants[0]).advance();
    for i in 1..state.len() {
        let next = Power::start(state[i], constants[i]);
        state[i - 1] = power.finish();
        power = next.advance();
    }
    state[state.len() - 1] = power.finish();
}

/// The S-box on each of a few registers, a stage at a time.
#[inline(always)]
pub(super) fn sboxes_interleaved<L: Lanes, const N: usize>(
    inputs: [L::Multiplicand; N],
    outputs: &mut [L; N],
) {
    let mut powers = [Power::<L>::of(inputs[0]); N];
    for i in 1..N {
        powers[i] = Power::of(inputs[i]);
    }
    for power in &mut powers {
        *power = power.advance();
    }
    for i in 0..N {
        outputs[i] = powers[i].finish();
    }
}

/// As [`sboxes`], but writes the results as terms for a dot product.
#[inline(always)]
pub(super) fn sbox_terms<L: Lanes>(
    state: &[L],
    constants: &[L::Field],
    terms: &mut [L::Multiplicand],
) {
    for ((term, &element), &constant) in terms.iter_mut().zip(state).zip(constants) {
        *term = Power::start(element, constant).advance().multiplicand().make_non_negative();
    }
}

/// As [`sbox_terms`], a stage at a time, so that neighbouring products are independent. `scratch` has
/// twice as many places as the state, and starts with the terms afterwards.
#[inline(always)]
pub(super) fn sbox_terms_by_stage<L: Lanes>(
    state: &[L],
    constants: &[L::Field],
    scratch: &mut [L::Multiplicand],
) {
    let (terms, powers) = scratch.split_at_mut(state.len());
    for ((term, &element), &constant) in terms.iter_mut().zip(state).zip(constants) {
        *term = element.narrow(constant);
    }
    for (term, power) in terms.iter().zip(&mut *powers) {
        *power = term.square();
    }
    for (term, power) in terms.iter_mut().zip(&mut *powers) {
        Power(*power, *term) = Power::<L>(*power, *term).advance();
    }
    for (term, power) in terms.iter_mut().zip(powers) {
        *term = Power::<L>(*power, *term).multiplicand().make_non_negative();
    }
}

/// The inverse of the S-box, by windows of four bits of its public exponent.
#[inline(always)]
pub(super) fn root<M: Multiplicand, P: Prime256>(x: M) -> M {
    let exponent = const { inverse_degree::<P>() };
    let mut powers = [x; 16];
    for i in 2..16 {
        powers[i] = powers[i - 1].mul(x);
    }
    let mut power = powers[(exponent[3] >> 60) as usize];
    for position in (0..63).rev() {
        for _ in 0..4 {
            power = power.square();
        }
        match exponent[position / 16] >> (position % 16 * 4) & 15 {
            0 => {}
            window => power = power.mul(powers[window as usize]),
        }
    }
    power
}

/// The inverse S-box's exponent: `(k (p - 1) + 1) / degree`, for the `k` that makes the division exact.
const fn inverse_degree<P: Prime256>() -> [u64; 4] {
    let (degree, mut k) = (P::SBOX_DEGREE as u128, 0);
    loop {
        k += 1;
        let (mut limbs, mut carry, mut i) = ([0; 4], 1, 0);
        while i < 4 {
            carry += k * (P::P[i] - (i == 0) as u64) as u128;
            (limbs[i], carry, i) = (carry as u64, carry >> 64, i + 1);
        }
        while i > 0 {
            i -= 1;
            let dividend = carry << 64 | limbs[i] as u128;
            (limbs[i], carry) = ((dividend / degree) as u64, dividend % degree);
        }
        if carry == 0 {
            assert!(limbs[3] >> 60 != 0, "`root` starts with the top window");
            return limbs;
        }
    }
}
