//! The hashes of zero-knowledge proof systems, with vector kernels chosen at run time.
//!
//! This crate needs no standard library, no allocator and no other crate. It holds the
//! [fields](field), the [permutations](permutation), the [modes](mode) that make hashes of them,
//! [`Blake3`] and [`Keccak`]. Trees, threads, files and hashes by name are in the `seastack` crate.
//!
//! The feature `generate`, which needs an allocator, adds the generator of constants: for instances
//! of your own, and to export the constants of any.

#![no_std]
#![allow(clippy::needless_range_loop, reason = "kernels index several arrays in step")]
#![cfg_attr(
    not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128")
    )),
    allow(dead_code, reason = "without vectors, nothing calls the vector kernels")
)]

#[cfg(target_endian = "big")]
compile_error!("Seastack supports only little-endian targets");

#[cfg(feature = "generate")]
extern crate alloc;

pub mod challenger;
pub mod compact;
pub mod field;
pub mod hazmat;
pub mod mode;
pub mod permutation;

mod blake3;
mod encoding;
mod error;
#[cfg(feature = "generate")]
mod generate;
mod grain;
mod keccak;
mod lanes;
mod published;
mod uint;

pub use blake3::{Blake3, Blake3Hasher};
pub use encoding::{DecodeError, decode_le, encode_le};
pub use error::LengthError;
pub use grain::Grain;
pub use keccak::{Keccak, KeccakHasher};
pub use lanes::{Backend, BackendError};
pub use mode::Mode;
pub use permutation::Permutation;
pub use uint::{ParseUintError, U256};
