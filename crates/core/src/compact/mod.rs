//! Checks Merkle openings with no allocator, from the files that `seastack compact` writes.
//!
//! ```
//! use seastack_core::Blake3;
//! use seastack_core::compact::{Commitment, Error};
//!
//! fn first_byte(trusted: &[u8], received: &[u8]) -> Result<Option<u8>, Error> {
//!     let (index, chunk) = Commitment::from_bytes(trusted)?.verify_chunk(&Blake3::PLAIN, received)?;
//!     Ok(chunk.first().copied().filter(|_| index == 0))
//! }
//! ```

mod hashes;

use core::fmt;

pub use self::hashes::{ChunkHash, Modes, RowHash};

use crate::field::Field;
use crate::{Backend, decode_le};

/// What a commitment starts with: a name, and then the version.
#[doc(hidden)]
pub const COMMITMENT_HEADER: [u8; 5] = *b"sscm\x01";

/// What an opening starts with.
#[doc(hidden)]
pub const OPENING_HEADER: [u8; 5] = *b"ssop\x01";

const CHUNK_BYTES: u64 = 1024;

type Digest = [u8; 32];

/// Why a commitment or an opening is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are some other kind of file.
    Format,
    /// They have a version that this release does not read.
    Version,
    /// They are cut short, or go on after their end.
    Length,
    /// No tree has the commitment's shape, or the call is for another.
    Shape,
    /// The index is beyond the tree.
    Index,
    /// An element is not below the modulus.
    Element,
    /// The opening does not lead to the commitment.
    Mismatch,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Format => "it is another kind of file",
            Self::Version => "this release does not read its version",
            Self::Length => "it is cut short, or goes on after its end",
            Self::Shape => "the commitment's shape is impossible, or does not suit the call",
            Self::Index => "the index is beyond the tree",
            Self::Element => "an element is not below the modulus",
            Self::Mismatch => "the opening does not lead to the commitment",
        })
    }
}

impl core::error::Error for Error {}

/// A root or a cap, with the shape that gives it meaning. It must come from a source that you trust.
#[derive(Clone, Copy, Debug)]
pub struct Commitment<'a> {
    hash_name: &'a str,
    /// A height and a width each. A file has none.
    matrices: &'a [[u8; 8]],
    file_length: u64,
    leaves: u32,
    /// The level of the cap.
    levels: u32,
    cap: &'a [Digest],
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn after(header: [u8; 5], bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Self(bytes.strip_prefix(&header[..4]).ok_or(Error::Format)?);
        if reader.array()? == [header[4]] { Ok(reader) } else { Err(Error::Version) }
    }

    fn take(&mut self, count: usize, size: usize) -> Result<&'a [u8], Error> {
        count.checked_mul(size).and_then(|length| self.0.split_off(..length)).ok_or(Error::Length)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(1, N)?.try_into().map_err(|_| Error::Length)
    }

    fn finish(self) -> Result<(), Error> {
        if self.0.is_empty() { Ok(()) } else { Err(Error::Length) }
    }
}

fn require(condition: bool, error: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(error) }
}

/// The level of the root above so many nodes.
fn depth(count: u32) -> u32 {
    u32::BITS - count.saturating_sub(1).leading_zeros()
}

impl<'a> Commitment<'a> {
    /// Borrows the bytes, so they may stay in flash.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::after(COMMITMENT_HEADER, bytes)?;
        let [name_length, cap_height, count] = reader.array()?;
        let hash_name =
            str::from_utf8(reader.take(name_length.into(), 1)?).map_err(|_| Error::Format)?;
        let matrices = reader.take(count.into(), 8)?.as_chunks().0;
        let mut it = Self { hash_name, matrices, file_length: 0, leaves: 0, levels: 0, cap: &[] };
        if matrices.is_empty() {
            it.file_length = u64::from_le_bytes(reader.array()?);
            require(cap_height == 0, Error::Shape)?;
        }
        let chunks =
            it.file_length.div_ceil(CHUNK_BYTES).max(1).try_into().map_err(|_| Error::Shape)?;
        it.leaves = it.matrices().map(|(height, _)| height).fold(chunks, u32::max);
        it.levels = depth(it.leaves).checked_sub(cap_height.into()).ok_or(Error::Shape)?;
        for (height, width) in it.matrices() {
            // One above the cap would be bound by nothing.
            let level = it.level_of(height);
            require(width > 0 && height == it.nodes(level) && level <= it.levels, Error::Shape)?;
        }
        it.cap = reader.take(it.nodes(it.levels) as usize, size_of::<Digest>())?.as_chunks().0;
        reader.finish().map(|()| it)
    }

    /// The hash's name in the catalogue. Nothing checks it against the hash that you verify with.
    pub fn hash_name(&self) -> &'a str {
        self.hash_name
    }

    /// The height and the width of each matrix. There are none if a file was committed to.
    pub fn matrices(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        self.matrices
            .iter()
            .map(|&it| u64::from_le_bytes(it))
            .map(|it| (it as u32, (it >> 32) as u32))
    }

    /// The length of the file, if that is what was committed to.
    pub fn byte_length(&self) -> Option<u64> {
        self.matrices.is_empty().then_some(self.file_length)
    }

    /// Checks an opening of a file, and returns its index and its chunk of up to 1024 bytes. **Check that
    /// the index is the one that you asked for.**
    pub fn verify_chunk<'b>(
        &self,
        hash: &impl ChunkHash,
        opening: &'b [u8],
    ) -> Result<(u32, &'b [u8]), Error> {
        let length = self.byte_length().ok_or(Error::Shape)?;
        let (index, mut reader) = self.index(opening)?;
        let chunk =
            reader.take((length - u64::from(index) * CHUNK_BYTES).min(CHUNK_BYTES) as usize, 1)?;
        let top = self.climb(hash, index, hash.chunk(chunk)?, reader, |_| Ok(None))?;
        let mut input = [0; 8 + size_of::<Digest>()];
        input[..8].copy_from_slice(&length.to_le_bytes());
        input[8..].copy_from_slice(&top);
        require(hash.file_root(&input)? == self.cap[0], Error::Mismatch).map(|()| (index, chunk))
    }

    /// Checks an opening of matrices, and returns its index. **Check that it is the one that you asked for.**
    ///
    /// `rows` must be as long as the matrices' widths together. It gets a row of each: the tallest first, and
    /// those of one height in their order. After an error it holds nothing to trust.
    pub fn verify_rows<F: Field>(
        &self,
        hash: &impl RowHash<F>,
        opening: &[u8],
        rows: &mut [F],
    ) -> Result<u32, Error> {
        let width = |wanted: &dyn Fn(u32) -> bool| -> u64 {
            let matrices = self.matrices().filter(|&(height, _)| wanted(self.level_of(height)));
            matrices.map(|(_, width)| u64::from(width)).sum()
        };
        require(!rows.is_empty() && rows.len() as u64 == width(&|_| true), Error::Shape)?;
        let (index, mut reader) = self.index(opening)?;
        decode_le(Backend::PORTABLE, reader.take(rows.len(), F::BYTES)?, rows)
            .map_err(|_| Error::Element)?;

        let mut rest = &*rows;
        let mut entering = |level: u32| {
            let row = rest.split_off(..width(&|it| it == level) as usize).ok_or(Error::Shape)?;
            if row.is_empty() { Ok(None) } else { hash.row(row).map(Some) }
        };
        let leaf = entering(0)?.ok_or(Error::Shape)?;
        let node = self.climb(hash, index, leaf, reader, entering)?;
        require(node == self.cap[(u64::from(index) >> self.levels) as usize], Error::Mismatch)
            .map(|()| index)
    }

    fn index<'b>(&self, opening: &'b [u8]) -> Result<(u32, Reader<'b>), Error> {
        let mut reader = Reader::after(OPENING_HEADER, opening)?;
        let index = u32::from_le_bytes(reader.array()?);
        require(index < self.leaves, Error::Index).map(|()| (index, reader))
    }

    /// Takes the rest of the opening for siblings. `entering` gives the digest of a level's rows.
    fn climb(
        &self,
        hash: &impl ChunkHash,
        index: u32,
        mut node: Digest,
        mut reader: Reader<'_>,
        mut entering: impl FnMut(u32) -> Result<Option<Digest>, Error>,
    ) -> Result<Digest, Error> {
        for level in 0..self.levels {
            let place = index >> level;
            let sibling =
                if place ^ 1 < self.nodes(level) { reader.array()? } else { Digest::default() };
            node = hash.node(&if place.is_multiple_of(2) {
                [node, sibling]
            } else {
                [sibling, node]
            })?;
            if let Some(rows) = entering(level + 1)? {
                node = hash.node(&[node, rows])?;
            }
        }
        reader.finish().map(|()| node)
    }

    fn nodes(&self, level: u32) -> u32 {
        (self.leaves - 1).unbounded_shr(level) + 1
    }

    fn level_of(&self, height: u32) -> u32 {
        depth(self.leaves) - depth(height)
    }
}
