//! Each origin's way from strings of bytes to field elements.

use seastack_core::field::{Bn254, Field, Goldilocks};
use seastack_core::{Backend, Mode, Permutation, U256};

use super::algebraic::digest;
use super::info::FieldInfo;
use crate::error::{counted, ensure};
use crate::matrix::Element;
use crate::{Digest, Result};

type HashParts<F> = fn(Permutation<'static, F>, Backend, &[&[u8]]) -> Result<Digest>;

#[derive(Clone, Copy)]
pub(super) struct ByteRecipe<F: Field> {
    pub name: &'static str,
    pub description: &'static str,
    /// `None` for Seastack's sponge, which streams.
    pub hash: Option<HashParts<F>>,
}

impl<F: Element> ByteRecipe<F> {
    pub const fn new(name: &'static str, description: &'static str, hash: HashParts<F>) -> Self {
        Self { name, description, hash: Some(hash) }
    }

    pub const SPONGE: Self = Self {
        name: "sponge",
        description: "Seastack's length-bound sponge over the packed bytes",
        hash: None,
    };

    pub const GNARK: Self = Self::new(
        "hash_bytes",
        "gnark's chain over big-endian blocks of 32 bytes; each string is one write",
        |permutation, backend, parts| {
            let blocks = parts.iter().flat_map(|part| part.chunks(32));
            digest(Mode::gnark(permutation), backend, &elements(blocks, big_endian, "block")?)
        },
    );
}

pub(super) const MIDEN: ByteRecipe<Goldilocks> =
    ByteRecipe::new("hash_bytes", "Miden's hash of bytes", |permutation, backend, parts| {
        let mut bytes = parts.concat();
        // The closing 1 joins the last chunk, even a full one.
        let last = bytes.len().saturating_sub(1) / 7 * 7;
        bytes.push(1);
        let (chunks, last) = bytes.split_at(last);
        let chunks = chunks.chunks(7).chain((last.len() > 1).then_some(last));
        digest(Mode::miden_chunks(permutation), backend, &elements(chunks, little_endian, "chunk")?)
    });

pub(super) const IDEN3: ByteRecipe<Bn254> = ByteRecipe::new(
    "hash_bytes",
    "iden3's HashBytes, with the rate as its frame size",
    |permutation, backend, parts| {
        let mut bytes = parts.concat();
        ensure!(!bytes.is_empty(), InvalidInput, "iden3's HashBytes has no digest of no bytes");
        bytes.resize(bytes.len().next_multiple_of(31), 0);
        digest(Mode::iden3(permutation), backend, &elements(bytes.chunks(31), big_endian, "chunk")?)
    },
);

pub(super) fn codex(mode: Mode<'_, Bn254>, backend: Backend, parts: &[&[u8]]) -> Result<Digest> {
    let mut bytes = parts.concat();
    bytes.push(1);
    digest(mode, backend, &elements(bytes.chunks(31), little_endian, "chunk")?)
}

#[rustfmt::skip]
pub(super) const SOLANA: [ByteRecipe<Bn254>; 5] = [
    ByteRecipe::new("big_endian", "Solana's hashv of 1 to 12 strings of 32 bytes, big-endian in and out", solana::<true, 32>),
    ByteRecipe::new("little_endian", "the same, little-endian in and out", solana::<false, 32>),
    ByteRecipe::new("big_endian_legacy", "big_endian with shorter strings too, as light-poseidon 0.2 took them", solana::<true, 1>),
    ByteRecipe::new("little_endian_legacy", "little_endian with shorter strings too", solana::<false, 1>),
    ByteRecipe::SPONGE,
];

fn solana<const BIG_ENDIAN: bool, const SHORTEST: usize>(
    _: Permutation<'static, Bn254>,
    backend: Backend,
    parts: &[&[u8]],
) -> Result<Digest> {
    let count = parts.len();
    ensure!((1..=12).contains(&count), InvalidInput, "Solana hashes 1 to 12 strings, not {count}");
    for (number, len) in (1..).zip(parts.iter().map(|part| part.len())) {
        let accepted = if SHORTEST == 1 { "1 to 32" } else { "exactly 32" };
        ensure!(
            (SHORTEST..=32).contains(&len),
            InvalidInput,
            "string {number} has {}, but Solana takes {accepted}; the mode sponge takes any number",
            counted(len, "byte")
        );
    }
    let read = if BIG_ENDIAN { big_endian } else { little_endian };
    let inputs = elements(parts.iter().copied(), read, "string")?;
    let mut bytes = digest(Mode::solana(), backend, &inputs)?.as_le_bytes().to_vec();
    if BIG_ENDIAN {
        bytes.reverse();
    }
    Ok(Digest::new(bytes, None))
}

/// Of at most 32 bytes.
fn little_endian(bytes: &[u8]) -> U256 {
    U256::from_le_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)))
}

/// Of at most 32 bytes.
fn big_endian(bytes: &[u8]) -> U256 {
    let mut all = [0; 32];
    all[32 - bytes.len()..].copy_from_slice(bytes);
    U256::from_be_bytes(all)
}

fn elements<'a, F: Field>(
    pieces: impl Iterator<Item = &'a [u8]>,
    read: fn(&[u8]) -> U256,
    noun: &str,
) -> Result<Vec<F>> {
    let element = |(number, piece): (usize, _)| {
        let value = read(piece);
        FieldInfo::of::<F>()
            .check(value)
            .map_err(|error| error.at(format_args!("{noun} {number}")))?;
        Ok(F::reduce(value))
    };
    (1..).zip(pieces).map(element).collect()
}
