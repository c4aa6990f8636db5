//! Incremental hashing of one long input.

use super::compress::ROOT;
use super::pieces::Pieces;
use super::{Blake3, CHUNK_LEN};
use crate::batch::{Backend, GROUP};

/// How many chunks are hashed before their parents, so that the lower levels of those fill vectors too.
const BATCH: usize = if GROUP == 1 { 1 } else { 64 };

/// Incremental [`Blake3`].
#[derive(Clone)]
pub struct Blake3Hasher {
    hash: Blake3,
    backend: Backend,
    /// The last chunk so far. A full one is not compressed until more input comes, as it may be the root.
    chunk: [u8; CHUNK_LEN],
    chunk_len: usize,
    chunks_done: u64,
    /// If bit `i` of `chunks_done` is set, item `i` is a complete subtree of `2^i` chunks.
    subtrees: [[u8; 32]; 54],
}

impl Blake3Hasher {
    /// Starts with no input.
    pub fn new(hash: Blake3, backend: Backend) -> Self {
        Self {
            hash,
            backend,
            chunk: [0; CHUNK_LEN],
            chunk_len: 0,
            chunks_done: 0,
            subtrees: [[0; 32]; 54],
        }
    }

    /// Appends bytes. The digest does not depend on how the input is split across calls.
    pub fn update(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(CHUNK_LEN - self.chunk_len));
        if rest.is_empty() {
            self.chunk[self.chunk_len..][..head.len()].copy_from_slice(head);
            self.chunk_len += head.len();
            return;
        }
        let rest = if self.chunk_len == 0 {
            bytes
        } else {
            let mut waiting = self.chunk;
            waiting[self.chunk_len..].copy_from_slice(head);
            self.push_chunks(&waiting);
            rest
        };
        let (whole, tail) = rest.split_at((rest.len() - 1) / CHUNK_LEN * CHUNK_LEN);
        whole.chunks(BATCH * CHUNK_LEN).for_each(|batch| self.push_chunks(batch));
        self.chunk[..tail.len()].copy_from_slice(tail);
        self.chunk_len = tail.len();
    }

    /// The digest of the input so far.
    pub fn finish(&self) -> [u8; 32] {
        let root_if_none = |subtrees| if subtrees == 0 { ROOT } else { 0 };
        let (mut node, mut subtrees) = ([[0; 32]], self.chunks_done);
        self.hash
            .chunks(&self.chunk, 0, self.chunk_len, self.chunks_done, root_if_none(subtrees))
            .hash(self.backend, &mut node);
        while subtrees != 0 {
            let children = [self.subtrees[subtrees.trailing_zeros() as usize], node[0]];
            subtrees &= subtrees - 1;
            self.hash.parents(&children, root_if_none(subtrees)).hash(self.backend, &mut node);
        }
        node[0]
    }

    /// Hashes up to [`BATCH`] chunks, and then their ancestors a level at a time.
    fn push_chunks(&mut self, chunks: &[u8]) {
        let (done, mut count) = (self.chunks_done, chunks.len() / CHUNK_LEN);
        self.chunks_done += count as u64;
        // The new nodes of a level start at 1, after room for the subtree that waits on that level.
        let (mut nodes, mut parents) = ([[0; 32]; BATCH + 1], [[0; 32]; BATCH.div_ceil(2)]);
        let pieces = self.hash.chunks(chunks, CHUNK_LEN, CHUNK_LEN, done, 0);
        Pieces { counter_step: 1, ..pieces }.hash(self.backend, &mut nodes[1..=count]);
        for (level, subtree) in self.subtrees.iter_mut().enumerate() {
            nodes[0] = *subtree;
            let children = &nodes[usize::from(done >> level & 1 == 0)..=count];
            if children.len() % 2 == 1 {
                *subtree = nodes[count];
            }
            count = children.len() / 2;
            if count == 0 {
                return;
            }
            self.hash.parents(children, 0).hash(self.backend, &mut parents[..count]);
            nodes[1..=count].copy_from_slice(&parents[..count]);
        }
    }
}

impl core::fmt::Debug for Blake3Hasher {
    /// Omits the input, which may be secret.
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Blake3Hasher").finish_non_exhaustive()
    }
}
