//! The sponge of Barretenberg and Noir.

use num_bigint::BigUint;

use super::{DEFAULT, Digest, Modes};
use crate::sponge::Sponge;

pub const MODES: Modes = Modes {
    elements: &[("hash", hash), ("hash_legacy_trailing_one", hash_legacy_trailing_one)],
    leaf: hash,
    node: hash,
    ..DEFAULT
};

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    // Empty input still permutes once.
    absorb(sponge, input.len(), if input.is_empty() { &[BigUint::ZERO] } else { input })
}

fn hash_legacy_trailing_one(sponge: &Sponge, input: &[BigUint]) -> Digest {
    absorb(sponge, input.len(), &[input, &[1u8.into()]].concat())
}

fn absorb(sponge: &Sponge, declared_len: usize, input: &[BigUint]) -> Digest {
    let state = sponge.start(BigUint::from(declared_len) << 64);
    Some(sponge.digest(sponge.add(state, input, sponge.rate.len())))
}
