//! Plonky3's `MerkleTreeMmcs` at arity 2.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use crate::Model;

/// A binary Merkle tree over matrices of mixed heights.
pub struct Tree {
    /// Leaves first. Below the root, a zero digest makes each odd count even.
    levels: Vec<Vec<Vec<u8>>>,
    leaf_count: usize,
}

impl Tree {
    pub(crate) fn from_leaves(model: &Model, leaves: Vec<Vec<u8>>) -> Tree {
        Tree::grow(model, leaves, |_, _| None)
    }

    pub(crate) fn from_matrices(model: &Model, matrices: &[Vec<Vec<BigUint>>]) -> Tree {
        let height = matrices.iter().map(Vec::len).max().unwrap_or(0);
        for matrix in matrices {
            let fits = (0..usize::BITS).any(|level| matrix.len() == height.div_ceil(1 << level));
            assert!(fits, "no level has {} nodes", matrix.len());
        }
        // No two levels have the same node count, so a matrix's height names its level.
        let row_digest = |count: usize, i: usize| {
            let rows: Vec<_> =
                matrices.iter().filter(|m| m.len() == count).map(|m| &m[i][..]).collect();
            (!rows.is_empty()).then(|| model.leaf(&rows.concat()))
        };
        let leaves = (0..height).map(|i| row_digest(height, i).unwrap()).collect();
        Tree::grow(model, leaves, row_digest)
    }

    /// `row_digest(count, i)` is what joins node i of the level with `count` nodes, if anything.
    fn grow(
        model: &Model,
        leaves: Vec<Vec<u8>>,
        row_digest: impl Fn(usize, usize) -> Option<Vec<u8>>,
    ) -> Tree {
        assert!(!leaves.is_empty(), "a tree needs a leaf");
        let leaf_count = leaves.len();
        let zero = vec![0; leaves[0].len()];
        let mut levels = Vec::new();
        let mut level = leaves;
        while level.len() > 1 {
            let count = level.len().div_ceil(2);
            level.resize(2 * count, zero.clone());
            let parent = |i: usize| {
                let digest = model.node(&level[2 * i], &level[2 * i + 1]);
                match row_digest(count, i) {
                    Some(row) => model.node(&digest, &row),
                    None => digest,
                }
            };
            let above = (0..count).map(parent).collect();
            levels.push(level);
            level = above;
        }
        levels.push(level);
        Tree { levels, leaf_count }
    }

    /// The level `cap_height` below the root, with its zero digest if it has one.
    pub fn cap(&self, cap_height: usize) -> Vec<Vec<u8>> {
        self.levels[self.cap_level(cap_height)].clone()
    }

    /// The digests that link the leaves at `indices` to the cap.
    ///
    /// They come level by level from the leaves, and by ascending position within a level. A
    /// sibling on an opened path is left out, since the verifier computes it.
    pub fn siblings(&self, indices: &[usize], cap_height: usize) -> Vec<Vec<u8>> {
        assert!(indices.iter().all(|&i| i < self.leaf_count), "an index is past the last leaf");
        let mut siblings = Vec::new();
        for level in 0..self.cap_level(cap_height) {
            let opened: BTreeSet<usize> = indices.iter().map(|i| i >> level).collect();
            let beside: BTreeSet<usize> = opened.iter().map(|i| i ^ 1).collect();
            siblings.extend(beside.difference(&opened).map(|&i| self.levels[level][i].clone()));
        }
        siblings
    }

    fn cap_level(&self, cap_height: usize) -> usize {
        (self.levels.len() - 1).checked_sub(cap_height).expect("the cap is below the leaves")
    }
}
