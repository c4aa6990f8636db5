use core::marker::PhantomData;
use core::ops::Range;
use core::{fmt, slice};

use super::{Challenge, mask, search};
use crate::arch::cast;
use crate::batch::{Backend, GROUP};
use crate::blake3::{Blake3, Blake3Hasher};
use crate::error::LengthError;
use crate::field::Field;
use crate::keccak::{Keccak, KeccakHasher};
use crate::uint::U256;

/// Plonky3's `SerializingChallenger32` or `SerializingChallenger64` over its `HashChallenger`.
///
/// Elements are observed as their [`stored_bytes`](crate::field::stored_bytes), but sampled as
/// canonical values.
#[derive(Clone)]
pub struct ByteChallenger<F> {
    /// The last digest, and all that has been observed since.
    hasher: Hasher,
    backend: Backend,
    digest: [u8; 32],
    /// How many bytes of `digest` are not yet sampled. They are consumed from the end.
    available: usize,
    /// Whether a proof of work first shrinks the transcript to one digest.
    shrinks: bool,
    field: PhantomData<F>,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is no allocator")]
enum Hasher {
    Blake3(Blake3Hasher),
    Keccak(KeccakHasher),
}

impl<F: Field> ByteChallenger<F> {
    /// Starts with an empty transcript, over BLAKE3.
    pub fn blake3(backend: Backend) -> Self {
        let hasher = Hasher::Blake3(Blake3Hasher::new(Blake3::PLAIN, backend));
        Self { hasher, ..Self::keccak256(backend) }
    }

    /// Starts with an empty transcript, over Keccak-256.
    pub fn keccak256(backend: Backend) -> Self {
        let hasher = Hasher::Keccak(KeccakHasher::new(Keccak::KECCAK_256));
        Self { hasher, backend, digest: [0; 32], available: 0, shrinks: true, field: PhantomData }
    }

    /// The challenger of Plonky3 before 0.8, where a witness directly follows what was observed. Each
    /// candidate is then hashed on its own, and there is no [`puzzle`](Self::puzzle) for it.
    #[must_use]
    pub fn without_shrinking(self) -> Self {
        Self { shrinks: false, ..self }
    }

    /// Hashes once more and returns the digest, which binds the whole transcript.
    pub fn finish(&mut self) -> [u8; 32] {
        self.available = 0;
        self.puzzle()
    }

    /// Appends bytes to the transcript: an initial state, or a digest.
    pub fn observe_bytes(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.available = 0;
        }
        match &mut self.hasher {
            Hasher::Blake3(hasher) => hasher.update(bytes),
            Hasher::Keccak(hasher) => hasher.update(bytes),
        }
    }

    /// Whether the hash is BLAKE3, and not Keccak-256.
    pub fn is_blake3(&self) -> bool {
        matches!(self.hasher, Hasher::Blake3(_))
    }

    /// The 32-byte prefix that a proof-of-work witness is hashed after, so that a GPU can do the search.
    pub fn puzzle(&self) -> [u8; 32] {
        let mut shrunk = self.clone();
        shrunk.sample_byte();
        shrunk.digest
    }

    fn sample_byte(&mut self) -> u8 {
        if self.available == 0 {
            let (digest, fresh) = match &self.hasher {
                Hasher::Blake3(hasher) => (hasher.finish(), Self::blake3(self.backend)),
                Hasher::Keccak(hasher) => (hasher.finish(), Self::keccak256(self.backend)),
            };
            *self = Self { shrinks: self.shrinks, ..fresh };
            self.observe_bytes(&digest);
            (self.digest, self.available) = (digest, digest.len());
        }
        self.available -= 1;
        self.digest[self.available]
    }

    /// Samples `F::BYTES` bytes, as a little-endian integer.
    fn sample_word(&mut self) -> [u8; 32] {
        let mut word = [0; 32];
        word[..F::BYTES].fill_with(|| self.sample_byte());
        word
    }
}

impl<F: Field> Challenge<F> for ByteChallenger<F> {
    fn observe(&mut self, elements: &[F]) {
        self.observe_bytes(cast::bytes(elements));
    }

    fn sample(&mut self) -> F {
        loop {
            let mut word = self.sample_word();
            word[F::BYTES - 1] &= 0xff >> (8 * F::BYTES as u32 - F::MODULUS.bits());
            if let Some(element) = F::from_uint(U256::from_le_bytes(word)) {
                return element;
            }
        }
    }

    fn sample_bits(&mut self, bits: usize) -> Result<u64, LengthError> {
        Ok(mask::<F>(bits)? & U256::from_le_bytes(self.sample_word()).to_limbs()[0])
    }

    fn check_witness(&mut self, bits: usize, witness: F) -> Result<bool, LengthError> {
        if mask::<F>(bits)? == 0 {
            return Ok(true);
        }
        if self.shrinks {
            // Then each candidate costs one block.
            self.sample_byte();
        }
        self.observe(&[witness]);
        Ok(self.sample_bits(bits)? == 0)
    }

    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<F>, LengthError> {
        const BATCH: usize = 4 * GROUP;
        let (mask, len) = (mask::<F>(bits)?, 32 + F::BYTES);
        if !self.shrinks {
            let passes = |&witness: &F| self.clone().check_witness(bits, witness) == Ok(true);
            return Ok(search::<F, BATCH>(candidates, |witnesses| {
                witnesses.iter().position(passes)
            }));
        }
        let digest = self.puzzle();
        let (mut messages, mut digests) = ([0; 64 * BATCH], [[0; 32]; BATCH]);
        messages.chunks_exact_mut(len).for_each(|message| message[..32].copy_from_slice(&digest));
        Ok(search::<F, BATCH>(candidates, |witnesses| {
            for (message, witness) in messages.chunks_exact_mut(len).zip(witnesses) {
                message[32..].copy_from_slice(cast::bytes(slice::from_ref(witness)));
            }
            let (messages, digests) =
                (&messages[..witnesses.len() * len], &mut digests[..witnesses.len()]);
            let hashed = if self.is_blake3() {
                Blake3::PLAIN.hash_many(self.backend, messages, len, digests)
            } else {
                Keccak::KECCAK_256.hash_many(self.backend, messages, len, digests)
            };
            hashed.expect("there is a digest for each message");
            digests
                .iter()
                .position(|digest| u64::from_be_bytes(digest.as_chunks().0[3]) & mask == 0)
        }))
    }
}

impl<F: Field> fmt::Debug for ByteChallenger<F> {
    /// Omits the state, which may be secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ByteChallenger").finish_non_exhaustive()
    }
}
