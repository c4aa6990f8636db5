//! The catalogue. A name, once here, means the same function for ever.

use std::marker::PhantomData;

use seastack_core::field::{BabyBear, Goldilocks, KoalaBear, Mersenne31};
use seastack_core::permutation::*;

use super::algebraic::Algebraic;
use super::bytewise::Bytewise;
use super::engine::Engine;
use super::styles::Style;

pub(super) struct Entry {
    pub name: &'static str,
    pub origin: &'static Origin,
    pub engine: &'static dyn Engine,
}

/// What the entries from one implementation share.
pub(super) struct Origin {
    pub family: &'static str,
    pub source: &'static str,
    pub notes: &'static [&'static str],
}

/// A short name for one or more entries.
pub(super) struct Alias {
    pub name: &'static str,
    /// The entry for everything that has no number of inputs to go by.
    pub entry: &'static str,
    /// Whether the number of inputs chooses among the entries of the same origin.
    pub follows_inputs: bool,
}

pub(super) static ALIASES: &[Alias] =
    &[Alias { name: "circom", entry: "poseidon-bn254-t3-circom", follows_inputs: true }];

static POSEIDON2_PLONKY3: Origin = Origin {
    family: "Poseidon2",
    source: "Plonky3 0.8.0",
    notes: &[
        "The default mode does not bind the length: it resists collisions only among inputs of one length. Use the mode sponge for others.",
        "The node mode can be inverted. It binds only in a tree over hashed leaves.",
    ],
};

static POSEIDON_CIRCOM: Origin = Origin {
    family: "Poseidon",
    source: "circomlib, as computed by circomlibjs 0.1.7",
    notes: &[
        "Each width is its own function: the default mode takes exactly one input fewer than the width.",
    ],
};

static BLAKE3_PLONKY3: Origin = Origin {
    family: "BLAKE3",
    source: "Plonky3 0.8.0",
    notes: &[
        "KoalaBear and BabyBear elements are hashed in Montgomery form, x * 2^32 mod p; the others are canonical. All are little-endian.",
        "A row of 64 bytes hashes like a pair of digests, so a tree's shape must come from its commitment.",
    ],
};

static BLAKE3: Origin = Origin { family: "BLAKE3", source: "the BLAKE3 specification", notes: &[] };

macro_rules! entry {
    ($name:literal, $origin:ident, $permutation:ident, $style:ident) => {
        Entry {
            name: $name,
            origin: &$origin,
            engine: &Algebraic { permutation: &$permutation, style: Style::$style },
        }
    };
    ($name:literal, $origin:ident, $elements:expr) => {
        Entry { name: $name, origin: &$origin, engine: &Bytewise { elements: $elements } }
    };
}

/// The first is the default.
#[rustfmt::skip]
pub(super) static ENTRIES: &[Entry] = &[
    entry!("poseidon2-koalabear-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_KOALABEAR_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-koalabear-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_KOALABEAR_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-babybear-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_BABYBEAR_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-babybear-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_BABYBEAR_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-mersenne31-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_MERSENNE31_T16_PLONKY3, PLONKY3),
    entry!("poseidon2-mersenne31-t24-plonky3", POSEIDON2_PLONKY3, POSEIDON2_MERSENNE31_T24_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t8-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T8_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t12-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T12_PLONKY3, PLONKY3),
    entry!("poseidon2-goldilocks-t16-plonky3", POSEIDON2_PLONKY3, POSEIDON2_GOLDILOCKS_T16_PLONKY3, PLONKY3),
    entry!("poseidon-bn254-t2-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T2_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t3-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T3_CIRCOM, CIRCOM_PAIR),
    entry!("poseidon-bn254-t4-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T4_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t5-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T5_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t6-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T6_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t7-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T7_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t8-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T8_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t9-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T9_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t10-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T10_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t11-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T11_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t12-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T12_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t13-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T13_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t14-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T14_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t15-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T15_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t16-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T16_CIRCOM, CIRCOM),
    entry!("poseidon-bn254-t17-circom", POSEIDON_CIRCOM, POSEIDON_BN254_T17_CIRCOM, CIRCOM),
    entry!("blake3-koalabear", BLAKE3_PLONKY3, Some(&PhantomData::<KoalaBear>)),
    entry!("blake3-babybear", BLAKE3_PLONKY3, Some(&PhantomData::<BabyBear>)),
    entry!("blake3-mersenne31", BLAKE3_PLONKY3, Some(&PhantomData::<Mersenne31>)),
    entry!("blake3-goldilocks", BLAKE3_PLONKY3, Some(&PhantomData::<Goldilocks>)),
    entry!("blake3", BLAKE3, None),
];
