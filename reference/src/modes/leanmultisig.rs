//! The modes of leanMultisig.

use num_bigint::BigUint;

use super::common::feed_forward;
use super::{Digest, FEED_FORWARD_NODES, Modes};
use crate::sponge::Sponge;

pub const MODES: Modes = Modes { elements: &[("hash", hash_slice)], leaf, ..FEED_FORWARD_NODES };

/// Absorbs from the end.
fn hash_slice(sponge: &Sponge, input: &[BigUint]) -> Digest {
    if input.len() < 16 || !input.len().is_multiple_of(8) {
        return None;
    }
    let (body, last) = input.split_at(input.len() - 16);
    let step = |chain: Vec<BigUint>, block| feed_forward(sponge, &[&chain[..], block].concat());
    body.rchunks(8).try_fold(feed_forward(sponge, last)?, step)
}

fn leaf(sponge: &Sponge, row: &[BigUint]) -> Digest {
    let mut padded = row.to_vec();
    padded.resize(row.len().next_multiple_of(8).max(16), BigUint::ZERO);
    hash_slice(sponge, &padded)
}
