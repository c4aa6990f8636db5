//! A tree held in memory.

use std::fmt;
use std::sync::atomic::AtomicBool;

use super::{
    Builder, Commitment, Levels, MatrixLeaves, Opening, Proof, Shape, sibling_positions,
    sorted_indices,
};
use crate::{Hash, Matrix, Progress, Result};

/// A Merkle tree over one or more matrices, with all its levels in memory.
///
/// The commitment equals that of Plonky3's `MerkleTreeMmcs` for the hashes that Plonky3 has. Each
/// matrix's height must be the greatest height halved some number of times, rounding up.
pub struct Tree<'a> {
    matrices: Vec<Matrix<'a>>,
    levels: Levels,
    commitment: Commitment,
}

impl<'a> Tree<'a> {
    /// Builds the tree, whose commitment is its root.
    pub fn commit(hash: Hash, matrices: impl Into<Vec<Matrix<'a>>>) -> Result<Self> {
        Self::commit_with_cap(hash, matrices, 0)
    }

    /// Builds the tree, whose commitment is the level `cap_height` below the root. Proofs are that
    /// many digests shorter. No matrix may enter the tree above the cap.
    pub fn commit_with_cap(
        hash: Hash,
        matrices: impl Into<Vec<Matrix<'a>>>,
        cap_height: usize,
    ) -> Result<Self> {
        Self::build(hash, matrices.into(), cap_height, &|_| {}, None)
    }

    pub(crate) fn build(
        hash: Hash,
        matrices: Vec<Matrix<'a>>,
        cap_height: usize,
        progress: Progress<'_>,
        stop: Option<&AtomicBool>,
    ) -> Result<Self> {
        let shape = Shape::of(&matrices, cap_height)?;
        let mut levels = Levels::default();
        let leaves = MatrixLeaves::new(hash, &shape, &matrices, progress)?;
        let builder = Builder::new(hash, &leaves).stop_when(stop);
        builder.build(0..shape.leaves(), shape.cap_level(), &mut levels)?;
        let cap = levels.level(shape.cap_level());
        let commitment = Commitment::to_matrices(hash, shape, cap)?;
        Ok(Self { matrices, levels, commitment })
    }

    /// What a verifier needs to know.
    pub fn commitment(&self) -> &Commitment {
        &self.commitment
    }

    /// The root of the whole tree.
    pub fn root(&self) -> &crate::Digest {
        self.commitment.root()
    }

    /// Proves the rows at these indices of the tallest matrix, and the rows of the shorter ones
    /// above them. The proof lists each index once, in ascending order.
    pub fn open(&self, indices: &[usize]) -> Result<Proof> {
        let (hash, shape) = (self.commitment.hash(), self.commitment.shape());
        let indices = sorted_indices(shape, indices)?;
        let openings =
            indices.iter().map(|&index| Opening::of_matrices(hash, shape, &self.matrices, index));
        let siblings = sibling_positions(shape, &indices)
            .map(|(level, index)| hash.node_or_zero(self.levels.level(level), index));
        Ok(Proof::new(hash, openings.collect::<Result<_>>()?, siblings.collect()))
    }
}

impl fmt::Debug for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}
