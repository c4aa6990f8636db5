//! circomlib's hash behind the byte interface of Solana and light-poseidon.

use num_bigint::BigUint;

use super::circom::hash_at_fitting_width;
use super::common::BYTE_SPONGE;
use super::{DEFAULT, Digest, Modes};
use crate::sponge::{Layout, Sponge};

pub const MODES: Modes = Modes {
    layout: Layout::CapacityFirst,
    elements: &[("hash", hash)],
    bytes: &[
        ("big_endian", big_endian::<32>),
        ("little_endian", little_endian::<32>),
        ("big_endian_legacy", big_endian::<1>),
        ("little_endian_legacy", little_endian::<1>),
        BYTE_SPONGE,
    ],
    node: hash,
    ..DEFAULT
};

fn hash(sponge: &Sponge, input: &[BigUint]) -> Digest {
    (1..=12).contains(&input.len()).then(|| hash_at_fitting_width(sponge, input))
}

fn little_endian<const SHORTEST: usize>(sponge: &Sponge, parts: &[&[u8]]) -> Option<Vec<u8>> {
    let input: Vec<_> = parts.iter().map(|part| BigUint::from_bytes_le(part)).collect();
    let valid = parts.iter().all(|part| (SHORTEST..=32).contains(&part.len()))
        && input.iter().all(|x| x < &sponge.field.p);
    if !valid {
        return None;
    }
    Some(sponge.field.encode(&hash(sponge, &input)?))
}

fn big_endian<const SHORTEST: usize>(sponge: &Sponge, parts: &[&[u8]]) -> Option<Vec<u8>> {
    let reverse = |bytes: &[u8]| bytes.iter().rev().copied().collect::<Vec<_>>();
    let parts: Vec<_> = parts.iter().map(|part| reverse(part)).collect();
    let parts: Vec<_> = parts.iter().map(Vec::as_slice).collect();
    Some(reverse(&little_endian::<SHORTEST>(sponge, &parts)?))
}
