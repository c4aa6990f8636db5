//! Monolith-64, with Bars by lookup.

use p3_field::PrimeCharacteristicRing;
use seastack::permutation::Constants;

use super::circulant::Circulant;
use super::limbs::substitute;
use crate::{Lookup, ProofField, Wires};

const BARS: usize = 4;

pub(super) fn sbox(x: u8) -> u8 {
    (x ^ (!x.rotate_left(1) & x.rotate_left(2) & x.rotate_left(3))).rotate_left(1)
}

#[derive(Debug)]
pub(super) struct Monolith<F> {
    /// The last round has none.
    constants: Vec<Vec<F>>,
    concrete: Circulant<F>,
}

impl<F: ProofField> Monolith<F> {
    pub fn new(constants: &Constants<F>) -> Self {
        let concrete = Circulant::new(&constants.matrix);
        Self { constants: constants.round_constants.clone(), concrete }
    }

    pub fn permute<W: Wires<F>>(&self, wires: &mut W, state: &mut [W::Value]) {
        self.concrete.apply(state);
        for constants in &self.constants {
            self.round(wires, state);
            state.iter_mut().zip(constants).for_each(|(x, &constant)| *x += constant);
            // The limbs of the next Bars stand for the other elements.
            wires.commit_all(&mut state[BARS..]);
        }
        self.round(wires, state);
    }

    fn round<W: Wires<F>>(&self, wires: &mut W, state: &mut [W::Value]) {
        for x in &mut state[..BARS] {
            *x = substitute(wires, Lookup::MonolithSbox, x.clone());
        }
        for i in (1..state.len()).rev() {
            state[i] += state[i - 1].square();
        }
        self.concrete.apply(state);
    }
}
