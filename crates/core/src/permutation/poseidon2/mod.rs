//! Poseidon2.

#[cfg(feature = "constants")]
pub(super) mod constants;
#[cfg(cpu32)]
pub(super) mod cpu32;
mod diagonals;
mod external;
#[cfg(x86_vectors)]
mod fused;
mod partial;
mod roles;
mod single;

pub(super) use self::external::add_sum;

use self::diagonals::Diagonals;
use super::poseidon::{EXIT, multiply, recurrence};
use super::sbox::Power;
use super::{CLOSING, ExternalMatrix, OPENING, PARTIAL, POSEIDON_PHASES, Table};
use crate::batch::{AnyWidthRounds, Backend, FixedWidthRounds, Phases, RunRounds, run_single64};
use crate::field::lanes::{Lanes, Multiplicand, WordLanes};
use crate::field::simd::WordField;
use crate::field::{Field, Goldilocks};

// The indices of the table's lists after the round constants.
/// A partial round maps `x[i]` to `diagonal[i] * x[i] + sum(x)`.
const DIAGONAL: usize = 3;
/// A factor for that sum, which only SP1 has.
const SUM_FACTOR: usize = 4;
/// Over a large field, any lists from here on are a second table, in the form of Poseidon's: its
/// partial rounds are a recurrence.
const RECURRENCE_TABLE: usize = 4;

/// The generic kernel, for any instance.
pub(super) struct Poseidon2<'a, F>(pub Table<'a, F>, pub ExternalMatrix);

impl<F: RunRounds> AnyWidthRounds<F> for Poseidon2<'_, F> {
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        let Self(table, external) = *self;
        let has_recurrence =
            F::BYTES == 32 && L::IS_LATENCY_BOUND && table.len() > RECURRENCE_TABLE;
        let table = if has_recurrence { &table[RECURRENCE_TABLE..] } else { table };
        for half in [OPENING, CLOSING] {
            if half == OPENING && phases.has(OPENING) {
                external.apply(state);
            } else if half == CLOSING && phases.has(PARTIAL) && has_recurrence {
                // The recurrence starts from the state in reverse.
                for (term, element) in scratch.iter_mut().zip(state.iter().rev()) {
                    *term = element.narrow(F::ZERO).make_non_negative();
                }
                multiply(table[EXIT], recurrence::<L>(table, state.len(), scratch), state);
            } else if half == CLOSING && phases.has(PARTIAL) {
                if F::BYTES == 32 && state.len() < 4 {
                    narrow_partial_rounds(state, table[PARTIAL]);
                } else {
                    self.partial_rounds(state);
                }
            }
            if phases.has(half) {
                external.full_rounds(state, table[half]);
            }
        }
    }

    fn apply_single(&self, backend: Backend, state: &mut [F]) -> bool {
        state.len().is_multiple_of(8) && F::run_single31(backend, self, state)
    }
}

impl<F: Field> Poseidon2<'_, F> {
    #[inline(always)]
    fn partial_rounds<L: Lanes<Field = F>>(&self, state: &mut [L]) {
        let (constants, diagonal) = (self.0[PARTIAL], self.0[DIAGONAL]);
        let sum_factor = if F::BYTES < 32 { self.0.get(SUM_FACTOR) } else { None };
        let Some((first, rest)) = state.split_first_mut() else { return };
        for (round, &constant) in constants.iter().enumerate() {
            // In later rounds, `rescale` resets the weights.
            if round == 0 {
                for element in &mut *rest {
                    *element = element.partially_reduce();
                }
            }
            let power = Power::start(*first, constant).advance();
            let mut sum = rest[0];
            for &element in &rest[1..] {
                sum = sum + element;
            }
            for (element, &entry) in rest.iter_mut().zip(&diagonal[1..]) {
                *element = element.rescale(entry);
            }
            let power = power.multiplicand();
            sum = sum + L::widen(power);
            if let Some(factor) = sum_factor {
                sum = L::scale(sum.narrow(F::ZERO), factor[0]);
            }
            sum = sum.partially_reduce();
            *first = L::scale(power, diagonal[0]) + sum;
            for element in &mut *rest {
                *element = *element + sum;
            }
        }
    }
}

/// The partial rounds at widths 2 and 3, whose diagonal is all ones but for a 2 at its end.
#[inline(always)]
fn narrow_partial_rounds<L: Lanes>(state: &mut [L], constants: &[L::Field]) {
    let [first, middle @ .., last] = state else { return };
    let mut middle = middle.first_mut();
    let mut input = first.narrow(constants.first().copied().unwrap_or(Field::ZERO));
    for round in 0..constants.len() {
        let power = Power::<L>::of(input);
        // Weights grow fourfold per round.
        if round % 3 == 2 {
            *last = last.partially_reduce();
            if let Some(middle) = &mut middle {
                **middle = middle.partially_reduce();
            }
        }
        let power = power.advance();
        let rest = if let Some(middle) = &middle { **middle + *last } else { *last };
        // Element 0 becomes `rest` plus twice the S-box's output.
        let next = constants.get(round + 1).copied().unwrap_or(Field::ZERO);
        let sum = if L::IS_LATENCY_BOUND {
            let output;
            [output, input] = power.with_next_input::<2>(rest, next);
            rest + L::widen(output)
        } else {
            let output = power.finish();
            let sum = rest + output;
            input = (sum + output).narrow(next);
            sum
        };
        *last = (*last + *last) + sum;
        if let Some(middle) = &mut middle {
            **middle = **middle + sum;
        }
    }
    *first = L::widen(input);
}

/// One of Plonky3's instances, compiled with its diagonal as constants.
pub(super) struct Plonky3<F: 'static>(pub Table<'static, F>);

/// A field for which Plonky3 has an instance of width `T`.
pub(super) trait Plonky3Field<const T: usize>: Diagonals + WordField + RunRounds {
    #[inline]
    fn apply_single(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
        Self::run_single31(backend, &Poseidon2(instance.0, ExternalMatrix::Plonky3), state)
    }
}

impl<const T: usize> Plonky3Field<T> for crate::field::KoalaBear {}
impl<const T: usize> Plonky3Field<T> for crate::field::BabyBear {}
impl<const T: usize> Plonky3Field<T> for crate::field::Mersenne31 {}

impl<const T: usize> Plonky3Field<T> for Goldilocks {
    fn apply_single(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
        match const { T / 4 } {
            2 => single::permute_eight(instance, backend, state),
            3 => run_single64::<_, 3>(backend, instance, state),
            _ => run_single64::<_, 4>(backend, instance, state),
        }
    }
}

impl<F: Plonky3Field<T>, const T: usize> FixedWidthRounds<T> for Plonky3<F> {
    type Field = F;
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[inline(always)]
    fn apply<L: WordLanes<Field = F>>(&self, state: &mut [L; T], phases: Phases) {
        for half in [OPENING, CLOSING] {
            if half == OPENING && phases.has(OPENING) {
                ExternalMatrix::Plonky3.apply(state);
            } else if half == CLOSING && phases.has(PARTIAL) {
                partial::partial_rounds(state, self.0[PARTIAL]);
            }
            if phases.has(half) {
                ExternalMatrix::Plonky3.full_rounds(state, &self.0[half][..4 * T]);
            }
        }
    }

    fn apply_single(&self, backend: Backend, state: &mut [F]) -> bool {
        F::apply_single(self, backend, state)
    }
}
