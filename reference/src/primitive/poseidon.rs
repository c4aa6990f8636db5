//! The Poseidon permutation.

use num_bigint::BigUint;

use super::{Permutation, Shape};
use crate::matrix::{self, Matrix};

pub struct Poseidon {
    pub shape: Shape,
    /// One for each lane, round after round.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
    /// The lane whose S-box a partial round keeps.
    pub partial_lane: usize,
}

impl Permutation for Poseidon {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let (shape, field) = (&self.shape, &self.shape.field);
        let mut state = input.to_vec();
        for (round, constants) in self.constants.chunks(shape.width).enumerate() {
            state = field.add_vectors(&state, constants);
            if shape.is_partial(round) {
                state[self.partial_lane] = field.power(&state[self.partial_lane]);
            } else {
                state = state.iter().map(|x| field.power(x)).collect();
            }
            state = matrix::apply(field, &self.matrix, &state);
        }
        state
    }
}
