//! Statements as claims of `seastack-binary`, and its proofs as files.

use std::slice;

use seastack::catalogue::{ByteHash, Function};
use seastack::{Commitment, Digest, Dimensions, Error, ErrorKind, Result, U256};
use seastack::{ensure, error};
use seastack_binary::{self as binary, Node, Tree};

use super::header::binary_header;
use crate::catalogue::binary_hash;
use crate::recursion::work::check_security;
use crate::{Claim, OpenedRows, Proven, Statement, System, TableSize};

/// What a prover knows beside the statement.
#[derive(Default)]
pub(crate) struct Supplied<'a> {
    /// As in a [Merkle proof](seastack::Proof::siblings).
    pub siblings: &'a [Digest],
    /// A file's root is a hash of its length and of this node, which the proof reveals.
    pub top: Option<Digest>,
}

/// The outer error is of the statement, and the inner one of the prover. The claimed end of a chain is ignored.
pub(crate) fn prove(
    statement: &Statement,
    supplied: &Supplied<'_>,
    prover: binary::Prover,
) -> Result<binary::Result<Proven>> {
    let prover = prover.context(&context(statement)).backend(statement.commit_hash().backend());
    let (function, mut claim) = (hash_to_prove(statement)?, statement.claim().clone());
    let proof = if let Claim::Chain { hash, count, start, end } = &mut claim {
        prover.chain(function, bytes(start), *count).map(|(found, proof)| {
            *end = hash.digest_from_le_bytes(&found).expect("any 32 bytes are a digest");
            proof
        })
    } else {
        let (tree, is_supplied) = tree(&claim, supplied.top.as_ref())?;
        let siblings = supplied.siblings.iter().zip(is_supplied).filter(|it| it.1);
        prover.tree(function, &tree, &siblings.map(|it| bytes(it.0)).collect::<Vec<_>>())
    };
    Ok(proof.map(|binary::Proof { bytes, bits, gates, count, .. }| {
        let top = supplied.top.as_ref().map_or(&[][..], Digest::as_le_bytes);
        let log_height = count.next_power_of_two().ilog2() as usize;
        Proven {
            statement: Statement { claim, ..*statement },
            proof: [&binary_header(), top, &bytes].concat(),
            bits,
            system: System::Binary,
            tables: vec![TableSize {
                name: "gates".to_owned(),
                width: gates,
                height: count,
                log_height,
            }],
        }
    }))
}

/// `body` follows the file's header. It returns the bits of security.
pub(crate) fn check(statement: &Statement, mut body: &[u8], least_bits: usize) -> Result<usize> {
    let function = hash_to_prove(statement).map_err(|it| error!(InvalidProof, "{it}"))?;
    let verifier = binary::Verifier::new().security(0).context(&context(statement));
    let verifier = verifier.backend(statement.commit_hash().backend());
    let checked = match statement.claim() {
        Claim::Chain { count, start, end, .. } => {
            let claim =
                binary::Claim::Chain { start: bytes(start), count: *count, end: bytes(end) };
            verifier.check(function, claim, body)
        }
        claim => {
            let mut top = None;
            if let Claim::Chunks { commitment, .. } = claim {
                let sent = body
                    .split_off(..32)
                    .ok_or_else(|| error!(InvalidProof, "the file is truncated"))?;
                let sent = top.insert(commitment.hash().digest_from_le_bytes(sent)?);
                ensure!(
                    commitment.has_top(sent)?,
                    InvalidProof,
                    "its top node does not lead to the root"
                );
            }
            verifier.check(function, binary::Claim::Tree(&tree(claim, top.as_ref())?.0), body)
        }
    };
    // The header has said what kind of file this is, so whatever else is wrong makes it a false proof.
    let bits = checked.map_err(|it| error!(InvalidProof, "{it}"))?;
    check_security(bits, least_bits)?;
    Ok(bits)
}

pub(crate) fn prover_error(error: binary::Error) -> Error {
    Error::new(ErrorKind::InvalidInput, error)
}

fn hash_to_prove(statement: &Statement) -> Result<binary::Hash> {
    let function = statement.claim().hash().and_then(binary_hash).ok_or_else(unsupported_claim)?;
    let commit_hash = statement.commit_hash();
    ensure!(
        matches!(commit_hash.entry().function, Function::Bytes(ByteHash::Blake3)),
        InvalidInput,
        "a proof over binary fields commits with blake3, not {commit_hash}"
    );
    Ok(function)
}

pub(crate) fn unsupported_claim() -> Error {
    error!(
        InvalidInput,
        "the binary system proves only chains and membership, with BLAKE3, SHA-256 or Keccak"
    )
}

/// The names and the commitment, which the binary claim omits. Rows and chunks are bound by their digests in its tree.
fn context(statement: &Statement) -> Vec<u8> {
    let hash = statement.claim().hash().map_or("", |it| it.name());
    let commitment = statement.claim().commitment().map(Commitment::to_json).unwrap_or_default();
    format!("{} {hash} {commitment}", statement.commit_hash()).into_bytes()
}

fn bytes(digest: &Digest) -> binary::Digest {
    digest.as_le_bytes().try_into().expect("a hash of bytes has 32")
}

/// A node on an opened path.
struct Place<'a> {
    index: usize,
    node: Node,
    /// The rows that were opened under it.
    openings: &'a [OpenedRows],
}

/// The hashes on the opened paths, each once. The data is public, so its own hashes are computed here.
///
/// It also says, for each sibling of the Merkle proof, whether the tree takes it as supplied. One past the end of its
/// level is known to be zero.
fn tree(claim: &Claim, top: Option<&Digest>) -> Result<(Tree, Vec<bool>)> {
    let (commitment, all_rows, mut places) = match claim {
        Claim::Membership { commitment, openings } => {
            let leaf = |opening| {
                let openings = slice::from_ref(opening);
                let node = entering(commitment, openings, 0)?
                    .expect("the tallest matrix enters at level 0");
                Ok(Place { index: openings[0].index, node, openings })
            };
            (commitment, &openings[..], openings.iter().map(leaf).collect::<Result<Vec<_>>>()?)
        }
        Claim::Chunks { commitment, chunks } => {
            let leaves = chunks.iter().map(|chunk| {
                let node = Node::Known(bytes(&commitment.hash_chunk(&chunk.bytes)?));
                Ok(Place { index: chunk.index, node, openings: &[] })
            });
            (commitment, &[][..], leaves.collect::<Result<_>>()?)
        }
        _ => return Err(unsupported_claim()),
    };
    let (mut tree, mut is_supplied) = (Tree::new(), Vec::new());
    for level in 0..depth(commitment.leaves()) - commitment.cap_height() {
        let (mut parents, mut later_rows) = (Vec::new(), all_rows);
        for family in places.chunk_by(|left, right| left.index / 2 == right.index / 2) {
            let mut child = |index: usize| match family.iter().find(|it| it.index == index) {
                Some(place) => place.node,
                None => {
                    let exists = index < commitment.leaves().div_ceil(1 << level);
                    is_supplied.push(exists);
                    if exists { Node::Supplied } else { Node::Known([0; 32]) }
                }
            };
            let index = family[0].index / 2;
            let mut node = tree.parent(child(2 * index), child(2 * index + 1));
            let openings;
            (openings, later_rows) =
                later_rows.split_at(family.iter().map(|it| it.openings.len()).sum());
            if let Some(rows) = entering(commitment, openings, level + 1)? {
                node = tree.parent(node, rows);
            }
            parents.push(Place { index, node, openings });
        }
        places = parents;
        let most = binary::MAX_HASHES;
        ensure!(tree.count() <= most, InvalidInput, "the opened paths have over {most} hashes");
    }
    for Place { index, node, .. } in places {
        tree.root(node, bytes(top.unwrap_or(&commitment.cap()[index])));
    }
    Ok((tree, is_supplied))
}

/// The digest of the rows that enter the tree at a node of this level, if any do. `openings` are those under it.
fn entering(
    commitment: &Commitment,
    openings: &[OpenedRows],
    level: usize,
) -> Result<Option<Node>> {
    let enters = |matrix: &Dimensions| depth(commitment.leaves()) - depth(matrix.height) == level;
    let mut values: Vec<U256> = Vec::new();
    for (number, _) in commitment.matrices().iter().enumerate().filter(|(_, matrix)| enters(matrix))
    {
        let (row, index) = (&openings[0].rows[number], openings[0].index >> level);
        let agree = openings.iter().all(|it| it.rows[number] == *row);
        ensure!(
            agree,
            InvalidProof,
            "two openings disagree about row {index} of matrix {}",
            number + 1
        );
        values.extend(row);
    }
    let digest = (!values.is_empty()).then(|| commitment.hash().hash(&values)).transpose()?;
    Ok(digest.map(|it| Node::Known(bytes(&it))))
}

fn depth(height: usize) -> usize {
    height.next_power_of_two().ilog2() as usize
}
