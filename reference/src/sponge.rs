//! A permutation with a role for each lane, and Seastack's tagged sponge over it.

use std::ops::Range;

use num_bigint::BigUint;

use crate::field::Field;
use crate::primitive::AnyPermutation;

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
    SeparatedElements = 12,
    SeparatedBytes = 14,
}

/// Where the rate lies. Except in Tip5, the capacity and the digest each take 32 bytes.
#[derive(Clone, Copy)]
pub enum Layout {
    RateFirst,
    CapacityFirst,
    Tip5,
}

#[derive(Clone)]
pub struct Sponge {
    pub permutation: AnyPermutation,
    pub field: Field,
    pub width: usize,
    /// Empty where a custom permutation is no wider than the capacity.
    pub rate: Range<usize>,
    pub first_capacity: usize,
    pub digest_lanes: usize,
}

impl Sponge {
    pub fn new(permutation: AnyPermutation, field: Field, width: usize, layout: Layout) -> Sponge {
        let capacity = 32 / field.element_len();
        let rate_len = width.saturating_sub(capacity);
        let (rate, first_capacity, digest_lanes) = match layout {
            Layout::RateFirst => (0..rate_len, rate_len, capacity),
            Layout::CapacityFirst => (capacity..width, 0, capacity),
            Layout::Tip5 => (0..10, 10, 5),
        };
        Sponge { permutation, field, width, rate, first_capacity, digest_lanes }
    }

    pub fn permute(&self, state: &[BigUint]) -> Vec<BigUint> {
        assert_eq!(state.len(), self.width, "the state has the wrong width");
        self.permutation.permute(state)
    }

    /// The zero state, but with `value` in the first capacity lane.
    pub fn start(&self, value: impl Into<BigUint>) -> Vec<BigUint> {
        assert!(!self.rate.is_empty(), "the permutation is too narrow to have a rate");
        let mut state = vec![BigUint::ZERO; self.width];
        state[self.first_capacity] = value.into();
        state
    }

    /// Writes each block over the rate and permutes. A short block leaves the rest as it was.
    pub fn overwrite(&self, mut state: Vec<BigUint>, input: &[BigUint]) -> Vec<BigUint> {
        for block in input.chunks(self.rate.len()) {
            state[self.rate.start..][..block.len()].clone_from_slice(block);
            state = self.permute(&state);
        }
        state
    }

    /// Adds each block of `rate` elements to the first lanes and permutes.
    pub fn add(&self, mut state: Vec<BigUint>, input: &[BigUint], rate: usize) -> Vec<BigUint> {
        for block in input.chunks(rate) {
            state = self.permute(&self.field.add_vectors(&state, &zero_filled(block, self.width)));
        }
        state
    }

    pub fn add_to_capacity(&self, state: &mut [BigUint], amount: usize) {
        let lane = &mut state[self.first_capacity];
        *lane = (&*lane + amount) % &self.field.p;
    }

    /// The rate lanes in order, with a permutation each time they run out.
    pub fn squeeze(&self, mut state: Vec<BigUint>, outputs: usize) -> Vec<BigUint> {
        let mut lanes = state[self.rate.clone()].to_vec();
        while lanes.len() < outputs {
            state = self.permute(&state);
            lanes.extend_from_slice(&state[self.rate.clone()]);
        }
        lanes.truncate(outputs);
        lanes
    }

    pub fn digest(&self, state: Vec<BigUint>) -> Vec<BigUint> {
        self.squeeze(state, self.digest_lanes)
    }

    /// The last state of Plonky3's `Pad10Sponge`, started with `tag` in the first capacity lane.
    pub fn absorb_tagged(&self, tag: Tag, input: &[BigUint]) -> Vec<BigUint> {
        let (state, rate) = (self.start(tag as u8), self.rate.len());
        if input.is_empty() || !input.len().is_multiple_of(rate) {
            return self.overwrite(state, &one_then_zeros(input, rate));
        }
        let (body, last_block) = input.split_at(input.len() - rate);
        let mut state = self.overwrite(state, body);
        self.add_to_capacity(&mut state, 1);
        self.overwrite(state, last_block)
    }

    pub fn tagged(&self, tag: Tag, input: &[BigUint]) -> Vec<BigUint> {
        self.digest(self.absorb_tagged(tag, input))
    }

    pub fn tagged_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8> {
        self.field.encode(&self.tagged(tag, &self.field.pack(message)))
    }

    /// The elements that go before the input. Their length prefix says where they end.
    pub fn pack_separator(&self, separator: &[u8]) -> Vec<BigUint> {
        self.field.pack(&[&(separator.len() as u64).to_le_bytes(), separator].concat())
    }
}

/// `input`, then the fewest zeros that make a multiple of `block_len`.
pub fn zero_filled(input: &[BigUint], block_len: usize) -> Vec<BigUint> {
    let mut filled = input.to_vec();
    filled.resize(input.len().next_multiple_of(block_len), BigUint::ZERO);
    filled
}

/// `input`, then 1, then the fewest zeros that make a multiple of `block_len`.
pub fn one_then_zeros(input: &[BigUint], block_len: usize) -> Vec<BigUint> {
    zero_filled(&[input, &[1u8.into()]].concat(), block_len)
}
