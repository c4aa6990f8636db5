//! Stored proofs, and damaged ones.

use seastack_binary::{Claim, Error, Hash, Node, Prover, Tree, Verifier};

use crate::hashes::HASHES;
use crate::{START, bytes, chain, refusal};

/// They have four queries, which keeps them small. Each fixes a description, down to the order of its operations.
#[test]
fn stored_proofs_of_version_1_verify() {
    let (prover, folder) =
        (Prover::new().queries(4), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored"));
    let check = |name: String, hash, claim: Claim<'_>, fresh: &[u8]| {
        let stored = std::fs::read(format!("{folder}/{name}-v1.proof")).unwrap();
        assert_eq!(Verifier::new().security(0).check(hash, claim, &stored), Ok(1), "{name}");
        assert!(fresh == stored, "{name} is no longer made with the same bytes");
    };
    let cases =
        [("blake3", 112, 9000), ("blake2s", 112, 2), ("sha256", 96, 2), ("keccak256", 200, 2)];
    for ((hash, function), (name, each, count)) in HASHES.into_iter().zip(cases) {
        let (claim, proof) = chain(prover, hash, count);
        check(format!("{name}-chain"), hash, claim, &proof.bytes);

        let inputs = &bytes(2 * each);
        let (outputs, proof) = prover.batch(hash, inputs).unwrap();
        check(
            format!("{name}-batch"),
            hash,
            Claim::Batch { inputs, outputs: &outputs },
            &proof.bytes,
        );

        let mut tree = Tree::new();
        let parent = tree.parent(Node::Supplied, Node::Known(START));
        tree.root(parent, function(&[[1; 32], START].concat()));
        check(
            format!("{name}-tree"),
            hash,
            Claim::Tree(&tree),
            &prover.tree(hash, &tree, &[[1; 32]]).unwrap().bytes,
        );
    }
}

#[test]
fn a_damaged_proof_is_refused() {
    let (hash, (claim, proof)) = (Hash::BLAKE3, chain(Prover::new(), Hash::BLAKE3, 3));
    let (proof, numbers) = (&proof.bytes, "seastack-binary".len() + 4);
    for place in (numbers..100).chain((100..proof.len()).step_by(997)) {
        assert_eq!(refusal(hash, claim, &proof[..place]), "the file is truncated");
        for change in [1, 0x80] {
            let mut changed = proof.clone();
            changed[place] ^= change;
            refusal(hash, claim, &changed);
        }
    }
    assert_eq!(
        refusal(hash, claim, &[proof, &[0; 2][..]].concat()),
        "2 bytes follow the end of the proof"
    );

    let other_kind = |bytes: &[u8]| match Verifier::new().check(hash, claim, bytes) {
        Err(Error::InvalidInput(message)) => message,
        other => panic!("{other:?}"),
    };
    assert_eq!(other_kind(b""), "not a proof over binary fields");
    assert!(
        other_kind(b"seastack-binary\x02\0\0\0")
            .contains("has format version 2, and this release reads version 1")
    );
}
