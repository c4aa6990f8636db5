//! Tests that need the prover's insides. Those of the public interface are in `tests/binary`.

mod binding;
mod bound;
mod forgeries;
mod messages;

use crate::protocol::Setting;
use crate::transcript::Reader;
use crate::{Digest, Hash, Result, verifier};

/// The digests of a chain, from its start to its end.
fn walk(hash: Hash, start: Digest, count: usize) -> Vec<Digest> {
    std::iter::successors(Some(start), |it| Some(hash.of_digest(it))).take(count + 1).collect()
}

fn verify(setting: &Setting<'_>, proof: &[u8]) -> Result<()> {
    let rest = &proof[setting.parameters.to_bytes().len()..];
    verifier::verify(setting, Reader { transcript: setting.transcript(), rest })
}
