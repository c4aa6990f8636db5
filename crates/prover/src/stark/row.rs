//! Where the code of a table's lookups and constraints finds what a row holds.

use p3_matrix::dense::RowMajorMatrix;
use seastack_air::Leaf;

use crate::ProofField;
use crate::machine::{Assembler, Input, Value};

/// Each of these two inputs is followed by the one for its next row.
const MAIN: usize = 0;
const KNOWN: usize = 2;
const PERIODIC: usize = 4;

/// The first input that a stage adds for itself.
pub(super) const OWN: usize = 5;

/// The inputs up to [`OWN`]. `next` gives the place of a row's successor.
pub(super) fn inputs<'a, F: ProofField>(
    [main, known]: [Option<&'a RowMajorMatrix<F>>; 2],
    periodic: Input<'a, F>,
    next: impl Fn(usize) -> usize + Copy + Sync + 'a,
) -> Vec<Input<'a, F>> {
    vec![
        Input::of(main),
        Input::of(main).at(next),
        Input::of(known),
        Input::of(known).at(next),
        periodic,
    ]
}

/// What a row's leaves need beside its inputs.
pub(super) struct Leaves<'a, F> {
    pub public: &'a [F],
    /// The trace's columns that the input has, in ascending order, unless it has all.
    pub kept: Option<&'a [usize]>,
    pub first_row: Value<F>,
    pub last_row: Value<F>,
    pub transition: Value<F>,
}

impl<F: ProofField> Leaves<'_, F> {
    pub fn value(&self, assembler: &mut Assembler<'_, F>, leaf: Leaf) -> Value<F> {
        match leaf {
            Leaf::Main { next, column } => {
                let place =
                    self.kept.map_or(column, |kept| kept.partition_point(|&it| it < column));
                assembler.cell(MAIN + usize::from(next), place)
            }
            Leaf::Known { next, column } => assembler.cell(KNOWN + usize::from(next), column),
            Leaf::Periodic(column) => assembler.cell(PERIODIC, column),
            Leaf::Public(index) => Value::Constant(self.public[index]),
            Leaf::FirstRow => self.first_row,
            Leaf::LastRow => self.last_row,
            Leaf::Transition => self.transition,
        }
    }
}

/// The periodic columns side by side, over the longest period, and the logarithm of that.
pub(super) fn one_period<F: ProofField>(columns: &[Vec<F>]) -> (RowMajorMatrix<F>, usize) {
    let period = columns.iter().map(Vec::len).max().unwrap_or(1).max(2);
    let cells =
        (0..period).flat_map(|row| columns.iter().map(move |column| column[row % column.len()]));
    (RowMajorMatrix::new(cells.collect(), columns.len()), period.ilog2() as usize)
}
