//! The modes of Miden.

use num_bigint::BigUint;

use super::common::BYTE_SPONGE;
use super::{Digest, Modes};
use crate::sponge::{Layout, Sponge, zero_filled};

const RATE: usize = 8;

pub const CURRENT: Modes = Modes {
    layout: Layout::RateFirst,
    elements: &[("hash", hash), ("compress_in_domain", compress_in_domain)],
    bytes: &[("hash_bytes", hash_bytes), BYTE_SPONGE],
    leaf: hash,
    node: |sponge, pair| Some(absorb(sponge, sponge.start(0u8), pair)),
};

pub const VERSION_019: Modes = Modes { layout: Layout::CapacityFirst, ..CURRENT };

fn absorb(sponge: &Sponge, state: Vec<BigUint>, input: &[BigUint]) -> Vec<BigUint> {
    sponge.digest(sponge.overwrite(state, &zero_filled(input, RATE)))
}

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(absorb(sponge, sponge.start(input.len() % RATE), input))
}

fn compress_in_domain(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let (domain, pair) = input.split_last().filter(|(_, pair)| pair.len() == RATE)?;
    let mut state = sponge.start(0u8);
    state[sponge.first_capacity + 1] = domain.clone();
    Some(absorb(sponge, state, pair))
}

fn hash_bytes(sponge: &Sponge, parts: &[&[u8]]) -> Option<Vec<u8>> {
    let mut chunks: Vec<_> = parts.concat().chunks(7).map(<[u8]>::to_vec).collect();
    if let Some(last) = chunks.last_mut() {
        last.push(1);
    }
    let input: Vec<_> = chunks.iter().map(|chunk| BigUint::from_bytes_le(chunk)).collect();
    Some(sponge.field.encode(&absorb(sponge, sponge.start(RATE + input.len() % RATE), &input)))
}
