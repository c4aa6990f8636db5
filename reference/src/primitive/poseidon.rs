//! The Poseidon permutation.

use num_bigint::BigUint;

use super::{Permutation, Shape};
use crate::field::Field;

pub struct Poseidon {
    pub shape: Shape,
    /// One for each lane, round after round.
    pub constants: Vec<BigUint>,
    pub matrix: Vec<Vec<BigUint>>,
}

impl Permutation for Poseidon {
    fn field(&self) -> &Field {
        &self.shape.field
    }

    fn width(&self) -> usize {
        self.shape.width
    }

    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let (shape, field) = (&self.shape, self.field());
        let mut state = input.to_vec();
        for (round, constants) in self.constants.chunks(shape.width).enumerate() {
            state = field.add_vectors(&state, constants);
            if shape.is_partial(round) {
                state[0] = shape.sbox(&state[0]);
            } else {
                state = state.iter().map(|x| shape.sbox(x)).collect();
            }
            state = field.multiply(&self.matrix, &state);
        }
        state
    }
}
