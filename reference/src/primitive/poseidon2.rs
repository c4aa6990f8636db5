//! The Poseidon2 permutation.

use num_bigint::BigUint;

use super::{Permutation, Shape};
use crate::matrix::{self, Matrix};

pub struct Poseidon2 {
    pub shape: Shape,
    /// In order of use: one for a partial round, one for each lane for a full round.
    pub constants: Vec<BigUint>,
    pub external: Matrix,
    /// The internal matrix is all ones plus this diagonal, times `internal_scale`.
    pub diagonal: Vec<BigUint>,
    pub internal_scale: BigUint,
}

impl Poseidon2 {
    pub fn constant_count(shape: &Shape) -> usize {
        shape.full_rounds * shape.width + shape.partial_rounds
    }
}

impl Permutation for Poseidon2 {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let (shape, field) = (&self.shape, &self.shape.field);
        let mut constants = self.constants.iter();
        let mut sbox = |x: &BigUint| field.power(&(x + constants.next().unwrap()));
        let mut state = matrix::apply(field, &self.external, input);
        for round in 0..shape.rounds() {
            if shape.is_partial(round) {
                state[0] = sbox(&state[0]);
                let sum: BigUint = state.iter().sum();
                for (x, v) in state.iter_mut().zip(&self.diagonal) {
                    *x = (v * &*x + &sum) * &self.internal_scale % &field.p;
                }
            } else {
                state = state.iter().map(&mut sbox).collect();
                state = matrix::apply(field, &self.external, &state);
            }
        }
        state
    }
}
