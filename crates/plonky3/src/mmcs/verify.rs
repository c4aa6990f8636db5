//! Checks openings against a commitment. Nothing here panics, whatever it is given.

use alloc::vec;
use alloc::vec::Vec;

use p3_matrix::Dimensions;

use super::shape::Shape;
use super::{LANES, Mmcs};
use crate::{Digest, Error, SmallField};

/// What a proof claims.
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
                if found != expected {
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
    /// Climbs all the paths together, so that each level is hashed in whole vectors.
    pub(super) fn verify<R: AsRef<[F]>>(
        &self,
        cap: &[D],
        dimensions: &[Dimensions],
        opened: &Opened<'_, F, R>,
        salt_len: Option<usize>,
        siblings: &[D],
    ) -> Result<(), Error> {
        let shape = self.verified_shape(dimensions)?;
        Error::check_count("digests in the commitment", cap.len(), shape.cap_len)?;
        shape.check_indices(opened.indices)?;
        opened.check_sizes(dimensions, salt_len)?;
        Error::check_count("siblings", siblings.len(), shape.siblings(opened.indices).len())?;

        let mut queries: Vec<_> = (0..opened.indices.len()).collect();
        queries.sort_unstable_by_key(|&query| opened.indices[query]);
        let mut nodes: Vec<_> = queries.iter().map(|&query| opened.indices[query]).collect();
        nodes.dedup();
        let mut digests = self.hash_opened(&shape, 0, &queries, opened)?;

        let mut siblings = siblings.iter().copied();
        for level in 1..=shape.cap_level {
            let mut known = digests.into_iter();
            let pair = |family: &[usize]| {
                [0, 1].map(|side| {
                    let is_known = family.iter().any(|node| node % 2 == side);
                    // Both have been counted, so neither runs out.
                    if is_known { known.next() } else { siblings.next() }.unwrap_or_default()
                })
            };
            let pairs: Vec<_> = nodes.chunk_by(|a, b| a / 2 == b / 2).map(pair).collect();
            digests = vec![D::default(); pairs.len()];
            self.nodes.pairs(&pairs, &mut digests);
            nodes.iter_mut().for_each(|node| *node /= 2);
            nodes.dedup();
            if shape.levels.contains(&level) {
                self.join_rows(&mut digests, &self.hash_opened(&shape, level, &queries, opened)?);
            }
        }
        let wrong = nodes.into_iter().zip(digests).find(|&(node, digest)| cap[node] != digest);
        wrong.map_or(Ok(()), |(node, _)| Err(Error::WrongDigest(node)))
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

    /// The digest of the rows that enter at each of a level's opened nodes. The queries are in the
    /// order of their indices.
    fn hash_opened<R: AsRef<[F]>>(
        &self,
        shape: &Shape,
        level: usize,
        queries: &[usize],
        opened: &Opened<'_, F, R>,
    ) -> Result<Vec<D>, Error> {
        let matrices: Vec<_> = shape.entering(level).collect();
        let row_of = |query: usize| opened.indices[query] >> level;
        let groups: Vec<_> = queries.chunk_by(|&a, &b| row_of(a) == row_of(b)).collect();
        let (mut digests, mut rows) = (vec![D::default(); groups.len()], Vec::new());
        for (groups, digests) in groups.chunks(LANES).zip(digests.chunks_mut(LANES)) {
            rows.clear();
            for group in groups {
                for &matrix in &matrices {
                    // Only one query's row is hashed, so the others that share it must equal it.
                    let row = opened.salted_row(group[0], matrix);
                    if group[1..].iter().any(|&query| opened.salted_row(query, matrix) != row) {
                        return Err(Error::Conflict { matrix, row: row_of(group[0]) });
                    }
                    row.iter().for_each(|part| rows.extend_from_slice(part));
                }
            }
            self.leaves.rows(&rows, rows.len() / groups.len(), digests);
        }
        Ok(digests)
    }
}
