//! Plonky3's Fiat-Shamir transcripts.

use num_bigint::BigUint;

use crate::bytewise::{ByteHash, serialise};
use crate::field::Field;
use crate::sponge::{Sponge, zero_filled};

/// `DuplexChallenger` over a permutation, or `SerializingChallenger` over a byte hash.
#[derive(Clone)]
pub struct Challenger {
    field: Field,
    transcript: Transcript,
}

#[derive(Clone)]
enum Transcript {
    Duplex(Duplex),
    Chained(Chained),
}

impl Challenger {
    pub(crate) fn duplex(sponge: &Sponge) -> Challenger {
        let state = sponge.start(0u8);
        let duplex = Duplex { sponge: sponge.clone(), state, queue: vec![], outputs: vec![] };
        Challenger { field: sponge.field.clone(), transcript: Transcript::Duplex(duplex) }
    }

    pub(crate) fn chained(hash: ByteHash, field: &Field, initial_state: &[u8]) -> Challenger {
        let chained = Chained { hash, buffer: initial_state.to_vec(), outputs: vec![] };
        Challenger { field: field.clone(), transcript: Transcript::Chained(chained) }
    }

    /// Observes each element in turn, so an empty list changes nothing.
    pub fn observe(&mut self, elements: &[BigUint]) {
        self.field.assert_canonical(elements);
        match &mut self.transcript {
            Transcript::Duplex(duplex) => duplex.observe(elements),
            Transcript::Chained(chained) => chained.observe(&serialise(&self.field, elements)),
        }
    }

    /// Observes a digest of the same model: its elements, or else its bytes.
    pub fn observe_digest(&mut self, digest: &[u8]) {
        match &mut self.transcript {
            Transcript::Duplex(duplex) => duplex.observe(&self.field.decode(digest)),
            Transcript::Chained(chained) => chained.observe(digest),
        }
    }

    /// The next element.
    pub fn sample(&mut self) -> BigUint {
        let bound = BigUint::from(1u8) << self.field.bits();
        loop {
            let candidate = self.word() % &bound;
            if candidate < self.field.p {
                return candidate;
            }
        }
    }

    /// The low `bits` bits of the next word. They must be fewer than the field has, and than 64.
    pub fn sample_bits(&mut self, bits: usize) -> u64 {
        assert!(bits < self.field.bits().min(64), "too many bits");
        (self.word() % (1u64 << bits)).try_into().unwrap()
    }

    /// Whether `witness` is a proof of work of `bits` bits.
    pub fn check_witness(&mut self, bits: usize, witness: &BigUint) -> bool {
        if bits == 0 {
            return true;
        }
        if let Transcript::Chained(chained) = &mut self.transcript {
            chained.sample();
        }
        self.observe(std::slice::from_ref(witness));
        self.sample_bits(bits) == 0
    }

    /// One lane, or as many bytes as an element has.
    fn word(&mut self) -> BigUint {
        match &mut self.transcript {
            Transcript::Duplex(duplex) => duplex.sample(),
            Transcript::Chained(chained) => {
                let bytes: Vec<_> =
                    (0..self.field.element_len()).map(|_| chained.sample()).collect();
                BigUint::from_bytes_le(&bytes)
            }
        }
    }
}

#[derive(Clone)]
struct Duplex {
    sponge: Sponge,
    state: Vec<BigUint>,
    queue: Vec<BigUint>,
    outputs: Vec<BigUint>,
}

impl Duplex {
    fn observe(&mut self, elements: &[BigUint]) {
        for element in elements {
            self.outputs.clear();
            self.queue.push(element.clone());
            if self.queue.len() == self.sponge.rate.len() {
                self.advance();
            }
        }
    }

    fn sample(&mut self) -> BigUint {
        if !self.queue.is_empty() || self.outputs.is_empty() {
            self.advance();
        }
        self.outputs.pop().unwrap()
    }

    fn advance(&mut self) {
        let rate = self.sponge.rate.clone();
        if !self.queue.is_empty() {
            self.state[rate.clone()].clone_from_slice(&zero_filled(&self.queue, rate.len()));
            self.sponge.add_to_capacity(&mut self.state, self.queue.len());
            self.queue.clear();
        }
        self.state = self.sponge.permute(&self.state);
        self.outputs = self.state[rate].to_vec();
    }
}

/// Each digest replaces the bytes that it was made from.
#[derive(Clone)]
struct Chained {
    hash: ByteHash,
    buffer: Vec<u8>,
    outputs: Vec<u8>,
}

impl Chained {
    fn observe(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.outputs.clear();
            self.buffer.push(byte);
        }
    }

    fn sample(&mut self) -> u8 {
        if self.outputs.is_empty() {
            self.buffer = self.hash.hash(&self.buffer);
            self.outputs = self.buffer.clone();
        }
        self.outputs.pop().unwrap()
    }
}
