//! Checks a proof's counts and lengths, then verifies its Merkle paths with `seastack-core`.

use seastack_core::merkle::{self, Mismatch, NodeHash, Position};

use super::{Chunks, Commitment, Data, Leaves, Opening, Proof, Row, file_root, with_digest_bytes};
use crate::error::{At, bail, ensure, error};
use crate::matrix::encode_elements;
use crate::{CHUNK_BYTES, Dimensions, Error, Matrix, Result};

/// Limits a batch of very wide rows, even if it then has too few rows to fill the SIMD lanes.
const MAX_BATCH_BYTES: usize = 4 << 20;

/// A callback that receives a node's position and digest.
type Visit<'a> = &'a mut dyn FnMut(Position, &[u8]) -> Result<()>;

impl Commitment {
    /// Verifies a proof, and calls `visit` with each computed node.
    pub(crate) fn verify_visiting(&self, proof: &Proof, visit: Visit<'_>) -> Result<()> {
        let (hash, name) = (self.hash(), &proof.hash_name);
        ensure!(
            name == hash.name(),
            InvalidProof,
            "the proof is for {name}, but the commitment for {hash}"
        );
        let mut indices = check_outline(self, proof)?;
        with_digest_bytes!(hash, N => {
            let siblings = proof.siblings.bytes.as_chunks::<N>().0.iter();
            let mut paths = Paths { commitment: self, openings: &proof.openings, siblings, visit };
            let mut nodes = vec![[0; N]; indices.len()];
            merkle::check_paths(&self.shape, &mut paths, &mut indices, &mut nodes)
        })
    }
}

/// A proof that has passed `check_outline`, with digests of `N` bytes.
struct Paths<'a, 'v, const N: usize> {
    commitment: &'a Commitment,
    openings: &'a [Opening],
    siblings: std::slice::Iter<'a, [u8; N]>,
    visit: Visit<'v>,
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        match mismatch.padding_level {
            Some(level) => {
                error!(InvalidProof, "a sibling beyond the end of level {level} is not zero")
            }
            None => {
                error!(InvalidProof, "the opened data and siblings do not lead to the commitment")
            }
        }
    }
}

impl<const N: usize> NodeHash for Paths<'_, '_, N> {
    type Digest = [u8; N];
    type Error = Error;

    fn zero(&self) -> [u8; N] {
        [0; N]
    }

    fn hash_pairs(&self, pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]) -> Result<()> {
        let pairs = pairs.as_flattened().as_flattened();
        self.commitment.hash().compress_many(pairs, parents.as_flattened_mut())
    }

    fn has_rows(&self, level: usize) -> bool {
        let shape = &self.commitment.shape;
        shape.matrices.iter().any(|matrix| shape.level_of(matrix.height) == level)
    }
}

impl<const N: usize> merkle::Opening for Paths<'_, '_, N> {
    fn hash_rows(
        &mut self,
        level: usize,
        indices: &[usize],
        digests: &mut [[u8; N]],
    ) -> Result<()> {
        let before = |node| self.openings.partition_point(|it| it.index >> level < node);
        let openings = &self.openings[before(indices[0])..before(indices[indices.len() - 1] + 1)];
        hash_data(self.commitment, openings, level, digests.as_flattened_mut())
    }

    fn next_sibling(&mut self, _: Position) -> Result<[u8; N]> {
        Ok(*self.siblings.next().ok_or(Mismatch::default())?)
    }

    fn visit(&mut self, position: Position, node: &[u8; N]) -> Result<()> {
        (self.visit)(position, node)
    }

    fn is_committed(&self, index: usize, node: &[u8; N]) -> Result<bool> {
        let committed = self.commitment.cap.bytes.as_chunks::<N>().0[index];
        Ok(match self.commitment.byte_length() {
            None => *node == committed,
            Some(length) => file_root(self.commitment.hash(), length, node)? == committed,
        })
    }
}

/// Checks every count and length in the proof against the commitment, before anything is hashed.
/// Returns the opened indices.
fn check_outline(commitment: &Commitment, proof: &Proof) -> Result<Vec<usize>> {
    let indices: Vec<usize> = proof.openings.iter().map(Opening::index).collect();
    let ordered = super::sorted_indices(&commitment.shape, &indices)? == indices;
    ensure!(ordered, InvalidProof, "the openings must have ascending indices, each once");

    for Opening { index, data } in &proof.openings {
        match (commitment.byte_length(), data) {
            (None, Data::Rows(rows)) => {
                let (found, expected) = (rows.packed.iter().count(), commitment.matrices().len());
                ensure!(
                    found == expected,
                    InvalidProof,
                    "opening {index} has {found} rows for {expected} matrices"
                );
                for (row, Dimensions { width, .. }) in rows.packed.iter().zip(commitment.matrices())
                {
                    ensure!(
                        row.width == *width,
                        InvalidProof,
                        "opening {index} has a row of {} values for a matrix of width {width}",
                        row.width
                    );
                }
            }
            (Some(length), Data::Chunk(chunk)) => {
                let expected =
                    (length - *index as u64 * CHUNK_BYTES as u64).min(CHUNK_BYTES as u64);
                ensure!(
                    chunk.len() as u64 == expected,
                    InvalidProof,
                    "chunk {index} has {} bytes, not {expected}",
                    chunk.len()
                );
            }
            (None, _) => {
                bail!(InvalidProof, "the proof opens bytes, but the commitment is to matrices")
            }
            (Some(_), _) => {
                bail!(InvalidProof, "the proof opens rows, but the commitment is to bytes")
            }
        }
    }
    let found = proof.siblings.bytes.len() / commitment.hash().entry().digest_bytes();
    let expected = commitment.shape.siblings(&indices).count();
    ensure!(
        found == expected,
        InvalidProof,
        "the proof has {found} siblings, but its indices need {expected}"
    );
    Ok(indices)
}

/// Hashes the data that enters at `level`, one digest for each node above these openings.
fn hash_data(
    commitment: &Commitment,
    openings: &[Opening],
    level: usize,
    digests: &mut [u8],
) -> Result<()> {
    let (hash, shape) = (commitment.hash(), &commitment.shape);
    if commitment.byte_length().is_some() {
        // Only the last chunk can be short, so the concatenated chunks can be hashed like a file.
        let bytes = openings.iter().filter_map(Opening::chunk).collect::<Vec<_>>().concat();
        return Chunks { bytes: &bytes, first: 0, progress: &|_| {} }.hash(hash, 0, 0, digests);
    }

    let enters = |matrix: &Dimensions| shape.level_of(matrix.height) == level;
    let entering: Vec<bool> = shape.matrices.iter().map(enters).collect();
    let (field, size) = (hash.field()?, hash.entry().digest_bytes());
    let (mut bytes, mut height, mut unwritten) = (Vec::new(), 0, digests);
    for sharing in openings.chunk_by(|left, right| left.index >> level == right.index >> level) {
        let (first, others) = (&sharing[0], &sharing[1..]);
        for other in others {
            let mut pairs = rows_entering(first, &entering).zip(rows_entering(other, &entering));
            if let Some(((number, _), _)) = pairs.find(|(row, copy)| row != copy) {
                let row = first.index >> level;
                bail!(InvalidProof, "two openings disagree about row {row} of matrix {number}");
            }
        }
        for (number, row) in rows_entering(first, &entering) {
            bytes.reserve(row.width * field.element_bytes);
            encode_elements(field, row.values(), &mut bytes)
                .at(format_args!("opening {}, matrix {number}", first.index))?;
        }
        height += 1;
        if bytes.len() >= MAX_BATCH_BYTES || size * height == unwritten.len() {
            let dimensions =
                Dimensions { height, width: bytes.len() / field.element_bytes / height };
            let rows = Matrix::from_le_bytes(dimensions, field.element_bytes, &bytes);
            let batch;
            (batch, unwritten) = unwritten.split_at_mut(size * height);
            hash.operations.hash_rows(hash.backend(), None, &[&rows], 0, batch)?;
            bytes.clear();
            height = 0;
        }
    }
    Ok(())
}

/// An opening's rows of the matrices that `entering` marks, each with its matrix's number from 1.
fn rows_entering<'a>(
    opening: &'a Opening,
    entering: &'a [bool],
) -> impl Iterator<Item = (usize, Row<'a>)> {
    let Data::Rows(rows) = &opening.data else { unreachable!("the outline was checked") };
    (1..).zip(rows.packed.iter()).filter(|&(number, _)| entering[number - 1])
}
