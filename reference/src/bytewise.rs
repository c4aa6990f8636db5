//! Hashes of bytes, and of field elements as Plonky3 serialises them.

use num_bigint::BigUint;
use sha2::{Digest, Sha256};
use sha3::{Keccak256, Sha3_256};

use crate::field::Field;
use crate::primitive::blake3;

#[derive(Clone, Copy)]
pub enum ByteHash {
    Blake3,
    Keccak256,
    /// Keccak-256, except that leaves and nodes use Plonky3's unpadded sponge over Keccak-f.
    KeccakF,
    Sha3_256,
    Sha256,
}

impl ByteHash {
    pub fn hash(self, message: &[u8]) -> Vec<u8> {
        match self {
            ByteHash::Blake3 => blake3::hash(message),
            ByteHash::Keccak256 | ByteHash::KeccakF => Keccak256::digest(message).to_vec(),
            ByteHash::Sha3_256 => Sha3_256::digest(message).to_vec(),
            ByteHash::Sha256 => Sha256::digest(message).to_vec(),
        }
    }

    /// The digest of a serialised row, or of two digests.
    pub fn hash_in_tree(self, message: &[u8]) -> Vec<u8> {
        match self {
            ByteHash::KeccakF => padding_free_keccak(message),
            _ => self.hash(message),
        }
    }

    /// The digest in the domain `label`. Only BLAKE3 has a key to put it in.
    pub fn hash_labelled(self, label: &[u8; 32], message: &[u8]) -> Vec<u8> {
        match self {
            ByteHash::Blake3 => blake3::keyed_hash(label, message),
            _ => self.hash(&[&label[..], &[0; 96], message].concat()),
        }
    }
}

fn padding_free_keccak(message: &[u8]) -> Vec<u8> {
    let mut state = [0; 25];
    for block in message.chunks(17 * 8) {
        for (lane, word) in state.iter_mut().zip(block.chunks(8)) {
            *lane = BigUint::from_bytes_le(word).try_into().unwrap();
        }
        keccak::f1600(&mut state);
    }
    state[..4].iter().flat_map(|lane| lane.to_le_bytes()).collect()
}

pub fn serialise(field: &Field, elements: &[BigUint]) -> Vec<u8> {
    // Plonky3 hashes these two fields in the Montgomery form in which it stores them.
    let shift = if matches!(field.name, "koalabear" | "babybear") { 32 } else { 0 };
    field.encode(&elements.iter().map(|x| (x << shift) % &field.p).collect::<Vec<_>>())
}
