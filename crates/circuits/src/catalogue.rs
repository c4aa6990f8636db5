//! The hashes that have tables, and the modes in which their trees use them.

use seastack::internal::error;
use seastack::{Hash, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    Poseidon,
    Poseidon2,
    Monolith,
    Tip5,
    Blake3,
    Keccak,
}

/// A way to hash a list. The tests hold each equal to the `seastack` crate's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    PaddingFree,
    /// Seastack's own sponge, with its tag.
    LengthBound(u8),
    Miden,
    Tip5,
    RightToLeft,
    Blake3,
    /// With the first byte of the padding.
    Keccak(u8),
    /// The rest take only two digests.
    Truncated,
    FeedForward,
    AmongOnes,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    name: &'static str,
    pub design: Design,
    pub leaf: Mode,
    pub node: Mode,
}

const PLONKY3: [Mode; 2] = [Mode::PaddingFree, Mode::Truncated];
const BARE: [Mode; 2] = [Mode::LengthBound(2), Mode::LengthBound(10)];

const fn with(name: &'static str, design: Design, [leaf, node]: [Mode; 2]) -> Entry {
    Entry { name, design, leaf, node }
}

#[rustfmt::skip]
const ENTRIES: &[Entry] = &[
    with("poseidon2-koalabear-t16-plonky3", Design::Poseidon2, PLONKY3),
    with("poseidon2-koalabear-t24-plonky3", Design::Poseidon2, PLONKY3),
    with("poseidon2-koalabear-t16-sp1", Design::Poseidon2, PLONKY3),
    with("poseidon2-goldilocks-t8-plonky3", Design::Poseidon2, PLONKY3),
    with("poseidon2-goldilocks-t12-plonky3", Design::Poseidon2, PLONKY3),
    with("poseidon2-goldilocks-t16-plonky3", Design::Poseidon2, PLONKY3),
    with("poseidon2-goldilocks-t12-miden", Design::Poseidon2, [Mode::Miden; 2]),
    with("poseidon2-goldilocks-t8-horizen", Design::Poseidon2, BARE),
    with("poseidon2-goldilocks-t12-horizen", Design::Poseidon2, BARE),
    with("poseidon2-goldilocks-t16-horizen", Design::Poseidon2, BARE),
    with("poseidon-koalabear-t16-plonky3", Design::Poseidon, PLONKY3),
    with("poseidon-koalabear-t24-plonky3", Design::Poseidon, PLONKY3),
    with("poseidon-koalabear-t16-leanmultisig", Design::Poseidon, [Mode::RightToLeft, Mode::FeedForward]),
    with("poseidon-goldilocks-t8-plonky3", Design::Poseidon, PLONKY3),
    with("poseidon-goldilocks-t12-plonky3", Design::Poseidon, PLONKY3),
    with("poseidon-goldilocks-t12-plonky2", Design::Poseidon, PLONKY3),
    with("monolith-goldilocks-t8-plonky3", Design::Monolith, PLONKY3),
    with("monolith-goldilocks-t12-plonky3", Design::Monolith, PLONKY3),
    with("monolith-goldilocks-t8-zoo", Design::Monolith, [BARE[0], Mode::FeedForward]),
    with("monolith-goldilocks-t12-zoo", Design::Monolith, BARE),
    with("monolith-goldilocks-t12-horizen", Design::Monolith, PLONKY3),
    with("tip5-goldilocks-t16-twentyfirst", Design::Tip5, [Mode::Tip5, Mode::AmongOnes]),
    with("blake3-koalabear", Design::Blake3, [Mode::Blake3; 2]),
    with("blake3-goldilocks", Design::Blake3, [Mode::Blake3; 2]),
    with("blake3", Design::Blake3, [Mode::Blake3; 2]),
    with("keccak256-koalabear", Design::Keccak, [Mode::Keccak(0x01); 2]),
    with("keccak256-goldilocks", Design::Keccak, [Mode::Keccak(0x01); 2]),
    with("keccakf-koalabear", Design::Keccak, [Mode::PaddingFree; 2]),
    with("keccakf-goldilocks", Design::Keccak, [Mode::PaddingFree; 2]),
    with("keccak256", Design::Keccak, [Mode::Keccak(0x01); 2]),
    with("sha3-256", Design::Keccak, [Mode::Keccak(0x06); 2]),
];

/// The hashes that have a [`Table`](crate::Table).
pub fn hashes() -> impl Iterator<Item = Hash> {
    Hash::all().filter(|&hash| entry(hash).is_ok())
}

pub(crate) fn entry(hash: Hash) -> Result<Entry> {
    ENTRIES.iter().copied().find(|entry| entry.name == hash.name()).ok_or_else(|| {
        error!(
            InvalidInput,
            "{hash} has no circuit; over KoalaBear and Goldilocks, the catalogue's Poseidon, \
             Poseidon2, Monolith, Tip5, BLAKE3 and Keccak do"
        )
    })
}
