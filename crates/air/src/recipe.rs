//! How to fill a row.

use alloc::vec::Vec;

use p3_air::symbolic::SymbolicExpression;
use p3_field::PrimeField64;

use crate::Expressions;
use crate::expressions::Importer;

/// Fills the next columns of a row. `T` is an expression in the columns before them, the row's preprocessed
/// cells and the public values.
#[derive(Clone, Debug)]
pub enum Step<T> {
    /// One column, with the row's next input.
    Input,
    /// One column, with this value.
    Value(T),
    /// Any number, with values that are no polynomial in these. The recipe's user computes them.
    Hint {
        /// What they are computed from.
        from: Vec<T>,
        /// How many they are.
        columns: usize,
    },
}

/// The steps that fill a row from left to right.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe<F> {
    /// What the steps are computed by.
    pub expressions: Expressions<F>,
    /// Their values are nodes of the expressions.
    pub steps: Vec<Step<usize>>,
}

impl<F: PrimeField64> Recipe<F> {
    /// From steps on symbols.
    pub fn new<'a>(steps: &'a [Step<SymbolicExpression<F>>]) -> Self {
        let mut importer = Importer::default();
        let step = |step: &'a Step<SymbolicExpression<F>>| match step {
            Step::Input => Step::Input,
            Step::Value(value) => Step::Value(importer.import(value)),
            Step::Hint { from, columns } => {
                Step::Hint { from: importer.import_all(from), columns: *columns }
            }
        };
        let steps = steps.iter().map(step).collect();
        Self { expressions: importer.finish(), steps }
    }

    /// The inputs that a row takes.
    pub fn inputs(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Input)).count()
    }

    /// The nodes that the steps read, once for each use.
    pub fn results(&self) -> impl Iterator<Item = usize> {
        self.steps
            .iter()
            .flat_map(|step| match step {
                Step::Input => &[][..],
                Step::Value(value) => core::slice::from_ref(value),
                Step::Hint { from, .. } => from,
            })
            .copied()
    }
}
