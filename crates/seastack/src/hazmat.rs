//! Pieces for study. None of them is a safe hash.

pub use seastack_core::hazmat::*;

use crate::Hash;

/// The same hash, with its [weak](crate::ModeInfo::weak) modes open to
/// [`hash_in_mode`](Hash::hash_in_mode). Its defaults do not change.
#[must_use]
pub fn allow_weak(hash: Hash) -> Hash {
    hash.allowing_weak()
}
