//! Which hashes of the catalogue have a table, over which field, and how their trees use it.

use seastack::catalogue::{ByteHash, Function};
use seastack::mode::Absorption;
use seastack::permutation::Design;
use seastack::{Hash, Result, U256};
use seastack::{ensure, error};

use crate::ProofField;

const FIELDS: [&str; 3] = ["koalabear", "babybear", "goldilocks"];

/// Evaluates `$body` with `$F` as the field of a hash, or as Goldilocks if it is none that proofs are over.
macro_rules! with_field {
    ($hash:expr, |$F:ident| $body:expr) => {
        match $hash.info().field.map(|field| field.name) {
            Some("koalabear") => {
                type $F = p3_koala_bear::KoalaBear;
                $body
            }
            Some("babybear") => {
                type $F = p3_baby_bear::BabyBear;
                $body
            }
            _ => {
                type $F = p3_goldilocks::Goldilocks;
                $body
            }
        }
    };
}

pub(crate) use with_field;

/// The commit hash for a proof over `field`, or over any if that is `None`.
pub(crate) fn over_field(field: Option<&str>, commit_hash: Hash) -> Result<Hash> {
    let Some(own) = commit_hash.info().field.map(|field| field.name) else {
        let name = format!("{commit_hash}-{}", field.unwrap_or("goldilocks"));
        let named = Hash::named(&name).map(|named| named.with_backend(commit_hash.backend()));
        return named
            .map_err(|_| error!(InvalidInput, "{commit_hash} cannot commit to field elements"));
    };
    let wanted = field.unwrap_or(if FIELDS.contains(&own) { own } else { "goldilocks" });
    ensure!(
        own == wanted,
        InvalidInput,
        "the proof is over {wanted}, but the commit hash {commit_hash} is over {own}"
    );
    Ok(commit_hash)
}

/// The value must have been checked to be an element of the field.
pub(crate) fn element<F: ProofField>(value: U256) -> F {
    F::from_u64(value.to_u64().expect("the value is an element"))
}

/// A digest that stands for some bytes in a key's name.
pub(crate) fn blake3_hex(bytes: &[u8]) -> String {
    Hash::named("blake3")
        .and_then(|hash| hash.hash_bytes(bytes))
        .expect("it hashes any bytes")
        .to_string()
}

/// The hashes that have a [`Table`](crate::Table).
pub fn hashes() -> impl Iterator<Item = Hash> {
    Hash::all().filter(|&hash| function(hash).is_ok())
}

/// What the hash computes, if it has a table.
pub(crate) fn function(hash: Hash) -> Result<Function> {
    let entry = hash.entry();
    let has_field = entry.field.is_none_or(|field| FIELDS.contains(&field.name));
    let has_table = match entry.function {
        Function::Bytes(hash) => hash != ByteHash::Sha256,
        Function::Chained(_) => false,
        Function::Algebraic(it) => matches!(
            it.permutation.design,
            Design::Poseidon | Design::Poseidon2(_) | Design::Monolith | Design::Tip5
        ),
    };
    // A custom instance would have to be derived by whoever reads a statement that names it.
    if has_field && has_table && !entry.origin.is_custom {
        return Ok(entry.function);
    }
    ensure!(
        binary_hash(hash).is_none(),
        InvalidInput,
        "{hash} is proved only by the binary system, which commits with plain blake3"
    );
    Err(error!(
        InvalidInput,
        "{hash} has no circuit; over KoalaBear, BabyBear and Goldilocks, the catalogue's Poseidon, \
         Poseidon2, Monolith, Tip5, BLAKE3 and Keccak do, and over binary fields SHA-256 too"
    ))
}

/// Its description for a proof over binary fields, if it has one.
pub(crate) fn binary_hash(hash: Hash) -> Option<seastack_binary::Hash> {
    let Function::Bytes(hash) = hash.entry().function else { return None };
    Some(match hash {
        ByteHash::Blake3 => seastack_binary::Hash::BLAKE3,
        ByteHash::Keccak256 => seastack_binary::Hash::KECCAK256,
        ByteHash::Sha3 => seastack_binary::Hash::SHA3_256,
        ByteHash::Sha256 => seastack_binary::Hash::SHA256,
        ByteHash::KeccakF => seastack_binary::Hash::KECCAK_F,
    })
}

/// Whether a proof by sumcheck leaves most of the hash's table uncommitted.
pub(crate) fn has_layers(hash: Hash) -> bool {
    let is_poseidon = |design| matches!(design, Design::Poseidon | Design::Poseidon2(_));
    matches!(hash.entry().function, Function::Algebraic(it) if is_poseidon(it.permutation.design))
}

/// A way to hash a list, with a permutation or with a hash of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Algebraic(Absorption),
    Bytes(ByteHash),
}

/// The modes of leaves and of nodes.
pub(crate) fn tree_modes(hash: Hash) -> Result<[Mode; 2]> {
    Ok(match function(hash)? {
        Function::Algebraic(it) => {
            [it.leaf, it.node].map(|mode| Mode::Algebraic(mode.absorption()))
        }
        Function::Bytes(hash) => [Mode::Bytes(hash); 2],
        Function::Chained(_) => unreachable!("{hash} has no table"),
    })
}
