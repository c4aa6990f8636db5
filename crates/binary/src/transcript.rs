//! Fiat-Shamir. The state is a key of BLAKE3, and each step replaces it with the keyed hash of some bytes and a tag.

use rayon::prelude::*;
use seastack_core::binary::Gf128;
use seastack_core::{Backend, Blake3, Blake3Hasher};

use crate::error::{ensure, error};
use crate::{Digest, Result};

const MESSAGE: u8 = 0;
const CHALLENGE: u8 = 1;
const WORK: u8 = 2;

/// From this message on a transcript takes in nothing, so a test can change a later one and hold the challenges.
#[cfg(test)]
pub(crate) const DEAF: Digest = [0xde; 32];

/// The nonces that one thread tries at a time.
const NONCES: usize = 256;

#[derive(Clone)]
pub(crate) struct Transcript {
    backend: Backend,
    state: Digest,
    #[cfg(test)]
    is_deaf: bool,
}

impl Transcript {
    pub fn new(backend: Backend) -> Self {
        Self {
            backend,
            state: *b"seastack binary proof, version 1",
            #[cfg(test)]
            is_deaf: false,
        }
    }

    fn step(&mut self, bytes: &[u8], tag: u8) {
        let mut hasher = Blake3Hasher::new(Blake3::keyed(&self.state), self.backend);
        hasher.update(bytes);
        hasher.update(&[tag]);
        self.state = hasher.finish();
    }

    pub fn absorb(&mut self, bytes: &[u8]) {
        #[cfg(test)]
        if self.is_deaf || bytes == DEAF {
            return self.is_deaf = true;
        }
        self.step(bytes, MESSAGE);
    }

    pub fn challenge(&mut self) -> Gf128 {
        self.step(&[], CHALLENGE);
        element(&self.state[..16])
    }

    pub fn challenges(&mut self, count: usize) -> Vec<Gf128> {
        (0..count).map(|_| self.challenge()).collect()
    }

    /// Draws so many leaves of a tree, and returns each once, in order. No tree has more than 2^32, so the remainder
    /// is off uniform by a factor below `1 + 2^-96`.
    pub fn queries(&mut self, count: usize, leaves: usize) -> Vec<usize> {
        let leaf = |challenge: Gf128| (challenge.bits() % leaves as u128) as usize;
        let mut queries: Vec<_> = self.challenges(count).into_iter().map(leaf).collect();
        queries.sort_unstable();
        queries.dedup();
        queries
    }
}

pub(crate) fn element(bytes: &[u8]) -> Gf128 {
    Gf128::new(u128::from_le_bytes(bytes.try_into().expect("an element has 16 bytes")))
}

fn shows_work(state: &Digest, bits: usize) -> bool {
    element(&state[16..]).bits().trailing_zeros() as usize >= bits
}

/// The prover's end.
pub(crate) struct Writer {
    pub transcript: Transcript,
    pub proof: Vec<u8>,
}

impl Writer {
    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.transcript.absorb(bytes);
        self.proof.extend(bytes);
    }

    pub fn send(&mut self, elements: &[Gf128]) {
        self.send_bytes(
            &elements.iter().flat_map(|it| it.bits().to_le_bytes()).collect::<Vec<_>>(),
        );
    }

    /// Sends the lowest nonce that shows so many bits of work, unless they are none.
    pub fn grind(&mut self, bits: usize) {
        if bits == 0 {
            return;
        }
        let (hash, backend) = (Blake3::keyed(&self.transcript.state), self.transcript.backend);
        let try_batch = |batch: usize| {
            let (mut messages, mut states) = ([[WORK; 9]; NONCES], [[0; 32]; NONCES]);
            for (message, nonce) in messages.iter_mut().zip((batch * NONCES) as u64..) {
                message[..8].copy_from_slice(&nonce.to_le_bytes());
            }
            let hashed = hash.hash_many(backend, messages.as_flattened(), 9, &mut states);
            hashed.expect("there is a state for each message");
            Some((batch * NONCES + states.iter().position(|it| shows_work(it, bits))?) as u64)
        };
        // A wave is a quarter of the expected work, so little of the last is wasted.
        let wave = (1usize << bits).div_ceil(4 * NONCES);
        let try_wave = |n: usize| {
            (n * wave..(n + 1) * wave).into_par_iter().with_min_len(4).filter_map(try_batch).min()
        };
        let nonce = (0..).find_map(try_wave).expect("the waves do not end").to_le_bytes();
        self.transcript.step(&nonce, WORK);
        self.proof.extend(nonce);
    }

    /// A round of a sumcheck: its polynomial's value at 1 and its leading coefficient. It returns the challenge.
    pub fn round(&mut self, polynomial: [Gf128; 2], grinding: usize) -> Gf128 {
        self.send(&polynomial);
        self.grind(grinding);
        self.transcript.challenge()
    }
}

/// The verifier's end.
pub(crate) struct Reader<'a> {
    pub transcript: Transcript,
    pub rest: &'a [u8],
}

/// Takes so many bytes off the front of `file`.
pub(crate) fn take<'a>(file: &mut &'a [u8], len: usize) -> Result<&'a [u8]> {
    file.split_off(..len).ok_or_else(|| error!(InvalidProof, "the file is truncated"))
}

impl<'a> Reader<'a> {
    pub fn read_bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        take(&mut self.rest, len).inspect(|bytes| self.transcript.absorb(bytes))
    }

    pub fn read(&mut self, count: usize) -> Result<Vec<Gf128>> {
        Ok(self.read_bytes(16 * count)?.chunks(16).map(element).collect())
    }

    pub fn check_work(&mut self, bits: usize) -> Result<()> {
        if bits > 0 {
            self.transcript.step(take(&mut self.rest, 8)?, WORK);
            ensure!(
                shows_work(&self.transcript.state, bits),
                InvalidProof,
                "a proof of work is wrong"
            );
        }
        Ok(())
    }

    /// A round of a sumcheck. `claim` is a quadratic's value at 0, plus `weight` times that at 1. It becomes the value
    /// at the challenge, which is returned.
    pub fn round(&mut self, claim: &mut Gf128, weight: Gf128, grinding: usize) -> Result<Gf128> {
        let sent = self.read(2)?;
        self.check_work(grinding)?;
        let at = self.transcript.challenge();
        *claim = quadratic([*claim + weight * sent[0], sent[0], sent[1]], at);
        Ok(at)
    }
}

/// The value at `at` of the quadratic with these values at 0 and 1, and this leading coefficient.
pub(crate) fn quadratic([at_zero, at_one, leading]: [Gf128; 3], at: Gf128) -> Gf128 {
    at_zero + at * (at_zero + at_one + leading + at * leading)
}
