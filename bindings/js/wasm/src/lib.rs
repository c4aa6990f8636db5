//! The WebAssembly half of the JavaScript package, in two sizes.
//!
//! An integer crosses as 32 little-endian bytes, and a list as those of its items one after another.

#[cfg(feature = "catalogue")]
mod catalogue;
#[cfg(not(feature = "catalogue"))]
mod circom;
mod trees;

use seastack::U256;
use wasm_bindgen::JsError;

type Result<T> = std::result::Result<T, JsError>;

fn decode(bytes: &[u8]) -> Vec<U256> {
    bytes.as_chunks().0.iter().copied().map(U256::from_le_bytes).collect()
}

fn encode(values: &[U256]) -> Vec<u8> {
    values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
