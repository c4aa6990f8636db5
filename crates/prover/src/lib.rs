//! A prover for Plonky3's batch STARK that runs at full speed from a default build, and keys that can be stored.
//!
//! It proves any AIRs, once [`seastack_air`] has made programs of them, and knows no hash's constraints. Its proofs
//! are those of Plonky3's `prove_batch`, byte for byte, and Plonky3's verifier checks them. **They are not
//! zero-knowledge.** `seastack-circuits` has the tables of the hashes, recursion, and the usual way to make a key.
//!
//! Without its default feature `prove`, the crate needs only `core` and `alloc`, on a CPU of 32 or 64 bits. It then
//! verifies with a stored key:
//!
//! ```
//! use p3_koala_bear::KoalaBear as F;
//! use seastack_plonky3::SmallField;
//! use seastack_prover::{Error, VerifyingKey};
//!
//! /// The key must come from someone whom you trust, or have a digest that does.
//! fn verify(key: &[u8], proof: &[u8], public: &[F]) -> Result<(), Error> {
//!     let key = VerifyingKey::<F, <F as SmallField>::Extension>::from_bytes(key)?;
//!     key.verify(&key.read_proof(proof)?, public)
//! }
//! # assert!(verify(b"", b"", &[]).is_err());
//! ```

#![cfg_attr(not(feature = "prove"), no_std)]
#![allow(clippy::needless_range_loop, reason = "kernels index several arrays in step")]

extern crate alloc;

// Each group of modules uses only the groups above it, but for the kernels that `field` compiles.
mod error;
mod field;

#[doc(hidden)]
pub mod erased;
#[doc(hidden)]
pub mod file;
#[cfg(feature = "prove")]
mod machine;
#[cfg(feature = "prove")]
mod memory;

mod config;
#[cfg(feature = "prove")]
#[doc(hidden)]
pub mod trace;

#[doc(hidden)]
pub mod key;
#[doc(hidden)]
pub mod outline;
#[cfg(feature = "prove")]
mod stark;

pub use config::Config;
pub use error::{Error, Result};
pub use field::ProofField;
#[cfg(feature = "prove")]
#[doc(inline)]
pub use key::ProvingKey;
#[doc(inline)]
pub use key::{MAX_KEY_BYTES, VerifyingKey};

/// A proof under a key. It serialises with `serde`; [`VerifyingKey::read_proof`] reads what postcard makes of it.
pub type Proof<F, E> = p3_batch_stark::BatchProof<Config<F, E>>;
