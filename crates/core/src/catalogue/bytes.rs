//! The byte-oriented hashes.

use crate::keccak::Keccak;

/// A byte-oriented hash with a 32-byte digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteHash {
    /// [`Blake3::PLAIN`](crate::Blake3::PLAIN).
    Blake3,
    /// [`Keccak::KECCAK_256`].
    Keccak256,
    /// [`Keccak::SHA3_256`].
    Sha3,
    /// [`Sha256`](crate::Sha256).
    Sha256,
    /// Plonky3's [`Keccak::PADDING_FREE`] for rows and nodes. It has no padding, so byte strings
    /// and transcripts use Keccak-256 instead.
    KeccakF,
}

impl ByteHash {
    /// The hash to use for byte strings and transcripts.
    pub const fn for_strings(self) -> Self {
        if matches!(self, Self::KeccakF) { Self::Keccak256 } else { self }
    }

    /// The function, if it is built on Keccak-f.
    pub const fn keccak(self) -> Option<Keccak> {
        match self {
            Self::Keccak256 => Some(Keccak::KECCAK_256),
            Self::Sha3 => Some(Keccak::SHA3_256),
            Self::KeccakF => Some(Keccak::PADDING_FREE),
            Self::Blake3 | Self::Sha256 => None,
        }
    }

    /// Descriptions of the hash of a byte string, and of the compression of two digests.
    pub const fn descriptions(self) -> (&'static str, &'static str) {
        match self {
            Self::Blake3 => ("BLAKE3", "BLAKE3 of the two digests"),
            Self::Keccak256 => ("Keccak-256", "Keccak-256 of the two digests"),
            Self::Sha3 => ("SHA3-256", "SHA3-256 of the two digests"),
            Self::Sha256 => ("SHA-256", "SHA-256 of the two digests"),
            Self::KeccakF => ("Keccak-256", "Plonky3's PaddingFreeSponge over Keccak-f"),
        }
    }

    /// A rough hashing speed, used to size parallel tasks.
    pub const fn bytes_per_microsecond(self) -> usize {
        if matches!(self, Self::Blake3 | Self::Sha256) { 4096 } else { 1024 }
    }
}
