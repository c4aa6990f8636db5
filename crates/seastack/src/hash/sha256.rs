//! Chooses between the core's SHA-256 in vector lanes and the `sha2` crate, which hashes one input
//! at a time with the CPU's SHA instructions if it has them.

use seastack_core::{Backend, LengthError};
use sha2::Digest as _;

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
