//! The trace of a table's lookups: the sum over the rows above, and then each fraction.

use p3_dft::Layout;
use p3_matrix::dense::RowMajorMatrix;

use super::fraction::Fractions;
use super::kept::Kept;
use super::row::{self, Leaves, OWN};
use super::{Context, Table};
use crate::ProofField;
use crate::machine::{Assembler, Code, Element, Input, Value};

/// So many fractions of a row share one inversion. More would not stay in the cache meanwhile.
const SHARED_INVERSION: usize = 16;

/// The trace, blown up, and the coordinates of the sum of all its fractions.
pub(super) fn trace<F: ProofField>(
    context: &Context<F>,
    table: &Table<'_, F>,
    kept: Kept<'_, F>,
    challenges: &[Element<F>],
) -> (RowMajorMatrix<F>, Vec<F>) {
    let (degree, last) = (context.extension.degree, (1 << table.log_height) - 1);
    let width = (1 + table.lookups.list.len()) * degree;
    let mut total = F::zero_vec(degree);
    let matrix = context.blown_up([width, table.log_height], (Layout::Natural, F::ONE), |cells| {
        // The trace goes before the blow-up touches the rest of its own memory.
        let (_span, kept) = (tracing::debug_span!("lookups").entered(), kept);
        // Whether a row is the first, and whether it is the last.
        let selectors = [[F::ONE, F::ZERO], [F::ZERO; 2], [F::ZERO, F::ONE]];
        let (periodic, log_period) = row::one_period(&table.program.shape.periodic);
        let periodic = Input::of(Some(&periodic)).at(|row| row % (1 << log_period));
        let mut inputs =
            row::inputs([Some(&*kept.matrix), table.known], periodic, |row| (row + 1) & last);
        let place = |row| usize::from(row > 0) + usize::from(row == last);
        inputs.push(Input::new(selectors.as_flattened(), 2).at(place));
        code(context, table, kept.columns.as_deref(), challenges).run(
            context.backend,
            &inputs,
            0,
            cells,
        );

        for row in cells.chunks_exact_mut(width) {
            total.iter_mut().zip(row).for_each(|(sum, cell)| (*cell, *sum) = (*sum, *sum + *cell));
        }
    });
    (matrix, total)
}

/// Gives the sum of a row's fractions, and then each of them.
fn code<F: ProofField>(
    context: &Context<F>,
    table: &Table<'_, F>,
    kept: Option<&[usize]>,
    challenges: &[Element<F>],
) -> Code<F> {
    let mut assembler = Assembler::new(&context.extension);
    let (first_row, last_row) = (assembler.cell(OWN, 0), assembler.cell(OWN, 1));
    let leaves = Leaves {
        public: table.public,
        kept,
        first_row,
        last_row,
        transition: assembler.sub(Value::ONE, last_row),
    };
    let mut fractions = Fractions::new(&table.lookups, challenges, &leaves);

    let (count, mut columns) = (table.lookups.list.len(), vec![Element::ZERO]);
    for first in (0..count).step_by(SHARED_INVERSION) {
        let group = (first..count).take(SHARED_INVERSION);
        let (above, below): (Vec<_>, Vec<_>) =
            group.map(|it| fractions.fraction(&mut assembler, it).into()).unzip();
        let inverses = assembler.inverses(&below);
        let group: Vec<_> =
            above.into_iter().zip(inverses).map(|(x, y)| assembler.times(x, y)).collect();
        let terms: Vec<_> = group.iter().map(|&column| [Element::ONE, column]).collect();
        columns[0] = assembler.sum_of_products(columns[0], &terms);
        columns.extend(group);
    }
    assembler.finish(&context.extension.flatten(&columns))
}
