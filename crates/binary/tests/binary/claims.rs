//! Claims of any size, and what a proof does not prove.

use seastack_binary::{Claim, Hash, MAX_HASHES, Node, Prover, Tree, Verifier};

use crate::{START, accept, bytes, chain, refusal};

/// On both sides of a tile and of a block, with three groups, and with a last group that is not full.
#[test]
fn any_count() {
    for count in [1, 2, 511, 512, 513, 2048, 2049, 4097, 8192, 8193, 16_385, 36_000] {
        let (claim, proof) = chain(Prover::new(), Hash::BLAKE3, count);
        accept(Hash::BLAKE3, claim, &proof);
        assert_eq!((proof.count as u64, proof.gates), (count, 8936));
    }
}

#[test]
fn a_proof_serves_no_other_claim() {
    let (Claim::Chain { start, count, end }, proof) = chain(Prover::new(), Hash::KECCAK256, 20)
    else {
        panic!()
    };
    for (hash, start, count, end) in [
        (Hash::SHA3_256, start, count, end),
        (Hash::BLAKE3, start, count, end),
        (Hash::KECCAK256, end, count, end),
        (Hash::KECCAK256, start, count, start),
        (Hash::KECCAK256, start, count + 1, end),
        (Hash::KECCAK256, start, MAX_HASHES as u64, end),
    ] {
        refusal(hash, Claim::Chain { start, count, end }, &proof.bytes);
    }

    let inputs = bytes(3 * 96);
    let (outputs, proof) = Prover::new().batch(Hash::SHA256, &inputs).unwrap();
    let last_changed =
        |bytes: &[u8]| [&bytes[..bytes.len() - 1], &[!bytes[bytes.len() - 1]]].concat();
    refusal(
        Hash::SHA256,
        Claim::Batch { inputs: &last_changed(&inputs), outputs: &outputs },
        &proof.bytes,
    );
    refusal(
        Hash::SHA256,
        Claim::Batch { inputs: &inputs, outputs: &last_changed(&outputs) },
        &proof.bytes,
    );
    refusal(
        Hash::SHA256,
        Claim::Batch { inputs: &inputs[..192], outputs: &outputs[..64] },
        &proof.bytes,
    );
}

#[test]
fn a_proof_is_bound_to_its_context() {
    let (claim, proof) = chain(Prover::new().context(b"block 7"), Hash::BLAKE3, 3);
    assert!(Verifier::new().context(b"block 7").check(Hash::BLAKE3, claim, &proof.bytes).is_ok());
    assert!(Verifier::new().context(b"block 8").check(Hash::BLAKE3, claim, &proof.bytes).is_err());
    refusal(Hash::BLAKE3, claim, &proof.bytes);
}

fn parent(left: [u8; 32], right: [u8; 32]) -> [u8; 32] {
    blake3::hash(&[left, right].concat()).into()
}

#[test]
fn a_node_may_have_several_parents_and_a_tree_several_roots() {
    let (mut tree, mut digest) = (Tree::new(), parent(START, [1; 32]));
    let mut node = tree.parent(Node::Supplied, Node::Supplied);
    for level in 0..3000 {
        (node, digest) = (tree.parent(node, node), parent(digest, digest));
        if level % 1000 == 999 {
            tree.root(node, digest);
        }
    }
    accept(
        Hash::BLAKE3,
        Claim::Tree(&tree),
        &Prover::new().tree(Hash::BLAKE3, &tree, &[START, [1; 32]]).unwrap(),
    );

    let empty = Tree::new();
    accept(
        Hash::BLAKE3,
        Claim::Tree(&empty),
        &Prover::new().tree(Hash::BLAKE3, &empty, &[]).unwrap(),
    );
}

#[test]
fn what_is_no_claim_is_refused_with_its_cause() {
    let (prover, hash) = (Prover::new(), Hash::BLAKE3);
    let tree = |build: fn(&mut Tree), supplied: &[[u8; 32]]| {
        let mut tree = Tree::new();
        build(&mut tree);
        prover.tree(hash, &tree, supplied).unwrap_err()
    };
    let path: fn(&mut Tree) = |tree| {
        let node = tree.parent(Node::Known(START), Node::Supplied);
        tree.root(node, START);
    };
    let short = Claim::Batch { inputs: &[0; 224], outputs: &[0; 63] };
    for (error, cause) in [
        (prover.chain(hash, START, 0).unwrap_err(), "has 1 to 67108864 hashes, not 0"),
        (prover.chain(hash, START, u64::MAX).unwrap_err(), "hashes, not 18446744073709551615"),
        (prover.batch(hash, &[]).unwrap_err(), "hashes, not 0"),
        (
            prover.batch(hash, &[0; 113]).unwrap_err(),
            "the inputs have 113 bytes, and each takes 112",
        ),
        (
            Verifier::new().check(hash, short, &chain(prover, hash, 1).1.bytes).unwrap_err(),
            "have 63 bytes, not 64",
        ),
        (tree(path, &[]), "the tree has 1 supplied nodes, not 0"),
        (tree(path, &[START]), "the supplied nodes do not lead to root 0"),
        (
            tree(|it| _ = it.parent(Node::Parent(0), Node::Supplied), &[]),
            "parent 0 has a child that is not made before",
        ),
        (
            tree(|it| _ = it.parent(Node::Supplied, Node::Supplied), &[]),
            "parent 0 leads to no root",
        ),
        (tree(|it| it.root(Node::Supplied, START), &[]), "root 0 is neither"),
        (tree(|it| it.root(Node::Parent(0), START), &[]), "root 0 is neither"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
