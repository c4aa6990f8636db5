//! The partial rounds of Plonky3's instances, whose diagonal entries are small integers or powers of two.
//!
//! Each maps `x[i]` to `v[i] x[i] + s`, where `s` is the sum of the state after the S-box. Most
//! diagonals hold pairs of opposite entries, `v` and `-v`. Of their elements `y` and `z`, only
//! `a = y + z` enters the sum, and
//!
//! ```text
//! a[1] = v (y - z) + 2 s[0],    a[n + 1] = v^2 a[n - 1] + 2 s[n].
//! ```
//!
//! So a pair is kept as its last two values of `a`, and costs no more per round than a single element.

use super::diagonals::{self, Diagonals, Entry};
use super::roles::{Role, has_pairs, roles};
use crate::batch::MAX_WIDTH;
use crate::field::Field;
use crate::field::lanes::Factor;
use crate::field::sbox_lanes::{SboxLanes, Terms, WordSboxLanes};

/// The sum is reduced in every round, so only the elements with integer entries grow: up to fourfold
/// per round. `permutation/weights.rs` checks this for every instance.
const ROUNDS_BETWEEN_REDUCTIONS: usize = 8;

/// The roles of the elements at width `T`, worked out at compile time.
trait Roles<const T: usize>: Diagonals {
    const ROLES: [Role; MAX_WIDTH] = roles(diagonals::of_width::<Self>(T));
}

impl<F: Diagonals, const T: usize> Roles<T> for F {}

/// Repeats `$body` for each element after the first, with its index and role as constants. The
/// compiler would not unroll a loop with so large a body.
macro_rules! for_each_role {
    (|$i:ident, $role:ident| $body:expr) => {
        for_each_role!(@ $i $role $body; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23)
    };
    (@ $i:ident $role:ident $body:expr; $($index:literal)*) => {$(
        if const { !matches!(<L::Field as Roles<T>>::ROLES[$index], Role::None) } {
            let ($i, $role) = ($index, const { <L::Field as Roles<T>>::ROLES[$index] });
            $body;
        }
    )*};
}

#[inline(always)]
pub(super) fn partial_rounds<L: WordSboxLanes<Field: Diagonals>, const T: usize>(
    stored: &mut [L; T],
    constants: &[L::Constant],
) {
    let power = L::advance(stored[0].start(&constants[0]));
    if L::Field::BYTES == 8 {
        reduce(&mut stored[1..]);
    }
    // The full rounds keep the state in memory. A local copy lets these rounds keep it in registers.
    let mut copy = *stored;
    let state = &mut copy;
    let mut rest = Terms::new();
    for_each_role!(|i, role| {
        if let Role::Paired { partner, .. } = role {
            (state[i], state[partner]) = (state[i] + state[partner], state[i] - state[partner]);
        }
        rest.push(state[i]);
    });
    let mut sum = finish_round(state, power, rest);

    // On x86-64, pairs are worth more code. Round 1 is compiled apart, and the 31-bit fields take the others two
    // at a time, after which each value of a pair is back in its own register.
    let (mut index, is_unrolled) =
        (1, const { cfg!(x86_vectors) && has_pairs(&<L::Field as Roles<T>>::ROLES) });
    if is_unrolled {
        (sum, index) = (round(state, &constants[1], sum, true), 2);
        while L::Field::BYTES == 4
            && let [first, second, ..] = &constants[index..]
        {
            reduce_if_due(state, index);
            sum = round(state, first, sum, false);
            (sum, index) = (round(state, second, sum, false), index + 2);
        }
    }
    for index in index..constants.len() {
        reduce_if_due(state, index);
        sum = round(state, &constants[index], sum, !is_unrolled && index == 1);
    }
    for_each_role!(|i, role| step_and_unpair(state, i, role, sum));
    *stored = copy;
    if L::Field::BYTES == 4 {
        reduce(&mut stored[1..]);
    }
}

/// Element 0 runs a round ahead, so its S-box overlaps with the others' previous round, whose sum is `sum`.
/// Their first round has `y - z` in place of `a[n - 1]`. Returns the next sum.
#[inline(always)]
fn round<L: WordSboxLanes<Field: Diagonals>, const T: usize>(
    state: &mut [L; T],
    constant: &L::Constant,
    sum: L,
    is_first: bool,
) -> L {
    let mut power = state[0].start(constant);
    let (double, mut rest) = (sum + sum, Terms::new());
    for_each_role!(|i, role| {
        match role {
            Role::Single(entry) => state[i] = affine(state[i], entry, sum),
            Role::Paired { partner, factor, squared } => {
                let product = if is_first {
                    state[partner].times(factor)
                } else {
                    state[partner].times(squared)
                };
                (state[i], state[partner]) = (product + double, state[i]);
            }
            Role::None => {}
        }
        rest.push(state[i]);
        if i == 3 {
            power = L::advance(power);
        }
    });
    finish_round(state, power, rest)
}

/// Finishes element 0's round, given the other elements. Returns the sum of the whole state.
///
/// An S-box's input must be small for a 31-bit field, and its output is large for Goldilocks. That decides
/// whether the one reduction comes before the output is added, or after.
#[inline(always)]
fn finish_round<L: SboxLanes>(state: &mut [L], power: L::Power, rest: Terms<L>) -> L {
    let rest = if L::Field::BYTES == 4 { rest.total().partially_reduce() } else { rest.total() };
    let first = L::finish(power);
    // The first entry of the diagonal is -2.
    state[0] = rest - first;
    if L::Field::BYTES == 4 { rest + first } else { (rest + first).partially_reduce() }
}

#[inline(always)]
fn reduce<L: SboxLanes>(elements: &mut [L]) {
    for element in elements {
        *element = element.partially_reduce();
    }
}

/// Reduces the elements that grow. The first turn comes early, because the full rounds leave large values.
#[inline(always)]
fn reduce_if_due<L: SboxLanes<Field: Diagonals>, const T: usize>(state: &mut [L; T], round: usize) {
    if round % ROUNDS_BETWEEN_REDUCTIONS != 6 {
        return;
    }
    for_each_role!(|i, role| match role {
        Role::Single(Entry { factor: Factor::Small(2..), .. }) =>
            state[i] = state[i].partially_reduce(),
        Role::Paired { partner, factor: Factor::Small(_), .. } => {
            (state[i], state[partner]) =
                (state[i].partially_reduce(), state[partner].partially_reduce());
        }
        _ => {}
    });
}

/// The last round recovers `y` and `z` from their sum and their difference, which is `v a[n]`.
#[inline(always)]
fn step_and_unpair<L: WordSboxLanes>(state: &mut [L], i: usize, role: Role, sum: L) {
    match role {
        Role::Single(entry) => state[i] = affine(state[i], entry, sum),
        Role::Paired { partner, factor, squared } => {
            let difference = state[i].times(factor);
            state[i] = (state[partner].times(squared) + difference).times(Factor::TwoTo(-1)) + sum;
            state[partner] = state[i] - difference;
        }
        Role::None => {}
    }
}

#[inline(always)]
fn affine<L: WordSboxLanes>(element: L, entry: Entry, sum: L) -> L {
    let product = element.times(entry.factor);
    if entry.negative { sum - product } else { sum + product }
}
