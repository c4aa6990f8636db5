//! The permutation of Tip5 and Tip4', over Goldilocks.

use num_bigint::BigUint;

use super::Permutation;
use crate::field::Field;
use crate::matrix::{self, Matrix};

pub const LOOKUP_LANES: usize = 4;

pub struct Tip5 {
    pub field: Field,
    /// One for each lane, round after round.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
}

/// `x / 2^64`, which is `x * 2^128` since 2 has order 192.
pub fn from_montgomery(field: &Field, x: BigUint) -> BigUint {
    (x << 128) % &field.p
}

pub fn cube(byte: u8) -> u8 {
    ((u32::from(byte) + 1).pow(3) % 257 - 1) as u8
}

impl Tip5 {
    /// Maps each byte of the Montgomery form.
    pub fn lookup(&self, x: &BigUint, table: impl Fn(u8) -> u8) -> BigUint {
        let stored = self.field.encode(&[(x << 64) % &self.field.p]);
        let mapped: Vec<_> = stored.into_iter().map(table).collect();
        from_montgomery(&self.field, BigUint::from_bytes_le(&mapped))
    }
}

impl Permutation for Tip5 {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let field = &self.field;
        let mut state = input.to_vec();
        for constants in self.constants.chunks(input.len()) {
            for (lane, x) in state.iter_mut().enumerate() {
                *x = if lane < LOOKUP_LANES { self.lookup(x, cube) } else { field.power(x) };
            }
            state = field.add_vectors(&matrix::apply(field, &self.matrix, &state), constants);
        }
        state
    }
}
