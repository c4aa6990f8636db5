//! The geometry of a tree.

use std::ops::Deref;

use seastack_core::merkle;

use crate::error::{error, require};
use crate::{CHUNK_BYTES, Dimensions, Matrix, Result};

/// Far beyond any real tree, and low enough that no offset into one overflows.
const MAX_LEAVES: u64 = 1 << 52;

/// The shape of a tree that can be built, and the size of the data that it binds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    tree: merkle::Shape,
    /// Empty for the tree of a file.
    pub matrices: Vec<Dimensions>,
    /// The length of the file, or `None` for a tree of matrices.
    pub byte_length: Option<u64>,
}

impl Deref for Shape {
    type Target = merkle::Shape;

    fn deref(&self) -> &merkle::Shape {
        &self.tree
    }
}

fn tree_shape(leaves: usize, cap_height: usize) -> Result<merkle::Shape> {
    let possible = leaves as u64 <= MAX_LEAVES && leaves <= usize::MAX / 2;
    require!(possible, "a tree of {leaves} leaves is too large");
    merkle::Shape::new(leaves, cap_height).ok_or_else(|| error!(InvalidInput, "matrix 1 is empty"))
}

impl Shape {
    pub fn new(matrices: Vec<Dimensions>, cap_height: usize) -> Result<Self> {
        let leaves = matrices.iter().map(|matrix| matrix.height).max();
        let leaves =
            leaves.ok_or_else(|| error!(InvalidInput, "there must be at least one matrix"))?;
        let shape = tree_shape(leaves, cap_height)?;
        for (number, &Dimensions { height, width }) in (1..).zip(&matrices) {
            require!(height > 0 && width > 0, "matrix {number} is empty");
            let level = shape.level_of(height);
            let nodes = shape.nodes(level);
            require!(
                height == nodes,
                "matrix {number} has {height} rows, but beside one of {leaves} rows the nearest possible height is {nodes}: \
                 each must be the greatest one halved some number of times, rounding up",
            );
            require!(
                level <= shape.cap_level(),
                "matrix {number} has {height} rows, too few to lie under a cap of height {cap_height}, which would not bind it",
            );
        }
        Ok(Self { tree: shape, matrices, byte_length: None })
    }

    pub fn of(matrices: &[Matrix<'_>], cap_height: usize) -> Result<Self> {
        Self::new(matrices.iter().map(Matrix::dimensions).collect(), cap_height)
    }

    /// An empty file has one empty chunk.
    pub fn of_bytes(length: u64) -> Result<Self> {
        let chunks = length.div_ceil(CHUNK_BYTES as u64).max(1);
        let tree = tree_shape(usize::try_from(chunks).unwrap_or(usize::MAX), 0)?;
        Ok(Self { tree, matrices: Vec::new(), byte_length: Some(length) })
    }

    /// The number of digests in the cap. Below the root, an odd number of nodes is padded with a zero digest.
    pub fn cap_len(&self) -> usize {
        if self.cap_height() == 0 { 1 } else { self.nodes(self.cap_level()).next_multiple_of(2) }
    }
}
