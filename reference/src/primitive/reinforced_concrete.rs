//! The Reinforced Concrete permutation.

use num_bigint::BigUint;

use super::Permutation;
use crate::field::Field;
use crate::matrix::{self, Matrix};

pub const CONCRETE_LAYERS: usize = 8;
/// How many of those come before Bars.
pub const BARS_PLACE: usize = 4;

pub struct ReinforcedConcrete {
    pub field: Field,
    /// Three for each Concrete layer.
    pub constants: Vec<BigUint>,
    pub matrix: Matrix,
    pub bars: Bars,
}

pub struct Bars {
    /// Most significant first.
    pub bases: Vec<usize>,
    pub sbox: Vec<usize>,
}

impl Bars {
    pub fn layer(&self, state: &[BigUint]) -> Vec<BigUint> {
        state.iter().map(|x| self.bar(x)).collect()
    }

    fn bar(&self, x: &BigUint) -> BigUint {
        let (mut result, mut weight) = (BigUint::ZERO, BigUint::from(1u8));
        for &base in self.bases.iter().rev() {
            let digit = usize::try_from(x / &weight % base).unwrap();
            result += &weight * *self.sbox.get(digit).unwrap_or(&digit);
            weight *= base;
        }
        result
    }
}

impl Permutation for ReinforcedConcrete {
    fn permute(&self, input: &[BigUint]) -> Vec<BigUint> {
        let field = &self.field;
        let bricks = |x: &[BigUint]| {
            let (a, b, c) = (&x[0], &x[1], &x[2]);
            vec![field.power(a), b * (a * a + a + 2u8), c * (b * b + b * 3u8 + 4u8)]
        };
        let mut state = input.to_vec();
        for (layer, constants) in self.constants.chunks(3).enumerate() {
            state = match layer {
                0 => state,
                BARS_PLACE => self.bars.layer(&state),
                _ => bricks(&state),
            };
            state = field.add_vectors(&matrix::apply(field, &self.matrix, &state), constants);
        }
        state
    }
}
