//! The sponge of RISC Zero.

use num_bigint::BigUint;

use super::{DEFAULT, Digest, Modes};
use crate::sponge::{Sponge, zero_filled};

pub const MODES: Modes = Modes { elements: &[("hash", hash)], leaf: hash, node: hash, ..DEFAULT };

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    // Empty input still permutes once.
    let input = if input.is_empty() { &[BigUint::ZERO] } else { input };
    Some(sponge.digest(sponge.overwrite(sponge.start(0u8), &zero_filled(input, sponge.rate.len()))))
}
