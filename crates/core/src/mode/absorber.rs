//! Feeds a sponge.

use crate::field::Field;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::Permutation;

/// Where a sponge stands. A full block waits for its permutation until more input comes, because
/// the last one may be treated apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Absorber<'a, F: Field> {
    pub permutation: Permutation<'a, F>,
    pub rate: usize,
    /// Whether blocks are added to the rate, or overwrite it.
    adds: bool,
    pub filled: usize,
}

impl<'a, F: Field> Absorber<'a, F> {
    /// Sets the first element of the capacity.
    pub fn overwriting(
        permutation: Permutation<'a, F>,
        states: &mut Columns<'_, F>,
        tag: u128,
    ) -> Self {
        states.element(permutation.layout.capacity_start).fill(F::reduce(tag.into()));
        Self { permutation, rate: permutation.rate(), adds: false, filled: 0 }
    }

    pub fn adding(permutation: Permutation<'a, F>, states: &mut Columns<'_, F>, tag: u128) -> Self {
        Self { adds: true, ..Self::overwriting(permutation, states, tag) }
    }

    pub fn absorb(&mut self, states: &mut Columns<'_, F>, mut rest: Rows<'_, F>) {
        while rest.width > 0 {
            if self.filled == self.rate {
                self.permutation.apply(states);
                self.filled = 0;
            }
            let (block, first);
            (block, rest) = rest.split(self.rate - self.filled);
            first = self.permutation.layout.rate_start + self.filled;
            if self.adds {
                states.add(first, block)
            } else {
                states.read(first, block)
            }
            self.filled += block.width;
        }
    }

    /// Absorbs the same element in every state.
    pub fn push(&mut self, states: &mut Columns<'_, F>, element: F) {
        self.absorb(states, Rows { values: &[element], stride: 0, width: 1 });
    }

    /// Fills the block with zeros and permutes.
    pub fn finish(self, states: &mut Columns<'_, F>) {
        if !self.adds {
            let start = self.permutation.layout.rate_start;
            states.elements(start + self.filled..start + self.rate).fill(F::ZERO);
        }
        self.permutation.apply(states);
    }
}
