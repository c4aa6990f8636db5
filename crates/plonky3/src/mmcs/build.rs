//! Adapts Plonky3's matrices to the tree builder of `seastack-core`.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::mem::MaybeUninit;

use p3_matrix::Matrix;
use seastack_core::merkle::{self, Bottom, NodeHash};

use super::shape::Shape;
use super::source::Source;
use super::{LANES, Mmcs, Tree};
use crate::memory::prefer_huge_pages;
use crate::{Digest, SmallField};

/// Rows are hashed about this many bytes at a time, so that a copy of them stays in the cache.
const BATCH_BYTES: usize = 16 << 10;

/// A guess, which only sizes the parallel tasks.
const STOCK_BYTES_PER_MICROSECOND: usize = 64;

pub(super) struct Builder<'a, F: SmallField, D: Digest<F>> {
    pub mmcs: &'a Mmcs<F, D>,
    pub shape: &'a Shape,
    /// For each level, the matrices that enter the tree there and their total width.
    pub entering: Vec<(Vec<&'a dyn Source<F>>, usize)>,
}

impl<'a, F: SmallField, D: Digest<F>> Builder<'a, F, D> {
    pub fn new<M: Matrix<F>>(mmcs: &'a Mmcs<F, D>, tree: &'a Tree<F, D, M>) -> Self {
        let Tree { matrices, salts, shape, .. } = tree;
        // The matrices whose rows are concatenated to form matrix `index`: the data, then any salt.
        let parts = |index: usize| {
            let salt = salts.get(index).map(|salt| salt as &dyn Source<F>);
            [&matrices[index] as &dyn Source<F>].into_iter().chain(salt)
        };
        let entering = (0..=shape.cap_level()).map(|level| {
            let sources: Vec<_> = shape.entering(level).flat_map(parts).collect();
            let width = sources.iter().map(|source| source.columns()).sum();
            (sources, width)
        });
        Self { mmcs, shape, entering: entering.collect() }
    }

    /// Every level up to the cap, lowest first.
    #[allow(unsafe_code)]
    pub fn build(&self) -> Vec<D> {
        let total = (0..=self.shape.cap_level()).map(|level| self.shape.nodes(level)).sum();
        let mut digests = Vec::with_capacity(total);
        let bottom = Bottom { level: 0, first: 0, children: &[] };
        prefer_huge_pages(&mut digests);
        let slots = &mut digests.spare_capacity_mut()[..total];
        let Ok(()) = merkle::build(self, bottom, self.shape.leaves(), slots);
        // SAFETY: `merkle::build` promises that it has prepared every slot, which initialises it. This
        // crate depends on exactly one version of the core.
        unsafe { digests.set_len(total) };
        digests
    }
}

impl<F: SmallField, D: Digest<F>> NodeHash for Builder<'_, F, D> {
    type Digest = D;
    type Error = Infallible;

    fn zero(&self) -> D {
        D::default()
    }

    fn hash_pairs(&self, pairs: &[[D; 2]], parents: &mut [D]) -> Result<(), Infallible> {
        self.mmcs.nodes.hash(pairs, parents);
        Ok(())
    }

    fn has_rows(&self, level: usize) -> bool {
        !self.entering[level].0.is_empty()
    }
}

impl<F: SmallField, D: Digest<F>> merkle::Source for Builder<'_, F, D> {
    type Slot = MaybeUninit<D>;

    /// Zeroing the whole tree up front would be a tenth of the work with BLAKE3. Here it is nearly
    /// free, because the memory is about to be cached anyway.
    #[allow(unsafe_code)]
    fn prepare<'a>(&self, slots: &'a mut [MaybeUninit<D>]) -> &'a mut [D] {
        slots.fill(MaybeUninit::new(D::default()));
        // SAFETY: they have just been written.
        unsafe { slots.assume_init_mut() }
    }

    fn hash_rows(&self, level: usize, first: usize, digests: &mut [D]) -> Result<(), Infallible> {
        let (ref sources, width) = self.entering[level];
        let dense = if let [source] = sources[..] { source.dense() } else { None };
        let batch = (BATCH_BYTES / LANES / size_of::<F>() / width.max(1)).max(1) * LANES;
        let mut copy = Vec::new();
        for (first, digests) in (first..).step_by(batch).zip(digests.chunks_mut(batch)) {
            let len = digests.len() * width;
            if let Some(values) = dense {
                self.mmcs.leaves.hash(&values[first * width..][..len], width, digests);
                continue;
            }
            copy.resize(len, F::default());
            let mut column = 0;
            for source in sources.iter().filter(|source| source.columns() > 0) {
                source.copy(first, &mut copy, width, column);
                column += source.columns();
            }
            self.mmcs.leaves.hash(&copy, width, digests);
        }
        Ok(())
    }

    fn bytes_per_leaf(&self) -> usize {
        let levels = self.entering.iter().enumerate();
        levels.map(|(level, (_, width))| (width * size_of::<F>()) >> level).sum()
    }

    fn bytes_per_microsecond(&self) -> usize {
        self.mmcs
            .leaves
            .own()
            .map_or(STOCK_BYTES_PER_MICROSECOND, |it| D::bytes_per_microsecond(&it))
    }

    fn join<T: Send>(
        &self,
        left: impl FnOnce() -> T + Send,
        right: impl FnOnce() -> T + Send,
    ) -> (T, T) {
        p3_maybe_rayon::prelude::join(left, right)
    }
}
