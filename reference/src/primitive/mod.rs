//! Permutations, byte hashes and generators of constants.

pub mod blake3;
pub mod grain;
pub mod poseidon;
pub mod poseidon2;

use num_bigint::BigUint;

use crate::field::Field;

pub trait Permutation: Send + Sync {
    fn field(&self) -> &Field;
    fn width(&self) -> usize;
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint>;
}

/// The shape of a Poseidon or Poseidon2 permutation.
pub struct Shape {
    pub field: Field,
    pub width: usize,
    pub exponent: u32,
    pub full_rounds: usize,
    pub partial_rounds: usize,
}

impl Shape {
    pub fn rounds(&self) -> usize {
        self.full_rounds + self.partial_rounds
    }

    /// Half of the full rounds come before the partial ones, and half after.
    pub fn is_partial(&self, round: usize) -> bool {
        let first = self.full_rounds / 2;
        (first..first + self.partial_rounds).contains(&round)
    }

    pub fn sbox(&self, x: &BigUint) -> BigUint {
        x.pow(self.exponent) % &self.field.p
    }
}
