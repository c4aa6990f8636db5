//! One table of a key, and the AIR that Plonky3's verifier takes it for.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;

use p3_air::{Air, AirBuilder, BaseAir, ExtensionBuilder};
use p3_batch_stark::folder::VerifierConstraintFolderWithLookups;
use p3_field::ExtensionField;
use p3_lookup::{InteractionSymbolicBuilder, LogUpGadget, Lookups};
use seastack_air::Program;

use crate::{Config, ProofField};

/// A program, and how a proof lays it out.
#[derive(Clone)]
pub struct TableKey<F: ProofField> {
    pub program: Arc<Program<F>>,
    pub log_height: usize,
    /// Of its quotient.
    pub log_chunks: usize,
    /// Packed as closely as the quotient's degree allows: each has one column of the extension.
    pub lookups: Lookups<F>,
}

impl<F: ProofField> TableKey<F> {
    pub(super) fn new(program: Arc<Program<F>>, log_height: usize, log_chunks: usize) -> Self {
        let lookups = TableAir::new(&program, log_chunks).packed_lookups();
        Self { program, log_height, log_chunks, lookups }
    }

    pub fn air(&self) -> TableAir<'_, F> {
        TableAir::new(&self.program, self.log_chunks)
    }

    pub fn size(&self, extension_degree: usize) -> Size {
        Size::with(&self.program, &self.lookups, extension_degree)
    }
}

/// A program with a stated degree.
///
/// Plonky3 runs an AIR on symbols only to learn its lookups and its degree. So this one gives it no constraints
/// there, which saves building them as trees, and the stack that deep trees take.
pub struct TableAir<'a, F> {
    program: &'a Program<F>,
    degree: usize,
}

impl<'a, F: ProofField> TableAir<'a, F> {
    fn new(program: &'a Program<F>, log_chunks: usize) -> Self {
        Self { program, degree: (1 << log_chunks) + 1 }
    }

    fn packed_lookups(&self) -> Lookups<F> {
        Lookups::from_air::<F, _>(self).pack_same_bus(&LogUpGadget, self.degree)
    }
}

impl<F: ProofField> BaseAir<F> for TableAir<'_, F> {
    fn width(&self) -> usize {
        self.program.width()
    }

    fn preprocessed_width(&self) -> usize {
        self.program.preprocessed_width()
    }

    fn num_public_values(&self) -> usize {
        self.program.num_public_values()
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        self.program.main_next_row_columns()
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        self.program.preprocessed_next_row_columns()
    }

    fn num_periodic_columns(&self) -> usize {
        self.program.num_periodic_columns()
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F>]> {
        self.program.periodic_columns()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(self.degree)
    }
}

impl<F: ProofField, E: ExtensionField<F>> Air<InteractionSymbolicBuilder<F, E>>
    for TableAir<'_, F>
{
    fn eval(&self, builder: &mut InteractionSymbolicBuilder<F, E>) {
        self.program.lookups.push_to(builder);
    }
}

type Folder<'a, F, E> = VerifierConstraintFolderWithLookups<'a, Config<F, E>>;

/// The verifier adds the lookups' constraints itself, from the key's packed lookups.
impl<F: ProofField, E: ExtensionField<F>> Air<Folder<'_, F, E>> for TableAir<'_, F> {
    fn eval(&self, folder: &mut Folder<'_, F, E>) {
        let values = self.program.constraints.expressions.evaluate_in(folder);
        for coordinates in &self.program.constraints.list {
            if let [only] = coordinates[..] {
                folder.assert_zero(values[only]);
            } else {
                let basis = (0..).map_while(E::ith_basis_element);
                folder.assert_zero_ext(
                    coordinates.iter().zip(basis).map(|(&node, x)| values[node] * x).sum::<E>(),
                );
            }
        }
    }
}

/// One row of a table. Columns are in elements of the base field.
#[derive(Clone, Copy)]
pub struct Size {
    pub main: usize,
    pub known: usize,
    pub lookup: usize,
    pub messages: usize,
}

impl Size {
    /// As a key packs it, if the program states its degree. Otherwise a key may pack it closer.
    pub fn of<F: ProofField>(program: &Program<F>, extension_degree: usize) -> Self {
        let air = TableAir { program, degree: program.shape.degree.unwrap_or(2) };
        Self::with(program, &air.packed_lookups(), extension_degree)
    }

    fn with<F: ProofField>(
        program: &Program<F>,
        lookups: &Lookups<F>,
        extension_degree: usize,
    ) -> Self {
        Self {
            main: program.shape.width,
            known: program.shape.known_width,
            // One more column holds the running sum.
            lookup: (lookups.len() + usize::from(!lookups.is_empty())) * extension_degree,
            messages: program.lookups.messages().count(),
        }
    }

    pub fn width(&self) -> usize {
        self.main + self.known + self.lookup
    }
}
