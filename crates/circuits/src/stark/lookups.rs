//! The trace of a table's lookups: the sum over the rows above, and then each fraction.

use p3_field::{BasedVectorSpace, ExtensionField, PackedValue, PrimeCharacteristicRing};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_util::reverse_bits_len;
use rayon::prelude::*;

use super::blowup::blow_up_from;
use super::fraction::Fraction;
use super::frame::Frame;
use super::lanes::{Extended, Vector, gather, invert, lanes, scatter};
use crate::ProofField;

/// So many vectors share one inversion, and stay in the cache meanwhile.
const BATCH: usize = 256;

/// A table's columns on its own domain.
pub(super) struct Columns<'a, F> {
    pub main: &'a RowMajorMatrix<F>,
    pub known: Option<RowMajorMatrix<F>>,
    pub periodic: &'a [Vec<F>],
}

/// The trace, blown up, and the sum of all its fractions. It is made where the blow-up wants it, and so in
/// bit-reversed order.
pub(super) fn trace<F: ProofField, E: ExtensionField<F>>(
    columns: &Columns<'_, F>,
    frame: &Frame<F>,
    fractions: &[Fraction<E>],
    log_blowup: usize,
) -> (RowMajorMatrix<F>, E) {
    let span = tracing::debug_span!("lookups").entered();
    let (height, width) = (columns.main.height(), (1 + fractions.len()) * E::DIMENSION);
    let task_rows = BATCH.div_ceil(fractions.len()) * lanes::<F>();
    let spans = spans(columns, frame);
    let mut matrix = RowMajorMatrix::new(F::zero_vec((height * width) << log_blowup), width);
    let values = &mut matrix.values[..height * width];
    values.par_chunks_mut(task_rows * width).enumerate().for_each_init(
        || (frame.slots(), [(); 3].map(|()| Vec::new()), Vec::new()),
        |(slots, [above, below, inverses], row), (task, rows)| {
            above.clear();
            below.clear();
            let first = task * task_rows;
            for first in (first..first + rows.len() / width).step_by(lanes::<F>()) {
                columns.read(frame, &spans, first, slots);
                frame.run(slots);
                for [numerator, denominator] in fractions.iter().map(|it| it.terms(slots)) {
                    above.push(numerator);
                    below.push(denominator);
                }
            }
            inverses.resize(below.len(), Extended::<F, E>::ZERO);
            invert::<F, E>(below, inverses);

            let mut quotients = above.iter().zip(&*inverses).map(|(&x, &y)| x * y);
            for rows in rows.chunks_mut(lanes::<F>() * width) {
                row.resize(width, Vector::<F>::ZERO);
                let (total, parts) = row.split_at_mut(E::DIMENSION);
                let mut sum = Extended::<F, E>::ZERO;
                for (parts, fraction) in parts.chunks_exact_mut(E::DIMENSION).zip(&mut quotients) {
                    parts.copy_from_slice(fraction.as_basis_coefficients_slice());
                    sum += fraction;
                }
                total.copy_from_slice(sum.as_basis_coefficients_slice());
                scatter(row, rows, width);
            }
        },
    );

    let mut sum = F::zero_vec(E::DIMENSION);
    for row in (0..height).map(|row| reverse_bits_len(row, height.ilog2() as usize)) {
        let row = &mut values[row * width..];
        sum.iter_mut().zip(row).for_each(|(sum, cell)| (*cell, *sum) = (*sum, *sum + *cell));
    }
    drop(span);
    blow_up_from(&mut matrix, F::ONE, log_blowup, &|_, _| ());
    (matrix, E::from_basis_coefficients_fn(|part| sum[part]))
}

/// Neighbouring columns that the lookups read.
struct Span<'a, F> {
    matrix: &'a RowMajorMatrix<F>,
    rows_down: usize,
    columns: std::ops::Range<usize>,
    /// The slot of the row's column 0.
    row_slot: usize,
}

fn spans<'a, F: ProofField>(columns: &'a Columns<'_, F>, frame: &Frame<F>) -> Vec<Span<'a, F>> {
    let known = columns.known.as_ref().map(|known| (known, frame.known.start));
    let mut spans: Vec<Span<'_, F>> = Vec::new();
    for (matrix, start) in [(columns.main, frame.main.start)].into_iter().chain(known) {
        for (rows_down, row_slot) in [(0, start), (1, start + matrix.width)] {
            for first in (0..matrix.width).step_by(lanes::<F>()) {
                let end = matrix.width.min(first + lanes::<F>());
                match spans.last_mut() {
                    _ if !frame.reads(row_slot + first..row_slot + end) => {}
                    Some(last) if (last.row_slot, last.columns.end) == (row_slot, first) => {
                        last.columns.end = end;
                    }
                    _ => spans.push(Span { matrix, rows_down, columns: first..end, row_slot }),
                }
            }
        }
    }
    spans
}

impl<F: ProofField> Columns<'_, F> {
    /// A table shorter than a vector repeats.
    fn read(&self, frame: &Frame<F>, spans: &[Span<'_, F>], first: usize, slots: &mut [Vector<F>]) {
        let last = self.main.height() - 1;
        let row = |lane| reverse_bits_len((first + lane) & last, last.count_ones() as usize);
        for Span { matrix, rows_down, columns, row_slot } in spans {
            let slots = &mut slots[*row_slot..][columns.clone()];
            gather(matrix, |lane| (row(lane) + rows_down) & last, columns.start, slots);
        }
        for (slot, column) in slots[frame.periodic.clone()].iter_mut().zip(self.periodic) {
            *slot = Vector::<F>::from_fn(|lane| column[row(lane) & (column.len() - 1)]);
        }
        let is_row = |wanted| Vector::<F>::from_fn(|lane| F::from_bool(row(lane) == wanted));
        let selectors = [is_row(0), is_row(last), Vector::<F>::ONE - is_row(last)];
        slots[frame.selectors.clone()].copy_from_slice(&selectors);
    }
}
