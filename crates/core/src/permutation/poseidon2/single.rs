//! Poseidon2 on a single state, held in two to four registers.

use core::hint::black_box;

use super::{DIAGONAL, Plonky3, Poseidon2, SUM_FACTOR};
use crate::arch::{Register256, cast};
use crate::batch::{
    Backend, Four, SingleState31, SingleState64, load_state, narrow_fours, run_single64,
};
use crate::field::goldilocks::GoldilocksSum;
use crate::field::lanes::{Lanes, Load, WordLanes};
use crate::field::word31::StateLanes;
use crate::field::{Field, Goldilocks};
use crate::permutation::sbox::{Power, sboxes_interleaved};
use crate::permutation::{CLOSING, ExternalMatrix, OPENING, PARTIAL, Table};

impl<F: Field> SingleState31<F> for Poseidon2<'_, F> {
    #[inline(always)]
    fn apply<R: Register256, L: StateLanes<R, Field = F>>(&self, simd: R::Simd, state: &mut [F]) {
        if state.len() == 16 {
            self.permute::<R, L, 2>(simd, state);
        } else {
            self.permute::<R, L, 3>(simd, state);
        }
    }
}

impl<F: Field> Poseidon2<'_, F> {
    #[inline(always)]
    fn permute<R: Register256, L: StateLanes<R, Field = F>, const N: usize>(
        &self,
        simd: R::Simd,
        elements: &mut [F],
    ) {
        let mut state: [L; N] = load_state(simd, elements);
        external(self.1, &mut state);
        for half in [OPENING, CLOSING] {
            if half == CLOSING {
                self.partial_rounds_single(simd, &mut state);
            }
            for constants in self.0[half].chunks_exact(8 * N) {
                let constants: [L; N] = load_state(simd, constants);
                let mut inputs = [state[0].narrow_by(constants[0]); N];
                for i in 1..N {
                    inputs[i] = state[i].narrow_by(constants[i]);
                }
                sboxes_interleaved(inputs, &mut state);
                external(self.1, &mut state);
            }
        }
        for i in 0..N {
            state[i].store(&mut elements[8 * i..]);
        }
    }

    /// Element 0 is kept broadcast in a register of its own, and its slot in the state is zero. The
    /// sum of the other elements can then be computed in parallel with the S-box.
    #[inline(always)]
    fn partial_rounds_single<R: Register256, L: StateLanes<R, Field = F>, const N: usize>(
        &self,
        simd: R::Simd,
        state: &mut [L; N],
    ) {
        const OTHERS: [[u8; 4]; 8] = {
            let mut mask = [[0xff; 4]; 8];
            mask[0] = [0; 4];
            mask
        };
        let (diagonal, sum_factor) = (self.0[DIAGONAL], self.0.get(SUM_FACTOR));
        let (others, any) = (R::load(simd, OTHERS.as_flattened()), state[0]);
        let mut first = total([any.with_words(others.not_and(any.words()))]);
        state[0] = any.with_words(others.and(any.words()));
        let is_usual = diagonal[0] == -(F::ONE + F::ONE) && sum_factor.is_none();
        for &constant in self.0[PARTIAL] {
            let power = Power::of(L::uniform(first.narrow(constant)));
            let rest = total(*state);
            let power: L = power.advance().finish();
            // If these loads were hoisted out of the loop, the compiler would use full 64-bit multiplies.
            let entries: [L; N] = load_state(simd, black_box(diagonal));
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

/// The sum of the blocks of four, repeated in both halves of the register.
#[inline(always)]
fn block_sums<R: Register256, L: StateLanes<R>, const N: usize>(state: [L; N]) -> L {
    let mut sum = state[0];
    for i in 1..N {
        sum = sum + state[i];
    }
    sum + sum.with_words(sum.words().swap_fours())
}

/// The sum of all elements, in every lane.
#[inline(always)]
fn total<R: Register256, L: StateLanes<R>, const N: usize>(state: [L; N]) -> L {
    let sum = block_sums(state);
    let sum = sum + sum.with_words(sum.words().swap_pairs());
    sum + sum.with_words(sum.words().next_in_four())
}

#[inline(always)]
fn external<R: Register256, L: StateLanes<R>, const N: usize>(
    matrix: ExternalMatrix,
    state: &mut [L; N],
) {
    for x in &mut *state {
        let words = x.words();
        if matrix == ExternalMatrix::Plonky3 {
            let next = x.with_words(words.next_in_four());
            let pairs = *x + next;
            *x = (pairs + next) + (pairs + x.with_words(pairs.words().swap_pairs()));
        } else {
            // As `ExternalMatrix::m4`, with the terms for `a, b` and for `c, d` in adjacent lanes.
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

impl<const N: usize> SingleState64<N> for Plonky3<Goldilocks> {
    #[inline(always)]
    fn apply_single64<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; N]) {
        external64(state);
        for half in [OPENING, CLOSING] {
            if half == CLOSING {
                PartialRounds(self.0).apply_single64(simd, state);
            }
            for constants in self.0[half].chunks_exact(4 * N) {
                sboxes_interleaved(narrow_fours(simd, state, constants), state);
                external64(state);
            }
        }
    }
}

/// Permutes one state of width 8, with its full rounds in AVX-512 on a CPU as recent as IFMA.
pub(super) fn permute_eight(
    instance: &Plonky3<Goldilocks>,
    backend: Backend,
    state: &mut [Goldilocks],
) -> bool {
    #[cfg(x86_vectors)]
    if let Some(ifma) = backend.ifma() {
        use crate::arch::InstructionSet;
        let (simd, table) = (ifma.avx512(), instance.0);
        for half in [OPENING, CLOSING] {
            if half == CLOSING {
                run_single64::<_, 2>(backend, &PartialRounds(table), state);
            }
            simd.run(
                #[inline(always)]
                || super::fused::full_rounds(simd, table[half], half == OPENING, state),
            );
        }
        return true;
    }
    run_single64::<_, 2>(backend, instance, state)
}

/// The partial rounds of a Plonky3 instance over Goldilocks.
///
/// Element 0 is kept in scalar code, which is quicker at one S-box, and its slot in the state is zero modulo p.
/// The registers sum and scale the other elements in the meantime.
struct PartialRounds(Table<'static, Goldilocks>);

impl<const N: usize> SingleState64<N> for PartialRounds {
    #[inline(always)]
    fn apply_single64<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; N]) {
        let constants = self.0[PARTIAL];
        let zeros = Four::load(simd, &[Goldilocks::ZERO; 4]);
        let mut first = state[0].first() - constants[0];
        state[0] = zeros.first_then(state[0]);
        for round in 0..constants.len() {
            let rest = total64(state);
            let power = Power::<GoldilocksSum>::of(GoldilocksSum::from_stored(first.0)).advance();
            // If these loads were hoisted out of the loop, the compiler would use full 64-bit multiplies.
            let diagonal = black_box(self.0[DIAGONAL]);
            for i in 0..N {
                let entries = Four::from_stored(R::load(simd, cast::bytes(&diagonal[4 * i..])));
                state[i] = Four::product(state[i].narrow(Field::ZERO), entries);
            }
            let output = Goldilocks(GoldilocksSum::to_stored(power.multiplicand()));
            // The first entry of the diagonal is -2.
            let next = constants.get(round + 1).copied().unwrap_or(Field::ZERO);
            first = (rest.first() - next) - output;
            let sum = rest.partially_reduce() + Four::load(simd, &[output; 4]);
            state[0] = state[0] + zeros.first_then(sum);
            for element in &mut state[1..] {
                *element = *element + sum;
            }
        }
        state[0] = Four::load(simd, &[first; 4]).first_then(state[0]);
    }
}

/// The sum of the registers.
#[inline(always)]
fn block_sums64<R: Register256, const N: usize>(state: &[Four<R>; N]) -> Four<R> {
    let mut sum = state[0];
    for i in 1..N {
        sum = sum + state[i];
    }
    sum
}

/// The sum of all elements, in every lane.
#[inline(always)]
fn total64<R: Register256, const N: usize>(state: &[Four<R>; N]) -> Four<R> {
    let sum = block_sums64(state);
    let sum = sum + sum.swap_halves();
    sum + sum.swap_neighbours()
}

#[inline(always)]
fn external64<R: Register256, const N: usize>(state: &mut [Four<R>; N]) {
    for x in &mut *state {
        let (opposite, previous) = (x.swap_halves(), x.previous());
        let next = opposite.previous();
        let next_and_own = next + *x;
        *x = (next_and_own + next_and_own) + (opposite + previous + next);
    }
    let sum = block_sums64(state);
    for x in state {
        *x = *x + sum;
    }
}
