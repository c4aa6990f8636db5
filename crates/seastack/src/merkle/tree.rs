//! A tree held in memory.

use std::fmt;
use std::sync::atomic::AtomicBool;

use seastack_core::merkle::Position;

use super::{Builder, Commitment, Levels, MatrixLeaves, Opening, Proof, Shape};
use super::{node_or_zero, sorted_indices};
#[cfg(feature = "cuda")]
use crate::cuda::Device;
use crate::{Hash, Matrix, Progress, Result};

/// A Merkle tree over one or more matrices, with all its levels in memory. They stay on the GPU if
/// one built them and has room.
///
/// The commitment equals that of Plonky3's `MerkleTreeMmcs` for the hashes that Plonky3 has. Each
/// matrix's height must be the greatest height halved some number of times, rounding up.
pub struct Tree<'a> {
    matrices: Vec<Matrix<'a>>,
    nodes: Nodes,
    commitment: Commitment,
}

enum Nodes {
    Host(Levels),
    #[cfg(feature = "cuda")]
    /// The levels on a GPU, and a copy that the CPU rebuilds if the GPU later fails.
    Card(seastack_cuda::offload::Levels, std::sync::OnceLock<Levels>),
}

impl<'a> Tree<'a> {
    /// Builds the tree and commits to its root. For a cap, progress reports or cancellation, see
    /// [`Committer::build_tree`](crate::Committer::build_tree).
    pub fn commit(hash: Hash, matrices: impl Into<Vec<Matrix<'a>>>) -> Result<Self> {
        Self::build(hash, matrices.into(), 0, &|_| {}, None)
    }

    pub(crate) fn build(
        hash: Hash,
        matrices: Vec<Matrix<'a>>,
        cap_height: usize,
        progress: Progress<'_>,
        stop: Option<&AtomicBool>,
    ) -> Result<Self> {
        let shape = Shape::of(&matrices, cap_height)?;
        let leaves = MatrixLeaves::new(hash, &shape, &matrices, progress)?;
        let builder = Builder { hash, leaves: &leaves, stop };
        #[cfg(feature = "cuda")]
        if let Some((levels, cap)) = builder.keep_on_card(shape.leaves(), shape.cap_level())? {
            let commitment = Commitment::new(hash, shape, cap)?;
            let nodes = Nodes::Card(levels, Default::default());
            return Ok(Self { matrices, nodes, commitment });
        }
        let levels = builder.levels(shape.leaves(), shape.cap_level())?;
        let cap = levels.level(shape.cap_level());
        let commitment = Commitment::over(hash, shape, cap)?;
        Ok(Self { matrices, nodes: Nodes::Host(levels), commitment })
    }

    /// The commitment, which is all that a verifier needs.
    pub fn commitment(&self) -> &Commitment {
        &self.commitment
    }

    /// The root of the whole tree.
    pub fn root(&self) -> &crate::Digest {
        self.commitment.root()
    }

    /// Opens the rows at these indices of the tallest matrix, and the corresponding rows of the
    /// shorter ones. The proof lists each index once, in ascending order.
    pub fn open(&self, indices: &[usize]) -> Result<Proof> {
        let (hash, shape) = (self.commitment.hash(), &self.commitment.shape);
        let indices = sorted_indices(shape, indices)?;
        let openings = Opening::of_matrices(hash, shape, &self.matrices, &indices)?;
        let positions: Vec<_> = shape.siblings(&indices).collect();
        let pick = |levels: &Levels| {
            let node = |&Position { level, index }| node_or_zero(hash, levels.level(level), index);
            positions.iter().map(node).collect::<Vec<_>>().concat()
        };
        let siblings = match &self.nodes {
            Nodes::Host(levels) => pick(levels),
            #[cfg(feature = "cuda")]
            Nodes::Card(levels, rebuilt) => match (levels.nodes(&positions), rebuilt.get()) {
                (Err(_), Some(levels)) => pick(levels),
                (Err(_), None) if hash.device == Device::Auto => {
                    let hash = hash.with_device(Device::Cpu);
                    let leaves = MatrixLeaves::new(hash, shape, &self.matrices, &|_| {})?;
                    let builder = Builder { hash, leaves: &leaves, stop: None };
                    let levels = builder.levels(shape.leaves(), shape.cap_level())?;
                    pick(rebuilt.get_or_init(|| levels))
                }
                (nodes, _) => nodes?.into_flattened(),
            },
        };
        Ok(Proof::new(hash, openings, siblings))
    }
}

impl fmt::Debug for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}
