//! The compression of HorizenLabs' Poseidon2 and of the TU Graz hash zoo, over large fields.

use num_bigint::BigUint;

use super::common::first_lane;
use super::{DEFAULT, Digest, Modes};
use crate::sponge::Sponge;

pub const ANY_WIDTH: Modes = Modes { elements: &[("compress", compress)], ..DEFAULT };

/// Only at this width does the compression take a pair.
pub const WIDTH_3: Modes = Modes { node: compress, ..ANY_WIDTH };

fn compress(sponge: &Sponge, input: &[BigUint]) -> Digest {
    first_lane(sponge, input, &[0])
}
