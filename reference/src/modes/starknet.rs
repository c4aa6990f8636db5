//! The modes of Starknet.

use num_bigint::BigUint;

use super::common::first_lane;
use super::{DEFAULT, Digest, Modes};
use crate::sponge::{Sponge, one_then_zeros};

pub const MODES: Modes = Modes {
    elements: &[
        ("hash", hash),
        ("hash_single", |sponge, input| first_lane(sponge, input, &[0, 1])),
        ("hash_many", hash_many),
    ],
    leaf: hash_many,
    node: hash,
    ..DEFAULT
};

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    first_lane(sponge, input, &[2])
}

fn hash_many(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.digest(sponge.add(sponge.start(0u8), &one_then_zeros(input, 2), 2)))
}
