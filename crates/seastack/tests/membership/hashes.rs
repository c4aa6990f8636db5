//! The catalogue's hashes as those of trees.

use std::sync::atomic::Ordering;

use seastack::membership::{Layout, LeafTree, Lookup, NodeHash, SparseProof, SparseTree, TreeHash};
use seastack::{Backend, ErrorKind, Hash, U256};
use seastack_reference::{BigUint, model};

use crate::{assert_refused, circom, node_hash, tree_of, uint};

#[test]
fn a_parent_is_the_reference_s_hash_of_its_children() {
    let mut checked = 0;
    for hash in Hash::all().filter(|hash| hash.info().digest_bytes == 32) {
        let (reference, children) = (model(hash.name()).unwrap(), [uint(3), uint(1 << 20)]);
        let expected = match hash.info().digest_elements {
            None => Some(reference.hash_bytes(&children.map(U256::to_be_bytes).concat())),
            Some(count) => {
                let bytes = children.map(U256::to_le_bytes).concat();
                let elements: Vec<_> =
                    bytes.chunks(32 / count).map(BigUint::from_bytes_le).collect();
                reference.try_hash(hash.info().modes[0].name, &elements)
            }
        };
        let mut node_hash = NodeHash::new(hash).unwrap();
        if hash.info().permutation.is_some() && hash.info().default_mode.is_none() {
            let unasked = LeafTree::new(Layout::Lean, node_hash);
            assert_refused(unasked, ErrorKind::InvalidInput, "--mode sponge");
            node_hash = NodeHash::in_mode(hash, "sponge").unwrap();
        }
        let tree = LeafTree::with_leaves(Layout::Lean, node_hash, &children);
        let found = tree.ok().map(|it| it.hash().digest(it.root().unwrap()).as_le_bytes().to_vec());
        checked += usize::from(found.is_some());
        assert_eq!(found, expected, "{hash}");
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn batches_equal_single_hashes_on_every_back_end() {
    let fast = ["sp1", "keccak256", "sha256"].map(|name| (name, 2100));
    for (name, count) in [("circom", 300), ("noir", 130)].into_iter().chain(fast) {
        let children: Vec<U256> = (0..3 * count).map(uint).collect();
        let one_by_one = children.chunks(3).map(|group| {
            let mut parent = [U256::ZERO];
            node_hash(name).hash_groups(3, group, &mut parent).map(|()| parent[0]).unwrap()
        });
        let expected: Vec<U256> = one_by_one.collect();
        for backend in Backend::available() {
            let mut parents = vec![U256::ZERO; expected.len()];
            node_hash(name).with_backend(backend).hash_groups(3, &children, &mut parents).unwrap();
            assert_eq!(parents, expected, "{name} on {backend}");
        }
    }
}

#[test]
fn hashes_that_cannot_make_a_sound_tree_are_refused() {
    let in_mode = |name, mode| NodeHash::in_mode(Hash::named(name)?, mode);
    let tree = |name, mode, arity| {
        LeafTree::new(Layout::Fixed { depth: 1, arity, zero: U256::ZERO }, in_mode(name, mode)?)
    };
    for (result, complaint) in [
        (tree("tip5", "hash", 2), "a digest of tip5-goldilocks-t16-twentyfirst has 40"),
        (tree("sp1", "truncated", 2), "can be inverted"),
        (tree("codex", "compress_keyed", 3), "can be inverted"),
        (tree("sp1", "mmo", 3), "weaker than its digest suggests"),
        (tree("circom", "hash_ex", 2), "gives 64 bytes"),
        (tree("keccak256", "hash", 2), "in no other mode"),
        (tree("starknet", "hash", 3), "exactly 2 elements, not 3"),
    ] {
        assert_refused(result, ErrorKind::InvalidInput, complaint);
    }
    assert_refused(
        SparseTree::new(node_hash("poseidon-bn254-t3-circom")),
        ErrorKind::InvalidInput,
        "not 3",
    );
    assert_refused(
        circom().hash_groups(2, &[uint(1)], &mut [uint(0)]),
        ErrorKind::InvalidInput,
        "1 groups of 2",
    );
    tree("poseidon2-bn254-t3-horizen-new", "compress", 2).unwrap();
}

/// Under these an entry is also a branch, and this proof would show its key to be absent.
#[test]
fn a_sparse_tree_refuses_a_hash_that_chains() {
    let iden3 =
        NodeHash::in_mode(Hash::named("poseidon-bn254-t3-circom").unwrap(), "iden3").unwrap();
    for (hash, key, value, siblings) in
        [(node_hash("leanmultisig"), 4, 0, [4, 1]), (iden3, 0, 7, [1, 7])]
    {
        let mut root = [U256::ZERO];
        hash.hash_groups(3, &[key, value, 1].map(uint), &mut root).unwrap();
        let proof = SparseProof {
            lookup: Lookup::Empty { key: uint(key) },
            siblings: siblings.map(uint).into(),
        };
        assert_refused(proof.verify(&hash, root[0], uint(key)), ErrorKind::InvalidInput, "chains");
        assert_refused(SparseTree::new(hash), ErrorKind::InvalidInput, "chains");
    }
}

#[test]
fn a_node_is_read_as_it_prints() {
    for name in ["circom", "sp1", "plonky2", "keccak256"] {
        let tree =
            LeafTree::with_leaves(Layout::Lean, node_hash(name), &[uint(1), uint(2)]).unwrap();
        let (hash, root) = (tree.hash(), tree.root().unwrap());
        for text in
            [root.to_string(), hash.digest(root).to_string(), format!("{:x}", hash.digest(root))]
        {
            assert_eq!(hash.parse(&text).unwrap(), root, "{name}");
        }
    }
    for (text, complaint) in [
        ("1 2", "8 elements, not 2"),
        ("0xffffffff", "not below"),
        ("-1", "negative"),
        ("", "not 0"),
    ] {
        assert_refused(node_hash("sp1").parse(text), ErrorKind::InvalidInput, complaint);
    }
}

#[test]
fn a_stopped_change_leaves_the_tree_usable() {
    let mut tree = tree_of(Layout::Lean, 3);
    tree.hash().stop_flag().store(true, Ordering::Relaxed);
    assert_refused(tree.insert(uint(104)), ErrorKind::Stopped, "stopped");
    tree.hash().stop_flag().store(false, Ordering::Relaxed);
    tree.insert(uint(104)).unwrap();
    assert_eq!(tree.levels(), tree_of(Layout::Lean, 4).levels());
}
