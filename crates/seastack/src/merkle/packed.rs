//! The compact forms in which proofs and commitments hold their values.
//!
//! Untrusted JSON can encode an element in four bytes and a digest in six. As a [`U256`] or a
//! [`Digest`] they would take 8 and 12 times as much memory. So verification works on these packed
//! forms, and the public types are built only on request.

use std::fmt;
use std::sync::OnceLock;

use crate::{Digest, Hash, U256};

/// Appends a byte that gives the value's length, then its little-endian bytes without leading zeros.
#[inline]
fn put(bytes: &mut Vec<u8>, value: U256) {
    let length = value.bits().div_ceil(8) as usize;
    let end = bytes.len() + 1 + length;
    bytes.push(length as u8);
    // A fixed-size copy compiles to a few stores, whereas a variable-size one calls `memcpy`.
    bytes.extend_from_slice(&value.to_le_bytes());
    bytes.truncate(end);
}

/// Takes the value that [`put`] wrote off the front of `bytes`.
#[inline(always)]
fn take(bytes: &mut &[u8]) -> U256 {
    let (length, rest) = (usize::from(bytes[0]), &bytes[1..]);
    *bytes = &rest[length..];
    match rest.first_chunk() {
        Some(&word) if length <= 8 => {
            let mask = !u64::MAX.unbounded_shl(8 * length as u32);
            U256::from_u64(u64::from_le_bytes(word) & mask)
        }
        _ => U256::from_le_slice(&rest[..length]).expect("a value has at most 32 bytes"),
    }
}

/// Integers, each in as few bytes as it needs. Equal rows have equal bytes.
pub(crate) struct PackedRow {
    bytes: Vec<u8>,
    width: usize,
}

impl Default for PackedRow {
    /// Starts with room for a short row.
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(256), width: 0 }
    }
}

impl PackedRow {
    #[inline]
    pub fn push(&mut self, value: U256) {
        put(&mut self.bytes, value);
        self.width += 1;
    }
}

impl FromIterator<U256> for PackedRow {
    fn from_iter<I: IntoIterator<Item = U256>>(values: I) -> Self {
        let values = values.into_iter();
        // This is room enough for the elements of every small field, and for `put`'s overshoot.
        let mut row = Self { bytes: Vec::with_capacity(9 * values.size_hint().0 + 32), width: 0 };
        values.for_each(|value| row.push(value));
        row
    }
}

/// Rows in one allocation. Each is its width, its length in bytes, and those bytes.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct PackedRows(Vec<u8>);

impl PackedRows {
    pub fn push_row(&mut self, row: &PackedRow) {
        put(&mut self.0, U256::from_u64(row.width as u64));
        put(&mut self.0, U256::from_u64(row.bytes.len() as u64));
        self.0.extend_from_slice(&row.bytes);
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let mut count = || take(&mut rest).to_u64().expect("it was a usize") as usize;
            let (width, length) = (count(), count());
            Some(Row { bytes: rest.split_off(..length)?, width })
        })
    }
}

/// One of [`PackedRows`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Row<'a> {
    bytes: &'a [u8],
    pub width: usize,
}

impl Row<'_> {
    pub fn values(self) -> impl ExactSizeIterator<Item = U256> + Clone {
        let mut rest = self.bytes;
        (0..self.width).map(move |_| take(&mut rest))
    }
}

/// The rows of one opening.
#[derive(Clone)]
pub(crate) struct Rows {
    pub packed: PackedRows,
    unpacked: OnceLock<Box<[Vec<U256>]>>,
}

impl Rows {
    /// Copies the rows to an allocation of exactly their size. Shrinking the original in place
    /// would fragment the heap.
    pub fn new(packed: &PackedRows) -> Self {
        Self { packed: packed.clone(), unpacked: OnceLock::new() }
    }

    pub fn unpacked(&self) -> &[Vec<U256>] {
        self.unpacked.get_or_init(|| self.packed.iter().map(|row| row.values().collect()).collect())
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.packed == other.packed
    }
}

impl Eq for Rows {}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unpacked().fmt(f)
    }
}

/// Digests of one hash, one after another.
#[derive(Clone)]
pub(crate) struct Digests {
    pub bytes: Vec<u8>,
    pub hash: Hash,
    unpacked: OnceLock<Vec<Digest>>,
}

impl Digests {
    /// From the canonical bytes of whole digests.
    pub fn new(hash: Hash, bytes: Vec<u8>) -> Self {
        Self { bytes, hash, unpacked: OnceLock::new() }
    }

    pub fn unpacked(&self) -> &[Digest] {
        let digests = self.bytes.chunks(self.hash.entry().digest_bytes());
        self.unpacked.get_or_init(|| digests.map(|bytes| self.hash.digest(bytes)).collect())
    }
}

/// Compares only the bytes, because the containing proof or commitment also compares the hash.
impl PartialEq for Digests {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Digests {}

impl fmt::Debug for Digests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unpacked().fmt(f)
    }
}
