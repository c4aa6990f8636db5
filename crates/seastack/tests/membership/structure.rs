//! Random changes under a cheap hash, against recursive definitions of the roots.

use std::cell::Cell;
use std::collections::BTreeMap;

use seastack::membership::{Layout, LeafTree, NodeHash, SparseTree, TreeHash};
use seastack::{Error, ErrorKind, Result, U256};
use seastack_reference::Sampler;

use crate::{assert_refused, circom, layouts, modulus, tree_of, uint};

fn mix(children: &[U256]) -> U256 {
    let bytes: Vec<u8> = children.iter().flat_map(|child| child.to_le_bytes()).collect();
    U256::from_le_bytes(blake3::hash(&bytes).into())
}

/// Counts its work, and fails when a budget of batches is spent.
#[derive(Default)]
struct Metered {
    hashes: Cell<usize>,
    batches: Cell<usize>,
    budget: Cell<Option<usize>>,
}

impl TreeHash for Metered {
    fn check(&self, _: U256) -> Result<()> {
        Ok(())
    }

    fn hash_groups(&self, arity: usize, children: &[U256], parents: &mut [U256]) -> Result<()> {
        if self.budget.replace(self.budget.get().and_then(|it| it.checked_sub(1))) == Some(0) {
            return Err(Error::new(ErrorKind::Stopped, "out of budget"));
        }
        self.hashes.update(|count| count + parents.len());
        self.batches.update(|count| count + 1);
        parents
            .iter_mut()
            .zip(children.chunks(arity))
            .for_each(|(parent, group)| *parent = mix(group));
        Ok(())
    }
}

fn plain_root(layout: Layout, leaves: &[U256]) -> Option<U256> {
    fn subtree(layout: Layout, leaves: &[U256], height: u32) -> Option<U256> {
        let arity = if let Layout::Fixed { arity, .. } = layout { arity } else { 2 };
        let Some(below) = height.checked_sub(1) else { return leaves.first().copied() };
        let mut parts = leaves.chunks(arity.pow(below));
        let mut child = || subtree(layout, parts.next().unwrap_or_default(), below);
        match layout {
            Layout::Fixed { zero, .. } => {
                Some(mix(&(0..arity).map(|_| child().unwrap_or(zero)).collect::<Vec<_>>()))
            }
            Layout::Lean => child().map(|left| child().map_or(left, |right| mix(&[left, right]))),
            _ => {
                let (left, right) = (child()?, child());
                let key = u64::from(height == 1) + 2 * u64::from(right.is_none());
                Some(mix(&[left, right.unwrap_or_default(), uint(key)]))
            }
        }
    }
    let height = if let Layout::Fixed { depth, .. } = layout {
        depth as u32
    } else {
        leaves.len().next_power_of_two().ilog2().max(1)
    };
    subtree(layout, leaves, height)
}

fn plain_sparse_root(entries: &[(U256, U256)], depth: usize) -> U256 {
    match entries {
        [] => U256::ZERO,
        &[(key, value)] => mix(&[key, value, uint(1)]),
        _ => {
            let goes_left =
                |(key, _): &(U256, U256)| key.to_le_bytes()[depth / 8] >> (depth % 8) & 1 == 0;
            let (left, right): (Vec<_>, Vec<_>) = entries.iter().copied().partition(goes_left);
            mix(&[plain_sparse_root(&left, depth + 1), plain_sparse_root(&right, depth + 1)])
        }
    }
}

/// Tries the change with every budget that is too small, and then lets it through.
fn interrupt<T>(
    tree: &mut T,
    hash: fn(&T) -> &Metered,
    state: fn(&T) -> String,
    change: impl Fn(&mut T) -> Result<()>,
) {
    let before = state(tree);
    for budget in 0.. {
        hash(tree).budget.set(Some(budget));
        match change(tree) {
            Ok(()) => return hash(tree).budget.set(None),
            Err(error) => {
                assert_eq!((error.kind(), state(tree)), (ErrorKind::Stopped, before.clone()))
            }
        }
    }
}

#[test]
fn leaf_trees_follow_their_definitions_through_any_changes() {
    for (layout, seed) in
        layouts().into_iter().flat_map(|layout| (0..12).map(move |seed| (layout, seed)))
    {
        let (mut sampler, mut leaves) = (Sampler::new(seed), Vec::new());
        let mut tree = LeafTree::new(layout, Metered::default()).unwrap();
        assert_eq!(tree.root(), plain_root(layout, &[]));
        for _ in 0..12 {
            let most = if seed % 2 == 0 { 3 } else { 10 };
            let new: Vec<_> =
                (0..sampler.below(most)).map(|_| uint(sampler.below(50) as u64)).collect();
            leaves.extend(&new);
            interrupt(
                &mut tree,
                LeafTree::hash,
                |it| format!("{:?}", it.levels()),
                |it| it.insert_many(&new),
            );
            assert_eq!(tree.root(), plain_root(layout, &leaves));

            let chosen = (0..leaves.len()).rev().filter(|_| sampler.below(4) == 0);
            let updates: Vec<_> = chosen.map(|index| (index, mix(&[uint(index as u64)]))).collect();
            updates.iter().for_each(|&(index, leaf)| leaves[index] = leaf);
            interrupt(
                &mut tree,
                LeafTree::hash,
                |it| format!("{:?}", it.levels()),
                |it| it.update_many(&updates),
            );
            assert_eq!((tree.root(), tree.leaves()), (plain_root(layout, &leaves), &leaves[..]));
            for (index, &leaf) in leaves.iter().enumerate() {
                let proof = tree.prove(index).unwrap();
                proof.verify_any_node(tree.hash(), layout, tree.root().unwrap()).unwrap();
                assert_eq!(tree.verify(&proof).is_ok(), leaf != layout.empty_leaf());
            }
        }
    }
}

#[test]
fn a_sparse_tree_follows_its_definition_through_any_changes() {
    // Some keys part only at the last bit.
    let keys: Vec<U256> =
        (0..24).map(|i| U256::from_limbs([i % 6, (i / 6) & 1, 0, (i / 12) << 63])).collect();
    for seed in 0..4 {
        let (mut sampler, mut map) = (Sampler::new(seed), BTreeMap::new());
        let mut tree = SparseTree::new(Metered::default()).unwrap();
        for step in 0..15 {
            let chosen = keys.iter().filter(|key| map.contains_key(*key) == (step % 3 > 0));
            let batch: Vec<_> = chosen
                .filter(|_| sampler.below(3) == 0)
                .map(|&key| (key, uint(step / 2)))
                .collect();
            let gone: Vec<_> = batch.iter().map(|it| it.0).collect();
            map.extend(batch.clone());
            map.retain(|key, _| step % 3 < 2 || !gone.contains(key));
            interrupt(
                &mut tree,
                SparseTree::hash,
                |it| format!("{it:?}{}", it.export()),
                |it| match step % 3 {
                    0 => it.insert_many(&batch),
                    1 => it.update_many(&batch),
                    _ => it.remove_many(&gone),
                },
            );
            assert_eq!(tree.root(), plain_sparse_root(&Vec::from_iter(map.clone()), 0));
            assert_eq!((tree.len(), BTreeMap::from_iter(tree.entries())), (map.len(), map.clone()));
            for &key in &keys {
                assert_eq!(
                    tree.verify(key, &tree.prove(key).unwrap()).unwrap(),
                    map.get(&key).copied()
                );
            }
        }
    }
}

#[test]
fn many_changes_are_a_batch_a_level_and_one_is_a_path() {
    let leaves: Vec<U256> = (0..1024).map(uint).collect();
    let work = |hash: &Metered| (hash.hashes.take(), hash.batches.take());
    let mut tree = LeafTree::new(Layout::Lean, Metered::default()).unwrap();
    work(tree.hash());
    tree.insert_many(&leaves).unwrap();
    assert_eq!(work(tree.hash()), (1023, 10));
    tree.update(77, uint(5)).unwrap();
    assert_eq!(work(tree.hash()), (10, 10));
    tree.update_many(&[(0, uint(5)), (1, uint(6)), (1023, uint(7))]).unwrap();
    assert_eq!(work(tree.hash()), (19, 10));

    let mut sparse = SparseTree::new(Metered::default()).unwrap();
    work(sparse.hash());
    sparse.insert_many(&leaves.iter().map(|&key| (key, key)).collect::<Vec<_>>()).unwrap();
    assert_eq!(work(sparse.hash()), (2047, 11));
    sparse.update(uint(77), uint(5)).unwrap();
    assert_eq!(work(sparse.hash()), (11, 11));
}

#[test]
fn bad_changes_are_refused_and_change_nothing() {
    let invalid =
        |result, complaint| assert_refused::<()>(result, ErrorKind::InvalidInput, complaint);
    let mut tree = tree_of(Layout::Fixed { depth: 2, arity: 2, zero: U256::ZERO }, 2);
    let before = tree.root();
    invalid(tree.insert_many(&[uint(1); 3]), "room for 4 leaves, not 5");
    invalid(tree.insert_many(&[uint(1), modulus()]), "the leaf at index 1: 2188");
    invalid(tree.update(2, uint(1)), "index 2 is beyond the tree");
    invalid(tree.update(1, modulus()), "the leaf for index 1");
    invalid(
        tree.update_many(&[(1, uint(1)), (0, uint(1)), (1, uint(2))]),
        "index 1 is given twice",
    );
    invalid(tree.prove(2).map(drop), "index 2 is beyond");
    assert_eq!((tree.root(), tree.len()), (before, 2));
    for (depth, arity, zero, complaint) in [
        (0, 2, U256::ZERO, "depth must be 1 to 256"),
        (257, 2, U256::ZERO, "depth must be 1 to 256"),
        (1, 1, U256::ZERO, "arity must be 2 to 16"),
        (1, 17, U256::ZERO, "arity must be 2 to 16"),
        (1, 2, modulus(), "the zero value"),
    ] {
        invalid(LeafTree::new(Layout::Fixed { depth, arity, zero }, circom()).map(drop), complaint);
    }
    let deepest = tree_of(Layout::Fixed { depth: 256, arity: 3, zero: U256::ZERO }, 5);
    deepest.verify(&deepest.prove(4).unwrap()).unwrap();

    let mut map = SparseTree::with_entries(circom(), &[(uint(1), uint(2))]).unwrap();
    let before = map.root();
    invalid(
        map.insert_many(&[(uint(3), uint(0)), (uint(1), uint(0))]),
        "key 1 is already in the tree",
    );
    invalid(map.insert_many(&[(uint(3), uint(0)), (uint(3), uint(1))]), "key 3 is given twice");
    invalid(map.insert(uint(3), modulus()).map(drop), "the value of key 3");
    invalid(map.insert_many(&[(modulus(), uint(0))]), "a key: 2188");
    invalid(map.update(uint(3), uint(0)).map(drop), "key 3 is not in the tree");
    invalid(map.remove(uint(3)).map(drop), "key 3 is not in the tree");
    assert_eq!((map.root(), map.len()), (before, 1));
}

#[test]
fn many_leaves_at_once_are_copied_and_checked_as_few_are() {
    let leaves: Vec<_> = (0..9_001u32).map(U256::from).collect();
    for name in ["sha256", "poseidon2-koalabear-t16-plonky3"] {
        let hash = NodeHash::named(name, None).unwrap();
        let mut by_few = LeafTree::new(Layout::Lean, hash.clone()).unwrap();
        leaves.chunks(1_000).for_each(|few| by_few.insert_many(few).unwrap());
        let mut at_once = LeafTree::with_leaves(Layout::Lean, hash.clone(), &leaves[..3]).unwrap();
        at_once.insert_many(&leaves[3..]).unwrap();
        assert!(at_once.levels() == by_few.levels(), "{name}");

        let largest = U256::from_limbs([u64::MAX; 4]);
        for index in [0, 2_048, 9_000] {
            let mut leaves = leaves.clone();
            leaves[index] = largest;
            let error = LeafTree::with_leaves(Layout::Lean, hash.clone(), &leaves).err();
            assert_eq!(error.is_some(), hash.check(largest).is_err(), "{name}");
            assert!(error.is_none_or(|it| it.to_string().contains(&format!("at index {index}:"))));
        }
    }
}
