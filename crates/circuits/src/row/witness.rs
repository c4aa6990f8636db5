//! A description, run on values to fill a trace: one row in each lane, and in parallel.

use std::collections::BTreeMap;

use p3_field::{PackedValue, PrimeCharacteristicRing};
use p3_matrix::dense::RowMajorMatrix;
use rayon::prelude::*;

use super::{Evaluation, Row, RowWires, Sealed, Wires};
use crate::stark::scatter;
use crate::tables::FIXED_ROWS;
use crate::{Lookup, ProofField, Table};

/// A task has a tally of its own, which takes about as long to clear and merge as this many rows.
const LEAST_TASK_ROWS: usize = 256;

/// What a trace asks of other tables.
pub(crate) struct Demand<F: ProofField> {
    /// The inputs of the calls to each table, row by row.
    pub calls: Vec<(Table<F>, Vec<F>)>,
    /// How often each row of the fixed table is looked up.
    pub tally: BTreeMap<Lookup, Vec<u64>>,
}

/// What one row has and asks for.
#[derive(Clone, Debug)]
pub(crate) struct Shape<F: ProofField> {
    pub public: usize,
    pub known: usize,
    pub inputs: usize,
    pub columns: usize,
    pub carries: bool,
    pub calls: Vec<(Table<F>, usize)>,
    pub lookups: Vec<Lookup>,
}

/// The values that a trace is made from, row after row. Where they run out, they are zero.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a, F> {
    pub public: &'a [F],
    pub known: &'a [F],
    pub inputs: &'a [F],
}

impl<F: ProofField> Shape<F> {
    pub fn of(row: &impl Row<F>) -> Self {
        let mut witness = Witness::new(Sources { public: &[], known: &[], inputs: &[] }, [0; 2]);
        witness.describe(row, 0, 1);
        let Witness { taken: [public, known, inputs], columns, carries, calls, demand, .. } =
            witness;
        let calls =
            calls.iter().map(|(table, inputs)| (table.clone(), inputs.len() / table.inputs()));
        let (calls, lookups) = (calls.collect(), demand.tally.into_keys().collect());
        Self { public, known, inputs, columns: columns.len(), carries, calls, lookups }
    }

    /// Fills the leftmost columns of a trace.
    pub fn fill(
        &self,
        row: &impl Row<F>,
        sources: Sources<'_, F>,
        width: usize,
        height: usize,
    ) -> (RowMajorMatrix<F>, Demand<F>) {
        let mut values = F::zero_vec(width * height);
        let tasks = 4 * rayon::current_num_threads();
        let task_rows = (height / tasks).max(LEAST_TASK_ROWS).next_power_of_two();
        let fill_task = |(task, values): (usize, &mut [F])| {
            let mut witness = Witness::new(sources, [self.known, self.inputs]);
            let firsts = (task * task_rows..).step_by(F::Packing::WIDTH);
            for (first, rows) in firsts.zip(values.chunks_mut(width * F::Packing::WIDTH)) {
                witness.describe(row, first, rows.len() / width);
                witness.demand_calls();
                scatter(&witness.columns, rows, width);
            }
            witness.demand
        };
        let tasks = values.par_chunks_mut(width * task_rows).enumerate();
        let demand = tasks.map(fill_task).reduce(Demand::new, Demand::join);
        (RowMajorMatrix::new(values, width), demand)
    }
}

impl<F: ProofField> Demand<F> {
    pub fn new() -> Self {
        Self { calls: Vec::new(), tally: BTreeMap::new() }
    }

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

/// What a list holds for a table. The list keeps the order in which tables first come.
pub(crate) fn entry_for<'a, F: ProofField, T: Default>(
    entries: &'a mut Vec<(Table<F>, T)>,
    table: &Table<F>,
) -> &'a mut T {
    let found = entries.iter().position(|(other, _)| other.bus() == table.bus());
    let index = found.unwrap_or_else(|| {
        entries.push((table.clone(), T::default()));
        entries.len() - 1
    });
    &mut entries[index].1
}

struct Witness<'a, F: ProofField> {
    sources: Sources<'a, F>,
    /// Of the known values and the inputs.
    strides: [usize; 2],
    first_row: usize,
    /// The lanes that hold rows of the trace.
    lanes: usize,
    /// Of the public values, the known ones and the inputs.
    taken: [usize; 3],
    columns: Vec<F::Packing>,
    carries: bool,
    calls: Vec<(Table<F>, Vec<F::Packing>)>,
    is_active: F::Packing,
    demand: Demand<F>,
}

impl<'a, F: ProofField> Witness<'a, F> {
    fn new(sources: Sources<'a, F>, strides: [usize; 2]) -> Self {
        Self {
            sources,
            strides,
            first_row: 0,
            lanes: 0,
            taken: [0; 3],
            columns: Vec::new(),
            carries: false,
            calls: Vec::new(),
            is_active: F::Packing::ONE,
            demand: Demand::new(),
        }
    }

    fn describe(&mut self, row: &impl Row<F>, first_row: usize, lanes: usize) {
        (self.first_row, self.lanes, self.taken) = (first_row, lanes, [0; 3]);
        self.columns.clear();
        row.describe(self);
    }

    /// In the order of the rows, so that a trace does not depend on the number of lanes.
    fn demand_calls(&mut self) {
        for (table, inputs) in &mut self.calls {
            let list = entry_for(&mut self.demand.calls, table);
            for lane in (0..self.lanes).filter(|&lane| self.is_active.as_slice()[lane] == F::ONE) {
                list.extend(inputs.iter().map(|input| input.as_slice()[lane]));
            }
            inputs.clear();
        }
    }

    fn take(&mut self, source: usize, values: &[F], stride: usize) -> F::Packing {
        let first = self.first_row * stride + self.taken[source];
        self.taken[source] += 1;
        F::Packing::from_fn(|lane| values.get(first + lane * stride).copied().unwrap_or(F::ZERO))
    }
}

impl<F: ProofField> Sealed for Witness<'_, F> {}

impl<F: ProofField> Wires<F> for Witness<'_, F> {
    type Value = F::Packing;

    #[inline]
    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&F::Packing; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [F::Packing; N] {
        let columns = Evaluation::new().hint(from, solve);
        self.columns.extend(columns);
        columns
    }

    #[inline]
    fn commit(&mut self, value: F::Packing) -> F::Packing {
        self.columns.push(value);
        value
    }

    #[inline]
    fn assert_zero(&mut self, _: F::Packing) {}

    fn look_up(&mut self, lookup: Lookup, message: &[F::Packing]) {
        let counts = self.demand.counts(lookup);
        for row in &lookup.row::<F, _>(message).as_slice()[..self.lanes] {
            counts[row.as_canonical_u64() as usize % FIXED_ROWS] += 1;
        }
    }

    fn call(&mut self, table: &Table<F>, input: &[F::Packing]) -> Vec<F::Packing> {
        entry_for(&mut self.calls, table).extend(input);
        let output = Evaluation::new().call(table, input);
        self.columns.extend(&output);
        output
    }
}

impl<F: ProofField> RowWires<F> for Witness<'_, F> {
    fn public(&mut self) -> F::Packing {
        self.take(0, self.sources.public, 0)
    }

    fn known(&mut self) -> F::Packing {
        self.take(1, self.sources.known, self.strides[0])
    }

    fn input(&mut self) -> F::Packing {
        let input = self.take(2, self.sources.inputs, self.strides[1]);
        self.commit(input)
    }

    fn carry(
        &mut self,
        first: &[F::Packing],
        step: impl FnOnce(&mut Self, Vec<F::Packing>) -> Vec<F::Packing>,
    ) {
        let state = self.inputs(first.len());
        step(self, state);
        self.carries = true;
    }

    fn call_only_if(&mut self, flag: F::Packing) {
        assert!(self.calls.iter().all(|(_, inputs)| inputs.is_empty()), "a call has come first");
        self.is_active = flag;
    }

    fn send(&mut self, _: &str, _: &[F::Packing], _: F::Packing) {}
}
