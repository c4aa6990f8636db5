//! Seastack's hashes inside proofs, by sumcheck and WHIR or on [Plonky3](https://github.com/Plonky3/Plonky3)'s batch STARK.
//! Claims about BLAKE3, SHA-256 and Keccak go to [`seastack_binary`]. **The proofs are not zero-knowledge.**
//!
//! A [`Prover`] proves a hash chain or Merkle openings, and a [`Statement`] checks the proof:
//!
//! ```
//! use seastack::Hash;
//! use seastack_circuits::{DEFAULT_SECURITY, Prover};
//!
//! let hash = Hash::named("poseidon2-koalabear-t16-plonky3")?;
//! let proven = Prover::new().chain(hash, &hash.hash(&[1u32, 2, 3])?, 1000)?;
//! proven.statement.check(&proven.proof, DEFAULT_SECURITY)?;
//! # Ok::<(), seastack::Error>(())
//! ```
//!
//! To prove something else, describe a [`Row`] with the gadgets of a [`Hasher`], and a [`Circuit`]
//! gives every AIR and trace that it needs. An AIR written by hand calls a [`Table`] directly, and
//! [`recursion`] verifies any such proof inside another. [`sumcheck`] proves the same AIRs in fewer bytes.
//!
//! ```
//! use p3_goldilocks::Goldilocks;
//! use seastack_circuits::{Circuit, Hasher, Row, RowWires};
//!
//! /// Each row holds two elements that hash to its known digest.
//! struct Preimage(Hasher<Goldilocks>);
//!
//! impl Row<Goldilocks> for Preimage {
//!     fn describe<W: RowWires<Goldilocks>>(&self, wires: &mut W) {
//!         let preimage = wires.inputs(2);
//!         for element in self.0.hash(wires, &preimage) {
//!             let expected = wires.known();
//!             wires.assert_zero(element - expected);
//!         }
//!     }
//! }
//!
//! let hash = seastack::Hash::named("monolith-goldilocks-t12-plonky3")?;
//! let hasher = Hasher::new(hash)?;
//! let digest = hasher.encode_digest(&hash.hash(&[3u64, 4])?);
//! let circuit = Circuit::new(Preimage(hasher), 1, digest.repeat(2))?;
//! let traces = circuit.traces(&[], &[3, 4, 3, 4].map(Goldilocks::new))?;
//! // The rows, Monolith's table, and the fixed table of its S-box.
//! assert_eq!((traces.len(), circuit.log_heights()), (3, &[1, 3, 16][..]));
//! # Ok::<(), seastack::Error>(())
//! ```

#[cfg(not(target_pointer_width = "64"))]
compile_error!("seastack-circuits needs a 64-bit target; seastack-prover verifies on others");

pub mod aggregation;
pub mod files;
pub mod recursion;
pub mod sumcheck;

mod any;
mod catalogue;
mod circuit;
mod claims;
mod cost;
mod gadgets;
mod gates;
mod key;
mod prover;
mod row;
mod statement;
mod system;
mod tables;
#[cfg(test)]
mod tests;
mod verifier;

pub use catalogue::hashes;
pub use circuit::{Circuit, Part};
pub use cost::{Cost, TableSize};
pub use gadgets::{Bit, Hasher, index_bits};
pub use prover::{Proven, Prover};
pub use row::{Row, RowWires, Wires};
pub use seastack_prover::{MAX_KEY_BYTES, ProofField};
pub use statement::header::MAX_LEVELS;
pub use statement::{Claim, OpenedChunk, OpenedRows, Statement};
pub use system::System;
pub use tables::{FixedTable, Lookup, Output, Table};
pub use verifier::{KeySource, Verifier};

/// The proven bits of security that a prover aims for, and that a verifier should ask.
pub const DEFAULT_SECURITY: usize = 100;

/// The units of work that a verifier spends on the keys of one file, unless it is given more.
///
/// `docs/recursion.md` says what real proofs take.
pub const DEFAULT_MAX_WORK: usize = 320;

/// No proof is longer, so a reader may stop here.
pub const MAX_PROOF_BYTES: usize = 256 << 20;
