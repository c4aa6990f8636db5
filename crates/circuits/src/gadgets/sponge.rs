//! Sponges whose blocks overwrite the rate, which comes before the capacity.

use p3_field::PrimeCharacteristicRing;

use crate::{ProofField, Table, Wires};

pub(super) struct Sponge<'a, F: ProofField, W: Wires<F>> {
    table: &'a Table<F>,
    rate: usize,
    state: Vec<W::Value>,
}

/// Each method that absorbs returns the last state.
impl<'a, F: ProofField, W: Wires<F>> Sponge<'a, F, W> {
    pub fn new(table: &'a Table<F>, rate: usize) -> Self {
        Self { table, rate, state: vec![W::Value::ZERO; table.inputs()] }
    }

    /// A short last block leaves the rest of the rate as it was.
    pub fn absorb(mut self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        for block in input.chunks(self.rate) {
            self.state[..block.len()].clone_from_slice(block);
            self.state = wires.call(self.table, &self.state);
        }
        self.state
    }

    pub fn length_bound(mut self, wires: &mut W, tag: u8, input: &[W::Value]) -> Vec<W::Value> {
        self.state[self.rate] = W::Value::from_u8(tag);
        if input.is_empty() || !input.len().is_multiple_of(self.rate) {
            return self.tip5(wires, input);
        }
        let (earlier, last) = input.split_at(input.len() - self.rate);
        self.state = Self { state: self.state, ..self }.absorb(wires, earlier);
        self.state[self.rate] += F::ONE;
        self.absorb(wires, last)
    }

    pub fn miden(mut self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        self.state[self.rate] = W::Value::from_usize(input.len() % self.rate);
        self.absorb_filled(wires, input.to_vec())
    }

    /// Pads with a one, and then zeros.
    pub fn tip5(self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        self.absorb_filled(wires, [input, &[W::Value::ONE]].concat())
    }

    fn absorb_filled(self, wires: &mut W, mut input: Vec<W::Value>) -> Vec<W::Value> {
        input.resize(input.len().next_multiple_of(self.rate), W::Value::ZERO);
        self.absorb(wires, &input)
    }
}
