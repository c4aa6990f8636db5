//! The Poseidon2 permutation.

use num_bigint::BigUint;

use super::grain::Grain;
use super::{Permutation, Shape};
use crate::field::Field;

pub struct Poseidon2 {
    shape: Shape,
    /// A list for each round: one constant in a partial round, one for each lane in a full round.
    constants: Vec<Vec<BigUint>>,
    external: Vec<Vec<BigUint>>,
    diagonal: Vec<BigUint>,
}

impl Poseidon2 {
    /// The instance with Grain constants, whose external matrix has `2 m4` on its diagonal blocks
    /// and `m4` elsewhere, and whose internal matrix is all ones plus `diagonal`.
    pub fn new(shape: Shape, m4: [[u8; 4]; 4], diagonal: Vec<BigUint>) -> Poseidon2 {
        let t = shape.width;
        assert_eq!(diagonal.len(), t);
        let mut grain = Grain::new(&shape);
        let constants = (0..shape.rounds())
            .map(|round| grain.checked(if shape.is_partial(round) { 1 } else { t }))
            .collect();
        let entry = |i: usize, j: usize| m4[i % 4][j % 4] * if i / 4 == j / 4 { 2 } else { 1 };
        let external = (0..t).map(|i| (0..t).map(|j| entry(i, j).into()).collect()).collect();
        Poseidon2 { shape, constants, external, diagonal }
    }
}

impl Permutation for Poseidon2 {
    fn field(&self) -> &Field {
        &self.shape.field
    }

    fn width(&self) -> usize {
        self.shape.width
    }

    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let (shape, field) = (&self.shape, self.field());
        let mut state = field.multiply(&self.external, input);
        for (round, constants) in self.constants.iter().enumerate() {
            if shape.is_partial(round) {
                state[0] = shape.sbox(&(&state[0] + &constants[0]));
                let sum: BigUint = state.iter().sum();
                for (x, v) in state.iter_mut().zip(&self.diagonal) {
                    *x = (v * &*x + &sum) % &field.p;
                }
            } else {
                state = field.add_vectors(&state, constants);
                state = state.iter().map(|x| shape.sbox(x)).collect();
                state = field.multiply(&self.external, &state);
            }
        }
        state
    }
}
