//! The Merkle-Damgard hash of gnark-crypto, at width 2.

use num_bigint::BigUint;

use super::common::BYTE_SPONGE;
use super::{DEFAULT, Digest, Modes};
use crate::sponge::Sponge;

pub const MODES: Modes = Modes {
    elements: &[("hash", hash)],
    bytes: &[("hash_bytes", hash_bytes), BYTE_SPONGE],
    leaf: hash,
    node: |sponge, pair| Some(vec![compress(sponge, pair[0].clone(), &pair[1])]),
    ..DEFAULT
};

fn compress(sponge: &Sponge, left: BigUint, right: &BigUint) -> BigUint {
    (&sponge.permute(&[left, right.clone()])[1] + right) % &sponge.field.p
}

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(vec![input.iter().fold(BigUint::ZERO, |chain, x| compress(sponge, chain, x))])
}

/// Each write is cut into blocks on its own, so the digest depends on the split.
fn hash_bytes(sponge: &Sponge, writes: &[&[u8]]) -> Option<Vec<u8>> {
    let blocks = writes.iter().flat_map(|write| write.chunks(32));
    let input: Vec<_> = blocks.map(BigUint::from_bytes_be).collect();
    if input.iter().any(|x| x >= &sponge.field.p) {
        return None;
    }
    Some(sponge.field.encode(&hash(sponge, &input)?))
}
