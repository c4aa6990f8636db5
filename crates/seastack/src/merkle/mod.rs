//! Commitments, trees and proofs for any hash, on the algorithms of [`seastack_core::merkle`].

mod build;
mod commitment;
mod compact;
mod leaves;
mod memory;
mod packed;
mod parts;
mod path;
mod proof;
mod shape;
mod tree;

pub(crate) use build::{Builder, Levels};
pub use commitment::Commitment;
pub(crate) use leaves::{Chunks, Leaves, MatrixLeaves, file_root};
pub(crate) use packed::{Digests, PackedRow, PackedRows, Row, Rows};
pub use parts::{Merged, Part, PartData, Partition};
pub(crate) use proof::{Data, node_or_zero, sorted_indices};
pub use proof::{Opening, Proof};
pub(crate) use shape::Shape;
pub use tree::Tree;

/// The bytes of a file that make one leaf.
pub const CHUNK_BYTES: usize = 1024;

/// Evaluates `$body` with `$constant` set to the hash's digest length, since the core's algorithms
/// take digests as arrays. The length is 40 bytes for Tip5 and 32 for all others.
macro_rules! with_digest_bytes {
    ($hash:expr, $constant:ident => $body:expr) => {
        if $hash.entry().digest_bytes() == 32 {
            const $constant: usize = 32;
            $body
        } else {
            const $constant: usize = 40;
            assert_eq!($hash.entry().digest_bytes(), $constant);
            $body
        }
    };
}

use with_digest_bytes;
