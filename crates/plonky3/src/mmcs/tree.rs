//! The prover's data for a commitment, and the openings made from it.

use alloc::vec::Vec;
use core::fmt;

use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use seastack_core::merkle::Position;

use super::Mmcs;
use super::shape::Shape;
use crate::line::{self, Commitment};
use crate::{Digest, SmallField};

/// The prover's data of an [`Mmcs`](super::Mmcs) or a `HidingMmcs`: the
/// matrices and the levels over them.
#[derive(Clone)]
pub struct Tree<F, D, M> {
    pub(super) matrices: Vec<M>,
    /// One salt matrix for each matrix; empty if the commitment does not hide.
    pub(super) salts: Vec<RowMajorMatrix<F>>,
    pub(super) shape: Shape,
    /// The levels up to the cap, lowest first; only the cap's if they are on a card.
    pub(super) digests: Vec<D>,
    #[cfg(feature = "cuda")]
    pub(super) on_card: super::card::Kept<D>,
}

impl<F: SmallField, D: Digest<F>, M: Matrix<F>> Tree<F, D, M> {
    pub(super) fn cap(&self) -> Commitment<F, D> {
        let nodes = self.shape.nodes(self.shape.cap_level());
        let mut cap = self.digests[self.digests.len() - nodes..].to_vec();
        cap.resize(self.shape.cap_len(), D::default());
        line::commitment(cap)
    }

    pub(super) fn rows(&self, index: usize) -> Vec<Vec<F>> {
        self.rows_of(&self.matrices, index)
    }

    #[cfg(since = "0.4")]
    pub(super) fn salts(&self, index: usize) -> Vec<Vec<F>> {
        self.rows_of(&self.salts, index)
    }

    fn rows_of(&self, matrices: &[impl Matrix<F>], index: usize) -> Vec<Vec<F>> {
        self.shape.check_indices(&[index]).unwrap_or_else(|error| panic!("{error}"));
        let rows = matrices.iter().zip(&self.shape.levels);
        rows.map(|(matrix, level)| line::row(matrix, index >> level).collect()).collect()
    }

    pub(super) fn siblings(&self, _mmcs: &Mmcs<F, D>, indices: &[usize]) -> Vec<D> {
        let mut leaves = indices.to_vec();
        leaves.sort_unstable();
        let positions: Vec<_> = self.shape.siblings(&leaves).collect();
        #[cfg(feature = "cuda")]
        if let Some((levels, rebuilt)) = self.on_card.as_deref() {
            return super::card::nodes::<F, D>(levels, &positions).unwrap_or_else(|error| {
                // Build outside the `OnceLock`: work stealing may run another opening on this thread.
                let digests = rebuilt.get().unwrap_or_else(|| {
                    tracing::warn!("the CPU builds a tree again: {error}");
                    let digests = super::Builder::new(_mmcs, self).build();
                    rebuilt.get_or_init(|| digests)
                });
                self.pick(digests, &positions)
            });
        }
        self.pick(&self.digests, &positions)
    }

    fn pick(&self, mut rest: &[D], positions: &[Position]) -> Vec<D> {
        let levels = (0..self.shape.cap_level()).map(|level| self.shape.nodes(level));
        let levels: Vec<_> = levels.filter_map(|nodes| rest.split_off(..nodes)).collect();
        positions
            .iter()
            .map(|&Position { level, index }| levels[level].get(index).copied().unwrap_or_default())
            .collect()
    }
}

/// Omits the rows and their salts, which may be secret.
impl<F, D, M> fmt::Debug for Tree<F, D, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").field("leaves", &self.shape.leaves()).finish_non_exhaustive()
    }
}
