//! Chooses between the core's SHA-256 in vector lanes and the `sha2` crate, which hashes one input
//! at a time with the CPU's SHA instructions if it has them.

use seastack_core::catalogue::{ByteHash, Function};
use seastack_core::{Backend, LengthError, U256};
use sha2::Digest as _;

use crate::{Hash, Result};

/// Hashes inputs of `len` bytes, one for each digest.
pub(super) fn hash_many(
    backend: Backend,
    inputs: &[u8],
    len: usize,
    digests: &mut [[u8; 32]],
) -> Result<(), LengthError> {
    if lanes_are_faster(backend, digests.len()) {
        return seastack_core::Sha256.hash_many(backend, inputs, len, digests);
    }
    for (index, digest) in digests.iter_mut().enumerate() {
        *digest = sha2::Sha256::digest(&inputs[index * len..][..len]).into();
    }
    Ok(())
}

/// Hashes a membership tree's groups of children without turning them into bytes. Returns false, having
/// done nothing, unless the hash is SHA-256 and the lanes are faster.
pub(crate) fn hash_integers(
    hash: Hash,
    arity: usize,
    children: &[U256],
    parents: &mut [U256],
) -> Result<bool> {
    let applies = matches!(hash.entry().function, Function::Bytes(ByteHash::Sha256))
        && lanes_are_faster(hash.backend(), parents.len());
    if applies {
        seastack_core::Sha256.hash_integers(hash.backend(), children, arity, parents)?;
    }
    Ok(applies)
}

/// Against the SHA instructions, only AVX-512 wins clearly, and only with six or more lanes in use.
fn lanes_are_faster(backend: Backend, count: usize) -> bool {
    if has_sha_instructions() {
        count >= 6 && backend.name() == "avx512"
    } else {
        count >= 3 && backend != Backend::PORTABLE
    }
}

#[cfg(target_arch = "x86_64")]
fn has_sha_instructions() -> bool {
    std::arch::is_x86_feature_detected!("sha")
}

#[cfg(target_arch = "aarch64")]
fn has_sha_instructions() -> bool {
    std::arch::is_aarch64_feature_detected!("sha2")
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn has_sha_instructions() -> bool {
    false
}
