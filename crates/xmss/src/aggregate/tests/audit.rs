//! Checks traces against the AIRs that a verifier sees, with exact buses and no randomness.

use std::collections::HashMap;

use p3_air::{Air, AirBuilder, RowWindow};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use seastack_circuits::internal::F;

use crate::aggregate::air::Part;
use crate::aggregate::air::signers::ROWS;
use crate::aggregate::poseidon;

#[derive(Debug, Default, PartialEq)]
pub struct Audit {
    /// The table and the row of each constraint that fails.
    pub broken: Vec<(usize, usize)>,
    /// The sum of the counts of each message on each bus, where that is not zero.
    pub unmatched: HashMap<(String, Vec<F>), F>,
}

impl Audit {
    pub fn of(traces: &[RowMajorMatrix<F>; 2], public: &[F]) -> Self {
        let mut audit = Self::default();
        (0..2)
            .for_each(|table| audit.rows(table, &traces[table], public, 0..traces[table].height()));
        audit
    }

    pub fn rows(
        &mut self,
        table: usize,
        trace: &RowMajorMatrix<F>,
        public: &[F],
        rows: impl IntoIterator<Item = usize>,
    ) {
        let (air, height) = (&Part::both(poseidon())[table], trace.height());
        let cells = |row: usize| &trace.values[row % height * trace.width..][..trace.width];
        for row in rows {
            air.eval(&mut Auditor {
                audit: self,
                main: RowWindow::from_two_rows(cells(row), cells(row + 1)),
                known: RowWindow::from_two_rows(&[], &[]),
                periodic: std::array::from_fn(|column| F::from_bool(row % ROWS == column)),
                public,
                place: (table, row),
                height,
            });
        }
    }
}

struct Auditor<'a> {
    audit: &'a mut Audit,
    main: RowWindow<'a, F>,
    known: RowWindow<'a, F>,
    periodic: [F; ROWS],
    public: &'a [F],
    place: (usize, usize),
    height: usize,
}

impl<'a> AirBuilder for Auditor<'a> {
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
        F::from_bool(self.place.1 == 0)
    }

    fn is_last_row(&self) -> F {
        F::from_bool(self.place.1 + 1 == self.height)
    }

    fn is_transition(&self) -> F {
        F::ONE - self.is_last_row()
    }

    fn assert_zero<I: Into<F>>(&mut self, x: I) {
        self.audit.broken.extend((x.into() != F::ZERO).then_some(self.place));
    }
}

impl InteractionBuilder for Auditor<'_> {
    fn push_interaction<E: Into<F>>(
        &mut self,
        bus: &str,
        message: impl IntoIterator<Item = E>,
        count: impl Into<Count<F>>,
    ) {
        let key = (bus.to_owned(), message.into_iter().map(Into::into).collect());
        let sum =
            self.audit.unmatched.remove(&key).unwrap_or(F::ZERO) + count.into().into_parts().0;
        self.audit.unmatched.extend((sum != F::ZERO).then_some((key, sum)));
    }

    fn push_local_interaction(&mut self, _: impl IntoIterator<Item = (Vec<F>, Count<F>)>) {
        panic!("no table has one");
    }
}
