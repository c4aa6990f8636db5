//! The partial rounds of Plonky3's instances, whose diagonals need no multiplier.
//!
//! Each maps `x[i]` to `v[i] x[i] + s`, where `s` is the sum of the state after the S-box. Most
//! diagonals hold pairs of opposite entries, `v` and `-v`. Their elements `y` and `z` are kept as
//!
//! ```text
//! a = y + z,    u = v (y - z),    which a round maps to    a' = u + 2s,    u' = v^2 a.
//! ```
//!
//! Only `a` enters the sum, so a pair costs a round what a single element does.

use super::Diagonal;
use super::roles::Role;
use crate::field::Factor;
use crate::lanes::{Lanes, WordLanes};
use crate::permutation::power::Power;
use crate::published::diagonals::Entry;

/// Weights grow about twentyfold a round. A test follows them through every instance.
const ROUNDS_BETWEEN_LIGHTENING: usize = 4;

/// Repeats `$body` for each element after the first, with its index and role as constants. The
/// compiler would not unroll a loop with so large a body.
macro_rules! for_each_role {
    ($instance:ident, |$i:ident, $role:ident| $body:expr) => {
        for_each_role!(@ $instance $i $role $body; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23)
    };
    (@ $instance:ident $i:ident $role:ident $body:expr; $($index:literal)*) => {$(
        if const { !matches!($instance::ROLES[$index], Role::None) } {
            let ($i, $role) = ($index, const { $instance::ROLES[$index] });
            $body;
        }
    )*};
}

#[inline(always)]
pub(super) fn partial_rounds<I: Diagonal<T>, L: WordLanes<Field = I>, const T: usize>(
    whole: &mut [L; T],
    constants: &[I],
) {
    // The full rounds keep the state in memory. A copy spares these from storing it each round.
    let mut copy = *whole;
    let state = &mut copy;
    for_each_role!(I, |i, role| enter(state, i, role));
    let mut rest = None;
    for_each_role!(I, |i, _role| rest = Some(plus(rest, state[i])));
    let power = Power::start(state[0], constants[0]).advance();
    let mut sum = finish_round(state, power, rest);

    // Each pass brings the others through one round while the first is in the next one's S-box.
    for (round, &constant) in constants[1..].iter().enumerate() {
        let (double, mut rest) = (sum + sum, None);
        let mut power = Power::start(state[0], constant);
        for_each_role!(I, |i, role| {
            step(state, i, role, sum, double);
            rest = Some(plus(rest, state[i]));
            if i == 3 {
                power = power.advance();
            }
        });
        sum = finish_round(state, power, rest);
        if round % ROUNDS_BETWEEN_LIGHTENING == ROUNDS_BETWEEN_LIGHTENING - 3 {
            sum = sum.lighten();
            for element in &mut state[1..] {
                *element = element.lighten();
            }
        }
    }
    for_each_role!(I, |i, role| step_and_leave(state, i, role, sum));
    *whole = copy;
}

/// Ends a round for the first element, given the sum of the others. Returns the sum of all.
#[inline(always)]
fn finish_round<L: Lanes>(state: &mut [L], power: Power<L>, rest: Option<L>) -> L {
    let (first, rest) = (power.finish(), rest.expect("the state has more than one element"));
    // The first entry of the diagonal is -2.
    state[0] = rest - first;
    rest + first
}

#[inline(always)]
fn plus<L: Lanes>(sum: Option<L>, term: L) -> L {
    match sum {
        Some(sum) => sum + term,
        None => term,
    }
}

#[inline(always)]
fn enter<L: WordLanes>(state: &mut [L], i: usize, role: Role) {
    if let Role::Paired { partner, factor, .. } = role {
        let (y, z) = (state[i], state[partner]);
        (state[i], state[partner]) = (y + z, (y - z).times(factor));
    }
}

#[inline(always)]
fn step<L: WordLanes>(state: &mut [L], i: usize, role: Role, sum: L, double: L) {
    match role {
        Role::Single(entry) => state[i] = affine(state[i], entry, sum),
        Role::Paired { partner, squared, .. } => {
            (state[i], state[partner]) = (state[partner] + double, state[i].times(squared));
        }
        Role::None => {}
    }
}

/// The last round gives back `y' = (u + v a) / 2 + s` and `z' = y' - v a`.
#[inline(always)]
fn step_and_leave<L: WordLanes>(state: &mut [L], i: usize, role: Role, sum: L) {
    match role {
        Role::Single(entry) => state[i] = affine(state[i], entry, sum),
        Role::Paired { partner, factor, .. } => {
            let difference = state[i].times(factor);
            state[i] = (state[partner] + difference).times(Factor::TwoTo(-1)) + sum;
            state[partner] = state[i] - difference;
        }
        Role::None => {}
    }
}

#[inline(always)]
fn affine<L: WordLanes>(element: L, entry: Entry, sum: L) -> L {
    let product = element.times(entry.factor);
    if entry.negative { sum - product } else { sum + product }
}
