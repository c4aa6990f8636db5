//! Modes of a permutation whose input blocks overwrite the rate.

use std::ops::Range;

use num_bigint::BigUint;

use crate::primitive::Permutation;

/// What a sponge's input is. Tags are even because the padding may add 1 to the same lane.
#[derive(Clone, Copy)]
pub enum Tag {
    /// Gives Plonky3's `Pad10Sponge`.
    None = 0,
    Elements = 2,
    Bytes = 4,
    FileLeaf = 6,
    FileRoot = 8,
    Node = 10,
}

/// A permutation and the roles of its lanes.
pub struct Sponge {
    pub permutation: Box<dyn Permutation>,
    pub rate: Range<usize>,
    pub first_capacity: usize,
    pub digest: Range<usize>,
}

impl Sponge {
    /// Plonky3's `PaddingFreeSponge`. A short last block leaves the rest of the rate as it was.
    pub fn padding_free(&self, input: &[BigUint]) -> Vec<u8> {
        let mut state = self.zero_state();
        for block in input.chunks(self.rate.len()) {
            self.absorb(&mut state, block);
        }
        self.squeeze(&state)
    }

    /// Plonky3's `Pad10Sponge`, but starting with `tag` in the first capacity lane.
    pub fn pad10(&self, tag: Tag, input: &[BigUint]) -> Vec<u8> {
        let rate = self.rate.len();
        let fills_last_block = !input.is_empty() && input.len().is_multiple_of(rate);
        let mut input = input.to_vec();
        if !fills_last_block {
            input.push(1u8.into());
            input.resize(input.len().next_multiple_of(rate), BigUint::ZERO);
        }
        let (body, last_block) = input.split_at(input.len() - rate);

        let mut state = self.zero_state();
        state[self.first_capacity] = (tag as u8).into();
        for block in body.chunks(rate) {
            self.absorb(&mut state, block);
        }
        if fills_last_block {
            let lane = &mut state[self.first_capacity];
            *lane = (&*lane + 1u8) % &self.permutation.field().p;
        }
        self.absorb(&mut state, last_block);
        self.squeeze(&state)
    }

    pub fn pad10_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8> {
        self.pad10(tag, &self.permutation.field().pack(message))
    }

    /// Plonky3's `TruncatedPermutation`. The input may reach into the capacity.
    pub fn truncated(&self, input: &[BigUint]) -> Vec<u8> {
        let mut state = self.zero_state();
        state[..input.len()].clone_from_slice(input);
        self.squeeze(&self.permutation.permute(&state))
    }

    pub fn digest_len(&self) -> usize {
        self.digest.len() * self.permutation.field().element_len()
    }

    fn zero_state(&self) -> Vec<BigUint> {
        vec![BigUint::ZERO; self.permutation.width()]
    }

    fn absorb(&self, state: &mut Vec<BigUint>, block: &[BigUint]) {
        state[self.rate.start..][..block.len()].clone_from_slice(block);
        *state = self.permutation.permute(state);
    }

    fn squeeze(&self, state: &[BigUint]) -> Vec<u8> {
        self.permutation.field().encode(&state[self.digest.clone()])
    }
}
