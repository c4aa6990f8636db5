//! The modes of Tip5 and Tip4'.

use num_bigint::BigUint;

use super::{DEFAULT, Digest, Modes};
use crate::sponge::{Layout, Sponge, one_then_zeros};

pub const TIP5: Modes = Modes {
    layout: Layout::Tip5,
    elements: &[("hash", hash_varlen), ("hash_10", hash_10)],
    leaf: hash_varlen,
    node: hash_10,
    ..DEFAULT
};

pub const TIP4_PRIME: Modes = Modes {
    elements: &[("hash", hash_counted)],
    leaf: hash_counted,
    node: hash_counted,
    ..DEFAULT
};

fn hash_varlen(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.digest(sponge.overwrite(sponge.start(0u8), &one_then_zeros(input, 10))))
}

fn hash_10(sponge: &Sponge, input: &[BigUint]) -> Digest {
    let ones = vec![1u8.into(); sponge.width];
    (input.len() == 10).then(|| sponge.digest(sponge.overwrite(ones, input)))
}

fn hash_counted(sponge: &Sponge, input: &[BigUint]) -> Digest {
    Some(sponge.digest(sponge.add(sponge.start(input.len()), input, sponge.rate.len())))
}
