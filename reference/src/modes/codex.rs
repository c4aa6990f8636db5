//! The modes of Codex and of its successor Logos Storage, which differ in their initial values.

use num_bigint::BigUint;

use super::common::{BYTE_SPONGE, first_lane};
use super::{Digest, Modes};
use crate::sponge::{Layout, Sponge, one_then_zeros};

pub const CODEX: Modes = with_domains::<0x0300, 0x0300>();
pub const LOGOS_2026: Modes = with_domains::<0x01fe_0300, 0x1108_0300>();

const fn with_domains<const ELEMENTS: u32, const BYTES: u32>() -> Modes {
    Modes {
        layout: Layout::RateFirst,
        elements: &[
            ("hash", hash::<ELEMENTS, 2>),
            ("hash_rate1", hash::<ELEMENTS, 1>),
            ("compress_keyed", |sponge, input| first_lane(sponge, input, &[])),
            ("tree", tree),
        ],
        bytes: &[
            ("hash_bytes", hash_bytes::<BYTES, 2>),
            ("hash_bytes_rate1", hash_bytes::<BYTES, 1>),
            ("tree_bytes", tree_bytes),
            BYTE_SPONGE,
        ],
        leaf: hash::<ELEMENTS, 2>,
        node: |sponge, pair| first_lane(sponge, pair, &[0]),
    }
}

fn hash<const DOMAIN: u32, const RATE: usize>(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let state = sponge.start(BigUint::from(1u128 << 64) + DOMAIN + RATE);
    Some(sponge.digest(sponge.add(state, &one_then_zeros(input, RATE), RATE)))
}

fn tree(sponge: &Sponge, leaves: &[BigUint]) -> Digest {
    let parents = |children: &[BigUint], key: u8| {
        let parent = |pair: &[BigUint]| match pair.len() {
            2 => first_lane(sponge, pair, &[key]),
            _ => first_lane(sponge, pair, &[0, key + 2]),
        };
        children.chunks(2).flat_map(|pair| parent(pair).unwrap()).collect::<Vec<_>>()
    };
    let mut layer = parents(leaves, 1);
    while layer.len() > 1 {
        layer = parents(&layer, 0);
    }
    (!layer.is_empty()).then_some(layer)
}

fn to_elements(parts: &[&[u8]]) -> Vec<BigUint> {
    [parts.concat(), vec![1]].concat().chunks(31).map(BigUint::from_bytes_le).collect()
}

fn hash_bytes<const DOMAIN: u32, const RATE: usize>(
    sponge: &Sponge,
    parts: &[&[u8]],
) -> Option<Vec<u8>> {
    Some(sponge.field.encode(&hash::<DOMAIN, RATE>(sponge, &to_elements(parts))?))
}

fn tree_bytes(sponge: &Sponge, parts: &[&[u8]]) -> Option<Vec<u8>> {
    Some(sponge.field.encode(&tree(sponge, &to_elements(parts))?))
}
