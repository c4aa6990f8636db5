//! A description, read as the recipe that fills a row.

use p3_air::symbolic::{BaseEntry, SymbolicExpression, SymbolicVariable};
use p3_field::PrimeCharacteristicRing;
use seastack_air::{Recipe, Step};

use super::{Row, RowWires, Sealed, Wires};
use crate::{Lookup, ProofField, Table};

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
    /// Each call and each lookup is a hint in it, so that the [solver](super::solver) sees their values.
    pub recipe: Recipe<F>,
}

impl<F: ProofField> Shape<F> {
    pub fn of(row: &impl Row<F>) -> Self {
        let mut recorder = Recorder::default();
        row.describe(&mut recorder);
        let Recorder { public, known, columns, carries, calls, mut lookups, steps, .. } = recorder;
        lookups.sort_unstable();
        let recipe = Recipe::new(&steps);
        Self { public, known, inputs: recipe.inputs(), columns, carries, calls, lookups, recipe }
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

type Symbol<F> = SymbolicExpression<F>;

#[derive(Default)]
struct Recorder<F: ProofField> {
    public: usize,
    known: usize,
    columns: usize,
    carries: bool,
    calls: Vec<(Table<F>, usize)>,
    lookups: Vec<Lookup>,
    steps: Vec<Step<Symbol<F>>>,
    /// Whether the row's calls count, if not always.
    is_active: Option<Symbol<F>>,
}

/// The symbol for the next item of a list that has `count` so far.
fn next<F: ProofField>(entry: BaseEntry, count: &mut usize) -> Symbol<F> {
    *count += 1;
    SymbolicVariable::<F>::new(entry, *count - 1).into()
}

impl<F: ProofField> Recorder<F> {
    fn column(&mut self) -> Symbol<F> {
        next(BaseEntry::Main { offset: 0 }, &mut self.columns)
    }
}

impl<F: ProofField> Sealed for Recorder<F> {}

impl<F: ProofField> Wires<F> for Recorder<F> {
    type Value = Symbol<F>;

    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&Symbol<F>; I],
        _: impl Fn([u64; I]) -> [u64; N],
    ) -> [Symbol<F>; N] {
        self.steps.push(Step::Hint { from: from.into_iter().cloned().collect(), columns: N });
        std::array::from_fn(|_| self.column())
    }

    fn commit(&mut self, value: Symbol<F>) -> Symbol<F> {
        self.steps.push(Step::Value(value));
        self.column()
    }

    fn assert_zero(&mut self, _: Symbol<F>) {}

    fn look_up(&mut self, lookup: Lookup, message: &[Symbol<F>]) {
        self.steps.push(Step::Hint { from: vec![lookup.row::<F, _>(message)], columns: 0 });
        if !self.lookups.contains(&lookup) {
            self.lookups.push(lookup);
        }
    }

    fn call(&mut self, table: &Table<F>, input: &[Symbol<F>]) -> Vec<Symbol<F>> {
        assert_eq!(input.len(), table.inputs(), "a call to {} has the wrong length", table.bus());
        *entry_for(&mut self.calls, table) += 1;
        let from = [input, &[self.is_active.clone().unwrap_or(Symbol::ONE)]].concat();
        self.steps.push(Step::Hint { from, columns: table.outputs() });
        (0..table.outputs()).map(|_| self.column()).collect()
    }
}

impl<F: ProofField> RowWires<F> for Recorder<F> {
    fn public(&mut self) -> Symbol<F> {
        next(BaseEntry::Public, &mut self.public)
    }

    fn known(&mut self) -> Symbol<F> {
        next(BaseEntry::Preprocessed { offset: 0 }, &mut self.known)
    }

    fn input(&mut self) -> Symbol<F> {
        self.steps.push(Step::Input);
        self.column()
    }

    fn carry(
        &mut self,
        first: &[Symbol<F>],
        step: impl FnOnce(&mut Self, Vec<Symbol<F>>) -> Vec<Symbol<F>>,
    ) {
        let state = self.inputs(first.len());
        step(self, state);
        self.carries = true;
    }

    fn call_only_if(&mut self, flag: Symbol<F>) {
        assert!(self.calls.is_empty(), "a call has come first");
        self.is_active = Some(flag);
    }

    fn send(&mut self, _: &str, _: &[Symbol<F>], _: Symbol<F>) {}
}
