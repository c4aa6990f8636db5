//! The Griffin permutation at width 3.

use num_bigint::BigUint;

use super::Permutation;
use crate::field::Field;
use crate::matrix::{self, Matrix};

pub const ROUNDS: usize = 12;

pub struct Griffin {
    pub field: Field,
    /// Three for every round but the last.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
    pub alpha: BigUint,
    pub beta: BigUint,
}

impl Permutation for Griffin {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let field = &self.field;
        let mut constants = self.constants.chunks(3);
        let mut state = matrix::apply(field, &self.matrix, input);
        for _ in 0..ROUNDS {
            let (first, second) = (field.root(&state[0]), field.power(&state[1]));
            let sum = &first + &second;
            let third = &state[2] * (sum.pow(2) + &self.alpha * &sum + &self.beta);
            state = matrix::apply(field, &self.matrix, &[first, second, third]);
            if let Some(constants) = constants.next() {
                state = field.add_vectors(&state, constants);
            }
        }
        state
    }
}
