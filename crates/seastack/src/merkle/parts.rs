//! A commitment made in parts, each perhaps on another machine.

use std::collections::HashMap;
use std::ops::Range;

use seastack_core::merkle::Position;

use super::{Builder, Chunks, Data, Leaves, Levels, MatrixLeaves, Shape};
use super::{Commitment, Opening, Proof, node_or_zero, sorted_indices};
use crate::error::{At, bail, error, require};
use crate::{CHUNK_BYTES, Dimensions, ErrorKind, Hash, Matrix, Result};

/// Splits matrices or a file into aligned parts that can be hashed on separate machines. Merging
/// the parts gives exactly the commitment that one machine would compute.
///
/// ```
/// use seastack::{Committer, Hash, PartData, Partition};
///
/// let file = vec![7; 10_000];
/// let partition = Partition::of_bytes(Hash::default(), 10_000, 4)?;
/// let mut parts = Vec::new();
/// for index in 0..partition.parts() {
///     let range = partition.bytes(index)?;
///     let bytes = &file[range.start as usize..range.end as usize];
///     parts.push(partition.commit(index, PartData::Bytes(bytes))?);
/// }
/// let whole = Committer::new(Hash::default()).commit_bytes(&file[..])?;
/// assert_eq!(partition.merge(parts)?.commitment(), &whole);
/// # Ok::<(), seastack::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    pub(crate) hash: Hash,
    pub(crate) shape: Shape,
    pub(crate) part_leaves: usize,
}

/// The data of one part.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PartData<'a> {
    /// For each matrix, the rows that [`Partition::rows`] selects.
    Rows(&'a [Matrix<'a>]),
    /// The bytes that [`Partition::bytes`] gives.
    Bytes(&'a [u8]),
}

/// The subtree root of one part, or its nodes of the cap, with the partition that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub(crate) partition: Partition,
    pub(crate) index: usize,
    pub(crate) nodes: Vec<u8>,
}

impl Part {
    /// The part's index, from 0.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl Partition {
    /// Splits the tallest matrix into parts of `part_rows`, a power of two, and the others in proportion.
    pub fn of_matrices(
        hash: Hash,
        matrices: &[Dimensions],
        cap_height: usize,
        part_rows: usize,
    ) -> Result<Self> {
        Self::new(hash, Shape::new(matrices.to_vec(), cap_height)?, part_rows)
    }

    /// Splits a file into parts of `part_chunks` chunks, a power of two. A chunk has [`CHUNK_BYTES`].
    pub fn of_bytes(hash: Hash, length: u64, part_chunks: usize) -> Result<Self> {
        Self::new(hash, Shape::of_bytes(length)?, part_chunks)
    }

    pub(crate) fn new(hash: Hash, shape: Shape, part_leaves: usize) -> Result<Self> {
        require!(
            part_leaves.is_power_of_two(),
            "a part must have a power of two of rows or chunks, not {part_leaves}"
        );
        if shape.byte_length.is_none() {
            hash.field()?;
        }
        for (number, matrix) in (1..).zip(&shape.matrices) {
            let rows = 1 << shape.level_of(matrix.height);
            require!(
                rows <= part_leaves,
                "a row of matrix {number} lies above {rows} rows of the tallest, so a part must have at least that many"
            );
        }
        Ok(Self { hash, shape, part_leaves })
    }

    /// The number of parts. Only the last may be short.
    pub fn parts(&self) -> usize {
        self.shape.leaves().div_ceil(self.part_leaves)
    }

    /// The range of leaf indices, in the whole tree, that a part covers.
    pub fn leaves(&self, part: usize) -> Result<Range<usize>> {
        require!(
            part < self.parts(),
            "there is no part {part}: they are 0 to {}",
            self.parts() - 1
        );
        let start = part * self.part_leaves;
        Ok(start..start + self.part_leaves.min(self.shape.leaves() - start))
    }

    /// The rows of each matrix that lie in a part; none for a file.
    pub fn rows(&self, part: usize) -> Result<Vec<Range<usize>>> {
        let leaves = self.leaves(part)?;
        let levels = self.shape.matrices.iter().map(|matrix| self.shape.level_of(matrix.height));
        Ok(levels.map(|level| leaves.start >> level..leaves.end.div_ceil(1 << level)).collect())
    }

    /// The bytes of the file that lie in a part.
    pub fn bytes(&self, part: usize) -> Result<Range<u64>> {
        let Some(length) = self.shape.byte_length else {
            bail!(InvalidInput, "these are parts of matrices, not of a file");
        };
        let (leaves, chunk) = (self.leaves(part)?, CHUNK_BYTES as u64);
        Ok(leaves.start as u64 * chunk..length.min(leaves.end as u64 * chunk))
    }

    /// Commits to one part.
    pub fn commit(&self, part: usize, data: PartData<'_>) -> Result<Part> {
        let nodes = self.build(part, data)?.level(self.top()).to_vec();
        Ok(Part { partition: self.clone(), index: part, nodes })
    }

    /// Opens leaves of one part, rehashing the part. The indices are those of the whole tree. The
    /// result is an input for [`Merged::open`], and does not verify by itself.
    pub fn open(&self, part: usize, data: PartData<'_>, indices: &[usize]) -> Result<Proof> {
        let (leaves, indices) = (self.leaves(part)?, sorted_indices(&self.shape, indices)?);
        if let Some(index) = indices.iter().find(|index| !leaves.contains(index)) {
            bail!(InvalidInput, "index {index} is not in part {part}");
        }
        let levels = self.build(part, data)?;
        let within: Vec<usize> = indices.iter().map(|index| index - leaves.start).collect();
        let mut openings = match data {
            PartData::Rows(rows) => Opening::of_matrices(self.hash, &self.shape, rows, &within)?,
            PartData::Bytes(bytes) => {
                let chunk = |index| bytes.chunks(CHUNK_BYTES).nth(index).unwrap_or_default();
                let opening = |index| Opening { index, data: Data::Chunk(chunk(index).to_vec()) };
                within.into_iter().map(opening).collect()
            }
        };
        openings.iter_mut().for_each(|opening| opening.index += leaves.start);
        let siblings = self.lower_siblings(&indices).map(|Position { level, index }| {
            node_or_zero(self.hash, levels.level(level), index - (leaves.start >> level))
        });
        Ok(Proof::new(self.hash, openings, siblings.collect::<Vec<_>>().concat()))
    }

    /// Merges all the parts, given in any order. A part that is missing, repeated or made with
    /// other parameters is an error. The parts' digests are trusted, not checked against any data.
    pub fn merge(&self, parts: impl IntoIterator<Item = Part>) -> Result<Merged> {
        let mut parts: Vec<Part> = parts.into_iter().collect();
        for Part { partition, index, .. } in &parts {
            if let Some(difference) = self.difference(partition) {
                bail!(InvalidInput, "part {index} was made with another {difference}");
            }
        }
        parts.sort_by_cached_key(Part::index);
        if let Some(pair) = parts.windows(2).find(|pair| pair[0].index == pair[1].index) {
            bail!(InvalidInput, "part {} is given twice", pair[0].index);
        }
        let present =
            parts.iter().enumerate().take_while(|(place, part)| part.index == *place).count();
        require!(present == self.parts(), "part {present} of 0 to {} is missing", self.parts() - 1);

        let tops: Vec<u8> = parts.into_iter().flat_map(|part| part.nodes).collect();
        let upper = Builder::above(self.hash, self.top(), &tops)?;
        let above = self.shape.cap_level() - self.top();
        let cap = above.checked_sub(1).map_or(&tops[..], |level| upper.level(level));
        let commitment = Commitment::over(self.hash, self.shape.clone(), cap)?;
        Ok(Merged { partition: self.clone(), tops, upper, commitment })
    }

    /// The highest level that a part computes.
    pub(crate) fn top(&self) -> usize {
        self.shape.cap_level().min(self.part_leaves.ilog2() as usize)
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.hash != other.hash, "hash"),
            (self.shape.byte_length != other.shape.byte_length, "length, or kind of data"),
            (self.shape != other.shape, "shape or cap height"),
            (self.part_leaves != other.part_leaves, "size of part"),
        ];
        differences.into_iter().find_map(|(differs, name)| differs.then_some(name))
    }

    /// The siblings of these leaves that lie within parts.
    fn lower_siblings<'a>(&self, indices: &'a [usize]) -> impl Iterator<Item = Position> + use<'a> {
        let top = self.top();
        self.shape.siblings(indices).take_while(move |it| it.level < top)
    }

    fn build(&self, part: usize, data: PartData<'_>) -> Result<Levels> {
        let count = self.leaves(part)?.len();
        let leaves: &dyn Leaves = match data {
            PartData::Rows(matrices) => {
                self.check_rows(part, matrices)?;
                &MatrixLeaves::new(self.hash, &self.shape, matrices, &|_| {})?
            }
            PartData::Bytes(bytes) => {
                let Range { start, end } = self.bytes(part)?;
                let (found, expected) = (bytes.len() as u64, end - start);
                require!(found == expected, "part {part} has {expected} bytes, not {found}");
                &Chunks { bytes, first: 0, progress: &|_| {} }
            }
        };
        let first = part * self.part_leaves;
        let levels = Builder { hash: self.hash, leaves, stop: None }.levels(count, self.top());
        levels.at(format_args!("in part {part}, which starts after {first} rows"))
    }

    fn check_rows(&self, part: usize, matrices: &[Matrix<'_>]) -> Result<()> {
        require!(self.shape.byte_length.is_none(), "these are parts of a file, not of matrices");
        let (rows, found) = (self.rows(part)?, matrices.len());
        require!(found == rows.len(), "part {part} has {} matrices, not {found}", rows.len());
        for (number, (matrix, (rows, whole))) in
            (1..).zip(matrices.iter().zip(rows.iter().zip(&self.shape.matrices)))
        {
            let (found, expected) =
                (matrix.dimensions(), Dimensions { height: rows.len(), ..*whole });
            require!(
                found == expected,
                "part {part} of matrix {number} is {expected}, not {found}"
            );
        }
        Ok(())
    }
}

/// The upper levels of a tree, merged from parts. The lower levels are not stored.
pub struct Merged {
    partition: Partition,
    tops: Vec<u8>,
    upper: Levels,
    commitment: Commitment,
}

impl Merged {
    /// The commitment, which is all that a verifier needs.
    pub fn commitment(&self) -> &Commitment {
        &self.commitment
    }

    /// Combines results of [`Partition::open`] into the proof that one machine would give, and verifies it.
    pub fn open(&self, pieces: &[Proof]) -> Result<Proof> {
        let (Partition { hash, shape, .. }, top) = (&self.partition, self.partition.top());
        let (mut openings, mut lower) = (Vec::new(), HashMap::new());
        for piece in pieces {
            let name = &piece.hash_name;
            require!(name == hash.name(), "a piece is for {name}, not {hash}");
            let indices: Vec<usize> = piece.openings.iter().map(Opening::index).collect();
            let indices = sorted_indices(shape, &indices)?;
            lower.extend(self.partition.lower_siblings(&indices).zip(piece.siblings()));
            openings.extend_from_slice(&piece.openings);
        }
        openings.sort_by_cached_key(Opening::index);
        openings.dedup();
        let indices =
            sorted_indices(shape, &openings.iter().map(Opening::index).collect::<Vec<_>>())?;
        let siblings = shape.siblings(&indices).filter_map(|it @ Position { level, index }| {
            match level.checked_sub(top) {
                None => lower.get(&it).map(|digest| digest.as_le_bytes()),
                Some(0) => Some(node_or_zero(*hash, &self.tops, index)),
                Some(above) => Some(node_or_zero(*hash, self.upper.level(above - 1), index)),
            }
        });
        let proof = Proof::new(*hash, openings, siblings.collect::<Vec<_>>().concat());
        match self.commitment.verify(&proof) {
            Err(cause) if cause.kind() == ErrorKind::InvalidProof => {
                Err(error!(ChangedData, "the data has changed since it was committed to: {cause}"))
            }
            other => other.map(|()| proof),
        }
    }
}

impl std::fmt::Debug for Merged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Merged").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}
