//! Messages, public keys and signatures.

use core::cmp::Ordering;
use core::fmt;

use seastack_core::field::{Field, KoalaBear};

use crate::scheme::{CHAINS, LEVELS, canonical};

/// What is signed: eight elements. The scheme has no mapping from bytes, so hash them first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Message(pub [KoalaBear; 8]);

/// Keys ascend by the integers of their root, and then of their parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PublicKey {
    /// The top of the tree over all slots.
    pub root: [KoalaBear; 4],
    /// Sets this key's hashes apart from any other's.
    pub parameter: [KoalaBear; 4],
}

/// A signature. The slot is not part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// What makes the message's digits reach their sum.
    pub randomness: [KoalaBear; 6],
    /// Each chain at the position of its digit.
    pub chain_values: [[KoalaBear; 4]; CHAINS],
    /// The siblings, from the leaf's up.
    pub path: [[KoalaBear; 4]; LEVELS],
}

/// A value is not below the modulus. Nothing is reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodeError {
    /// Its place, from 0.
    pub index: usize,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "element {} is not below the modulus {}", self.index + 1, KoalaBear::MODULUS)
    }
}

impl core::error::Error for DecodeError {}

fn fill<'a>(
    elements: impl IntoIterator<Item = &'a mut KoalaBear>,
    values: impl IntoIterator<Item = u32>,
) -> Result<(), DecodeError> {
    for (index, (element, value)) in elements.into_iter().zip(values).enumerate() {
        *element = KoalaBear::new(value.into()).ok_or(DecodeError { index })?;
    }
    Ok(())
}

pub(crate) fn decode<'a>(
    elements: impl IntoIterator<Item = &'a mut KoalaBear>,
    bytes: &[u8],
) -> Result<(), DecodeError> {
    fill(elements, bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
}

pub(crate) fn encode<'a, const N: usize>(
    elements: impl IntoIterator<Item = &'a KoalaBear>,
) -> [u8; N] {
    let mut bytes = [0; N];
    let words = bytes.as_chunks_mut().0.iter_mut().zip(elements);
    words.for_each(|(word, &element)| *word = canonical(element).to_le_bytes());
    bytes
}

impl Message {
    /// The message with these integers.
    pub fn new(values: [u32; 8]) -> Result<Self, DecodeError> {
        let mut message = Self(Default::default());
        fill(&mut message.0, values).map(|()| message)
    }

    /// Its integers.
    pub fn values(&self) -> [u32; 8] {
        self.0.map(canonical)
    }
}

impl PublicKey {
    /// The root and then the parameter. Each element is a little-endian integer of four bytes.
    pub fn to_bytes(&self) -> [u8; 32] {
        encode(self.root.iter().chain(&self.parameter))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, DecodeError> {
        let mut key = Self { root: Default::default(), parameter: Default::default() };
        decode(key.root.iter_mut().chain(&mut key.parameter), bytes)?;
        Ok(key)
    }
}

impl Signature {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const BYTES: usize = 4 * (6 + 4 * (CHAINS + LEVELS));

    /// The fields in their order. Each element is a little-endian integer of four bytes.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let digests = self.chain_values.iter().chain(&self.path).flatten();
        encode(self.randomness.iter().chain(digests))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Result<Self, DecodeError> {
        let digest = [KoalaBear::ZERO; 4];
        let mut it = Self {
            randomness: Default::default(),
            chain_values: [digest; CHAINS],
            path: [digest; LEVELS],
        };
        let digests = it.chain_values.iter_mut().chain(&mut it.path).flatten();
        decode(it.randomness.iter_mut().chain(digests), bytes)?;
        Ok(it)
    }
}

impl Ord for PublicKey {
    fn cmp(&self, other: &Self) -> Ordering {
        let integers = |key: &Self| [key.root, key.parameter].map(|part| part.map(canonical));
        integers(self).cmp(&integers(other))
    }
}

impl PartialOrd for PublicKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The eight integers, separated by commas.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0[0])?;
        self.0[1..].iter().try_for_each(|element| write!(f, ",{element}"))
    }
}

/// The eight elements in hex, as in a file.
impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", canonical(self.root[0]))?;
        let mut rest = self.root[1..].iter().chain(&self.parameter);
        rest.try_for_each(|&element| write!(f, " {:#010x}", canonical(element)))
    }
}
