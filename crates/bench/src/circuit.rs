//! A hash's cost inside a proof.

use anyhow::Result;
use seastack::Hash;
use seastack_circuits::{Cost, Output, Proven, Prover, System};
use serde::{Deserialize, Serialize};

/// Unless told otherwise, a proof has up to this many cells: enough to repay a fixed table, in seconds.
const USUAL_CELLS: usize = 1 << 24;

/// Over binary fields, enough to repay the proof of work.
const USUAL_BINARY_CALLS: u64 = 1 << 14;

/// What is counted, and not timed, about a hash's table and its proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Circuit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    pub rows: u32,
    pub columns: u32,
    pub lookup_columns: u32,
    pub lookups: u32,
    pub constraints: u32,
    pub degree: u32,
    pub proof_bytes: u64,
    pub vector_arithmetic: bool,
}

impl Circuit {
    pub fn new(hash: Hash, proven: &Proven) -> Result<Self> {
        let [rows, columns, lookup_columns, lookups, constraints, degree] = match proven.system {
            // A gate is one column of bits, and one constraint.
            System::Binary => [1, proven.tables[0].width, 0, 0, proven.tables[0].width, 2],
            _ => {
                let it = Cost::of(hash, Output::State)?;
                [it.rows, it.columns, it.lookup_columns, it.lookups, it.constraints, it.degree]
            }
        };
        Ok(Self {
            system: Some(proven.system.name().to_owned()),
            rows: rows.try_into()?,
            columns: columns.try_into()?,
            lookup_columns: lookup_columns.try_into()?,
            lookups: lookups.try_into()?,
            constraints: constraints.try_into()?,
            degree: degree.try_into()?,
            proof_bytes: proven.proof.len() as u64,
            vector_arithmetic: hash.backend() != seastack::Backend::PORTABLE,
        })
    }

    pub fn cells(&self) -> u128 {
        u128::from(self.rows) * (u128::from(self.columns) + u128::from(self.lookup_columns))
    }
}

/// A number that fills the tables: a power of two, or for Keccak's 24 rows five times one.
pub(crate) fn usual_calls(hash: Hash) -> Result<u64> {
    if hash.info().field.is_none() {
        return Ok(USUAL_BINARY_CALLS);
    }
    let cost = Cost::of(hash, Output::State)?;
    let unit = if cost.rows == 1 { 1 } else { 5 };
    Ok((unit as u64) << (USUAL_CELLS / (unit * cost.cells())).ilog2())
}

/// With the default security and BLAKE3 commitments. A hash with a field is proved in it, and any other over bits.
pub(crate) fn prove_chain(hash: Hash, calls: u64, seed: u64) -> Result<Proven> {
    let start = [seed as u8, 0, 0, 0].repeat(hash.info().digest_bytes / 4);
    let name = hash.info().field.map_or("blake3".to_owned(), |it| format!("blake3-{}", it.name));
    let prover = Prover::new().commit_hash(Hash::named(&name)?.with_backend(hash.backend()));
    Ok(prover.chain(hash, &hash.digest_from_le_bytes(&start)?, calls)?)
}
