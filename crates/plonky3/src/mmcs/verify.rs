//! Checks openings against a commitment. Nothing here panics, whatever it is given.

use alloc::vec;
use alloc::vec::Vec;
use core::slice;

use p3_matrix::Dimensions;
use seastack_core::merkle::{self, Mismatch, NodeHash, Position};

use super::Mmcs;
use super::shape::Shape;
use crate::{Digest, Error, SmallField, line};

/// The rows and salts that a proof opens.
pub(super) struct Opened<'a, F, R> {
    pub indices: &'a [usize],
    /// For each index, a row of each matrix.
    pub rows: Vec<&'a [R]>,
    /// For each index, the salt of each matrix. A tree that does not hide has no entries.
    pub salts: Vec<&'a [Vec<F>]>,
}

impl<F, R: AsRef<[F]>> Opened<'_, F, R> {
    fn salted_row(&self, query: usize, matrix: usize) -> [&[F]; 2] {
        let salt = self.salts.get(query).map_or(&[][..], |salts| &salts[matrix]);
        [self.rows[query][matrix].as_ref(), salt]
    }

    /// `salt_len` is `None` for a tree that does not hide.
    fn check_sizes(&self, dimensions: &[Dimensions], salt_len: Option<usize>) -> Result<(), Error> {
        Error::check_count("opened indices", self.rows.len(), self.indices.len())?;
        for rows in &self.rows {
            Error::check_count("opened rows", rows.len(), dimensions.len())?;
            for (matrix, (row, dimensions)) in rows.iter().zip(dimensions).enumerate() {
                let (expected, found) = (dimensions.width, row.as_ref().len());
                if found != expected && (line::KNOWS_WIDTHS || expected > 0) {
                    return Err(Error::Width { matrix, expected, found });
                }
            }
        }
        let Some(salt_len) = salt_len else { return Ok(()) };
        Error::check_count("lists of salts", self.salts.len(), self.indices.len())?;
        for salts in &self.salts {
            Error::check_count("salts", salts.len(), dimensions.len())?;
            for salt in *salts {
                Error::check_count("elements of salt", salt.len(), salt_len)?;
            }
        }
        Ok(())
    }
}

impl<F: SmallField, D: Digest<F>> Mmcs<F, D> {
    pub(super) fn verify<R: AsRef<[F]>>(
        &self,
        cap: &[D],
        dimensions: &[Dimensions],
        opened: &Opened<'_, F, R>,
        salt_len: Option<usize>,
        siblings: &[D],
    ) -> Result<(), Error> {
        let shape = self.verified_shape(dimensions)?;
        Error::check_count("digests in the commitment", cap.len(), shape.cap_len())?;
        shape.check_indices(opened.indices)?;
        opened.check_sizes(dimensions, salt_len)?;

        let mut queries: Vec<_> = (0..opened.indices.len()).collect();
        queries.sort_unstable_by_key(|&query| opened.indices[query]);
        let mut leaves: Vec<_> = queries.iter().map(|&query| opened.indices[query]).collect();
        leaves.dedup();
        Error::check_count("siblings", siblings.len(), shape.siblings(&leaves).count())?;

        let (mut nodes, siblings) = (vec![D::default(); leaves.len()], siblings.iter());
        let mut paths =
            Paths { mmcs: self, shape: &shape, cap, opened, queries, siblings, rows: Vec::new() };
        merkle::check_paths(&shape, &mut paths, &mut leaves, &mut nodes)
    }

    fn verified_shape(&self, dimensions: &[Dimensions]) -> Result<Shape, Error> {
        let heights: Vec<_> = dimensions.iter().map(|dimensions| dimensions.height).collect();
        let shape = Shape::new(&heights, self.cap_height)?;
        shape.check_binding()?;
        let is_planned = |height: &usize| height.next_power_of_two() & self.planned_heights != 0;
        match heights.iter().position(|height| !is_planned(height)) {
            Some(matrix) => Err(Error::UnplannedHeight { matrix, height: heights[matrix] }),
            None => Ok(shape),
        }
    }
}

/// Openings whose sizes have been checked.
struct Paths<'a, F: SmallField, D: Digest<F>, R> {
    mmcs: &'a Mmcs<F, D>,
    shape: &'a Shape,
    cap: &'a [D],
    opened: &'a Opened<'a, F, R>,
    /// Positions in `opened.indices`, sorted by leaf index.
    queries: Vec<usize>,
    siblings: slice::Iter<'a, D>,
    /// Room for a batch of rows.
    rows: Vec<F>,
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::WrongDigest(mismatch.cap_index)
    }
}

impl<F: SmallField, D: Digest<F>, R> NodeHash for Paths<'_, F, D, R> {
    type Digest = D;
    type Error = Error;

    fn zero(&self) -> D {
        D::default()
    }

    fn hash_pairs(&self, pairs: &[[D; 2]], parents: &mut [D]) -> Result<(), Error> {
        self.mmcs.nodes.hash(pairs, parents);
        Ok(())
    }

    fn has_rows(&self, level: usize) -> bool {
        self.shape.levels.contains(&level)
    }
}

impl<F: SmallField, D: Digest<F>, R: AsRef<[F]>> merkle::Opening for Paths<'_, F, D, R> {
    fn hash_rows(
        &mut self,
        level: usize,
        indices: &[usize],
        digests: &mut [D],
    ) -> Result<(), Error> {
        let Self { opened, ref queries, .. } = *self;
        let row_of = |query: usize| opened.indices[query] >> level;
        let rest = &queries[queries.partition_point(|&query| row_of(query) < indices[0])..];
        self.rows.clear();
        for group in rest.chunk_by(|&a, &b| row_of(a) == row_of(b)).take(indices.len()) {
            for matrix in self.shape.entering(level) {
                // Only one query's row is hashed, so the others that share it must equal it.
                let row = opened.salted_row(group[0], matrix);
                if group[1..].iter().any(|&query| opened.salted_row(query, matrix) != row) {
                    return Err(Error::Conflict { matrix, row: row_of(group[0]) });
                }
                row.iter().for_each(|part| self.rows.extend_from_slice(part));
            }
        }
        self.mmcs.leaves.hash(&self.rows, self.rows.len() / indices.len(), digests);
        Ok(())
    }

    fn next_sibling(&mut self, _: Position) -> Result<D, Error> {
        Ok(*self.siblings.next().ok_or(Mismatch::default())?)
    }

    fn is_committed(&self, index: usize, node: &D) -> Result<bool, Error> {
        Ok(self.cap[index] == *node)
    }
}
