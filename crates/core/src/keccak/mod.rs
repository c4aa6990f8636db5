//! The Keccak hashes with a rate of 136 bytes and a 32-byte digest, built for many inputs of one
//! length.

mod hasher;
pub(crate) mod permutation;

pub use hasher::KeccakHasher;

use crate::arch::{Bits, Longs};
use crate::batch::{Backend, GROUP, Kernel, Simd};
use crate::error::LengthError;

const RATE: usize = 136;

/// Keccak-256, SHA3-256, or Plonky3's sponge over Keccak-f.
///
/// ```
/// use seastack_core::{Backend, Keccak};
///
/// let mut digests = [[0; 32]; 2];
/// Keccak::SHA3_256.hash_many(Backend::best(), b"onetwo", 3, &mut digests)?;
/// assert_eq!(digests[1], Keccak::SHA3_256.hash(b"two"));
/// # Ok::<(), seastack_core::LengthError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keccak {
    /// The first padding byte. `None` selects the padding-free sponge, whose blocks overwrite the state.
    padding: Option<u8>,
}

impl Keccak {
    /// Keccak-256 as submitted, which Ethereum uses.
    pub const KECCAK_256: Self = Self { padding: Some(0x01) };

    /// SHA3-256.
    pub const SHA3_256: Self = Self { padding: Some(0x06) };

    /// Plonky3's `PaddingFreeSponge<KeccakF, 25, 17, 4>`, over the input as little-endian 64-bit
    /// words, the last filled with zeros.
    ///
    /// It does not bind the length, so it resists collisions only among inputs of one length.
    pub const PADDING_FREE: Self = Self { padding: None };

    /// The first byte of the padding, if there is any.
    pub const fn padding(self) -> Option<u8> {
        self.padding
    }

    /// Hashes one input.
    pub fn hash(&self, input: &[u8]) -> [u8; 32] {
        let mut hasher = KeccakHasher::new(*self);
        hasher.update(input);
        hasher.finish()
    }

    /// Hashes `digests.len()` consecutive inputs of `len` bytes each.
    pub fn hash_many(
        &self,
        backend: Backend,
        inputs: &[u8],
        len: usize,
        digests: &mut [[u8; 32]],
    ) -> Result<(), LengthError> {
        LengthError::check("input bytes", inputs.len(), digests.len().saturating_mul(len))?;
        backend.for_count(digests.len()).run(HashMany { hash: *self, inputs, len, digests });
        Ok(())
    }

    /// Absorbs `len <= RATE` bytes from each of `count` inputs, which start `stride` apart. A short
    /// block is the last. Returns whether a permutation must follow.
    #[inline(always)]
    fn absorb<W: Longs>(
        self,
        state: &mut [W; 25],
        inputs: &[u8],
        stride: usize,
        len: usize,
        count: usize,
    ) -> bool {
        let simd = state[0].simd();
        let mut lanes = [[0; 8]; GROUP];
        let words =
            if self.padding.is_some() && len < RATE { len / 8 + 1 } else { len.div_ceil(8) };
        let fours = if count == W::BYTES / 8 { len / 32 } else { 0 };
        for (index, words) in state.as_chunks_mut::<4>().0[..fours].iter_mut().enumerate() {
            let blocks = W::load_long_columns(simd, &inputs[32 * index..], stride);
            for (word, block) in words.iter_mut().zip(blocks) {
                *word = if self.padding.is_some() { word.xor(block) } else { block };
            }
        }
        for (index, word) in (4 * fours..).zip(&mut state[4 * fours..words]) {
            let present = (len - 8 * index).min(8);
            for (lane, bytes) in lanes[..W::BYTES / 8].iter_mut().enumerate().take(count) {
                let input = &inputs[lane * stride + 8 * index..];
                *bytes = match input.first_chunk() {
                    Some(&whole) if present == 8 => whole,
                    _ => self.last_word(&input[..present]),
                };
            }
            let block = W::load(simd, lanes.as_flattened());
            *word = if self.padding.is_some() { word.xor(block) } else { block };
        }
        if self.padding.is_some() && len < RATE {
            let end = W::load(simd, [(1u64 << 63).to_le_bytes(); GROUP].as_flattened());
            state[RATE / 8 - 1] = state[RATE / 8 - 1].xor(end);
        }
        words > 0
    }

    #[inline(always)]
    fn last_word(self, bytes: &[u8]) -> [u8; 8] {
        let mut word = u64::from(self.padding.unwrap_or(0));
        for &byte in bytes.iter().rev() {
            word = word << 8 | u64::from(byte);
        }
        word.to_le_bytes()
    }
}

struct HashMany<'a> {
    hash: Keccak,
    inputs: &'a [u8],
    len: usize,
    digests: &'a mut [[u8; 32]],
}

impl Kernel for HashMany<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { hash, inputs, len, digests } = self;
        let lanes = S::Longs::BYTES / 8;
        for (group, digests) in digests.chunks_mut(lanes).enumerate() {
            let mut state = [S::Longs::load(simd, &[0; 8 * GROUP]); 25];
            for done in (0..=len).step_by(RATE) {
                let block = &inputs[group * lanes * len + done..];
                // Prefetch the same block of the next group's inputs.
                for lane in lanes..2 * lanes {
                    simd.prefetch(block, lane * len);
                    simd.prefetch(block, lane * len + 64);
                }
                if hash.absorb(&mut state, block, len, (len - done).min(RATE), digests.len()) {
                    permutation::permute(&mut state);
                }
            }
            for word in 0..4 {
                let mut bytes = [[0; 8]; GROUP];
                state[word].store(bytes.as_flattened_mut());
                for (digest, bytes) in digests.iter_mut().zip(bytes) {
                    digest.as_chunks_mut().0[word] = bytes;
                }
            }
        }
    }
}
