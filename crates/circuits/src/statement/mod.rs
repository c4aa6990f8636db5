//! What a proof is about. The verifier supplies it, and derives the key from it.

pub(crate) mod binary;
pub(crate) mod header;
pub(crate) mod json;
pub(crate) mod proofs;

use seastack::catalogue::{ByteHash, Function};
use seastack::{CHUNK_BYTES, Commitment, Digest, Hash, Result, U256};
use seastack::{ensure, error};

use crate::Verifier;
use crate::catalogue::{binary_hash, function, over_field};
use crate::claims::{MAX_FACTORIAL, check_row_bytes};

/// A claim, and the hash with which its proof commits to its own tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    commit_hash: Hash,
    claim: Claim,
}

/// What a [`Statement`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// Hashing `start`, and each digest again, gives `end` after `count` hashes.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Chain { hash: Hash, count: u64, start: Digest, end: Digest },
    /// The openings are rows of the committed matrices.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Membership { commitment: Commitment, openings: Vec<OpenedRows> },
    /// The chunks are parts of the committed file. Only [`System::Binary`](crate::System::Binary) proves it.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Chunks { commitment: Commitment, chunks: Vec<OpenedChunk> },
    /// `n!` is `result`. It is a small proof with lookups, to try recursion on.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Factorial { n: u64, result: U256 },
    /// Each of 2 to 128 other claims holds. A [join](crate::Prover::join) proves it.
    All(Vec<Claim>),
}

/// An index into the tallest matrix of a commitment, and the row of each matrix that belongs to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sentence above names them")]
pub struct OpenedRows {
    pub index: usize,
    pub rows: Vec<Vec<U256>>,
}

/// A chunk of a file, and its number from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sentence above names them")]
pub struct OpenedChunk {
    pub index: usize,
    pub bytes: Vec<u8>,
}

impl Claim {
    /// The hash that it is about, if any.
    pub fn hash(&self) -> Option<Hash> {
        match self {
            Self::Chain { hash, .. } => Some(*hash),
            _ => self.commitment().map(Commitment::hash),
        }
    }

    /// The commitment that it opens, if any.
    pub fn commitment(&self) -> Option<&Commitment> {
        match self {
            Self::Membership { commitment, .. } | Self::Chunks { commitment, .. } => {
                Some(commitment)
            }
            _ => None,
        }
    }

    /// Fails unless there are tables for it, over a prime field.
    pub(crate) fn check_has_tables(&self) -> Result<()> {
        let of_file = matches!(self, Self::Chunks { .. });
        ensure!(
            !of_file,
            InvalidInput,
            "membership in a file is proved only by the binary system, which commits with plain blake3"
        );
        self.hash().map(function).transpose()?;
        self.commitment().map_or(Ok(()), check_row_bytes)
    }

    /// The claims of [`All`](Self::All), or else only this one.
    pub fn parts(&self) -> &[Self] {
        if let Self::All(claims) = self { claims } else { std::slice::from_ref(self) }
    }

    fn check(&self) -> Result<()> {
        match self {
            Self::Chunks { commitment, .. } if binary_hash(commitment.hash()).is_none() => {
                let hash = commitment.hash();
                return Err(error!(
                    InvalidInput,
                    "with {hash} membership is proved for matrices, but the commitment is to a file"
                ));
            }
            _ if self.hash().and_then(binary_hash).is_none() => self.check_has_tables()?,
            _ => {}
        }
        match self {
            Self::Chain { hash, count, start, end } => check_chain(*hash, *count, [start, end]),
            Self::Membership { commitment, openings } => check_openings(commitment, openings),
            Self::Chunks { commitment, chunks } => check_chunks(commitment, chunks),
            Self::Factorial { n, .. } => {
                let fits = (1..=MAX_FACTORIAL).contains(n);
                ensure!(fits, InvalidInput, "n is {n}, but must be from 1 to {MAX_FACTORIAL}");
                Ok(())
            }
            Self::All(claims) => {
                let (count, most) = (claims.len(), 1 << (header::MAX_LEVELS - 1));
                ensure!(
                    (2..=most).contains(&count),
                    InvalidInput,
                    "a join has 2 to {most} claims, not {count}"
                );
                let is_flat = claims.iter().all(|claim| !matches!(claim, Self::All(_)));
                ensure!(is_flat, InvalidInput, "a join's claims are one list, with no list inside");
                let check = |(number, claim): (usize, &Self)| {
                    claim
                        .check_has_tables()
                        .and_then(|()| claim.check())
                        .map_err(|it| it.at(format_args!("claim {number}")))
                };
                (1..).zip(claims).try_for_each(check)
            }
        }
    }
}

impl Statement {
    /// Refuses a claim that no circuit fits, but does not find out whether it is true.
    ///
    /// Its hashes must have one field. `blake3` and `keccak256` take that of another hash, or
    /// else Goldilocks. A proof over binary fields uses no such field, and needs BLAKE3 as the commit hash.
    pub fn new(claim: Claim, commit_hash: Hash) -> Result<Self> {
        claim.check()?;
        let mut fields =
            claim.parts().iter().filter_map(|part| Some(part.hash()?.info().field?.name));
        let first = over_field(fields.next(), commit_hash)?;
        Ok(Self {
            commit_hash: fields.try_fold(first, |hash, field| over_field(Some(field), hash))?,
            claim,
        })
    }

    /// What it says.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The hash of the proof's own commitments and challenges. The proof is over its field, unless it is binary.
    pub fn commit_hash(&self) -> Hash {
        self.commit_hash
    }

    /// Fails, as a false proof does, unless every claim is of membership in a commitment that the caller trusts.
    pub fn check_is_about(&self, trusted: &Commitment) -> Result<()> {
        let is_about = |claim: &Claim| claim.commitment() == Some(trusted);
        let are_all = self.claim.parts().iter().all(is_about);
        ensure!(are_all, InvalidProof, "the statement is not about that commitment");
        Ok(())
    }

    /// [`Verifier::check`] with the least bits of security, for which see
    /// [`DEFAULT_SECURITY`](crate::DEFAULT_SECURITY).
    pub fn check(&self, proof: &[u8], least_bits: usize) -> Result<usize> {
        Verifier::new().security(least_bits).check(self, proof)
    }
}

fn check_chain(hash: Hash, count: u64, ends: [&Digest; 2]) -> Result<()> {
    ensure!(count > 0, InvalidInput, "a chain has at least one hash");
    ensure!(
        !matches!(hash.entry().function, Function::Bytes(ByteHash::KeccakF)),
        InvalidInput,
        "{hash} is a mode for trees; for a chain use keccak256"
    );
    for digest in ends {
        let fits = hash.digest_from_le_bytes(digest.as_le_bytes()).is_ok_and(|it| it == *digest);
        ensure!(fits, InvalidInput, "{digest:x} is not a digest of {hash}");
    }
    Ok(())
}

fn check_openings(commitment: &Commitment, openings: &[OpenedRows]) -> Result<()> {
    let field = commitment.hash().info().field.filter(|_| commitment.byte_length().is_none());
    let field = field.ok_or_else(|| {
        error!(InvalidInput, "the openings have rows, but the commitment is to a file")
    })?;
    let widths = || commitment.matrices().iter().map(|matrix| matrix.width);
    check_indices(commitment, openings.iter().map(|it| it.index))?;
    for OpenedRows { index, rows } in openings {
        let fits = rows.iter().map(Vec::len).eq(widths());
        ensure!(fits, InvalidInput, "opening {index} needs one row of each matrix's width");
        if let Some(value) = rows.iter().flatten().find(|&&value| value >= field.modulus) {
            let name = field.name;
            return Err(error!(
                InvalidInput,
                "opening {index}: {value} is not below the {name} modulus"
            ));
        }
    }
    Ok(())
}

fn check_chunks(commitment: &Commitment, chunks: &[OpenedChunk]) -> Result<()> {
    let length = commitment.byte_length();
    let length = length.ok_or_else(|| {
        error!(InvalidInput, "the openings have chunks, but the commitment is to matrices")
    })?;
    check_indices(commitment, chunks.iter().map(|it| it.index))?;
    for OpenedChunk { index, bytes } in chunks {
        let (found, expected) =
            (bytes.len(), (length - (index * CHUNK_BYTES) as u64).min(CHUNK_BYTES as u64));
        ensure!(
            found as u64 == expected,
            InvalidInput,
            "chunk {index} has {found} bytes, not {expected}"
        );
    }
    Ok(())
}

fn check_indices(
    commitment: &Commitment,
    indices: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    let (last, leaves) = (indices.clone().last(), commitment.leaves());
    let last = last.ok_or_else(|| error!(InvalidInput, "there must be at least one opening"))?;
    let ascend = indices.is_sorted_by(|left, right| left < right);
    ensure!(ascend, InvalidInput, "the openings must have ascending indices, each once");
    ensure!(last < leaves, InvalidInput, "index {last} is not below the height, {leaves}");
    Ok(())
}
