//! Proofs that rows or chunks belong to a commitment.

use seastack_core::U256;

use super::{Digests, PackedRows, Rows, Shape};
use crate::error::require;
use crate::{Digest, Hash, Matrix, Result};

/// Opened leaves, and the sibling digests that authenticate them against a [`Commitment`](crate::Commitment).
///
/// Nothing in it can be trusted until [`Commitment::verify`](crate::Commitment::verify) accepts it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Only a name, so that reading a proof never derives a custom instance.
    pub(crate) hash_name: String,
    pub(crate) openings: Vec<Opening>,
    pub(crate) siblings: Digests,
}

impl Proof {
    pub(crate) fn new(hash: Hash, openings: Vec<Opening>, siblings: Vec<u8>) -> Self {
        Self { hash_name: hash.name().to_owned(), openings, siblings: Digests::new(hash, siblings) }
    }

    /// The opened leaves, by ascending index. Check that these are the indices you asked for.
    pub fn openings(&self) -> &[Opening] {
        &self.openings
    }

    /// The siblings of the opened paths, level by level from the leaves and left to right. Those
    /// that the verifier can compute are omitted.
    pub fn siblings(&self) -> &[Digest] {
        self.siblings.unpacked()
    }
}

/// The data at one leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub(crate) index: usize,
    pub(crate) data: Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Data {
    Rows(Rows),
    Chunk(Vec<u8>),
}

impl Opening {
    /// The row of the tallest matrix, or the chunk of the file, counted from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// One row of each matrix, or `None` if a file was committed to as bytes.
    pub fn rows(&self) -> Option<&[Vec<U256>]> {
        if let Data::Rows(rows) = &self.data { Some(rows.unpacked()) } else { None }
    }

    /// The chunk's bytes, or `None` if matrices were committed to.
    pub fn chunk(&self) -> Option<&[u8]> {
        if let Data::Chunk(chunk) = &self.data { Some(chunk) } else { None }
    }

    /// Fetches all the rows of each matrix in one call, because each download from a GPU is slow.
    pub(crate) fn of_matrices(
        hash: Hash,
        shape: &Shape,
        matrices: &[Matrix<'_>],
        indices: &[usize],
    ) -> Result<Vec<Self>> {
        let mut opened = vec![PackedRows::default(); indices.len()];
        for (matrix, whole) in matrices.iter().zip(&shape.matrices) {
            let own: Vec<_> = indices.iter().map(|it| it >> shape.level_of(whole.height)).collect();
            let rows = matrix.pick_rows(hash.field()?, &own)?;
            for (opened, row) in opened.iter_mut().zip(rows) {
                opened.push_row(&row.into_iter().collect());
            }
        }
        let opening = |(&index, rows)| Self { index, data: Data::Rows(Rows::new(&rows)) };
        Ok(indices.iter().zip(opened).map(opening).collect())
    }
}

/// Digest `index` of a level, or the zero digest if `index` is beyond the level's end.
pub(crate) fn node_or_zero(hash: Hash, level: &[u8], index: usize) -> &[u8] {
    let size = hash.entry().digest_bytes();
    level.chunks(size).nth(index).unwrap_or(&[0; 64][..size])
}

/// The indices in ascending order, each once.
pub(crate) fn sorted_indices(shape: &Shape, indices: &[usize]) -> Result<Vec<usize>> {
    let mut indices = indices.to_vec();
    indices.sort_unstable();
    indices.dedup();
    require!(!indices.is_empty(), "there must be at least one index to open");
    let (index, last) = (indices[indices.len() - 1], shape.leaves() - 1);
    require!(index <= last, "index {index} is beyond the tree, whose leaves are 0 to {last}");
    Ok(indices)
}
