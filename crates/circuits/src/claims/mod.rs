//! The circuit of each kind of claim.

pub(crate) mod chain;
pub(crate) mod factorial;
pub(crate) mod membership;

use p3_field::PrimeCharacteristicRing;
use seastack::{Digest, Result, error};
use seastack_prover::key::{Size, Version};

pub(crate) use self::factorial::MAX_FACTORIAL;
pub(crate) use self::membership::MAX_ROW_BYTES;

use self::chain::Chain;
use self::factorial::Factorial;
use self::membership::Membership;
use crate::catalogue::blake3_hex;
use crate::gates::GateRow;
use crate::{Circuit, Claim, Part, ProofField, Row, RowWires, TableSize, Wires};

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
    pub(crate) fn table_sizes(&self, extension_degree: usize) -> Result<Vec<TableSize>> {
        let size = |(air, &log_height): (&Part<F, AnyRow<F>>, _)| {
            let name = match air.row() {
                Ok(AnyRow::Chain(_)) => "chain",
                Ok(AnyRow::Membership(_)) => "openings",
                Ok(AnyRow::Factorial) => "factorial",
                Ok(AnyRow::Gates(row)) => row.name(),
                Err(name) => name.split('/').nth(1).unwrap_or(name),
            };
            let width = Size::of(&*air.program()?, extension_degree).width();
            Ok(TableSize { name: name.to_owned(), width, log_height })
        };
        self.airs().iter().zip(self.log_heights()).map(size).collect()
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
    pub fn of(claim: &Claim) -> Result<Self> {
        match claim {
            Claim::Chain { hash, count, start, end } => chain::instance(*hash, *count, start, end),
            Claim::Membership { commitment, openings } => {
                membership::instance(commitment, openings)
            }
            Claim::Factorial { n, result } => factorial::instance(*n, *result),
            Claim::All(_) => Err(error!(InvalidInput, "only a join proves several claims")),
        }
    }

    /// What its key is called. In version 2 that covers the tables' heights and the claim's preprocessed values, so
    /// that the name and the public values fix the claim. A factorial's table that ends before its last factor would
    /// check no result.
    pub fn name(&self, version: Version) -> String {
        if version == Version::One {
            return self.title.clone();
        }
        let heights = self.circuit.log_heights().iter().map(|&height| height as u64);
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
    let (mut inputs, height) = (Vec::new(), 1 << instance.circuit.log_heights()[0]);
    match &mut claim {
        Claim::Chain { hash, count, start, end } => {
            (*end, inputs) = chain::walk(*hash, start, *count, height)?
        }
        Claim::Membership { commitment, .. } => inputs = membership::inputs(commitment, paths)?,
        Claim::Factorial { n, result } => (*result, inputs) = factorial::multiply(*n),
        Claim::All(_) => {}
    }
    let public = Instance::of(&claim)?.public;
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
