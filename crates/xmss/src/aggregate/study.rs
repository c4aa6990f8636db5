//! Other ways to aggregate, for `seastack xmss bench` to time.

use std::time::{Duration, Instant};

use seastack::{Hash, Result};
use seastack_circuits::Output;
use seastack_circuits::aggregation::table_with_dense_matrix;

use super::air::Programs;
use super::{Aggregator, POSEIDON, poseidon};
use crate::{Message, PublicKey, Signature};

/// A way to commit, or to multiply by the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Poseidon at width 16.
    Rate8,
    /// The same with the **weak** sponge for its leaves.
    Rate12Mmo,
    /// Poseidon at width 24.
    Rate16,
    /// Rate 8, but the constraints and the trace apply the matrix entry by entry.
    DenseMatrix,
}

/// The time to make a proof, which it then verifies and drops.
pub fn time(
    aggregator: Aggregator,
    variant: Variant,
    slot: u32,
    message: &Message,
    signatures: &[(PublicKey, Signature)],
) -> Result<Duration> {
    let hash = match variant {
        Variant::Rate12Mmo => None,
        Variant::Rate16 => Some(Hash::named("poseidon-koalabear-t24-plonky3")?),
        Variant::Rate8 | Variant::DenseMatrix => {
            Some(Hash::named("poseidon-koalabear-t16-plonky3")?)
        }
    };
    let table = match variant {
        Variant::DenseMatrix => {
            table_with_dense_matrix(Hash::named(POSEIDON)?, Output::FeedForward)?
        }
        _ => poseidon().clone(),
    };
    let (programs, start) = (Programs::new(&table), Instant::now());
    let (level, _, proof) =
        aggregator.prove(hash, (&table, &programs), slot, message, signatures)?;
    let time = start.elapsed();
    level.verify(&proof).map(|()| time)
}
