//! Poseidon.

#[cfg(feature = "constants")]
pub(super) mod constants;
mod fourier;
mod kimchi;
mod single;

#[allow(unused_imports, reason = "it depends on the families of hashes")]
pub(super) use self::kimchi::Kimchi;
use self::single::Single;
use super::circulants::Plonky16;
use super::sbox::{Power, sbox_terms, sbox_terms_by_stage, sboxes, sboxes_interleaved};
use super::{CLOSING, OPENING, PARTIAL, POSEIDON_PHASES, PreparedTable, Table};
use crate::arch::Register256;
use crate::batch::{
    AnyWidthRounds, Backend, FixedWidthRounds, Four, Phases, RunRounds, SCRATCH, SingleState64,
    narrow_fours, run_single64,
};
use crate::field::circulant::Fixed;
use crate::field::goldilocks::GoldilocksSum;
use crate::field::lanes::{Factor, Lanes, Load, Multiplicand, WordLanes};
use crate::field::sbox_lanes::{self, Prepared};
use crate::field::{Field, Goldilocks, KoalaBear, Stark252};

// The indices of the table's lists after the round constants, if the partial rounds are a recurrence.
/// Each partial round's coefficients, except the last one, which is always 1.
const RECURRENCE: usize = 3;
/// The matrix from the recurrence's last terms to the state.
pub(super) const EXIT: usize = 4;
const MATRIX: usize = 5;

/// The generic kernel, for any instance. It runs the partial rounds as a recurrence.
pub(super) struct Poseidon<'a, F>(pub Table<'a, F>);

impl<F: RunRounds> AnyWidthRounds<F> for Poseidon<'_, F> {
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        let (table, width) = (self.0, state.len());
        for half in [OPENING, CLOSING] {
            let mut rounds = table[half].chunks_exact(width);
            while let Some(constants) = rounds.next() {
                if phases.has(half) && L::IS_LATENCY_BOUND {
                    sbox_terms_by_stage(state, constants, scratch);
                } else if phases.has(half) {
                    sbox_terms(state, constants, scratch);
                }
                let (terms, rows) = match (half, rounds.len()) {
                    (OPENING, 0) if phases.has(PARTIAL) => {
                        (recurrence::<L>(table, width, scratch), table[EXIT])
                    }
                    (OPENING, 0) => continue,
                    _ if phases.has(half) => (&scratch[..width], table[MATRIX]),
                    _ => continue,
                };
                multiply(rows, terms, state);
            }
        }
    }
}

/// [`Poseidon`] for a microcontroller, compiled for the width `T` with `SCRATCH` elements of scratch space.
#[cfg(cpu32)]
pub(super) struct LeastStack<const T: usize, const SCRATCH: usize>(
    pub Table<'static, crate::field::Bn254>,
);

#[cfg(cpu32)]
impl<const T: usize, const SCRATCH: usize> super::Permute<crate::field::Bn254>
    for LeastStack<T, SCRATCH>
{
    fn permute(&self, states: &mut crate::batch::Columns<'_, crate::field::Bn254>) {
        crate::batch::run_in_least_stack::<_, T, SCRATCH>(&Poseidon(self.0), states);
    }

    fn phases(&self) -> &'static [&'static str] {
        POSEIDON_PHASES
    }
}

/// Multiplies a dense, row-major matrix by the vector `terms`.
#[inline(always)]
pub(super) fn multiply<L: Lanes>(rows: &[L::Field], terms: &[L::Multiplicand], products: &mut [L]) {
    for (i, product) in products.iter_mut().enumerate() {
        *product = L::dot(terms, &rows[i * terms.len()..][..terms.len()]);
    }
}

/// The partial rounds, in the form that `constants::recurrence` derives and explains. `scratch` has
/// `4 width + 2` places or more, and starts with the outputs of the last full layer of S-boxes.
///
/// Returns the terms that the matrix [`EXIT`] maps to the state.
#[inline(always)]
pub(super) fn recurrence<'a, L: Lanes>(
    table: Table<'_, L::Field>,
    width: usize,
    scratch: &'a mut [L::Multiplicand],
) -> &'a [L::Multiplicand] {
    let (constants, mut rows) = (table[PARTIAL], table[RECURRENCE]);
    let (outputs, list) = scratch.split_at_mut(2 * width);
    let (window, mut end) = (2 * width - 1, 0);
    let mut next_input = None;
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
        let input = match next_input.take() {
            Some(input) => input,
            None => (L::dot(older, row) + L::widen(newest[0])).narrow(constant),
        };
        list[end] = input.make_non_negative();
        let power = Power::<L>::of(input);
        let output = match constants.get(round + 1) {
            // The next round's dot product needs this S-box's input but not its output, so they overlap.
            Some(&constant) if L::IS_LATENCY_BOUND => {
                let older = if round + 1 < width {
                    &outputs[..width + round]
                } else {
                    &list[end + 2 - window..end + 1]
                };
                let linear = L::dot(older, &rows[..older.len()]);
                let [output, input] = power.advance().with_next_input::<1>(linear, constant);
                next_input = Some(input);
                output.make_non_negative()
            }
            _ => power.advance().multiplicand().make_non_negative(),
        };
        list[end + 1] = output;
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

/// Plonky3's instances over KoalaBear, of widths 16 and 24. On plain lanes the partial rounds are a
/// recurrence, and only the narrower matrix is small enough to apply as a circulant.
pub(super) struct KoalaBearCirculant(pub Table<'static, KoalaBear>, pub PreparedTable<'static>);

impl<const T: usize> FixedWidthRounds<T> for KoalaBearCirculant {
    type Field = KoalaBear;
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, KoalaBear>,
        prepared: PreparedTable<'static>,
    ) -> Option<Self> {
        Some(Self(table, prepared))
    }

    #[inline(always)]
    fn apply<L: WordLanes<Field = KoalaBear>>(&self, state: &mut [L; T], phases: Phases) {
        let (table, filler) = (self.0, state[0].narrow(Field::ZERO).make_non_negative());
        if T != 16 {
            return Poseidon(table).apply(state, &mut [filler; SCRATCH], phases);
        }
        let mut scratch = [filler; 32 + 2 * 20];
        for round in 0..8 {
            let half = if round < 4 { OPENING } else { CLOSING };
            let constants = &table[half][round % 4 * 16..][..16];
            if round != 3 && phases.has(half) {
                sboxes(state, constants);
                L::circulant(state, Plonky16::MATRIX);
            } else if phases.has(half) {
                sbox_terms(state, constants, &mut scratch);
            }
            if round == 3 && phases.has(PARTIAL) {
                multiply(table[EXIT], recurrence::<L>(table, 16, &mut scratch), state);
            }
        }
    }

    fn apply_single(&self, backend: Backend, state: &mut [KoalaBear]) -> bool {
        if const { T == 16 } {
            KoalaBear::run_single31(backend, &Single::<_, 2>(self.0), state)
        } else {
            KoalaBear::run_single31(backend, &Single::<_, 3>(self.0), state)
        }
    }

    const HAS_PREPARED: bool = true;

    #[inline(always)]
    fn apply_prepared<L>(&self, state: &mut [L; T], phases: Phases)
    where
        L: sbox_lanes::WordSboxLanes<Field = KoalaBear, Constant = Prepared>,
    {
        fourier::rounds(self.1, state, phases);
    }
}

/// An instance over Goldilocks, where a circulant matrix is cheaper than a recurrence. `CORNER` is
/// added to the matrix's first entry.
pub(super) struct GoldilocksCirculant<M, const Q: usize, const CORNER: u32>(
    pub Table<'static, Goldilocks>,
    pub M,
);

impl<M: Fixed<Q> + Copy, const Q: usize, const CORNER: u32, const T: usize> FixedWidthRounds<T>
    for GoldilocksCirculant<M, Q, CORNER>
{
    type Field = Goldilocks;
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, Goldilocks>,
        _: PreparedTable<'static>,
    ) -> Option<Self> {
        Some(Self(table, self.1))
    }

    #[inline(always)]
    fn apply<L: WordLanes<Field = Goldilocks>>(&self, state: &mut [L; T], phases: Phases) {
        for (phase, constants) in self.0.iter().enumerate() {
            if !phases.has(phase) {
                continue;
            }
            for (round, constants) in
                constants.chunks_exact(if phase == PARTIAL { 1 } else { T }).enumerate()
            {
                if phase == PARTIAL {
                    let power = Power::start(state[0], constants[0]);
                    if round % 2 == 1 {
                        for element in &mut state[1..] {
                            *element = element.partially_reduce();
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

    fn apply_single(&self, backend: Backend, state: &mut [Goldilocks]) -> bool {
        run_single64(backend, self, state)
    }
}

impl<M: Fixed<Q>, const Q: usize, const CORNER: u32> SingleState64<Q>
    for GoldilocksCirculant<M, Q, CORNER>
{
    #[inline(always)]
    fn apply_single64<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; Q]) {
        for half in [OPENING, CLOSING] {
            if half == CLOSING {
                self.partial_rounds_single(simd, state);
            }
            for constants in self.0[half].chunks_exact(4 * Q) {
                sboxes_interleaved(narrow_fours(simd, state, constants), state);
                let first = state[0];
                Four::circulant_single(state, M::MATRIX);
                if CORNER != 0 {
                    state[0] = (state[0] + first.times(Factor::Small(CORNER))).first_then(state[0]);
                }
            }
        }
    }
}

impl<M: Fixed<Q>, const Q: usize, const CORNER: u32> GoldilocksCirculant<M, Q, CORNER> {
    /// The matrix is applied to the other elements while scalar code, which is quicker at one S-box,
    /// raises element 0. The result is then added in, times the matrix's first column.
    #[inline(always)]
    fn partial_rounds_single<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; Q]) {
        let mut column = [[0; 4]; Q];
        for i in 0..4 * Q {
            column[i / 4][i % 4] = f64::from_le_bytes(M::MATRIX.columns[0][i / Q][i % Q]) as u64;
        }
        column[0][0] += u64::from(CORNER);
        let zeros = Four::load(simd, &[Goldilocks::ZERO; 4]);
        let mut first = GoldilocksSum::load(simd, &[state[0].first()]);
        for (round, &constant) in self.0[PARTIAL].iter().enumerate() {
            let power = Power::start(first, constant).advance();
            state[0] = zeros.first_then(state[0]);
            // A row sums to 256 at most, so two rounds keep the weights within 2^16.
            if round % 2 == 0 {
                for element in &mut *state {
                    *element = element.partially_reduce();
                }
            }
            Four::circulant_single(state, M::MATRIX);
            let output = power.multiplicand();
            first = GoldilocksSum::load(simd, &[state[0].first()])
                + GoldilocksSum::scale(output, Goldilocks::from_stored(column[0][0]));
            let output = GoldilocksSum::to_stored(output);
            for i in 0..Q {
                state[i] = state[i] + Four::multiples(simd, output, &column[i]);
            }
        }
    }
}

/// Starknet's instance, whose partial S-box is on the last element and whose matrix is all ones
/// plus `diag(2, -2, -3)`.
pub(super) struct Starknet(pub Table<'static, Stark252>);

impl AnyWidthRounds<Stark252> for Starknet {
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;
    const HAS_DOT_PRODUCTS: bool = false;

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
            let active = if phase == PARTIAL { 2 } else { 0 };
            for (round, constants) in constants.chunks_exact(3 - active).enumerate() {
                sboxes(&mut state[active..], constants);
                if round % 3 == 2 {
                    for element in &mut state[..active] {
                        *element = element.partially_reduce();
                    }
                }
                let (a, b, c) = (state[0], state[1], state[2]);
                state[0] = (a + b) + (a + a) + c;
                (state[1], state[2]) = ((a - b) + c, (a + b) - (c + c));
            }
        }
    }
}
