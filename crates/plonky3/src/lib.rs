//! Seastack's hashes as parts of a [Plonky3](https://github.com/Plonky3/Plonky3) prover.
//!
//! `seastack-plonky3` is for Plonky3 0.8. The same source is `seastack-plonky3-0-4` and so on for the other lines.
//!
//! | To replace | Use |
//! | --- | --- |
//! | `MerkleTreeMmcs` | [`Mmcs`] |
//! | `MerkleTreeHidingMmcs` | `HidingMmcs` |
//! | `DuplexChallenger`, `SerializingChallenger32` or `64` | [`Challenger`] |
//! | A hasher or compression function under the stock tree | [`Hash`](struct@Hash) |
//! | `Radix2DitParallel`, or any other `TwoAdicSubgroupDft` | [`Dft`] |
//! | A permutation | [`Permutation`] |
//! | `MultiField32PaddingFreeSponge` and `MultiField32Challenger` | The same, with the feature `bn254` |
//! | A whole `StarkConfig`, under 0.8 | `Config` |
//!
//! Commitments, openings and transcripts equal Plonky3's own byte for byte.
//!
//! ```
//! use p3_commit::Mmcs as _;
//! use p3_koala_bear::KoalaBear;
//! use p3_matrix::{Matrix, dense::RowMajorMatrix};
//! use seastack_plonky3::{Mmcs, hash};
//!
//! let matrix = RowMajorMatrix::new((0..800).map(KoalaBear::new).collect(), 8);
//! let dimensions = [matrix.dimensions()];
//!
//! let mmcs = Mmcs::with_hash(hash::POSEIDON2_KOALABEAR_T16_PLONKY3, 0);
//! let (commitment, tree) = mmcs.commit_matrix(matrix);
//! let opening = mmcs.open_batch(70, &tree);
//! mmcs.verify_batch(&commitment, &dimensions, 70, (&opening).into())?;
//! # Ok::<(), seastack_plonky3::Error>(())
//! ```
//!
//! Without its default feature `parallel`, the crate needs only `core` and `alloc`. In place of the default
//! `all-hashes`, choose among `poseidon2`, `poseidon`, `monolith`, `tip5` and `rescue` to compile fewer.
//! The default feature `own-constants` lets a hash have other round constants, and `bn254` adds trees over BN254.
//! The feature `cuda` adds the module of that name, for NVIDIA cards.

#![no_std]
#![allow(
    unexpected_cfgs,
    reason = "build.rs sets some, and the catalogue names other crates' features"
)]

extern crate alloc;
#[cfg(feature = "cuda")]
extern crate std;

#[cfg(feature = "cuda")]
pub mod cuda;
pub mod hash;

mod challenger;
mod dft;
mod digest;
mod error;
mod field;
mod intern;
mod line;
mod memory;
mod mmcs;
#[cfg(line = "0.8")]
mod stark;
#[cfg(feature = "bn254")]
mod wrapped;

pub use seastack_core::Backend;

pub use challenger::Challenger;
pub use dft::{Dft, DftField};
pub use digest::Digest;
pub use error::Error;
pub use field::SmallField;
pub use hash::{Hash, Permutation};
pub use memory::zeroed;
#[cfg(since = "0.4")]
pub use mmcs::HidingMmcs;
pub use mmcs::{Mmcs, Tree};
#[cfg(line = "0.8")]
#[doc(hidden)]
pub use stark::Planner;
#[cfg(line = "0.8")]
pub use stark::{Config, Parameters, Plan};
