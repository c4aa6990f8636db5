//! A table's constraints, folded into one and divided by the polynomial that vanishes on its rows.

use p3_air::RowWindow;
use p3_air::symbolic::ConstraintLayout;
use p3_batch_stark::folder::ProverConstraintFolderWithLookups;
use p3_commit::PeriodicLdeTable;
use p3_field::{
    ExtensionField, PackedFieldExtension, PackedValue, PrimeCharacteristicRing,
    batch_multiplicative_inverse,
};
use p3_matrix::Matrix;
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView};
use p3_uni_stark::ProverConstraintFolder;
use p3_util::reverse_bits_len;
use rayon::prelude::*;

use super::blowup::blow_up_from;
use super::fraction::Fraction;
use super::frame::Frame;
use super::lanes::{Extended, Vector, extended, gather, lanes, load, weigh};
use super::{Folder, Table};
use crate::ProofField;
use crate::system::Config;

const TASK_ROWS: usize = 256;

/// A table's blown-up columns, and what its lookups came to.
pub(super) struct Quotient<'a, F, E> {
    pub main: &'a RowMajorMatrix<F>,
    pub known: Option<&'a RowMajorMatrix<F>>,
    pub lookups: Option<(&'a RowMajorMatrix<F>, E)>,
    pub periodic: PeriodicLdeTable<F>,
    pub frame: &'a Frame<F>,
    pub fractions: &'a [Fraction<E>],
    /// Those of the tallest table.
    pub points: &'a [F],
}

/// The powers of the challenge, which fall from the first constraint to the last.
struct Weights<E> {
    base: Vec<E>,
    extension: Vec<E>,
    fractions: Vec<Fraction<E>>,
    /// Of the running sum's first row and transitions. Its last row has 1.
    sum: [E; 2],
}

impl<E: p3_field::Field> Weights<E> {
    fn new(challenge: E, layout: &ConstraintLayout, fractions: &[Fraction<E>]) -> Self {
        let own = layout.total_constraints();
        let count = own + if fractions.is_empty() { 0 } else { fractions.len() + 3 };
        let mut powers = challenge.powers().collect_n(count);
        powers.reverse();
        let pick = |indices: &[usize]| indices.iter().map(|&index| powers[index]).collect();
        let fractions = fractions.iter().zip(&powers[own..]);
        Self {
            base: pick(&layout.base_indices),
            extension: pick(&layout.ext_indices),
            fractions: fractions.map(|(fraction, &power)| fraction.weighted(power)).collect(),
            sum: [challenge.square(), challenge],
        }
    }
}

/// What a task keeps from one vector of rows to the next.
struct Scratch<F: ProofField, E: ExtensionField<F>> {
    slots: Vec<Vector<F>>,
    /// The row, and then the next row's running sum.
    lookups: Vec<Vector<F>>,
    base: Vec<Vector<F>>,
    extension: Vec<Extended<F, E>>,
}

impl<F: ProofField, E: ExtensionField<F>> Quotient<'_, F, E> {
    /// Its chunks, blown up.
    pub fn chunks(
        &self,
        table: &Table<'_, F, E>,
        challenge: E,
        log_blowup: usize,
    ) -> Vec<RowMajorMatrix<F>> {
        let values = self.values(table, challenge);
        let chunk = |index: usize| {
            let first = reverse_bits_len(index, table.log_chunks) << table.log_height;
            let cells = F::zero_vec(E::DIMENSION << (table.log_height + log_blowup));
            let mut matrix = RowMajorMatrix::new(cells, E::DIMENSION);
            blow_up_from(&mut matrix, self.points[first], log_blowup, &|row, block| {
                for (cells, value) in
                    block.chunks_exact_mut(E::DIMENSION).zip(&values[first + row..])
                {
                    cells.copy_from_slice(value.as_basis_coefficients_slice());
                }
            });
            matrix
        };
        (0..1 << table.log_chunks).map(chunk).collect()
    }

    /// In bit-reversed order, as the columns are.
    fn values(&self, table: &Table<'_, F, E>, challenge: E) -> Vec<E> {
        let _span = tracing::debug_span!("constraints").entered();
        let weights = Weights::new(challenge, table.layout, self.fractions);
        let (log_height, rows) = (table.log_height, 1 << (table.log_height + table.log_chunks));
        let last_point = F::two_adic_generator(log_height).inverse();
        // The vanishing polynomial is constant on each chunk.
        let vanishing = self.points[..rows].iter().step_by(1 << log_height);
        let vanishing: Vec<F> = vanishing.map(|x| x.exp_power_of_2(log_height) - F::ONE).collect();
        let inverses = batch_multiplicative_inverse(&vanishing);

        let mut values = E::zero_vec(rows);
        let scratch = || Scratch {
            slots: self.slots(),
            lookups: Vector::<F>::zero_vec((self.fractions.len() + 2) * E::DIMENSION),
            base: Vec::new(),
            extension: Vec::new(),
        };
        values.par_chunks_mut(TASK_ROWS).enumerate().for_each_init(
            scratch,
            |scratch, (task, values)| {
                let points = &self.points[task * TASK_ROWS..][..values.len()];
                let gaps = [F::ONE, last_point].map(|row| points.iter().map(move |&x| x - row));
                let gaps: Vec<F> = gaps.into_iter().flatten().collect();
                let poles = batch_multiplicative_inverse(&gaps);
                for (index, values) in values.chunks_mut(lanes::<F>()).enumerate() {
                    let (at, first) =
                        (index * lanes::<F>(), task * TASK_ROWS + index * lanes::<F>());
                    // Lanes past the end repeat the rows.
                    let row = |lane| (first + lane) & (rows - 1);
                    let of_chunk =
                        |values: &[F]| Vector::<F>::from_fn(|lane| values[row(lane) >> log_height]);
                    let selectors = [
                        load(&poles, at) * of_chunk(&vanishing),
                        load(&poles, points.len() + at) * of_chunk(&vanishing),
                        load(&gaps, points.len() + at),
                    ];
                    scratch.slots[self.frame.selectors.clone()].copy_from_slice(&selectors);
                    self.read(table, &row, scratch);
                    let folded = self.fold_own(table, &weights, scratch)
                        + self.fold_lookups(&weights, scratch);
                    let quotient = folded * of_chunk(&inverses);
                    values
                        .iter_mut()
                        .enumerate()
                        .for_each(|(lane, value)| *value = quotient.extract(lane));
                }
            },
        );
        values
    }

    /// The verifier takes a next row that the AIR has not declared for zeros. Were it zeros here too, a
    /// constraint that reads it could pass and enforce nothing.
    fn slots(&self) -> Vec<Vector<F>> {
        let mut slots = self.frame.slots();
        let rows = slots[..self.frame.known.end].iter_mut();
        rows.zip(F::GENERATOR.powers().skip(40)).for_each(|(slot, junk)| *slot = junk.into());
        slots
    }

    fn read(
        &self,
        table: &Table<'_, F, E>,
        row: &impl Fn(usize) -> usize,
        scratch: &mut Scratch<F, E>,
    ) {
        let log_rows = table.log_height + table.log_chunks;
        let natural = |lane| reverse_bits_len(row(lane), log_rows);
        let next = |lane| {
            let below = natural(lane) + (1 << table.log_chunks);
            reverse_bits_len(below & ((1 << log_rows) - 1), log_rows)
        };
        let main = (self.main, &self.frame.main, table.has_next);
        let known = self.known.map(|known| (known, &self.frame.known, table.has_known_next));
        for (matrix, slots, has_next) in [main].into_iter().chain(known) {
            let (here, below) = scratch.slots[slots.clone()].split_at_mut(matrix.width);
            gather(matrix, row, 0, here);
            if has_next {
                gather(matrix, next, 0, below);
            }
        }
        if let Some((matrix, _)) = self.lookups {
            let (here, below) = scratch.lookups.split_at_mut(matrix.width());
            gather(matrix, row, 0, here);
            gather(matrix, next, 0, below);
        }
        for (column, slot) in scratch.slots[self.frame.periodic.clone()].iter_mut().enumerate() {
            *slot = Vector::<F>::from_fn(|lane| *self.periodic.get(natural(lane), column));
        }
    }

    fn fold_own(
        &self,
        table: &Table<'_, F, E>,
        weights: &Weights<E>,
        scratch: &mut Scratch<F, E>,
    ) -> Extended<F, E> {
        let rows = |slots: &std::ops::Range<usize>| {
            RowMajorMatrixView::new(&scratch.slots[slots.clone()], slots.len() / 2)
        };
        let selectors = &scratch.slots[self.frame.selectors.clone()];
        scratch.base.clear();
        scratch.extension.clear();
        // It only collects the constraints, and passes over the lookups.
        let inner = ProverConstraintFolder::<Config<F, E>> {
            main: rows(&self.frame.main),
            preprocessed: rows(&self.frame.known),
            preprocessed_window: RowWindow::from_view(&rows(&self.frame.known)),
            periodic_values: &scratch.slots[self.frame.periodic.clone()],
            public_values: table.public,
            is_first_row: selectors[0],
            is_last_row: selectors[1],
            is_transition: selectors[2],
            base_alpha_powers: &[],
            ext_alpha_powers: &[],
            base_constraints: std::mem::take(&mut scratch.base),
            ext_constraints: std::mem::take(&mut scratch.extension),
            constraint_index: 0,
            constraint_count: table.layout.total_constraints(),
        };
        let mut folder: Folder<'_, F, E> = ProverConstraintFolderWithLookups {
            inner,
            permutation: RowMajorMatrixView::new(&[], 0),
            permutation_challenges: &[],
            permutation_values: &[],
        };
        (table.constrain)(&mut folder);
        let (base, extension) = (folder.inner.base_constraints, folder.inner.ext_constraints);
        let sum = weigh(|index| base[index], &weights.base);
        let sum = extension
            .iter()
            .zip(&weights.extension)
            .fold(sum, |sum, (&x, &weight)| sum + x * weight);
        (scratch.base, scratch.extension) = (base, extension);
        sum
    }

    fn fold_lookups(&self, weights: &Weights<E>, scratch: &mut Scratch<F, E>) -> Extended<F, E> {
        let mut folded = Extended::<F, E>::ZERO;
        let Some((_, total)) = self.lookups else { return folded };
        self.frame.run(&mut scratch.slots);
        let column =
            |index: usize| extended::<F, E>(|part| scratch.lookups[index * E::DIMENSION + part]);
        let (above, next) = (column(0), column(weights.fractions.len() + 1));
        let mut through = above;
        for (index, fraction) in (1..).zip(&weights.fractions) {
            through += column(index);
            folded += fraction.residue(column(index), &scratch.slots);
        }
        let selectors = &scratch.slots[self.frame.selectors.clone()];
        folded
            + above * selectors[0] * weights.sum[0]
            + (next - through) * selectors[2] * weights.sum[1]
            - (through - total) * selectors[1]
    }
}
