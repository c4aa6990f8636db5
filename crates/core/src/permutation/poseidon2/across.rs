//! One state of a 31-bit field, in two or three registers.

use super::{External, Poseidon2};
use crate::field::Field;
use crate::lanes::across::{Across, AcrossRoutine, Octet};
use crate::permutation::power::Power;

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
                for i in 0..N {
                    state[i] = Power::of(state[i].narrow_by(constants[i])).advance().finish();
                }
                external(self.1, &mut state);
            }
        }
        for i in 0..N {
            state[i].store(&mut elements[8 * i..]);
        }
    }

    /// The first element is held apart, in every lane, and its place in the state counts for nothing.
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
        let mut rest = total(*state);

        let mut entries: [L; N] = load(simd, diagonal);
        entries[0] = any.with_words(others.and(entries[0].words()));
        let (is_usual, count) =
            (diagonal[0] == -(F::ONE + F::ONE), F::reduce((8 * N as u64 - 1).into()));
        for &constant in self.0[1] {
            let power: L = Power::start(first, constant).advance().finish();
            for i in 0..N {
                state[i] = L::product(state[i].narrow(F::ZERO), entries[i].narrow(F::ZERO));
            }
            let mut sum = rest + power;
            if let Some(factor) = sum_factor {
                sum = sum.rescale(factor[0]);
            }
            first = if is_usual && sum_factor.is_none() {
                rest - power
            } else {
                power.rescale(diagonal[0]) + sum
            };
            rest = total(*state) + sum.rescale(count);
            for element in &mut *state {
                *element = *element + sum;
            }
        }
        state[0] = any.with_words(others.and(state[0].words()).xor(others.not_and(first.words())));
    }
}

#[inline(always)]
fn load<R: Octet, L: Across<R>, const N: usize>(simd: R::Simd, elements: &[L::Field]) -> [L; N] {
    let mut registers = [L::load(simd, elements); N];
    for i in 1..N {
        registers[i] = L::load(simd, &elements[8 * i..]);
    }
    registers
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
