//! What an AIR costs, read from the AIR itself.

use p3_air::Air;
use p3_air::symbolic::{AirLayout, SymbolicExpressionExt};
use p3_batch_stark::symbolic::get_symbolic_constraints;
use p3_field::{Algebra, ExtensionField};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_lookup::{InteractionSymbolicBuilder, LogUpGadget, Lookups};
use seastack::{Hash, Result};
use seastack_plonky3::SmallField;

use crate::tables::FIXED_ROWS;
use crate::{Output, ProofField, Table};

/// The cost of one call to a hash's [`Table`], over the field's smaller extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The rows that it takes.
    pub rows: usize,
    /// The main columns.
    pub columns: usize,
    /// The columns of the lookup argument, in elements of the base field.
    pub lookup_columns: usize,
    /// The lookups in the fixed table.
    pub lookups: usize,
    /// The constraints on each row, with those of the lookup argument.
    pub constraints: usize,
    /// Their greatest degree.
    pub degree: usize,
    /// All the cells of the fixed table, which a proof pays for once.
    pub fixed_cells: usize,
}

impl Cost {
    /// Over the hash's field, and over Goldilocks if it has none.
    pub fn of(hash: Hash, output: Output) -> Result<Self> {
        match hash.info().field {
            Some(field) if field.name == KoalaBear::NAME => {
                Self::over::<KoalaBear, <KoalaBear as SmallField>::Extension>(hash, output)
            }
            _ => Self::over::<Goldilocks, <Goldilocks as SmallField>::Extension>(hash, output),
        }
    }

    /// Main and lookup cells, in elements of the base field.
    pub fn cells(&self) -> usize {
        self.rows * (self.columns + self.lookup_columns)
    }

    fn over<F: ProofField, E: ExtensionField<F>>(hash: Hash, output: Output) -> Result<Self>
    where
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        let table = Table::<F>::new(hash, output)?;
        let (size, gadget) = (Size::of::<F, E>(&table), LogUpGadget::new());
        let (layout, lookups) = (AirLayout::from_air(&table), packed_lookups::<F, E>(&table));
        let (base, extension) = get_symbolic_constraints(&table, layout, &lookups, &gadget);
        let degrees = base.iter().map(|constraint| constraint.degree_multiple());
        let degrees =
            degrees.chain(extension.iter().map(|constraint| constraint.degree_multiple()));
        let fixed = table.fixed_table().map_or(0, |fixed| Size::of::<F, E>(&fixed).width());
        Ok(Self {
            rows: table.rows_per_call(),
            columns: size.main,
            lookup_columns: size.lookup,
            lookups: size.messages - 1,
            constraints: base.len() + extension.len(),
            degree: degrees.max().unwrap_or(0),
            fixed_cells: fixed * FIXED_ROWS,
        })
    }
}

/// One table of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableSize {
    /// What it holds.
    pub name: String,
    /// Its main, preprocessed and lookup columns, in elements of the base field.
    pub width: usize,
    /// The logarithm of its rows.
    pub log_height: usize,
}

impl TableSize {
    /// Width times height times the height's logarithm: about the work of its Fourier transforms.
    pub fn cost(&self) -> u64 {
        (self.width as u64 * self.log_height as u64) << self.log_height
    }
}

/// One row of any AIR. Columns are in elements of the base field.
pub(crate) struct Size {
    pub main: usize,
    pub known: usize,
    pub lookup: usize,
    pub messages: usize,
}

/// As the prover packs them, if the AIR states its degree. Otherwise it may pack them closer.
fn packed_lookups<F: ProofField, E: ExtensionField<F>>(
    air: &impl Air<InteractionSymbolicBuilder<F, E>>,
) -> Lookups<F> {
    let budget = air.max_constraint_degree().unwrap_or(2);
    Lookups::from_air::<E, _>(air).pack_same_bus(&LogUpGadget::new(), budget)
}

impl Size {
    pub fn of<F: ProofField, E: ExtensionField<F>>(
        air: &impl Air<InteractionSymbolicBuilder<F, E>>,
    ) -> Self {
        let lookups = packed_lookups::<F, E>(air);
        Self {
            main: air.width(),
            known: air.preprocessed_width(),
            // One more column holds the running sum.
            lookup: (lookups.len() + usize::from(!lookups.is_empty())) * E::DIMENSION,
            messages: lookups.iter().map(|lookup| lookup.elements.len()).sum(),
        }
    }

    pub fn width(&self) -> usize {
        self.main + self.known + self.lookup
    }
}
