//! Blows up a trace, and keeps what the table's lookups will read of it.
//!
//! They need their challenges first, which follow the commitment. A trace that the prover owns can meanwhile grow
//! into its own extension, if only a few of its columns are put aside.

use std::borrow::Cow;
use std::collections::BTreeSet;

use p3_dft::TwoAdicSubgroupDft;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::RowMajorMatrix;
use seastack_air::{Leaf, Node};
use seastack_plonky3::zeroed;

use super::{Context, Table, blow_up};
use crate::ProofField;
use crate::machine::{Assembler, Input};

/// A trace, or some of its columns.
pub(super) struct Kept<'a, F: ProofField> {
    pub matrix: Cow<'a, RowMajorMatrix<F>>,
    /// Which they are, in ascending order, unless they are all.
    pub columns: Option<Vec<usize>>,
}

pub(super) fn blow_up_and_keep<'a, F: ProofField>(
    context: &Context<F>,
    table: &Table<'_, F>,
    trace: Cow<'a, RowMajorMatrix<F>>,
) -> (RowMajorMatrix<F>, Kept<'a, F>) {
    let column = |node: &Node<F>| {
        if let Node::Leaf(Leaf::Main { column, .. }) = *node { Some(column) } else { None }
    };
    let read: BTreeSet<usize> = table.lookups.expressions.iter().filter_map(column).collect();
    let trace = match trace {
        Cow::Owned(trace) if 2 * read.len() <= trace.width => trace,
        matrix => {
            return (
                blow_up(&context.dft, &matrix, context.log_blowup),
                Kept { matrix, columns: None },
            );
        }
    };

    let mut kept = RowMajorMatrix::new(zeroed(read.len() << table.log_height), read.len());
    if !read.is_empty() {
        let _span = tracing::debug_span!("lookups").entered();
        let mut assembler = Assembler::new(&context.extension);
        let cells: Vec<_> = read.iter().map(|&column| assembler.cell(0, column)).collect();
        assembler.finish(&cells).run(
            context.backend,
            &[Input::of(Some(&trace))],
            0,
            &mut kept.values,
        );
    }
    let _span = tracing::debug_span!("low-degree extension").entered();
    let extended =
        context.dft.coset_lde_batch(trace, context.log_blowup, F::GENERATOR).bit_reverse_rows();
    (extended, Kept { matrix: Cow::Owned(kept), columns: Some(read.into_iter().collect()) })
}
