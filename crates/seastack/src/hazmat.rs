//! Weak modes and parts of permutations, for research and benchmarks. None of them is a safe hash.

pub use seastack_core::hazmat::*;

use crate::Hash;

/// The same hash, but [`hash_in_mode`](Hash::hash_in_mode) now accepts its
/// [weak](crate::ModeInfo::weak) modes. Its defaults do not change.
#[must_use]
pub fn allow_weak(mut hash: Hash) -> Hash {
    hash.allows_weak = true;
    hash
}
