//! Secret keys: their derivation, their trees, and the files that keep them with their used slots.

mod file;
mod key;
mod one_time;
mod records;
mod seed;
mod signer;
mod tree;

pub use self::key::SecretKey;
pub use self::signer::Signer;
