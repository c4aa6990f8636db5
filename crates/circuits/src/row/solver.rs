//! Fills a trace. The prover runs the row's recipe, and stops at each hint for what is no polynomial.
//!
//! A hint's function is a closure within the description. So the description runs again for each block of rows, on
//! values that mean nothing, and hands over each closure as the recipe reaches it.

use std::collections::BTreeMap;

use p3_matrix::dense::RowMajorMatrix;
use seastack::Backend;
use seastack_prover::trace::{self, Hints, Sources};

use super::{Row, RowWires, Sealed, Shape, Wires, entry_for};
use crate::tables::FIXED_ROWS;
use crate::{Lookup, ProofField, Table};

/// What a trace asks of other tables.
#[derive(Default)]
pub(crate) struct Demand<F: ProofField> {
    /// The inputs of the calls to each table, row by row.
    pub calls: Vec<(Table<F>, Vec<F>)>,
    /// How often each row of the fixed table is looked up.
    pub tally: BTreeMap<Lookup, Vec<u64>>,
}

impl<F: ProofField> Demand<F> {
    pub fn join(mut self, later: Self) -> Self {
        for (table, inputs) in later.calls {
            entry_for(&mut self.calls, &table).extend(inputs);
        }
        for (lookup, counts) in later.tally {
            self.counts(lookup).iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        self
    }

    fn counts(&mut self, lookup: Lookup) -> &mut [u64] {
        self.tally.entry(lookup).or_insert_with(|| vec![0; FIXED_ROWS])
    }
}

impl<F: ProofField> Shape<F> {
    /// Fills the leftmost columns of a trace with this width and height.
    pub fn fill(
        &self,
        row: &impl Row<F>,
        sources: Sources<'_, F>,
        size: [usize; 2],
        backend: Backend,
    ) -> (RowMajorMatrix<F>, Demand<F>) {
        let (trace, demands) =
            trace::fill(&self.recipe, sources, size, backend, &|hints, demand| {
                let mut solver = Solver { hints, demand, calls: Vec::new() };
                row.describe(&mut solver);
                solver.demand_calls();
            });
        (trace, demands.into_iter().reduce(Demand::join).unwrap_or_default())
    }
}

struct Solver<'a, 'b, 'c, F: ProofField> {
    hints: &'a mut Hints<'b, 'c, F>,
    demand: &'a mut Demand<F>,
    /// For each call of the description, every row's input followed by whether it counts.
    calls: Vec<(Table<F>, Vec<F>)>,
}

impl<F: ProofField> Solver<'_, '_, '_, F> {
    fn demand_calls(self) {
        for row in 0..self.hints.rows() {
            for (table, rows) in &self.calls {
                let call = &rows[row * (table.inputs() + 1)..];
                if call[table.inputs()] == F::ONE {
                    entry_for(&mut self.demand.calls, table).extend(&call[..table.inputs()]);
                }
            }
        }
    }
}

impl<F: ProofField> Sealed for Solver<'_, '_, '_, F> {}

impl<F: ProofField> Wires<F> for Solver<'_, '_, '_, F> {
    type Value = F;

    fn hint<const I: usize, const N: usize>(
        &mut self,
        _: [&F; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [F; N] {
        let rows = self.hints.rows().min(trace::ROWS);
        self.hints.by_columns(&mut |from, into| {
            let (from, into) = (&from[..I], &mut into[..N]);
            // Only plain loops, here and in `solve`, are inlined when the crate is optimised for size.
            for row in 0..rows {
                let mut values = [0; I];
                for i in 0..I {
                    values[i] = from[i][row];
                }
                let solved = solve(values);
                for i in 0..N {
                    into[i][row] = solved[i];
                }
            }
        });
        [F::ZERO; N]
    }

    fn commit(&mut self, _: F) -> F {
        F::ZERO
    }

    fn assert_zero(&mut self, _: F) {}

    fn look_up(&mut self, lookup: Lookup, _: &[F]) {
        let (rows, counts) = (self.hints.rows(), self.demand.counts(lookup));
        self.hints.by_columns(&mut |from, _| {
            let counts = &mut counts[..FIXED_ROWS];
            for &row in &from[0][..rows] {
                counts[row as usize % FIXED_ROWS] += 1;
            }
        });
    }

    fn call(&mut self, table: &Table<F>, _: &[F]) -> Vec<F> {
        self.hints.by_rows(&mut |inputs, outputs| {
            table.answer(inputs, table.inputs() + 1, outputs);
            self.calls.push((table.clone(), inputs.to_vec()));
        });
        F::zero_vec(table.outputs())
    }
}

impl<F: ProofField> RowWires<F> for Solver<'_, '_, '_, F> {
    fn public(&mut self) -> F {
        F::ZERO
    }

    fn known(&mut self) -> F {
        F::ZERO
    }

    fn input(&mut self) -> F {
        F::ZERO
    }

    fn carry(&mut self, first: &[F], step: impl FnOnce(&mut Self, Vec<F>) -> Vec<F>) {
        step(self, first.to_vec());
    }

    fn call_only_if(&mut self, _: F) {}

    fn send(&mut self, _: &str, _: &[F], _: F) {}
}
