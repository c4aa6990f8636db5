//! The permutations of Rescue-Prime and Rescue-Prime Optimized.

use num_bigint::BigUint;

use super::Permutation;
use crate::field::Field;
use crate::matrix::{self, Matrix};

pub struct Rescue {
    pub field: Field,
    /// One for each lane, half-round after half-round.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
    /// The optimized variant ends each half-round with its S-boxes; the original starts with them.
    pub sboxes_last: bool,
}

impl Permutation for Rescue {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let field = &self.field;
        let sboxes = [Field::power, Field::root].into_iter().cycle();
        let mut state = input.to_vec();
        for (constants, sbox) in self.constants.chunks(input.len()).zip(sboxes) {
            let substitute = |x: &[BigUint]| x.iter().map(|x| sbox(field, x)).collect::<Vec<_>>();
            let mix = |x| field.add_vectors(&matrix::apply(field, &self.matrix, x), constants);
            state =
                if self.sboxes_last { substitute(&mix(&state)) } else { mix(&substitute(&state)) };
        }
        state
    }
}
