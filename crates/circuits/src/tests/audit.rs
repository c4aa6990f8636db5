//! Checks traces against the AIRs that a verifier sees, with exact buses and no randomness.

use std::collections::HashMap;

use p3_air::{Air, AirBuilder, RowWindow};
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;

use crate::{Circuit, Lookup, ProofField, Row};

const LOOKUPS: [Lookup; 6] = [
    Lookup::Bytes,
    Lookup::Xor,
    Lookup::XorSplit4,
    Lookup::XorSplit7,
    Lookup::MonolithSbox,
    Lookup::Tip5Sbox,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audit<F> {
    pub broken_constraints: usize,
    /// The sum of the counts of each message on each bus, where that is not zero.
    pub unmatched: HashMap<(String, Vec<u64>), F>,
}

impl<F: ProofField> Audit<F> {
    pub fn of<R: Row<F>>(
        circuit: &Circuit<F, R>,
        public: &[F],
        traces: &[RowMajorMatrix<F>],
    ) -> Self {
        let mut audit = Self::default();
        assert_eq!(traces.len(), circuit.airs().len());
        for (i, (air, trace)) in circuit.airs().iter().zip(traces).enumerate() {
            assert_eq!(trace.height(), 1 << circuit.log_heights()[i]);
            audit.table(air, trace, &circuit.public_values(public)[i]);
        }
        audit
    }

    pub fn table(&mut self, air: &impl Audited<F>, trace: &RowMajorMatrix<F>, public: &[F]) {
        self.rows(air, trace, public, 0..trace.height());
    }

    pub fn rows(
        &mut self,
        air: &impl Audited<F>,
        trace: &RowMajorMatrix<F>,
        public: &[F],
        rows: impl IntoIterator<Item = usize>,
    ) {
        assert_eq!(trace.width(), air.width());
        let (known, height) = (air.preprocessed_trace(), trace.height());
        for row in rows {
            let known =
                known.as_ref().map_or(RowWindow::from_two_rows(&[], &[]), |it| window(it, row));
            air.eval(&mut Auditor {
                audit: self,
                main: window(trace, row),
                known,
                public,
                row,
                height,
            });
        }
    }

    /// The messages that no count in a fixed table could answer.
    pub fn false_lookups(&self) -> usize {
        let is_false = |(bus, message): &&(String, Vec<u64>)| {
            LOOKUPS.iter().any(|lookup| lookup.bus() == bus && !lookup.holds(message))
        };
        self.unmatched.keys().filter(is_false).count()
    }

    pub fn passes(&self) -> bool {
        self.broken_constraints == 0 && self.unmatched.is_empty()
    }
}

fn window<F>(matrix: &RowMajorMatrix<F>, row: usize) -> RowWindow<'_, F> {
    let start = |row| row * matrix.width % matrix.values.len();
    let row_at = |row| &matrix.values[start(row)..][..matrix.width];
    RowWindow::from_two_rows(row_at(row), row_at(row + 1))
}

pub trait Audited<F: ProofField>: for<'a> Air<Auditor<'a, F>> + p3_air::BaseAir<F> {}

impl<F: ProofField, A: for<'a> Air<Auditor<'a, F>> + p3_air::BaseAir<F>> Audited<F> for A {}

pub struct Auditor<'a, F> {
    audit: &'a mut Audit<F>,
    main: RowWindow<'a, F>,
    known: RowWindow<'a, F>,
    public: &'a [F],
    row: usize,
    height: usize,
}

impl<'a, F: ProofField> AirBuilder for Auditor<'a, F> {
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
        self.audit.broken_constraints += usize::from(x.into() != F::ZERO);
    }
}

impl<F: ProofField> InteractionBuilder for Auditor<'_, F> {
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
            let sum = self.audit.unmatched.remove(&key).unwrap_or(F::ZERO) + count;
            self.audit.unmatched.extend((sum != F::ZERO).then_some((key, sum)));
        }
    }

    fn push_local_interaction(&mut self, _: impl IntoIterator<Item = (Vec<F>, Count<F>)>) {
        panic!("no table has one");
    }
}
