//! The modes of Plonky2 and Plonky3.

use num_bigint::BigUint;

use super::common::truncated;
use super::{DEFAULT, Digest, Modes};
use crate::sponge::{Sponge, Tag};

pub const PLONKY3: Modes = Modes {
    elements: &[
        ("hash", padding_free),
        ("hash_pad10", |sponge, input| Some(sponge.tagged(Tag::None, input))),
    ],
    leaf: padding_free,
    node: truncated,
    ..DEFAULT
};

pub const PLONKY2: Modes = Modes {
    elements: &[("hash", padding_free), ("hash_pad", hash_pad), ("hash_or_noop", hash_or_noop)],
    ..PLONKY3
};

fn padding_free(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.digest(sponge.overwrite(sponge.start(0u8), input)))
}

fn hash_pad(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let mut padded = [input, &[1u8.into()]].concat();
    padded.resize((input.len() + 2).next_multiple_of(sponge.rate.len()) - 1, BigUint::ZERO);
    padded.push(1u8.into());
    padding_free(sponge, &padded)
}

fn hash_or_noop(sponge: &Sponge, input: &[BigUint]) -> Digest {
    match sponge.digest_lanes.checked_sub(input.len()) {
        Some(spare) => Some([input, &vec![BigUint::ZERO; spare]].concat()),
        None => padding_free(sponge, input),
    }
}
