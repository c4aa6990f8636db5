//! BLAKE3 with a 32-byte digest, built for many inputs of one length: the rows of a matrix, or the
//! pairs of digests in a level of a tree.

pub(crate) mod compress;
mod hasher;
mod pieces;

pub use hasher::Blake3Hasher;

use self::compress::{CHUNK_END, CHUNK_START, IV, KEYED_HASH, PARENT, ROOT};
use self::pieces::Pieces;
use crate::batch::{Backend, GROUP};
use crate::error::LengthError;

const CHUNK_LEN: usize = 1024;

/// BLAKE3, plain or keyed.
///
/// ```
/// use seastack_core::{Backend, Blake3};
///
/// let mut digests = [[0; 32]; 2];
/// Blake3::PLAIN.hash_many(Backend::best(), b"onetwo", 3, &mut digests)?;
/// assert_eq!(digests[1], Blake3::PLAIN.hash(b"two"));
/// # Ok::<(), seastack_core::LengthError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Blake3 {
    key: [u32; 8],
    flags: u32,
}

impl Blake3 {
    /// The ordinary hash.
    pub const PLAIN: Self = Self { key: IV, flags: 0 };

    /// The keyed hash.
    pub const fn keyed(key: &[u8; 32]) -> Self {
        let mut words = [0; 8];
        let mut i = 0;
        while i < 8 {
            words[i] = u32::from_le_bytes(key.as_chunks().0[i]);
            i += 1;
        }
        Self { key: words, flags: KEYED_HASH }
    }

    /// Hashes one input.
    pub fn hash(&self, input: &[u8]) -> [u8; 32] {
        let mut digest = [[0; 32]];
        self.subtrees(Backend::PORTABLE, input, input.len(), 0..input.len(), ROOT, &mut digest);
        digest[0]
    }

    /// Hashes `digests.len()` consecutive inputs of `len` bytes each.
    ///
    /// To hash rows as Plonky3's `SerializingHasher` does, pass their
    /// [`stored_bytes`](crate::field::stored_bytes).
    pub fn hash_many(
        &self,
        backend: Backend,
        inputs: &[u8],
        len: usize,
        digests: &mut [[u8; 32]],
    ) -> Result<(), LengthError> {
        LengthError::check("input bytes", inputs.len(), digests.len().saturating_mul(len))?;
        let batch = if len <= CHUNK_LEN { digests.len().max(1) } else { GROUP };
        for (index, digests) in digests.chunks_mut(batch).enumerate() {
            self.subtrees(backend, &inputs[index * batch * len..], len, 0..len, ROOT, digests);
        }
        Ok(())
    }

    /// As [`hash_many`](Self::hash_many), for inputs that come in `count` parts of `len` bytes each. This is part `index`
    /// of them all, and `states` are their digests after the last.
    ///
    /// It panics unless a part is whole blocks of 64 bytes, and an input at most 1024 bytes.
    #[cfg(feature = "binary")]
    #[doc(hidden)]
    pub fn hash_part(
        &self,
        backend: Backend,
        parts: &[u8],
        len: usize,
        (index, count): (usize, usize),
        states: &mut [[u8; 32]],
    ) {
        assert!(
            len.is_multiple_of(64) && len * count <= CHUNK_LEN && parts.len() == len * states.len()
        );
        let mut pieces = self.chunks(parts, len, len, 0, ROOT);
        if index > 0 {
            (pieces.key, pieces.flags[0]) = (None, self.flags);
        }
        if index + 1 < count {
            pieces.flags[2] = self.flags;
        }
        pieces.hash(backend, states);
    }

    /// Hashes the byte range `span` of each input as one subtree. If it covers several chunks,
    /// there may be at most [`GROUP`] inputs.
    fn subtrees(
        &self,
        backend: Backend,
        inputs: &[u8],
        stride: usize,
        span: core::ops::Range<usize>,
        root: u32,
        out: &mut [[u8; 32]],
    ) {
        if span.len() <= CHUNK_LEN {
            let counter = (span.start / CHUNK_LEN) as u64;
            return self
                .chunks(&inputs[span.start..], stride, span.len(), counter, root)
                .hash(backend, out);
        }
        // The left subtree gets the largest power of two that is below the length.
        let middle = span.start + (1 << (span.len() - 1).ilog2());
        let mut children = [[[0; 32]; 2]; GROUP];
        for (side, half) in [span.start..middle, middle..span.end].into_iter().enumerate() {
            self.subtrees(backend, inputs, stride, half, 0, out);
            children.iter_mut().zip(&*out).for_each(|(pair, child)| pair[side] = *child);
        }
        self.parents(children.as_flattened(), root).hash(backend, out);
    }

    fn chunks<'a>(
        &'a self,
        bytes: &'a [u8],
        stride: usize,
        len: usize,
        counter: u64,
        root: u32,
    ) -> Pieces<'a> {
        let flags = [self.flags | CHUNK_START, self.flags, self.flags | CHUNK_END | root];
        Pieces { key: Some(&self.key), bytes, stride, len, counter, counter_step: 0, flags }
    }

    fn parents<'a>(&'a self, children: &'a [[u8; 32]], root: u32) -> Pieces<'a> {
        Pieces {
            flags: [self.flags | PARENT | root; 3],
            ..self.chunks(children.as_flattened(), 64, 64, 0, 0)
        }
    }
}

impl core::fmt::Debug for Blake3 {
    /// Omits the secret key.
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Blake3").finish_non_exhaustive()
    }
}
