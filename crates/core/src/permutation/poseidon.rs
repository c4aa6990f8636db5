//! Poseidon. A table starts with the opening, the partial and the closing constants.

use super::Table;
use super::power::{Power, sbox_terms, sboxes};
use crate::field::{Factor, Field, Goldilocks, KoalaBear, Stark252};
use crate::lanes::circulant::Circulant;
use crate::lanes::drive::{Routine, WordRoutine};
use crate::lanes::{Lanes, Multiplicand, WordLanes};

/// Any instance. The table goes on with what [`recurrence`] needs, and the matrix.
pub(super) struct Poseidon<'a, F>(pub Table<'a, F>);

impl<F: Field> Routine<F> for Poseidon<'_, F> {
    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(&self, state: &mut [L], scratch: &mut [L::Multiplicand]) {
        let (table, width) = (self.0, state.len());
        for half in [0, 2] {
            let mut rounds = table[half].chunks_exact(width);
            while let Some(constants) = rounds.next() {
                sbox_terms(state, constants, scratch);
                let (terms, rows) = match (half, rounds.len()) {
                    (0, 0) => (recurrence::<L>(table, width, scratch), table[4]),
                    _ => (&scratch[..width], table[5]),
                };
                multiply(rows, terms, state);
            }
        }
    }
}

#[inline(always)]
pub(super) fn multiply<L: Lanes>(rows: &[L::Field], terms: &[L::Multiplicand], products: &mut [L]) {
    for (i, product) in products.iter_mut().enumerate() {
        *product = L::dot(terms, &rows[i * terms.len()..][..terms.len()]);
    }
}

/// The partial rounds, in the form that `generate::recurrence` derives and explains. `scratch` has
/// `4 width + 2` places or more, and starts with the outputs of the last full layer of S-boxes.
///
/// The table's fourth list has each round's row, but for its last coefficient, which is 1. Returns
/// the terms from which the fifth, a matrix, makes the state.
#[inline(always)]
fn recurrence<'a, L: Lanes>(
    table: Table<'_, L::Field>,
    width: usize,
    scratch: &'a mut [L::Multiplicand],
) -> &'a [L::Multiplicand] {
    let (constants, mut rows) = (table[1], table[3]);
    let (outputs, list) = scratch.split_at_mut(2 * width);
    let (window, mut end) = (2 * width - 1, 0);
    for (round, &constant) in constants.iter().enumerate() {
        if end + 2 > list.len() {
            list.copy_within(end - window..end, 0);
            end = window;
        }
        let terms = if round < width { &outputs[..width + round] } else { &list[end - window..end] };
        let (older, newest) = terms.split_at(terms.len() - 1);
        let row;
        (row, rows) = rows.split_at(older.len());
        let input = (L::dot(older, row) + L::widen(newest[0])).narrow(constant);
        let output = Power::<L>::of(input).advance().multiplicand().settle();
        (list[end], list[end + 1]) = (input.settle(), output);
        end += 2;
        if round < width {
            outputs[width + round] = output;
        }
    }
    if constants.len() < width {
        &outputs[..width + constants.len()]
    } else {
        &list[end - window..end]
    }
}

/// The instance of width 16 over KoalaBear: a circulant matrix in the full rounds, but a recurrence
/// for the partial ones.
pub(super) struct KoalaBear16(pub Table<'static, KoalaBear>, pub Circulant<4>);

impl WordRoutine<16> for KoalaBear16 {
    type Field = KoalaBear;

    #[inline(always)]
    fn apply<L: WordLanes<Field = KoalaBear>>(&self, state: &mut [L; 16]) {
        let Self(table, matrix) = self;
        for round in 0..8 {
            let constants = &table[round / 4 * 2][round % 4 * 16..][..16];
            if round == 3 {
                let mut scratch = [state[0].narrow(Field::ZERO); 32 + 2 * 20];
                sbox_terms(state, constants, &mut scratch);
                multiply(table[4], recurrence::<L>(table, 16, &mut scratch), state);
            } else {
                sboxes(state, constants);
                L::circulant(state, matrix);
            }
        }
    }
}

/// An instance over Goldilocks, where a circulant matrix is cheaper than a recurrence.
pub(super) struct Circulating<const Q: usize> {
    pub table: Table<'static, Goldilocks>,
    pub matrix: Circulant<Q>,
    /// Whether the first entry of the matrix is larger by [`CORNER`].
    pub has_corner: bool,
}

const CORNER: Factor = Factor::Small(crate::published::circulants::PLONKY2_CORNER);

impl<const Q: usize, const T: usize> WordRoutine<T> for Circulating<Q> {
    type Field = Goldilocks;

    #[inline(always)]
    fn apply<L: WordLanes<Field = Goldilocks>>(&self, state: &mut [L; T]) {
        let partial = self.table[1];
        for round in 0..8 + partial.len() {
            if let Some(&constant) = partial.get(round.wrapping_sub(4)) {
                let power = Power::start(state[0], constant);
                if round % 2 == 1 {
                    for element in &mut state[1..] {
                        *element = element.lighten();
                    }
                }
                state[0] = power.advance().finish();
            } else {
                let (half, index) =
                    if round < 4 { (0, round) } else { (2, round - 4 - partial.len()) };
                sboxes(state, &self.table[half][index * T..]);
            }
            let first = state[0];
            L::circulant(state, &self.matrix);
            if self.has_corner {
                state[0] = state[0] + first.times(CORNER);
            }
        }
    }
}

/// Starknet's instance, whose partial S-box is on the last element and whose matrix is all ones
/// plus `diag(2, -2, -3)`.
pub(super) struct Starknet(pub Table<'static, Stark252>);

impl Routine<Stark252> for Starknet {
    #[inline(always)]
    fn apply<L: Lanes<Field = Stark252>>(&self, state: &mut [L], _: &mut [L::Multiplicand]) {
        for (phase, constants) in self.0.iter().enumerate() {
            let active = if phase == 1 { 2 } else { 0 };
            for (round, constants) in constants.chunks_exact(3 - active).enumerate() {
                sboxes(&mut state[active..], constants);
                if round % 3 == 2 {
                    for element in &mut state[..active] {
                        *element = element.lighten();
                    }
                }
                let (a, b, c) = (state[0], state[1], state[2]);
                (state[0], state[1], state[2]) =
                    ((a + b) + (a + a) + c, (a - b) + c, (a + b) - (c + c));
            }
        }
    }
}
