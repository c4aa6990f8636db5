//! Instances by name: the parameters of each, and the modes that go with them.

mod blake3;
mod circom;
mod plonky3;

use std::sync::Arc;

use num_bigint::BigUint;

use crate::field::Field;
use crate::primitive::Permutation;
use crate::sponge::Tag;

/// What differs between families. `Model` checks the arguments before they get here.
pub trait Family: Send + Sync {
    fn field(&self) -> Option<&Field>;
    fn permutation(&self) -> Option<&dyn Permutation>;
    fn digest_len(&self) -> usize;
    /// `None` if the family has no such mode.
    fn hash(&self, mode: &str, input: &[BigUint]) -> Option<Vec<u8>>;
    fn leaf(&self, row: &[BigUint]) -> Vec<u8>;
    fn node(&self, left: &[u8], right: &[u8]) -> Vec<u8>;
    /// `tag` is `Bytes`, `FileLeaf` or `FileRoot`.
    fn hash_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8>;

    fn hash_ex(&self, _initial_state: &BigUint, _input: &[BigUint]) -> Option<Vec<BigUint>> {
        None
    }
}

pub fn build(name: &str) -> Option<Arc<dyn Family>> {
    let width = |part: &str| (2..=24).find(|t| part == format!("t{t}"));
    Some(match name.split('-').collect::<Vec<_>>()[..] {
        ["poseidon2", field, t, "plonky3"] => Arc::new(plonky3::poseidon2(field, width(t)?)?),
        ["poseidon", "bn254", t, "circom"] => Arc::new(circom::poseidon(width(t)?)?),
        ["blake3", field] => Arc::new(blake3::over(field)?),
        ["blake3"] => Arc::new(blake3::plain()),
        _ => return None,
    })
}
