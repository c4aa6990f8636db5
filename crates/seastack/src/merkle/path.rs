//! The walk from some leaves up to the cap, which provers and verifiers share.

use super::build::join_rows;
use super::{Chunks, Commitment, Data, Leaves, Opening, Proof, Shape, Subject};
use crate::error::{ensure, error};
use crate::matrix::{IntegerFormat, Values};
use crate::{CHUNK_BYTES, Digest, Dimensions, Matrix, Result};

/// Is shown the level, index and value of a node.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(usize, usize, &[u8]) -> Result<()>;

/// The nodes of `level` above the leaves at `indices`, which ascend.
fn ancestors(indices: &[usize], level: usize) -> Vec<usize> {
    let mut nodes: Vec<usize> = indices.iter().map(|index| index >> level).collect();
    nodes.dedup();
    nodes
}

/// Groups the nodes of a level that have one parent.
fn families(nodes: &[usize]) -> impl Iterator<Item = &[usize]> {
    nodes.chunk_by(|left, right| left / 2 == right / 2)
}

/// The level and index of each sibling in a proof for `indices`, which ascend. An index may be one
/// past its level's end, for the zero digest.
pub(crate) fn sibling_positions(
    shape: &Shape,
    indices: &[usize],
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let mut positions = Vec::new();
    for level in 0..shape.cap_level() {
        let nodes = ancestors(indices, level);
        positions.extend(
            families(&nodes).filter(|family| family.len() == 1).map(|only| (level, only[0] ^ 1)),
        );
    }
    positions.into_iter()
}

/// Recomputes the nodes of the cap's level that lie above the proof's openings, with their indices.
pub(super) fn climb(
    commitment: &Commitment,
    proof: &Proof,
    visit: Visit<'_>,
) -> Result<Vec<(usize, Digest)>> {
    let (hash, shape) = (commitment.hash(), commitment.shape());
    let size = hash.traits().digest_bytes;
    let indices = check_outline(commitment, proof)?;
    let mut siblings = proof.siblings.iter();
    let mut nodes = Vec::new();

    for level in 0..=shape.cap_level() {
        let positions = ancestors(&indices, level);
        let data = hash_data(commitment, &proof.openings, level)?;
        if level == 0 {
            nodes = data;
        } else {
            let (below, mut known) = (ancestors(&indices, level - 1), nodes.chunks(size));
            let mut children = Vec::with_capacity(2 * size * positions.len());
            for family in families(&below) {
                for child in [family[0] & !1, family[0] | 1] {
                    let digest = if family.contains(&child) {
                        known.next()
                    } else {
                        siblings.next().map(Digest::as_le_bytes)
                    };
                    let digest = digest.expect("the siblings were counted");
                    let is_padding = child == shape.nodes(level - 1);
                    ensure!(
                        !is_padding || digest.iter().all(|&byte| byte == 0),
                        InvalidProof,
                        "a sibling beyond the end of level {} is not zero",
                        level - 1
                    );
                    children.extend_from_slice(digest);
                }
            }
            nodes.truncate(children.len() / 2);
            hash.engine().hash_nodes(hash.backend(), &children, &mut nodes)?;
            if !data.is_empty() {
                join_rows(hash, &mut nodes, &data)?;
            }
        }
        positions
            .iter()
            .zip(nodes.chunks(size))
            .try_for_each(|(&index, node)| visit(level, index, node))?;
    }
    let top = ancestors(&indices, shape.cap_level());
    Ok(top.into_iter().zip(nodes.chunks(size).map(|node| hash.digest(node))).collect())
}

/// Checks every count and length in the proof against the commitment, before anything is hashed.
/// Returns the opened indices.
fn check_outline(commitment: &Commitment, proof: &Proof) -> Result<Vec<usize>> {
    let indices: Vec<usize> = proof.openings.iter().map(Opening::index).collect();
    let ordered = super::sorted_indices(commitment.shape(), &indices)? == indices;
    ensure!(ordered, InvalidProof, "the openings must have ascending indices, each once");

    for Opening { index, data } in &proof.openings {
        match (commitment.subject(), data) {
            (Subject::Matrices, Data::Rows(rows)) => {
                let (found, expected) = (rows.len(), commitment.matrices().len());
                ensure!(
                    found == expected,
                    InvalidProof,
                    "opening {index} has {found} rows for {expected} matrices"
                );
                for (row, Dimensions { width, .. }) in rows.iter().zip(commitment.matrices()) {
                    ensure!(
                        row.len() == *width,
                        InvalidProof,
                        "opening {index} has a row of {} values for a matrix of width {width}",
                        row.len()
                    );
                }
            }
            (Subject::Bytes { length }, Data::Chunk(chunk)) => {
                let expected =
                    (length - *index as u64 * CHUNK_BYTES as u64).min(CHUNK_BYTES as u64);
                ensure!(
                    chunk.len() as u64 == expected,
                    InvalidProof,
                    "chunk {index} has {} bytes, not {expected}",
                    chunk.len()
                );
            }
            (Subject::Matrices, _) => {
                return Err(error!(
                    InvalidProof,
                    "the proof opens bytes, but the commitment is to matrices"
                ));
            }
            (Subject::Bytes { .. }, _) => {
                return Err(error!(
                    InvalidProof,
                    "the proof opens rows, but the commitment is to bytes"
                ));
            }
        }
    }
    let (found, expected) =
        (proof.siblings.len(), sibling_positions(commitment.shape(), &indices).count());
    ensure!(
        found == expected,
        InvalidProof,
        "the proof has {found} siblings, but its indices need {expected}"
    );
    Ok(indices)
}

/// The digests of the opened data that enters at `level`, one for each node; none if no data does.
fn hash_data(commitment: &Commitment, openings: &[Opening], level: usize) -> Result<Vec<u8>> {
    let (hash, shape) = (commitment.hash(), commitment.shape());
    let size = hash.traits().digest_bytes;
    if commitment.byte_length().is_some() && level == 0 {
        // Only the last opening can be short, so together they look like a file.
        let bytes = openings.iter().filter_map(Opening::chunk).collect::<Vec<_>>().concat();
        let mut digests = vec![0; size * openings.len()];
        Chunks { bytes: &bytes, first: 0, progress: &|_| {} }.hash(hash, 0, 0, &mut digests)?;
        return Ok(digests);
    }

    let matrices = 0..shape.matrices().len();
    let entering: Vec<usize> = matrices
        .filter(|&matrix| shape.level_of(shape.matrices()[matrix].height) == level)
        .collect();
    if entering.is_empty() {
        return Ok(Vec::new());
    }
    let field = hash.field()?;
    let (mut bytes, mut height) = (Vec::new(), 0);
    for sharing in openings.chunk_by(|left, right| left.index >> level == right.index >> level) {
        for &matrix in &entering {
            let mut copies = sharing.iter().filter_map(Opening::rows).map(|rows| &rows[matrix]);
            let (index, row) = (sharing[0].index, copies.next().expect("the outline was checked"));
            ensure!(
                copies.all(|copy| copy == row),
                InvalidProof,
                "two openings disagree about row {} of matrix {}",
                index >> level,
                matrix + 1
            );
            field.encode(row, &mut bytes).map_err(|error| {
                error.at(format_args!("opening {index}, matrix {}", matrix + 1))
            })?;
        }
        height += 1;
    }
    let dimensions = Dimensions { height, width: bytes.len() / field.element_bytes / height };
    let rows = Matrix::from_values(
        dimensions,
        Values::in_memory(IntegerFormat::unsigned(field.element_bytes), bytes),
    );
    let mut digests = vec![0; size * height];
    hash.engine().hash_rows(hash.backend(), None, &[&rows], 0, &mut digests)?;
    Ok(digests)
}
