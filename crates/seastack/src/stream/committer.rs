use std::io::{self, Read, Write};
use std::mem;
use std::sync::atomic::AtomicBool;

use super::pages::PageWriter;
use super::{WINDOW_LEAVES, WINDOW_LEVEL, tree_file};
use crate::error::require;
use crate::merkle::{Builder, Chunks, Levels, MatrixLeaves, Shape};
use crate::{CHUNK_BYTES, Commitment, Hash, Matrix, Progress, Result, Tree};

/// Commits to bytes or matrices of any size without holding their tree in memory.
///
/// ```
/// use seastack::{Committer, Hash};
///
/// let commitment = Committer::new(Hash::default()).commit_bytes(&b"any reader will do"[..])?;
/// assert_eq!(commitment.byte_length(), Some(18));
/// # Ok::<(), seastack::Error>(())
/// ```
pub struct Committer<'a> {
    hash: Hash,
    cap_height: usize,
    tree: Option<&'a mut dyn Write>,
    progress: Progress<'a>,
    stop: Option<&'a AtomicBool>,
}

impl<'a> Committer<'a> {
    /// A committer with no cap that keeps no tree.
    pub fn new(hash: Hash) -> Self {
        Self { hash, cap_height: 0, tree: None, progress: &|_| {}, stop: None }
    }

    /// Commits to the level `cap_height` below the root, which shortens each path by that many
    /// digests. Only for matrices, and none of them may be shorter than the cap.
    #[must_use]
    pub fn cap_height(self, cap_height: usize) -> Self {
        Self { cap_height, ..self }
    }

    /// Also writes the tree, which [`TreeFile`](crate::TreeFile) reads to make proofs.
    #[must_use]
    pub fn write_tree(self, tree: &'a mut dyn Write) -> Self {
        Self { tree: Some(tree), ..self }
    }

    /// Calls `progress`, from any thread, with the number of further bytes hashed. A matrix counts as the
    /// canonical encoding of its elements. Work that the CPU redoes after a GPU failure is counted twice.
    #[must_use]
    pub fn on_progress(self, progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Fails as [`Stopped`](crate::ErrorKind::Stopped) soon after another thread sets the flag.
    #[must_use]
    pub fn stop_when(self, flag: &'a AtomicBool) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Builds the whole tree in memory, as [`Tree::commit`] does. It is an error after `write_tree`.
    pub fn build_tree<'m>(self, matrices: impl Into<Vec<Matrix<'m>>>) -> Result<Tree<'m>> {
        require!(self.tree.is_none(), "a tree is kept in memory or written, not both");
        Tree::build(self.hash, matrices.into(), self.cap_height, self.progress, self.stop)
    }

    /// Computes the same commitment as [`Tree`](crate::Tree), without keeping the tree in memory.
    pub fn commit_matrices(self, matrices: &[Matrix<'_>]) -> Result<Commitment> {
        let shape = Shape::of(matrices, self.cap_height)?;
        let leaves = MatrixLeaves::new(self.hash, &shape, matrices, self.progress)?;
        let mut windows = Windows::new(self.hash, self.tree)?;
        let top = shape.depth().min(WINDOW_LEVEL);
        let builder = Builder { hash: self.hash, leaves: &leaves, stop: self.stop };
        let count = if builder.may_use_card(shape.leaves()) { CARD_WINDOWS } else { 1 };
        let span = count * WINDOW_LEAVES;
        let lowest = if windows.tree.is_some() { 0 } else { top.min(shape.cap_level()) };
        for first in (0..shape.leaves()).step_by(span) {
            let range = first..shape.leaves().min(first + span);
            builder.build(range, lowest, top, &mut windows.levels)?;
            windows.save(&shape)?;
        }
        windows.finish(shape, &leaves)
    }

    /// Commits to everything that `input` gives, as chunks of [`CHUNK_BYTES`].
    ///
    /// Wrap a file in an [`UnchangedFile`](crate::UnchangedFile), so that a concurrent write to it
    /// is an error.
    pub fn commit_bytes(self, mut input: impl Read) -> Result<Commitment> {
        self.commit_stream(&mut input)
    }

    fn commit_stream(self, input: &mut dyn Read) -> Result<Commitment> {
        require!(self.cap_height == 0, "only a commitment to matrices can have a cap");
        let mut windows = Windows::new(self.hash, self.tree)?;
        let (mut bytes, mut next) = (Vec::new(), Vec::new());
        read_window(input, &mut bytes)?;
        let (mut length, mut first) = (0, 0);
        while first == 0 || !bytes.is_empty() {
            let count = bytes.len().div_ceil(CHUNK_BYTES).max(1);
            length += bytes.len() as u64;
            let so_far = Shape::of_bytes(length)?;
            let top = so_far.depth().min(WINDOW_LEVEL);
            let chunks = Chunks { bytes: &bytes, first, progress: self.progress };
            let builder = Builder { hash: self.hash, leaves: &chunks, stop: self.stop };
            if bytes.len() < WINDOW_BYTES {
                next.clear();
                builder.build(first..first + count, 0, top, &mut windows.levels)?;
            } else {
                // This thread reads the next window while the pool hashes this one.
                let (levels, mut built) = (&mut windows.levels, Ok(()));
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| built = builder.build(first..first + count, 0, top, levels));
                    read_window(input, &mut next)
                })?;
                built?;
            }
            windows.save(&so_far)?;
            first += count;
            mem::swap(&mut bytes, &mut next);
        }
        windows.finish(Shape::of_bytes(length)?, &MatrixLeaves::NONE)
    }
}

/// A GPU needs large batches, so it builds this many windows at once. Their nodes take 64 MiB.
const CARD_WINDOWS: usize = 64;

const WINDOW_BYTES: usize = WINDOW_LEAVES * CHUNK_BYTES;

/// Replaces the bytes of `window` with a whole window of input, unless the input ends first.
fn read_window(input: &mut dyn Read, window: &mut Vec<u8>) -> io::Result<()> {
    if window.len() < WINDOW_BYTES {
        window.clear();
        window.reserve_exact(WINDOW_BYTES);
        return input.take(WINDOW_BYTES as u64).read_to_end(window).map(drop);
    }
    // Overwrite the used buffer directly. With most readers, `read_to_end` would first zero it.
    let mut filled = 0;
    while filled < WINDOW_BYTES {
        match input.read(&mut window[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    window.truncate(filled);
    Ok(())
}

/// What is kept from one window to the next.
struct Windows<'a> {
    hash: Hash,
    /// The subtrees of the current windows, side by side.
    levels: Levels,
    tops: Vec<u8>,
    /// The nodes of the cap's level, if that lies within the windows.
    cap: Vec<u8>,
    tree: Option<PageWriter<'a>>,
}

impl<'a> Windows<'a> {
    fn new(hash: Hash, tree: Option<&'a mut dyn Write>) -> Result<Self> {
        let tree = tree.map(tree_file::start).transpose()?;
        Ok(Self { hash, levels: Levels::new(), tops: Vec::new(), cap: Vec::new(), tree })
    }

    fn save(&mut self, shape: &Shape) -> Result<()> {
        let top = shape.depth().min(WINDOW_LEVEL);
        if shape.cap_level() <= top {
            self.cap.extend_from_slice(self.levels.level(shape.cap_level()));
        }
        self.tops.extend_from_slice(self.levels.level(top));
        let Some(tree) = &mut self.tree else { return Ok(()) };
        let size = self.hash.entry().digest_bytes();
        for window in 0..self.levels.level(top).len() / size {
            for level in 0..=top {
                let mut parts = self.levels.level(level).chunks(size << (top - level));
                tree.write(parts.nth(window).unwrap_or_default())?;
            }
        }
        Ok(())
    }

    /// Builds the levels above the windows, of which there are none if there was only one window.
    fn finish(self, shape: Shape, leaves: &MatrixLeaves<'_>) -> Result<Commitment> {
        let upper =
            Builder { hash: self.hash, leaves, stop: None }.finish(WINDOW_LEVEL, &self.tops)?;
        let above = shape.cap_level().checked_sub(WINDOW_LEVEL + 1);
        let cap = above.map_or(&self.cap[..], |level| upper.level(level));
        let commitment = Commitment::over(self.hash, shape, cap)?;
        if let Some(mut tree) = self.tree {
            tree.write(upper.as_bytes())?;
            tree_file::finish(tree, &commitment)?;
        }
        Ok(commitment)
    }
}
