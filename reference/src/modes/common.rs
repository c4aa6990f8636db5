//! The modes that Seastack gives to every permutation.

use num_bigint::BigUint;

use super::{ByteMode, Digest, ElementMode, Modes};
use crate::sponge::{Layout, Sponge, Tag, zero_filled};

pub const ELEMENT_MODES: &[(&str, ElementMode)] =
    &[("sponge", tagged), ("truncated", truncated), ("feed_forward", feed_forward)];

pub const BYTE_SPONGE: (&str, ByteMode) =
    ("sponge", |sponge, parts| Some(sponge.tagged_bytes(Tag::Bytes, &parts.concat())));

pub const DEFAULT: Modes = Modes {
    layout: Layout::RateFirst,
    elements: &[],
    bytes: &[BYTE_SPONGE],
    leaf: tagged,
    node: |sponge, pair| Some(sponge.tagged(Tag::Node, pair)),
};

pub const FEED_FORWARD_NODES: Modes = Modes { node: feed_forward, ..DEFAULT };

pub fn tagged(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.tagged(Tag::Elements, input))
}

/// Plonky3's `TruncatedPermutation`. It ignores the layout.
pub fn truncated(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let fits = input.len() == 2 * sponge.digest_lanes && input.len() <= sponge.width;
    fits.then(|| sponge.permute(&zero_filled(input, sponge.width))[..sponge.digest_lanes].to_vec())
}

pub fn feed_forward(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.field.add_vectors(&truncated(sponge, input)?, input))
}

/// Matyas-Meyer-Oseas at rate 12: the state is fed forward as it was before the block.
pub fn mmo(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let step = |state: Vec<BigUint>, block| {
        sponge.field.add_vectors(&sponge.add(state.clone(), block, 12), &state)
    };
    (!input.is_empty()).then(|| sponge.digest(input.chunks(12).fold(sponge.start(0u8), step)))
}

/// Lane 0 of the permutation of `input` followed by `tail`, if together they fill the state.
pub fn first_lane(sponge: &Sponge, input: &[BigUint], tail: &[u8]) -> Digest {
    let state: Vec<_> = input.iter().cloned().chain(tail.iter().map(|&x| x.into())).collect();
    (state.len() == sponge.width).then(|| sponge.permute(&state)[..1].to_vec())
}
