//! The hashes of zero-knowledge proof systems, with vector kernels chosen at run time.
//!
//! This crate needs no standard library, no allocator and no other crate. It holds the
//! [fields](field), the [permutations](permutation), the [modes](mode) that make hashes of them,
//! and [`Blake3`]. Trees, threads, files and hashes by name are in the `seastack` crate.

#![no_std]
#![allow(clippy::needless_range_loop, reason = "kernels index several arrays in step")]

#[cfg(target_endian = "big")]
compile_error!("Seastack supports only little-endian targets");

pub mod field;
pub mod mode;
pub mod permutation;

mod blake3;
mod encoding;
mod error;
mod grain;
mod lanes;
mod uint;

pub use blake3::{Blake3, Blake3Hasher};
pub use encoding::{DecodeError, decode_le, encode_le};
pub use error::LengthError;
pub use grain::Grain;
pub use lanes::{Backend, BackendError};
pub use mode::Mode;
pub use permutation::Permutation;
pub use uint::{ParseUintError, U256};
