//! A second trace generator, which lies in the hints that it is told to and follows the lie through.

use p3_air::BaseAir;
use p3_field::{PrimeCharacteristicRing, PrimeField64};
use p3_goldilocks::Goldilocks as F;
use p3_matrix::dense::RowMajorMatrix;

use crate::claims::Instance;
use crate::row::{Demand, Sealed};
use crate::tables::FIXED_ROWS;
use crate::{FixedTable, Lookup, Row, RowWires, Table, Wires};

/// The number of a hint in the caller's first row, or in the hash table's.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Caller(usize),
    Table(usize),
}

pub struct Forger<'a> {
    lie: &'a dyn Fn(Place, &mut [u64]),
    hints: [usize; 2],
    is_in_call: bool,
    public: std::vec::IntoIter<F>,
    known: std::vec::IntoIter<F>,
    inputs: std::vec::IntoIter<F>,
    /// The caller's trace, and then the table's.
    cells: [Vec<F>; 2],
    demand: Demand<F>,
    /// What the last row would carry on.
    pub carried: Vec<F>,
}

impl<'a> Forger<'a> {
    /// The hash table must have no padding. A row that carries replaces the inputs that follow it.
    pub fn run(
        instance: &Instance<F>,
        inputs: Vec<F>,
        lie: &'a dyn Fn(Place, &mut [u64]),
    ) -> (Self, Vec<RowMajorMatrix<F>>) {
        let airs = instance.circuit.airs();
        let mut forger = Self {
            lie,
            hints: [0; 2],
            is_in_call: false,
            public: Vec::new().into_iter(),
            known: airs[0].preprocessed_trace().map_or(Vec::new(), |it| it.values).into_iter(),
            inputs: inputs.into_iter(),
            cells: Default::default(),
            demand: Demand::default(),
            carried: Vec::new(),
        };
        for _ in 0..1 << instance.circuit.log_heights()[0] {
            forger.public = instance.public.clone().into_iter();
            airs[0].row().unwrap().describe(&mut forger);
        }
        let cells = forger.cells.iter().filter(|cells| !cells.is_empty()).zip(airs);
        let mut traces: Vec<_> =
            cells.map(|(cells, air)| RowMajorMatrix::new(cells.clone(), air.width())).collect();
        let fixed = FixedTable::answering(forger.demand.tally.keys().copied().collect());
        traces.extend(fixed.map(|fixed| fixed.trace(&forger.demand)));
        (forger, traces)
    }
}

impl Sealed for Forger<'_> {}

impl Wires<F> for Forger<'_> {
    type Value = F;

    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&F; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [F; N] {
        let mut solved = solve(from.map(F::as_canonical_u64));
        let count = &mut self.hints[usize::from(self.is_in_call)];
        (self.lie)(
            if self.is_in_call { Place::Table(*count) } else { Place::Caller(*count) },
            &mut solved,
        );
        *count += 1;
        solved.map(|value| self.commit(F::from_u64(value)))
    }

    fn commit(&mut self, value: F) -> F {
        self.cells[usize::from(self.is_in_call)].push(value);
        value
    }

    fn assert_zero(&mut self, _: F) {}

    /// Counts the nearest message that the table has.
    fn look_up(&mut self, lookup: Lookup, message: &[F]) {
        let counts = self.demand.tally.entry(lookup).or_insert_with(|| vec![0; FIXED_ROWS]);
        counts[lookup.row::<F, F>(message).as_canonical_u64() as u16 as usize] += 1;
    }

    fn call(&mut self, table: &Table<F>, input: &[F]) -> Vec<F> {
        self.is_in_call = true;
        self.cells[1].extend(input);
        let output = table.evaluate(self, input);
        self.cells[1].push(F::ONE);
        self.is_in_call = false;
        self.cells[0].extend(&output);
        output
    }
}

impl RowWires<F> for Forger<'_> {
    fn public(&mut self) -> F {
        self.public.next().unwrap()
    }

    fn known(&mut self) -> F {
        self.known.next().unwrap()
    }

    fn input(&mut self) -> F {
        let input = self.inputs.next().unwrap();
        self.commit(input)
    }

    fn carry(&mut self, first: &[F], step: impl FnOnce(&mut Self, Vec<F>) -> Vec<F>) {
        let state = self.inputs(first.len());
        self.carried = step(self, state);
        self.inputs = self.carried.clone().into_iter();
    }

    fn call_only_if(&mut self, _: F) {
        panic!("no claim has inactive rows");
    }

    fn send(&mut self, _: &str, _: &[F], _: F) {
        panic!("no claim has a bus of its own");
    }
}
