//! The geometry of a tree.

use crate::error::{ensure, error};
use crate::{CHUNK_BYTES, Dimensions, Matrix, Result};

/// Far beyond any real tree, and low enough that no offset into one overflows.
const MAX_LEAVES: u64 = 1 << 52;

/// The sizes of the matrices in a tree that can be built and that binds them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    matrices: Vec<Dimensions>,
    leaves: usize,
    cap_height: usize,
}

/// The level of the root above `count` nodes.
fn depth(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

impl Shape {
    /// A cap higher than the tree is lowered to the leaves, as in Plonky3.
    pub fn new(matrices: Vec<Dimensions>, cap_height: usize) -> Result<Self> {
        let leaves = matrices.iter().map(|matrix| matrix.height).max();
        let leaves =
            leaves.ok_or_else(|| error!(InvalidInput, "there must be at least one matrix"))?;
        let mut shape = Self::plain(leaves)?;
        shape.cap_height = cap_height.min(shape.depth());
        for (number, &Dimensions { height, width }) in (1..).zip(&matrices) {
            ensure!(height > 0 && width > 0, InvalidInput, "matrix {number} is empty");
            let level = shape.level_of(height);
            let nodes = shape.nodes(level);
            ensure!(
                height == nodes,
                InvalidInput,
                "matrix {number} has {height} rows, but beside one of {leaves} rows the nearest possible height is {nodes}: \
                 each must be the greatest one halved some number of times, rounding up",
            );
            ensure!(
                level <= shape.cap_level(),
                InvalidInput,
                "matrix {number} has {height} rows, too few to lie under a cap of height {cap_height}, which would not bind it",
            );
        }
        Ok(Self { matrices, ..shape })
    }

    pub fn of(matrices: &[Matrix<'_>], cap_height: usize) -> Result<Self> {
        Self::new(matrices.iter().map(Matrix::dimensions).collect(), cap_height)
    }

    /// A tree with nothing but its leaves, and no cap.
    pub fn plain(leaves: usize) -> Result<Self> {
        let possible = leaves as u64 <= MAX_LEAVES && leaves <= usize::MAX / 2;
        ensure!(possible, InvalidInput, "a tree of {leaves} leaves is too large");
        Ok(Self { matrices: Vec::new(), leaves, cap_height: 0 })
    }

    /// An empty file has one empty chunk.
    pub fn of_bytes(length: u64) -> Result<Self> {
        let chunks = length.div_ceil(CHUNK_BYTES as u64).max(1);
        Self::plain(usize::try_from(chunks).unwrap_or(usize::MAX))
    }

    pub fn matrices(&self) -> &[Dimensions] {
        &self.matrices
    }

    pub fn leaves(&self) -> usize {
        self.leaves
    }

    /// The level of the root.
    pub fn depth(&self) -> usize {
        depth(self.leaves)
    }

    pub fn cap_height(&self) -> usize {
        self.cap_height
    }

    pub fn cap_level(&self) -> usize {
        self.depth() - self.cap_height
    }

    /// Like Plonky3's, a cap with an odd number of nodes includes the zero digest after them.
    pub fn cap_len(&self) -> usize {
        if self.cap_height == 0 { 1 } else { self.nodes(self.cap_level()).next_multiple_of(2) }
    }

    pub fn nodes(&self, level: usize) -> usize {
        self.leaves.div_ceil(1 << level)
    }

    /// The level at which a matrix of this height enters.
    pub fn level_of(&self, height: usize) -> usize {
        self.depth() - depth(height)
    }
}
