//! A row is described once. Run over expressions, the description gives its constraints, or the
//! recipe that fills its trace.

mod constraints;
mod evaluation;
mod recorder;
mod solver;

use p3_field::Algebra;

pub(crate) use self::constraints::Constraints;
pub(crate) use self::evaluation::Evaluation;
pub(crate) use self::recorder::{Shape, entry_for};
pub(crate) use self::solver::Demand;

use crate::{Lookup, ProofField, Table};

/// What every row of a table holds and must satisfy.
pub trait Row<F: ProofField>: Send + Sync {
    /// Must make the same calls on `wires` whatever their values.
    fn describe<W: RowWires<F>>(&self, wires: &mut W);
}

/// What a gadget needs: new columns that follow from values that it has. They are handed out from left
/// to right.
///
/// Constraints may have degree 3. Messages should have degree 1, and be short expressions: Plonky3's
/// own prover walks each as a tree, for each row.
pub trait Wires<F: ProofField>: Sealed {
    /// A polynomial in the columns.
    type Value: Algebra<F>;

    /// Columns that an honest prover fills with `solve` of the canonical values of `from`.
    /// **Nothing constrains them yet.**
    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&Self::Value; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [Self::Value; N];

    /// A column that equals `value`, and so brings its degree down to 1.
    fn commit(&mut self, value: Self::Value) -> Self::Value;

    /// Requires `value` to be zero.
    fn assert_zero(&mut self, value: Self::Value);

    /// Requires `message` to be one of the fixed table's.
    fn look_up(&mut self, lookup: Lookup, message: &[Self::Value]);

    /// Columns that equal the table's output for `input`.
    ///
    /// # Panics
    ///
    /// Unless `input` has [`Table::inputs`] values.
    fn call(&mut self, table: &Table<F>, input: &[Self::Value]) -> Vec<Self::Value>;

    /// Replaces each value with a column that equals it.
    fn commit_all(&mut self, values: &mut [Self::Value]) {
        values.iter_mut().for_each(|value| *value = self.commit(value.clone()));
    }
}

/// What only a whole [`Row`] has: its sources, and its ties to other rows.
pub trait RowWires<F: ProofField>: Wires<F> {
    /// The next public value, which is the same in all rows.
    fn public(&mut self) -> Self::Value;

    /// The next preprocessed column, whose values the verifier knows.
    fn known(&mut self) -> Self::Value;

    /// A column with the row's next input. **Nothing constrains it yet.**
    fn input(&mut self) -> Self::Value;

    /// The next `count` inputs.
    fn inputs(&mut self, count: usize) -> Vec<Self::Value> {
        (0..count).map(|_| self.input()).collect()
    }

    /// Takes a state from the next inputs. It must equal `first` in the first row, and in each later
    /// row what `step` made of it in the row before. Both may have degree 2.
    ///
    /// # Panics
    ///
    /// If `step` changes the state's length.
    fn carry(
        &mut self,
        first: &[Self::Value],
        step: impl FnOnce(&mut Self, Vec<Self::Value>) -> Vec<Self::Value>,
    );

    /// Switches the row's calls off where `flag` is 0. **Nothing then constrains their outputs.** It
    /// must come before them, and proves that `flag` is 0 or 1.
    fn call_only_if(&mut self, flag: Self::Value);

    /// Adds `count` to a message's tally on a bus of your own. Over all rows, each tally must come to
    /// zero. **A count above 1 must be impossible**; one that supplies many reads is negative.
    fn send(&mut self, bus: &str, message: &[Self::Value], count: Self::Value);
}

pub trait Sealed {}
