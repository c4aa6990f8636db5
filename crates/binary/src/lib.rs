//! Proofs of BLAKE3, SHA-256, Keccak and other hashes of bits, over binary fields.
//! **The proofs are not zero-knowledge.**
//!
//! A [`Prover`] proves a chain, a batch of compressions or a [`Tree`] of Merkle paths, and a [`Verifier`] checks the
//! proof against a [`Claim`]. Neither needs a key.
//!
//! ```
//! use seastack_binary::{Claim, Hash, Prover, Verifier};
//!
//! let (start, count) = ([0; 32], 1000);
//! let (end, proof) = Prover::new().chain(Hash::SHA256, start, count)?;
//! Verifier::new().check(Hash::SHA256, Claim::Chain { start, count, end }, &proof.bytes)?;
//!
//! // Three states of Keccak-f.
//! let inputs = &[7; 3 * 200];
//! let (outputs, proof) = Prover::new().batch(Hash::KECCAK_F, inputs)?;
//! Verifier::new().check(Hash::KECCAK_F, Claim::Batch { inputs, outputs: &outputs }, &proof.bytes)?;
//! # Ok::<(), seastack_binary::Error>(())
//! ```
//!
//! Another hash needs only a [`Description`] over [`Word`]s.

#[cfg(not(target_pointer_width = "64"))]
compile_error!("seastack-binary needs a 64-bit target");

// Each group of modules uses only the groups above it. `.ci/layers.py` checks this.
mod error;
mod table;
mod word;

mod circuit;
mod transcript;

mod hashes;
mod merkle;
mod plan;

mod claims;

mod protocol;

mod prover;
mod verifier;

#[cfg(test)]
mod tests;

pub use claims::{Claim, Node, Tree};
pub use error::{Error, Result};
pub use hashes::{Description, Hash};
pub use prover::{Proof, Prover};
pub use seastack_core::Backend;
pub use verifier::Verifier;
pub use word::Word;

/// The 32 bytes of a digest.
pub type Digest = [u8; 32];

/// The proven bits of security that a prover aims for, and that a verifier asks.
pub const DEFAULT_SECURITY: usize = 100;

/// No proof has more hashes. Memory runs out sooner on most machines.
pub const MAX_HASHES: usize = 1 << 26;
