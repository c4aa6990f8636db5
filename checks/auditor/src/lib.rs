//! Checks traces against the AIRs that a verifier sees, with exact buses and no randomness.

use std::collections::HashMap;

use p3_air::{Air, AirBuilder, RowWindow};
use p3_field::PrimeField64;
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;

/// What is wrong with the tables seen so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audit<F> {
    /// For each table, the row of each constraint that fails.
    pub broken: Vec<Vec<usize>>,
    /// The sum of the counts of each message on each bus, where that is not zero.
    pub unmatched: HashMap<(String, Vec<u64>), F>,
}

impl<F: PrimeField64> Audit<F> {
    /// Adds a whole table.
    pub fn table<A>(&mut self, air: &A, trace: &RowMajorMatrix<F>, public: &[F])
    where
        A: for<'a> Air<Auditor<'a, F>>,
    {
        self.rows(air, trace, public, 0..trace.height());
    }

    /// Adds some rows of a table.
    pub fn rows<A>(
        &mut self,
        air: &A,
        trace: &RowMajorMatrix<F>,
        public: &[F],
        rows: impl IntoIterator<Item = usize>,
    ) where
        A: for<'a> Air<Auditor<'a, F>>,
    {
        assert_eq!(trace.width(), air.width());
        let (known, periodic) = (air.preprocessed_trace(), air.periodic_columns());
        let mut broken = Vec::new();
        for row in rows {
            air.eval(&mut Auditor {
                broken: &mut broken,
                unmatched: &mut self.unmatched,
                main: window(trace, row),
                known: known
                    .as_ref()
                    .map_or(RowWindow::from_two_rows(&[], &[]), |it| window(it, row)),
                periodic: periodic.iter().map(|column| column[row % column.len()]).collect(),
                public,
                row,
                height: trace.height(),
            });
        }
        self.broken.push(broken);
    }

    /// How many fail, in all tables and rows.
    pub fn broken_constraints(&self) -> usize {
        self.broken.iter().map(Vec::len).sum()
    }

    /// Whether every constraint holds and every bus balances.
    pub fn passes(&self) -> bool {
        self.broken_constraints() == 0 && self.unmatched.is_empty()
    }
}

fn window<F>(matrix: &RowMajorMatrix<F>, row: usize) -> RowWindow<'_, F> {
    let start = |row| row * matrix.width % matrix.values.len();
    let row_at = |row| &matrix.values[start(row)..][..matrix.width];
    RowWindow::from_two_rows(row_at(row), row_at(row + 1))
}

/// One row, as an AIR sees it.
pub struct Auditor<'a, F> {
    broken: &'a mut Vec<usize>,
    unmatched: &'a mut HashMap<(String, Vec<u64>), F>,
    main: RowWindow<'a, F>,
    known: RowWindow<'a, F>,
    periodic: Vec<F>,
    public: &'a [F],
    row: usize,
    height: usize,
}

impl<'a, F: PrimeField64> AirBuilder for Auditor<'a, F> {
    type F = F;
    type Expr = F;
    type Var = F;
    type PreprocessedWindow = RowWindow<'a, F>;
    type MainWindow = RowWindow<'a, F>;
    type PublicVar = F;
    type PeriodicVar = F;

    fn main(&self) -> RowWindow<'a, F> {
        self.main
    }

    fn preprocessed(&self) -> &RowWindow<'a, F> {
        &self.known
    }

    fn public_values(&self) -> &[F] {
        self.public
    }

    fn periodic_values(&self) -> &[F] {
        &self.periodic
    }

    fn is_first_row(&self) -> F {
        F::from_bool(self.row == 0)
    }

    fn is_last_row(&self) -> F {
        F::from_bool(self.row + 1 == self.height)
    }

    fn is_transition(&self) -> F {
        F::ONE - self.is_last_row()
    }

    fn assert_zero<I: Into<F>>(&mut self, x: I) {
        self.broken.extend((x.into() != F::ZERO).then_some(self.row));
    }
}

impl<F: PrimeField64> InteractionBuilder for Auditor<'_, F> {
    fn push_interaction<E: Into<F>>(
        &mut self,
        bus: &str,
        message: impl IntoIterator<Item = E>,
        count: impl Into<Count<F>>,
    ) {
        let count = count.into().into_parts().0;
        if count != F::ZERO {
            let message = message.into_iter().map(|part| part.into().as_canonical_u64());
            let key = (bus.to_owned(), message.collect());
            let sum = self.unmatched.remove(&key).unwrap_or(F::ZERO) + count;
            self.unmatched.extend((sum != F::ZERO).then_some((key, sum)));
        }
    }

    fn push_local_interaction(&mut self, _: impl IntoIterator<Item = (Vec<F>, Count<F>)>) {
        panic!("no table has one");
    }
}
