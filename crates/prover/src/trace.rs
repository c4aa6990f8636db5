//! Fills a trace from its recipe.

use p3_matrix::dense::RowMajorMatrix;
use seastack_air::{Leaf, Recipe, Step};
use seastack_core::Backend;
use seastack_plonky3::zeroed;

use crate::ProofField;
use crate::machine::{Assembler, Block, Code, Convert, Extension, Hint, Input, Lowering, Value};
pub use crate::machine::{Integers, ROWS};

/// The values that a trace is made from. Public values and whole rows that are missing are zero.
#[derive(Clone, Copy)]
pub struct Sources<'a, F> {
    /// The public values.
    pub public: &'a [F],
    /// The preprocessed columns.
    pub known: Option<&'a RowMajorMatrix<F>>,
    /// Row after row.
    pub inputs: &'a [F],
}

const INPUTS: usize = 0;
const KNOWN: usize = 1;

/// A trace of this size, with zeros after the recipe's columns.
///
/// If the recipe has hints, `solve` must fill them all, in order, for each block of rows that it is given.
/// Each task has a `T` in which to note what it likes, and those are returned in the order of the rows.
pub fn fill<F: ProofField, T: Default + Send>(
    recipe: &Recipe<F>,
    sources: Sources<'_, F>,
    [width, height]: [usize; 2],
    backend: Backend,
    solve: &(dyn Fn(&mut Hints<'_, '_, F>, &mut T) + Sync),
) -> (RowMajorMatrix<F>, Vec<T>) {
    assert!(sources.inputs.len().is_multiple_of(recipe.inputs()), "the inputs are whole rows");
    let code = compile(recipe, sources, width);
    let inputs = [Input::new(sources.inputs, recipe.inputs()), Input::of(sources.known)];
    let has_hints = recipe.steps.iter().any(|step| matches!(step, Step::Hint { .. }));
    let mut cells = zeroed(width * height);
    let notes = code.run_tasks(backend, &inputs, 0, &mut cells, &|blocks| {
        let (mut notes, mut buffers) = (T::default(), Buffers::default());
        blocks(&mut |block| {
            if has_hints {
                solve(&mut Hints { block, buffers: &mut buffers }, &mut notes);
            }
        });
        notes
    });
    (RowMajorMatrix::new(cells, width), notes)
}

fn compile<F: ProofField>(recipe: &Recipe<F>, sources: Sources<'_, F>, width: usize) -> Code<F> {
    let (public, known_width) = (sources.public, sources.known.map_or(0, |known| known.width));
    let extension = Extension::of::<F>();
    let (mut assembler, mut columns, mut inputs) = (Assembler::new(&extension), Vec::new(), 0..);
    let mut lowering = Lowering::new(&recipe.expressions, recipe.results());
    for step in &recipe.steps {
        let leaf = |assembler: &mut Assembler<'_, F>, leaf| match leaf {
            Leaf::Main { next: false, column } => columns[column],
            Leaf::Known { next: false, column } if column < known_width => {
                assembler.cell(KNOWN, column)
            }
            Leaf::Public(index) => Value::Constant(public.get(index).copied().unwrap_or_default()),
            _ => unreachable!("a recipe reads only its own row"),
        };
        let mut value = |&node: &usize| lowering.value(&mut assembler, node, &leaf);
        let filled = match step {
            Step::Input => vec![assembler.cell(INPUTS, inputs.next().unwrap_or_default())],
            Step::Value(node) => vec![value(node)],
            Step::Hint { from, columns } => {
                let from: Vec<_> = from.iter().map(value).collect();
                assembler.hint(&from, *columns)
            }
        };
        columns.extend(filled);
    }
    assert!(columns.len() <= width, "the trace has room for the recipe's columns");
    columns.resize(width, Value::ZERO);
    assembler.finish(&columns)
}

#[derive(Default)]
struct Buffers<F> {
    integers: Vec<Integers>,
    elements: Vec<F>,
}

/// The hints of a block of rows. Each method fills the next, and panics if there is none. What `solve` is to
/// write holds stale values, so it must write every cell of the trace's rows.
pub struct Hints<'a, 'b, F: ProofField> {
    block: &'a mut Block<'b, F>,
    buffers: &'a mut Buffers<F>,
}

const NO_HINT: &str = "a row's description must make the same calls each time";

impl<F: ProofField> Hints<'_, '_, F> {
    /// The rows of the block that belong to the trace.
    pub fn rows(&self) -> usize {
        self.block.rows()
    }

    /// `solve` reads some columns and writes others, which are then reduced modulo p.
    pub fn by_columns(&mut self, solve: &mut dyn FnMut(&[Integers], &mut [Integers])) {
        let (backend, columns) = (self.block.backend, &mut self.buffers.integers);
        let Hint { slots, from, into } = self.block.next_hint().expect(NO_HINT);
        if columns.len() < from.len() + into.len() {
            columns.resize(from.len() + into.len(), [0; ROWS]);
        }
        let (read, written) = columns[..from.len() + into.len()].split_at_mut(from.len());
        F::convert(backend, Convert { slots, places: from, columns: read, reads_slots: true });
        solve(read, written);
        F::convert(backend, Convert { slots, places: into, columns: written, reads_slots: false });
    }

    /// `solve` reads what each row's hint is made from, row after row, and writes the hints likewise.
    pub fn by_rows(&mut self, solve: &mut dyn FnMut(&[F], &mut [F])) {
        let rows = self.rows();
        let Hint { slots, from, into } = self.block.next_hint().expect(NO_HINT);
        self.buffers.elements.resize(rows * (from.len() + into.len()), F::ZERO);
        let (read, written) = self.buffers.elements.split_at_mut(rows * from.len());
        for (row, cells) in F::as_residues_mut(read).chunks_exact_mut(from.len().max(1)).enumerate()
        {
            cells
                .iter_mut()
                .zip(from)
                .for_each(|(cell, &slot)| *cell = slots[slot as usize][row % ROWS]);
        }
        solve(read, written);
        for (row, cells) in written.chunks_exact(into.len().max(1)).enumerate() {
            cells
                .iter()
                .zip(into)
                .for_each(|(cell, &slot)| slots[slot as usize][row % ROWS] = cell.to_core());
        }
    }
}
