//! The circuit of each kind of claim.

pub(crate) mod chain;
pub(crate) mod factorial;
pub(crate) mod membership;

use p3_field::PrimeCharacteristicRing;
use seastack::{Digest, Result, error};
use seastack_air::{Compiled, Layers};
use seastack_prover::key::Size;

pub(crate) use self::factorial::MAX_FACTORIAL;
pub(crate) use self::membership::check_row_bytes;

use self::chain::Chain;
use self::factorial::Factorial;
use self::membership::Membership;
use crate::catalogue::blake3_hex;
use crate::gates::GateRow;
use crate::{Circuit, Claim, ProofField, Row, RowWires, System, TableSize, Wires};

/// Every row of this crate's own, as one type, so that a circuit can hold several kinds.
pub(crate) enum AnyRow<F: ProofField> {
    Chain(Chain<F>),
    Membership(Membership<F>),
    Factorial,
    Gates(GateRow<F>),
}

pub(crate) type OwnCircuit<F> = Circuit<F, AnyRow<F>>;

impl<F: ProofField> Row<F> for AnyRow<F> {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        match self {
            Self::Chain(row) => row.describe(wires),
            Self::Membership(row) => row.describe(wires),
            Self::Factorial => Factorial.describe(wires),
            Self::Gates(row) => row.describe(wires),
        }
    }
}

impl<F: ProofField> OwnCircuit<F> {
    pub(crate) fn table_sizes(
        &self,
        system: System,
        extension_degree: usize,
    ) -> Result<Vec<TableSize>> {
        let width = |table: &Compiled<F>| match system {
            System::Whir => {
                Layers::of(&table.program).committed.len() + table.program.shape.known_width
            }
            _ => Size::of(&table.program, extension_degree).width(),
        };
        let size = |(index, width): (usize, usize)| {
            let name = match self.airs()[index].row() {
                Ok(AnyRow::Chain(_)) => "chain",
                Ok(AnyRow::Membership(_)) => "openings",
                Ok(AnyRow::Factorial) => "factorial",
                Ok(AnyRow::Gates(row)) => row.name(),
                Err(name) => name.split('/').nth(1).unwrap_or(name),
            };
            let (height, log_height) = (self.heights()[index], self.log_heights()[index]);
            TableSize { name: name.to_owned(), width, height, log_height }
        };
        Ok(self.compiled()?.iter().map(width).enumerate().map(size).collect())
    }
}

/// All that a claim fixes about its proof.
pub(crate) struct Instance<F: ProofField> {
    pub circuit: OwnCircuit<F>,
    pub public: Vec<F>,
    /// Tells the AIRs from those of any other claim.
    pub title: String,
}

impl<F: ProofField> Instance<F> {
    /// The claim must be that of a [`Statement`](crate::Statement) over this field.
    pub fn of(claim: &Claim, system: System) -> Result<Self> {
        claim.check_has_tables()?;
        match claim {
            Claim::Chain { hash, count, start, end } => {
                chain::instance(*hash, *count, [start, end], system)
            }
            Claim::Membership { commitment, openings } => {
                membership::instance(commitment, openings, system)
            }
            Claim::Factorial { n, result } => factorial::instance(*n, *result),
            Claim::All(_) => Err(error!(InvalidInput, "only a join proves several claims")),
            Claim::Chunks { .. } => unreachable!("it has no tables"),
        }
    }

    /// What its key is called. From version 2 on that covers the tables' heights and the claim's preprocessed values, so
    /// that the name and the public values fix the claim. A factorial's table that ends before its last factor would
    /// check no result.
    pub fn name(&self, version: usize) -> String {
        if version == 1 {
            return self.title.clone();
        }
        let heights =
            if version == 2 { self.circuit.log_heights() } else { self.circuit.heights() };
        let heights = heights.iter().map(|&height| height as u64);
        let known = self.circuit.airs()[0].known();
        let numbers =
            heights.chain(known.iter().flat_map(|it| &it.values).map(F::as_canonical_u64));
        let bytes: Vec<u8> = numbers.flat_map(u64::to_le_bytes).collect();
        format!("{} {}", self.title, blake3_hex(&bytes))
    }
}

/// The claim with its true result, its public values, and the inputs of its table. `paths` has the siblings of
/// each opening.
pub(crate) fn solve<F: ProofField>(
    mut claim: Claim,
    instance: &Instance<F>,
    paths: &[Vec<Digest>],
) -> Result<(Claim, Vec<F>, Vec<F>)> {
    let (mut inputs, height) = (Vec::new(), instance.circuit.heights()[0]);
    match &mut claim {
        Claim::Chain { hash, count, start, end } => {
            (*end, inputs) = chain::walk(*hash, start, *count, height)?
        }
        Claim::Membership { commitment, .. } => {
            inputs = membership::inputs(commitment, paths, height)?
        }
        Claim::Factorial { n, result } => (*result, inputs) = factorial::multiply(*n),
        Claim::Chunks { .. } | Claim::All(_) => {}
    }
    // They are the same in either system.
    let public = Instance::of(&claim, System::Whir)?.public;
    Ok((claim, public, inputs))
}

/// 1 if `x` is zero, and otherwise 0, with degree 2. The two constraints leave the inverse no freedom.
fn is_zero<F: ProofField, W: Wires<F>>(wires: &mut W, x: W::Value) -> W::Value {
    let invert =
        |[x]: [u64; 1]| [F::from_u64(x).try_inverse().map_or(0, |it| it.as_canonical_u64())];
    let [inverse] = wires.hint([&x], invert);
    let is_zero = W::Value::ONE - x.clone() * inverse.clone();
    wires.assert_zero(is_zero.clone() * x);
    wires.assert_zero(is_zero.clone() * inverse);
    is_zero
}
