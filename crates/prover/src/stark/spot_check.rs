//! Whether the traces of a finished proof were valid, at the cost of one row.
//!
//! The openings are true whatever the traces. So a proof fails only where a bus does not balance, or where a
//! table's constraints and quotient disagree at the out-of-domain point.

use p3_air::RowWindow;
use p3_batch_stark::folder::VerifierConstraintFolderWithLookups;
use p3_commit::{PeriodicColumns, PolynomialSpace};
use p3_field::ExtensionField;
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_lookup::{LogUpGadget, LookupProtocol};
use p3_matrix::dense::RowMajorMatrixView;
use p3_matrix::stack::VerticalPair;
use p3_uni_stark::{VerifierConstraintFolder, recompose_quotient_from_chunks};

use crate::key::TableKey;
use crate::{Config, Proof, ProofField};

/// The challenges of a proof, before its openings.
pub(crate) struct Challenges<E> {
    /// For each table.
    pub(super) buses: Vec<Vec<E>>,
    pub(super) folding: E,
    pub(super) point: E,
}

impl<E: Copy> Challenges<E> {
    pub fn accept<F: ProofField>(
        &self,
        tables: &[TableKey<F>],
        public: &[Vec<F>],
        proof: &Proof<F, E>,
    ) -> bool
    where
        E: ExtensionField<F>,
    {
        LogUpGadget.verify_terminal_sum(&proof.lookup_terminals).is_ok()
            && (0..tables.len())
                .all(|index| self.accept_table(index, &tables[index], &public[index], proof))
    }

    fn accept_table<F: ProofField>(
        &self,
        index: usize,
        table: &TableKey<F>,
        public: &[F],
        proof: &Proof<F, E>,
    ) -> bool
    where
        E: ExtensionField<F>,
    {
        fn pair<'a, E: Clone + Send + Sync>(
            [row, next]: [&'a [E]; 2],
        ) -> VerticalPair<RowMajorMatrixView<'a, E>, RowMajorMatrixView<'a, E>> {
            VerticalPair::new(RowMajorMatrixView::new_row(row), RowMajorMatrixView::new_row(next))
        }
        const FITS: &str = "the key has checked the sizes";
        let opened = &proof.opened_values.instances[index];
        let base = &opened.base_opened_values;
        // A next row that was not opened is not read.
        let main = [&base.trace_local[..], base.trace_next.as_ref().unwrap_or(&base.trace_local)];
        let known = base.preprocessed_local().unwrap_or_default();
        let known = [known, base.preprocessed_next().unwrap_or(known)];
        let [fractions, next_fractions] = [&opened.permutation_local, &opened.permutation_next]
            .map(|row| {
                row.chunks(E::DIMENSION)
                    .filter_map(E::from_ext_basis_coefficients)
                    .collect::<Vec<E>>()
            });

        let rows = TwoAdicMultiplicativeCoset::new(F::ONE, table.log_height).expect(FITS);
        let periodic =
            PeriodicColumns::new(&table.program.shape.periodic, rows.size()).expect(FITS);
        let (selectors, total) =
            (rows.selectors_at_point(self.point), proof.lookup_terminals[index].map(|it| it.0));
        let mut folder = VerifierConstraintFolderWithLookups::<Config<F, E>> {
            inner: VerifierConstraintFolder {
                main: pair(main),
                preprocessed: pair(known),
                preprocessed_window: RowWindow::from_two_rows(known[0], known[1]),
                periodic_values: &rows.evaluate_periodic_columns_at(periodic, self.point),
                public_values: public,
                is_first_row: selectors.is_first_row,
                is_last_row: selectors.is_last_row,
                is_transition: selectors.is_transition,
                alpha: self.folding,
                accumulator: E::ZERO,
            },
            permutation: pair([&fractions, &next_fractions]),
            permutation_challenges: &self.buses[index],
            permutation_values: total.as_slice(),
        };
        LogUpGadget.eval_air_and_lookups(&table.air(), &mut folder, &table.lookups);
        let cosets = rows
            .create_disjoint_domain(rows.size() << table.log_chunks)
            .split_domains(1 << table.log_chunks);
        let quotient = recompose_quotient_from_chunks::<Config<F, E>>(
            &cosets,
            &base.quotient_chunks,
            self.point,
        );
        folder.inner.accumulator * selectors.inv_vanishing == quotient
    }
}
