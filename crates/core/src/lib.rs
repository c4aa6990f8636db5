//! The hashes of zero-knowledge proof systems, with vector kernels chosen at run time.
//!
//! This crate needs no standard library, no allocator and no other crate. It holds the
//! [fields](field), the [permutations](permutation), the [modes](mode) that make hashes of them,
//! [chains](chain) of compression functions, [`Blake3`], [`Keccak`], [`Sha256`], the algorithms of [Merkle trees](merkle), and
//! the [catalogue] of them all. For provers it has [vectors](vector) and a [transform](ntt).
//! Threads, files and trees that own their memory are in the `seastack` crate.
//!
//! # Features
//!
//! A program links only the hashes that it names. To compile fewer too, turn the default feature
//! `all-hashes` off, and choose among `circom`, `poseidon`, `poseidon2`, `poseidon2-256`, `monolith`,
//! `tip5`, `rescue`, `griffin`, `reinforced-concrete`, `mimc` and `pedersen`.
//!
//! Two more need an allocator: `constants` exports any permutation's constants, and `generate` also
//! makes instances of your own. The feature `binary` needs the standard library, and adds the kernels of
//! the prover over binary fields.

#![no_std]
#![allow(clippy::needless_range_loop, reason = "kernels index several arrays in step")]
#![cfg_attr(
    not(all(x86_vectors, feature = "all-hashes", feature = "generate", not(test))),
    allow(dead_code, reason = "only the whole build uses every kernel and generator")
)]

#[cfg(target_endian = "big")]
compile_error!("Seastack supports only little-endian targets");

#[cfg(feature = "constants")]
extern crate alloc;
#[cfg(feature = "binary")]
extern crate std;

// Each group of modules uses only the groups above it. `.ci/layers.py` checks this.
mod error;
mod hashes;
mod uint;

mod arch;

pub mod field;

mod batch;

mod sha256;
pub mod vector;

mod blake3;
mod keccak;
pub mod merkle;
pub mod ntt;

#[cfg(feature = "binary")]
pub mod binary;
pub mod permutation;

pub mod challenger;
pub mod mode;

pub mod chain;

// Unit tests do not compile the permutation statics that the catalogue refers to.
#[cfg(not(test))]
pub mod catalogue;
pub mod compact;
pub mod hazmat;

pub use batch::{Backend, BackendError, DecodeError, decode_le, encode_le};
pub use blake3::{Blake3, Blake3Hasher};
pub use error::LengthError;
pub use keccak::{Keccak, KeccakHasher};
pub use mode::Mode;
pub use permutation::Permutation;
pub use permutation::grain::Grain;
pub use sha256::Sha256;
pub use uint::{ParseUintError, U256};
