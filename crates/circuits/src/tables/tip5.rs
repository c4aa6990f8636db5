//! Tip5, with its split S-boxes by lookup.

use seastack::permutation::Constants;

use super::circulant::Circulant;
use super::limbs::substitute;
use super::power::power;
use crate::{Lookup, ProofField, Wires};

const SPLIT_SBOXES: usize = 4;

pub(super) fn sbox(x: u8) -> u8 {
    ((u32::from(x) + 1).pow(3) % 257 - 1) as u8
}

#[derive(Debug)]
pub(super) struct Tip5<F> {
    constants: Vec<Vec<F>>,
    matrix: Circulant<F>,
    /// 2^64 and its inverse. The S-box acts on the bytes of an element's Montgomery form.
    radix: [F; 2],
}

impl<F: ProofField> Tip5<F> {
    pub fn new(constants: &Constants<F>) -> Self {
        let (matrix, radix) = (Circulant::new(&constants.matrix), F::TWO.exp_u64(64));
        Self {
            constants: constants.round_constants.clone(),
            matrix,
            radix: [radix, radix.inverse()],
        }
    }

    pub fn permute<W: Wires<F>>(&self, wires: &mut W, state: &mut [W::Value]) {
        for (round, constants) in self.constants.iter().enumerate() {
            let (split, powered) = state.split_at_mut(SPLIT_SBOXES);
            for x in split {
                *x = substitute(wires, Lookup::Tip5Sbox, x.clone() * self.radix[0]) * self.radix[1];
            }
            if round > 0 {
                wires.commit_all(powered);
            }
            powered.iter_mut().for_each(|x| *x = power(wires, x.clone()));
            self.matrix.apply(state);
            state.iter_mut().zip(constants).for_each(|(x, &constant)| *x += constant);
        }
    }
}
