//! The data that a tree commits to: the rows of matrices, or the chunks of a file.

#[cfg(feature = "cuda")]
use std::ops::Range;

use seastack_core::mode::Domain;

use super::Shape;
#[cfg(feature = "cuda")]
use crate::hash::offload::{Job, Role, strings};
use crate::{CHUNK_BYTES, Hash, Matrix, Progress, Result};

pub(crate) trait Leaves: Sync {
    /// Whether data enters the tree at this level.
    fn enter_at(&self, level: usize) -> bool;

    /// Fills `digests` with the hashes of the data that enters the tree at `level`, from node `first` on.
    fn hash(&self, hash: Hash, level: usize, first: usize, digests: &mut [u8]) -> Result<()>;

    /// The bytes of data for each node of level 0, on average.
    fn bytes_per_leaf(&self) -> usize;

    /// The work of levels 0 to `top` over these leaves, for a card.
    #[cfg(feature = "cuda")]
    fn job(&self, hash: Hash, leaves: Range<usize>, top: usize) -> Result<Job<'_>>;
}

pub(crate) struct MatrixLeaves<'a> {
    /// For each level, the matrices that enter there in the order given, and their total bytes per row.
    levels: Vec<(Vec<&'a Matrix<'a>>, usize)>,
    progress: Progress<'a>,
}

impl<'a> MatrixLeaves<'a> {
    /// For the levels above those where data enters.
    pub const NONE: Self = Self { levels: Vec::new(), progress: &|_| {} };

    /// `matrices` may be the whole matrices of `shape`, or the same aligned part of each.
    pub fn new(
        hash: Hash,
        shape: &Shape,
        matrices: &'a [Matrix<'a>],
        progress: Progress<'a>,
    ) -> Result<Self> {
        let element_bytes = hash.field()?.element_bytes;
        let mut levels = Vec::new();
        for (matrix, whole) in matrices.iter().zip(&shape.matrices) {
            let level = shape.level_of(whole.height);
            levels.resize(levels.len().max(level + 1), (Vec::new(), 0));
            levels[level].0.push(matrix);
            levels[level].1 += matrix.dimensions.width * element_bytes;
        }
        Ok(Self { levels, progress })
    }
}

impl Leaves for MatrixLeaves<'_> {
    fn enter_at(&self, level: usize) -> bool {
        self.levels.get(level).is_some_and(|(matrices, _)| !matrices.is_empty())
    }

    fn hash(&self, hash: Hash, level: usize, first: usize, digests: &mut [u8]) -> Result<()> {
        let (matrices, row_bytes) = &self.levels[level];
        hash.operations.hash_rows(hash.backend(), None, matrices, first, digests)?;
        (self.progress)((digests.len() / hash.entry().digest_bytes()) as u64 * *row_bytes as u64);
        Ok(())
    }

    fn bytes_per_leaf(&self) -> usize {
        self.levels.iter().enumerate().map(|(level, (_, row_bytes))| row_bytes >> level).sum()
    }

    #[cfg(feature = "cuda")]
    fn job(&self, hash: Hash, leaves: Range<usize>, top: usize) -> Result<Job<'_>> {
        let (field, mut sources) = (hash.field()?, Vec::new());
        for (level, (matrices, _)) in self.levels.iter().enumerate().take(top + 1) {
            sources.extend(matrices.iter().map(|matrix| matrix.source(field, level)));
        }
        Ok(Job { sources, ..hash.job(Role::Leaves, leaves, top, self.progress) })
    }
}

/// Consecutive chunks of a file. Only the file's last may be short, or empty.
pub(crate) struct Chunks<'a> {
    pub bytes: &'a [u8],
    /// The index of the chunk that `bytes` starts with.
    pub first: usize,
    pub progress: Progress<'a>,
}

impl Leaves for Chunks<'_> {
    fn enter_at(&self, level: usize) -> bool {
        level == 0
    }

    fn hash(&self, hash: Hash, _: usize, first: usize, digests: &mut [u8]) -> Result<()> {
        let digest_bytes = hash.entry().digest_bytes();
        let bytes = &self.bytes[(first - self.first) * CHUNK_BYTES..];
        let bytes = &bytes[..bytes.len().min(digests.len() / digest_bytes * CHUNK_BYTES)];
        let (whole, short) = bytes.split_at(bytes.len() / CHUNK_BYTES * CHUNK_BYTES);
        let (digests, last) = digests.split_at_mut(whole.len() / CHUNK_BYTES * digest_bytes);
        hash.hash_strings(Domain::FileLeaf, whole, CHUNK_BYTES, digests)?;
        hash.hash_strings(Domain::FileLeaf, short, short.len(), last)?;
        (self.progress)(bytes.len() as u64);
        Ok(())
    }

    fn bytes_per_leaf(&self) -> usize {
        CHUNK_BYTES
    }

    /// The GPU hashes only whole chunks, so the CPU hashes a short last one.
    #[cfg(feature = "cuda")]
    fn job(&self, hash: Hash, leaves: Range<usize>, top: usize) -> Result<Job<'_>> {
        let (bytes, mut last_leaf) =
            (&self.bytes[(leaves.start - self.first) * CHUNK_BYTES..], None);
        if bytes.len() < leaves.len() * CHUNK_BYTES {
            let mut digest = vec![0; hash.entry().digest_bytes()];
            Self { progress: &|_| {}, ..*self }.hash(hash, 0, leaves.end - 1, &mut digest)?;
            last_leaf = digest.try_into().ok().zip(Some((bytes.len() % CHUNK_BYTES) as u64));
        }
        let job = hash.job(Role::Strings(Domain::FileLeaf), 0..leaves.len(), top, self.progress);
        Ok(Job { sources: vec![strings(bytes, CHUNK_BYTES)], last_leaf, ..job })
    }
}

/// Binds a file's length, and with it the shape of its tree, to the tree's top node.
pub(crate) fn file_root(hash: Hash, length: u64, top: &[u8]) -> Result<Vec<u8>> {
    let message = [&length.to_le_bytes(), top].concat();
    let mut root = vec![0; top.len()];
    hash.hash_strings(Domain::FileRoot, &message, message.len(), &mut root)?;
    Ok(root)
}
