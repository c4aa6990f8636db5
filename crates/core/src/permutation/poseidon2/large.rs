//! The partial rounds over the large fields.

use super::any_diagonal;
use crate::field::Field;
use crate::field::lanes::{Lanes, Multiplicand};
use crate::permutation::poseidon::{EXIT, multiply, recurrence};
use crate::permutation::sbox::Power;
use crate::permutation::{PARTIAL, Table};

/// Any lists from here on are a second table, in the form of Poseidon's: its partial rounds are a recurrence.
const RECURRENCE_TABLE: usize = 4;

/// The table that these lanes run on.
#[inline(always)]
pub(super) fn table<L: Lanes>(lists: Table<'_, L::Field>) -> Table<'_, L::Field> {
    if has_recurrence::<L>(lists) { &lists[RECURRENCE_TABLE..] } else { lists }
}

/// This holds for both the whole table and the second one, which has more than four lists too.
#[inline(always)]
fn has_recurrence<L: Lanes>(lists: Table<'_, L::Field>) -> bool {
    L::IS_LATENCY_BOUND && lists.len() > RECURRENCE_TABLE
}

#[inline(always)]
pub(super) fn partial_rounds<L: Lanes>(
    table: Table<'_, L::Field>,
    state: &mut [L],
    scratch: &mut [L::Multiplicand],
) {
    if has_recurrence::<L>(table) {
        // The recurrence starts from the state in reverse.
        for (term, element) in scratch.iter_mut().zip(state.iter().rev()) {
            *term = element.narrow(Field::ZERO).make_non_negative();
        }
        multiply(table[EXIT], recurrence::<L>(table, state.len(), scratch), state);
    } else if state.len() < 4 {
        of_two_or_three(state, table[PARTIAL]);
    } else {
        any_diagonal::partial_rounds(table, state);
    }
}

/// The partial rounds at widths 2 and 3, whose diagonal is all ones but for a 2 at its end.
#[inline(always)]
fn of_two_or_three<L: Lanes>(state: &mut [L], constants: &[L::Field]) {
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
