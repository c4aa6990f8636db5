//! Poseidon. A table starts with the opening, the partial and the closing constants.

mod across;

use self::across::Alone;
use super::matrices::Plonky16;
use super::power::{Power, sbox_terms, sboxes, sboxes_abreast};
use super::{HADES_PHASES, Table};
use crate::Backend;
use crate::field::{Factor, Field, Goldilocks, KoalaBear, Stark252};
use crate::lanes::across::{AcrossField, Octet, Quad, QuadRoutine, narrow_quads, run_quads};
use crate::lanes::circulant::Fixed;
use crate::lanes::drive::{Phases, Routine, WordRoutine};
use crate::lanes::{Lanes, Multiplicand, WordLanes};

/// Any instance. The table goes on with what [`recurrence`] needs, and the matrix.
pub(super) struct Poseidon<'a, F>(pub Table<'a, F>);

impl<F: AcrossField> Routine<F> for Poseidon<'_, F> {
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        let (table, width) = (self.0, state.len());
        for half in [0, 2] {
            let mut rounds = table[half].chunks_exact(width);
            while let Some(constants) = rounds.next() {
                if phases.has(half) {
                    sbox_terms(state, constants, scratch);
                }
                let (terms, rows) = match (half, rounds.len()) {
                    (0, 0) if phases.has(1) => (recurrence::<L>(table, width, scratch), table[4]),
                    (0, 0) => continue,
                    _ if phases.has(half) => (&scratch[..width], table[5]),
                    _ => continue,
                };
                multiply(rows, terms, state);
            }
        }
    }

    /// Of these instances, only Plonky3's of width 24 has the lists for that.
    fn apply_alone(&self, backend: Backend, state: &mut [F]) -> bool {
        state.len() == 24
            && self.0.len() > 6
            && F::run_across(backend, &Alone::<_, 3>(self.0), state)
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
        let terms =
            if round < width { &outputs[..width + round] } else { &list[end - window..end] };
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
pub(super) struct KoalaBear16(pub Table<'static, KoalaBear>);

impl WordRoutine<16> for KoalaBear16 {
    type Field = KoalaBear;
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: WordLanes<Field = KoalaBear>>(&self, state: &mut [L; 16], phases: Phases) {
        let table = self.0;
        let mut scratch = [state[0].narrow(Field::ZERO).settle(); 32 + 2 * 20];
        for round in 0..8 {
            let half = round / 4 * 2;
            let constants = &table[half][round % 4 * 16..][..16];
            if round != 3 && phases.has(half) {
                sboxes(state, constants);
                L::circulant(state, Plonky16::MATRIX);
            } else if phases.has(half) {
                sbox_terms(state, constants, &mut scratch);
            }
            if round == 3 && phases.has(1) {
                multiply(table[4], recurrence::<L>(table, 16, &mut scratch), state);
            }
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [KoalaBear]) -> bool {
        KoalaBear::run_across(backend, &Alone::<_, 2>(self.0), state)
    }
}

/// An instance over Goldilocks, where a circulant matrix is cheaper than a recurrence. `CORNER` is
/// added to the matrix's first entry.
pub(super) struct Circulating<M, const Q: usize, const CORNER: u32>(
    pub Table<'static, Goldilocks>,
    pub M,
);

impl<M: Fixed<Q>, const Q: usize, const CORNER: u32, const T: usize> WordRoutine<T>
    for Circulating<M, Q, CORNER>
{
    type Field = Goldilocks;
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: WordLanes<Field = Goldilocks>>(&self, state: &mut [L; T], phases: Phases) {
        for (phase, constants) in self.0.iter().enumerate() {
            if !phases.has(phase) {
                continue;
            }
            for (round, constants) in
                constants.chunks_exact(if phase == 1 { 1 } else { T }).enumerate()
            {
                if phase == 1 {
                    let power = Power::start(state[0], constants[0]);
                    if round % 2 == 1 {
                        for element in &mut state[1..] {
                            *element = element.lighten();
                        }
                    }
                    state[0] = power.advance().finish();
                } else {
                    sboxes(state, constants);
                }
                let first = state[0];
                L::circulant(state, M::MATRIX);
                if CORNER != 0 {
                    state[0] = state[0] + first.times(Factor::Small(CORNER));
                }
            }
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [Goldilocks]) -> bool {
        run_quads(backend, self, state)
    }
}

impl<M: Fixed<Q>, const Q: usize, const CORNER: u32> QuadRoutine<Q> for Circulating<M, Q, CORNER> {
    #[inline(always)]
    fn apply_quads<R: Octet>(&self, simd: R::Simd, state: &mut [Quad<R>; Q]) {
        for (phase, constants) in self.0.iter().enumerate() {
            for constants in constants.chunks_exact(if phase == 1 { 1 } else { 4 * Q }) {
                if phase == 1 {
                    let power: Quad<R> = Power::start(state[0], constants[0]).advance().finish();
                    for element in &mut *state {
                        *element = element.lighten();
                    }
                    state[0] = power.first_then(state[0]);
                } else {
                    sboxes_abreast(narrow_quads(simd, state, constants), state);
                }
                let first = state[0];
                Quad::circulant_across(state, M::MATRIX);
                if CORNER != 0 {
                    state[0] = (state[0] + first.times(Factor::Small(CORNER))).first_then(state[0]);
                }
            }
        }
    }
}

/// Starknet's instance, whose partial S-box is on the last element and whose matrix is all ones
/// plus `diag(2, -2, -3)`.
pub(super) struct Starknet(pub Table<'static, Stark252>);

impl Routine<Stark252> for Starknet {
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: Lanes<Field = Stark252>>(
        &self,
        state: &mut [L],
        _: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        for (phase, constants) in self.0.iter().enumerate() {
            if !phases.has(phase) {
                continue;
            }
            let active = if phase == 1 { 2 } else { 0 };
            for (round, constants) in constants.chunks_exact(3 - active).enumerate() {
                sboxes(&mut state[active..], constants);
                if round % 3 == 2 {
                    for element in &mut state[..active] {
                        *element = element.lighten();
                    }
                }
                let (a, b, c) = (state[0], state[1], state[2]);
                state[0] = (a + b) + (a + a) + c;
                (state[1], state[2]) = ((a - b) + c, (a + b) - (c + c));
            }
        }
    }
}
