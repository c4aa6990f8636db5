//! Computes the levels of a tree, or of an aligned part of one, with the core's builder or on a GPU.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use seastack_core::merkle::{self, Bottom, NodeHash, Source};

use super::memory::{self, Memory};
use super::{Leaves, MatrixLeaves, with_digest_bytes};
use crate::error::check_stop;
use crate::{Error, Hash, Result};
#[cfg(feature = "cuda")]
use crate::{cuda::Device, hash::offload::Job};

/// Consecutive levels of a tree, lowest first, in one allocation.
pub(crate) struct Levels {
    bytes: Memory,
    /// Where each level lies in `bytes`.
    spans: Vec<Range<usize>>,
}

impl Levels {
    pub fn new() -> Self {
        Self { bytes: Box::new(Vec::new()), spans: Vec::new() }
    }

    /// Makes room for `count` levels, of which the lowest has `nodes` nodes.
    fn reset(&mut self, nodes: usize, count: usize, hash: Hash) -> Result<()> {
        let mut end = 0;
        self.spans.clear();
        for level in 0..count {
            let start = end;
            end += nodes.div_ceil(1 << level) * hash.entry().digest_bytes();
            self.spans.push(start..end);
        }
        if self.bytes.len() != end {
            self.bytes = memory::zeros(end)?;
        }
        Ok(())
    }

    #[cfg(feature = "cuda")]
    fn each_mut(&mut self) -> Vec<&mut [u8]> {
        let mut rest = &mut self.bytes[..];
        self.spans.iter().filter_map(|span| rest.split_off_mut(..span.len())).collect()
    }

    pub fn level(&self, index: usize) -> &[u8] {
        &self.bytes[self.spans[index].clone()]
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

pub(crate) struct Builder<'a> {
    pub hash: Hash,
    pub leaves: &'a dyn Leaves,
    pub stop: Option<&'a AtomicBool>,
}

impl Builder<'_> {
    /// Computes levels 0 to `top` over the first `count` leaves, in new memory.
    pub fn levels(&self, count: usize, top: usize) -> Result<Levels> {
        let mut levels = Levels::new();
        self.build(0..count, 0, top, &mut levels).map(|()| levels)
    }

    /// Computes levels 0 to `top` over `leaves`, whose first must be a multiple of `2^top`. The levels
    /// below `_lowest` are not needed, and may be left unfilled.
    pub fn build(
        &self,
        leaves: Range<usize>,
        _lowest: usize,
        top: usize,
        levels: &mut Levels,
    ) -> Result<()> {
        levels.reset(leaves.len(), top + 1, self.hash)?;
        #[cfg(feature = "cuda")]
        if let Some(job) = self.job(leaves.clone(), top)?
            && job.download(self.hash.device, &mut levels.each_mut()[_lowest..])?
        {
            return Ok(());
        }
        self.fill(0, leaves, &[], levels)
    }

    /// Builds all the levels on a GPU and keeps them there. `None` if no GPU is chosen or it lacks memory.
    #[cfg(feature = "cuda")]
    pub fn keep_on_card(
        &self,
        leaves: usize,
        top: usize,
    ) -> Result<Option<(seastack_cuda::offload::Levels, Vec<u8>)>> {
        Ok(self.job(0..leaves, top)?.map_or(Ok(None), |job| job.keep(self.hash.device))?)
    }

    #[cfg(feature = "cuda")]
    fn job(&self, leaves: Range<usize>, top: usize) -> Result<Option<Job<'_>>> {
        if self.hash.device == Device::Cpu {
            return Ok(None);
        }
        Ok(Some(Job { stop: self.stop, ..self.leaves.job(self.hash, leaves, top)? }))
    }

    /// Whether a card might build a tree of so many leaves.
    pub fn may_use_card(&self, leaves: usize) -> bool {
        let _bytes = leaves.saturating_mul(self.leaves.bytes_per_leaf());
        #[cfg(feature = "cuda")]
        return self.hash.device.may_take(_bytes as u64);
        #[cfg(not(feature = "cuda"))]
        false
    }

    /// [`finish`](Self::finish), where no data enters above `level`.
    pub fn above(hash: Hash, level: usize, nodes: &[u8]) -> Result<Levels> {
        Builder { hash, leaves: &MatrixLeaves::NONE, stop: None }.finish(level, nodes)
    }

    /// Computes the levels above `level`, all of whose nodes are given, up to the root.
    pub fn finish(&self, level: usize, nodes: &[u8]) -> Result<Levels> {
        let (count, mut levels) = (nodes.len() / self.hash.entry().digest_bytes(), Levels::new());
        levels.reset(count.div_ceil(2), count.next_power_of_two().ilog2() as usize, self.hash)?;
        self.fill(level + 1, 0..count.div_ceil(2), nodes, &mut levels).map(|()| levels)
    }

    /// Computes these nodes of `level`, and the levels above them.
    fn fill(
        &self,
        level: usize,
        nodes: Range<usize>,
        children: &[u8],
        levels: &mut Levels,
    ) -> Result<()> {
        with_digest_bytes!(self.hash, N => {
            let bottom = Bottom { level, first: nodes.start, children: children.as_chunks().0 };
            merkle::build(&WithDigests::<N>(self), bottom, nodes.len(), levels.bytes.as_chunks_mut().0)
        })
    }
}

/// A builder whose digests have `N` bytes.
struct WithDigests<'a, const N: usize>(&'a Builder<'a>);

impl<const N: usize> NodeHash for WithDigests<'_, N> {
    type Digest = [u8; N];
    type Error = Error;

    fn zero(&self) -> [u8; N] {
        [0; N]
    }

    fn hash_pairs(&self, pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]) -> Result<()> {
        self.0.hash.compress_many(pairs.as_flattened().as_flattened(), parents.as_flattened_mut())
    }

    fn has_rows(&self, level: usize) -> bool {
        self.0.leaves.enter_at(level)
    }
}

impl<const N: usize> Source for WithDigests<'_, N> {
    type Slot = [u8; N];

    fn prepare<'a>(&self, slots: &'a mut [[u8; N]]) -> &'a mut [[u8; N]] {
        slots
    }

    fn hash_rows(&self, level: usize, first: usize, digests: &mut [[u8; N]]) -> Result<()> {
        self.0.stop.map_or(Ok(()), check_stop)?;
        self.0.leaves.hash(self.0.hash, level, first, digests.as_flattened_mut())
    }

    fn bytes_per_leaf(&self) -> usize {
        self.0.leaves.bytes_per_leaf()
    }

    fn bytes_per_microsecond(&self) -> usize {
        self.0.hash.entry().bytes_per_microsecond()
    }

    fn join<T: Send>(
        &self,
        left: impl FnOnce() -> T + Send,
        right: impl FnOnce() -> T + Send,
    ) -> (T, T) {
        rayon::join(left, right)
    }
}
