//! Whole proofs, through the public interface. The forgeries are in `src/tests`.

mod claims;
mod files;
mod hashes;
mod settings;

use seastack_binary::{Claim, Digest, Error, Hash, Proof, Prover, Verifier};

const START: Digest = *b"any thirty-two bytes will do it.";

fn chain(prover: Prover, hash: Hash, count: u64) -> (Claim<'static>, Proof) {
    let (end, proof) = prover.chain(hash, START, count).unwrap();
    (Claim::Chain { start: START, count, end }, proof)
}

fn accept(hash: Hash, claim: Claim<'_>, proof: &Proof) {
    assert_eq!(Verifier::new().check(hash, claim, &proof.bytes), Ok(proof.bits), "{hash}");
}

fn refusal(hash: Hash, claim: Claim<'_>, proof: &[u8]) -> String {
    match Verifier::new().check(hash, claim, proof) {
        Err(Error::InvalidProof(message)) => message,
        other => panic!("{other:?}"),
    }
}

/// Seeded bytes.
fn bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    bytes
}
