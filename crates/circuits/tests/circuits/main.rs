//! Whole proofs, through the public interface. The forgeries of traces are in `src/tests`.

mod binary;
mod chains;
mod costs;
mod faults;
mod joins;
mod keys;
mod limits;
mod malformed;
mod membership;
#[allow(dead_code, reason = "the unit tests use the rest")]
mod own_airs;
mod recursion;
mod samples;
mod statements;
mod systems;

use seastack::{Digest, ErrorKind, Hash};
use seastack_circuits::{DEFAULT_SECURITY, ProofField, Proven, Prover, Statement};

fn named(name: &str) -> Hash {
    Hash::named(name).unwrap()
}

fn digest(hash: Hash, seed: u8) -> Digest {
    hash.digest_from_le_bytes(&[seed, 0, 0, 0].repeat(hash.info().digest_bytes / 4)).unwrap()
}

fn chain(prover: Prover, name: &str, count: u64) -> Proven {
    prover.chain(named(name), &digest(named(name), 1), count).unwrap()
}

/// As a verifier elsewhere would.
fn accept(Proven { statement, proof, bits, .. }: &Proven) {
    let sent = Statement::from_json(statement.to_json().as_bytes()).unwrap();
    assert_eq!(sent, *statement);
    assert_eq!(sent.check(proof, DEFAULT_SECURITY).unwrap(), *bits);
}

fn refusal(statement: &Statement, proof: &[u8]) -> String {
    let error = statement.check(proof, DEFAULT_SECURITY).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidProof, "{error}");
    error.to_string()
}

/// Each extension compiles Plonky3's prover once more, so the others are in `tests/extensions.rs`.
#[test]
fn proofs_are_those_of_prove_batch_on_every_back_end() {
    samples::proves_as_plonky3_does::<p3_goldilocks::Goldilocks, keys::E>();
}
