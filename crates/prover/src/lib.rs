//! Two provers that run at full speed from a default build, and keys that can be stored.
//!
//! They prove any AIRs, once [`seastack_air`] has made programs of them, and know no hash's constraints. The proofs by
//! FRI are those of Plonky3's `prove_batch`, byte for byte, and Plonky3's verifier checks them. Those by [`sumcheck`]
//! are smaller. **Neither kind is zero-knowledge.**
//! `seastack-circuits` has the tables of the hashes, recursion, and the usual way to make a key.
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
pub mod scalar;

#[doc(hidden)]
pub mod erased;
#[doc(hidden)]
pub mod file;
#[cfg(feature = "prove")]
mod machine;
#[cfg(feature = "prove")]
#[doc(hidden)]
pub mod memory;

#[doc(hidden)]
pub mod channel;
mod config;
#[cfg(feature = "prove")]
mod row;
#[cfg(feature = "prove")]
#[doc(hidden)]
pub mod trace;

#[cfg(feature = "prove")]
mod fault;
#[cfg(feature = "prove")]
mod tiles;

#[doc(hidden)]
pub mod key;
#[doc(hidden)]
pub mod outline;
#[cfg(feature = "prove")]
mod stark;
mod whir;

pub mod sumcheck;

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
