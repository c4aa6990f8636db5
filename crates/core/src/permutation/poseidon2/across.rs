//! One state, across two to four registers.

use core::hint::black_box;

use super::{External, Poseidon2};
use crate::field::{Field, Goldilocks};
use crate::lanes::across::{Across, AcrossRoutine, Octet, Quad, QuadRoutine, load, narrow_quads};
use crate::permutation::power::{Power, sboxes_abreast};

impl<F: Field> AcrossRoutine<F> for Poseidon2<'_, F> {
    #[inline(always)]
    fn apply<R: Octet, L: Across<R, Field = F>>(&self, simd: R::Simd, state: &mut [F]) {
        if state.len() == 16 {
            self.permute::<R, L, 2>(simd, state);
        } else {
            self.permute::<R, L, 3>(simd, state);
        }
    }
}

impl<F: Field> Poseidon2<'_, F> {
    #[inline(always)]
    fn permute<R: Octet, L: Across<R, Field = F>, const N: usize>(
        &self,
        simd: R::Simd,
        elements: &mut [F],
    ) {
        let mut state: [L; N] = load(simd, elements);
        external(self.1, &mut state);
        for half in [0, 2] {
            if half == 2 {
                self.partial_rounds_across(simd, &mut state);
            }
            for constants in self.0[half].chunks_exact(8 * N) {
                let constants: [L; N] = load(simd, constants);
                let mut inputs = [state[0].narrow_by(constants[0]); N];
                for i in 1..N {
                    inputs[i] = state[i].narrow_by(constants[i]);
                }
                sboxes_abreast(inputs, &mut state);
                external(self.1, &mut state);
            }
        }
        for i in 0..N {
            state[i].store(&mut elements[8 * i..]);
        }
    }

    /// The first element is held apart, in every lane, and its place in the state is zero.
    /// The sum of the others is then ready by the time that the S-box is.
    #[inline(always)]
    fn partial_rounds_across<R: Octet, L: Across<R, Field = F>, const N: usize>(
        &self,
        simd: R::Simd,
        state: &mut [L; N],
    ) {
        const OTHERS: [[u8; 4]; 8] = {
            let mut mask = [[0xff; 4]; 8];
            mask[0] = [0; 4];
            mask
        };
        let (diagonal, sum_factor) = (self.0[3], self.0.get(4));
        let (others, any) = (R::load(simd, OTHERS.as_flattened()), state[0]);
        let mut first = total([any.with_words(others.not_and(any.words()))]);
        state[0] = any.with_words(others.and(any.words()));
        let is_usual = diagonal[0] == -(F::ONE + F::ONE) && sum_factor.is_none();
        for &constant in self.0[1] {
            let power = Power::of(L::uniform(first.narrow(constant)));
            let rest = total(*state);
            let power: L = power.advance().finish();
            // Were the entries prepared outside the loop, they would be multiplied as 64 bits.
            let entries: [L; N] = load(simd, black_box(diagonal));
            for i in 0..N {
                state[i] = L::product(state[i].narrow(F::ZERO), entries[i].narrow(F::ZERO));
            }
            let mut sum = rest + power;
            if is_usual {
                first = rest - power;
            } else {
                if let Some(factor) = sum_factor {
                    sum = sum.rescale(factor[0]);
                }
                first = power.rescale(diagonal[0]) + sum;
            }
            state[0] = state[0] + any.with_words(others.and(sum.words()));
            for i in 1..N {
                state[i] = state[i] + sum;
            }
        }
        state[0] = any.with_words(state[0].words().xor(others.not_and(first.words())));
    }
}

/// The sum of the blocks of four, in both halves.
#[inline(always)]
fn block_sums<R: Octet, L: Across<R>, const N: usize>(state: [L; N]) -> L {
    let mut sum = state[0];
    for i in 1..N {
        sum = sum + state[i];
    }
    sum + sum.with_words(sum.words().swap_fours())
}

/// The sum of all elements, in every lane.
#[inline(always)]
fn total<R: Octet, L: Across<R>, const N: usize>(state: [L; N]) -> L {
    let sum = block_sums(state);
    let sum = sum + sum.with_words(sum.words().swap_pairs());
    sum + sum.with_words(sum.words().next_in_four())
}

#[inline(always)]
fn external<R: Octet, L: Across<R>, const N: usize>(matrix: External, state: &mut [L; N]) {
    for x in &mut *state {
        let words = x.words();
        if matrix == External::Plonky3 {
            let next = x.with_words(words.next_in_four());
            let pairs = *x + next;
            *x = (pairs + next) + (pairs + x.with_words(pairs.words().swap_pairs()));
        } else {
            // As `External::m4`, with each of its values for `a, b` beside the one for `c, d`.
            let odd = x.with_words(words.high64());
            let pairs = x.with_words(words.low64()) + odd;
            let crossed = x.with_words(pairs.words().swap_pairs()) + (odd + odd);
            let odd = (pairs + pairs) + (pairs + pairs) + crossed;
            let even = odd + x.with_words(crossed.words().swap_pairs());
            *x = x.with_words(even.words().blend64(odd.words()));
        }
    }
    let sums = block_sums(*state);
    for x in state {
        *x = *x + sums;
    }
}

/// Half the full rounds of one of Plonky3's instances over Goldilocks. Its partial rounds wait on
/// one S-box at a time, which scalar code finishes sooner.
pub(super) struct FullRounds<'a> {
    pub constants: &'a [Goldilocks],
    pub is_first: bool,
}

impl<const N: usize> QuadRoutine<N> for FullRounds<'_> {
    #[inline(always)]
    fn apply_quads<R: Octet>(&self, simd: R::Simd, state: &mut [Quad<R>; N]) {
        if self.is_first {
            external_quads(state);
        }
        for constants in self.constants.chunks_exact(4 * N) {
            sboxes_abreast(narrow_quads(simd, state, constants), state);
            external_quads(state);
        }
    }
}

#[inline(always)]
fn external_quads<R: Octet, const N: usize>(state: &mut [Quad<R>; N]) {
    for x in &mut *state {
        let (opposite, previous) = (x.swap_halves(), x.previous());
        let next = opposite.previous();
        let next_and_own = next + *x;
        *x = (next_and_own + next_and_own) + (opposite + previous + next);
    }
    let mut sum = state[0];
    for i in 1..N {
        sum = sum + state[i];
    }
    for x in state {
        *x = *x + sum;
    }
}
