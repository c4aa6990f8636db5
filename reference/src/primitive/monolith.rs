//! The Monolith permutation.

use num_bigint::BigUint;

use super::Permutation;
use crate::field::Field;
use crate::matrix::{self, Matrix};

pub const ROUNDS: usize = 6;

pub struct Monolith {
    pub field: Field,
    /// One for each lane, for every round but the last.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
}

/// The sizes in bits of the pieces into which Bars cuts an element, lowest first.
pub fn limb_sizes(field: &Field) -> Vec<u8> {
    (0..field.bits()).step_by(8).map(|low| (field.bits() - low).min(8) as u8).collect()
}

pub fn sbox(limb: u8, size: u8) -> u8 {
    let (y, mask) = (u32::from(limb), (1 << size) - 1);
    let rotate = |x: u32, by: u8| (x << by | x >> (size - by)) & mask;
    let third = if size == 8 { rotate(y, 3) } else { mask };
    rotate(y ^ (rotate(!y & mask, 1) & rotate(y, 2) & third), 1) as u8
}

impl Monolith {
    pub fn barred_lanes(&self) -> usize {
        if self.field.bits() == 64 { 4 } else { 8 }
    }

    fn bar(&self, x: &BigUint) -> BigUint {
        let limbs = self.field.encode(std::slice::from_ref(x));
        let sized = limbs.into_iter().zip(limb_sizes(&self.field));
        BigUint::from_bytes_le(&sized.map(|(limb, size)| sbox(limb, size)).collect::<Vec<_>>())
    }
}

impl Permutation for Monolith {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let field = &self.field;
        let mut constants = self.constants.chunks(input.len());
        let mut state = matrix::apply(field, &self.matrix, input);
        for _ in 0..ROUNDS {
            for x in &mut state[..self.barred_lanes()] {
                *x = self.bar(x);
            }
            // Downwards, so that each square is of a lane that has not changed yet.
            for i in (1..state.len()).rev() {
                state[i] = &state[i] + state[i - 1].pow(2);
            }
            state = matrix::apply(field, &self.matrix, &state);
            if let Some(constants) = constants.next() {
                state = field.add_vectors(&state, constants);
            }
        }
        state
    }
}
