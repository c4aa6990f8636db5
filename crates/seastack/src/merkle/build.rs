//! Computes the levels of a tree, or of an aligned part of one, in parallel.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::Leaves;
use super::memory::Memory;
#[cfg(feature = "cuda")]
use crate::cuda::{Device, offload::Job};
use crate::error::check_stop;
use crate::{Hash, Result};

/// A subtree is worth a task of its own from about this much work.
const TASK_MICROSECONDS: usize = 100;

/// The fewest nodes of a level that one task computes: enough to fill the widest vectors.
const TASK_NODES: usize = 16;

/// Consecutive levels of a tree, lowest first, in one allocation.
#[derive(Default)]
pub(crate) struct Levels {
    bytes: Memory,
    /// Where each level lies in `bytes`.
    spans: Vec<Range<usize>>,
}

impl Levels {
    /// Makes room for `count` levels, of which the lowest has `nodes` nodes.
    fn reset(&mut self, nodes: usize, count: usize, digest_bytes: usize) -> Result<Vec<&mut [u8]>> {
        let mut end = 0;
        self.spans.clear();
        for level in 0..count {
            let start = end;
            end += nodes.div_ceil(1 << level) * digest_bytes;
            self.spans.push(start..end);
        }
        if self.bytes.len() != end {
            self.bytes = Memory::zeros(end)?;
        }
        let mut rest = &mut self.bytes[..];
        Ok(self.spans.iter().filter_map(|span| rest.split_off_mut(..span.len())).collect())
    }

    pub fn level(&self, index: usize) -> &[u8] {
        &self.bytes[self.spans[index].clone()]
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

pub(crate) struct Builder<'a> {
    hash: Hash,
    leaves: &'a dyn Leaves,
    digest_bytes: usize,
    /// A part of the tree with at most this many nodes at its bottom is built by one thread.
    task_nodes: usize,
    stop: Option<&'a AtomicBool>,
}

/// The bottom of a part of the tree.
#[derive(Clone, Copy)]
struct Base<'a> {
    level: usize,
    /// The index in that level of the part's first node.
    first: usize,
    /// The nodes one level lower; empty under level 0.
    children: &'a [u8],
}

impl<'a> Builder<'a> {
    pub fn new(hash: Hash, leaves: &'a dyn Leaves) -> Self {
        let traits = hash.traits();
        let bytes_per_leaf = leaves.bytes_per_leaf() + 2 * traits.digest_bytes;
        let task_nodes = (TASK_MICROSECONDS * traits.pace / bytes_per_leaf).max(TASK_NODES);
        Self { hash, leaves, digest_bytes: traits.digest_bytes, task_nodes, stop: None }
    }

    pub fn stop_when(self, stop: Option<&'a AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Computes levels 0 to `top` over `leaves`, whose first must be a multiple of `2^top`.
    pub fn build(&self, leaves: Range<usize>, top: usize, levels: &mut Levels) -> Result<()> {
        self.build_from(leaves, 0, top, levels)
    }

    /// The same, but the levels below `_lowest` are not wanted, and may be left out.
    pub fn build_from(
        &self,
        leaves: Range<usize>,
        _lowest: usize,
        top: usize,
        levels: &mut Levels,
    ) -> Result<()> {
        let mut levels = levels.reset(leaves.len(), top + 1, self.digest_bytes)?;
        #[cfg(feature = "cuda")]
        if let Some(job) = self.job(leaves.clone(), top)?
            && job.download(self.hash.device, &mut levels[_lowest..])?
        {
            return Ok(());
        }
        self.fill(Base { level: 0, first: leaves.start, children: &[] }, &mut levels)
    }

    /// Leaves all the levels on a card, if one should and can hold them.
    #[cfg(feature = "cuda")]
    pub fn keep_on_card(
        &self,
        leaves: usize,
        top: usize,
    ) -> Result<Option<(seastack_cuda::internal::Levels, Vec<u8>)>> {
        Ok(self.job(0..leaves, top)?.map_or(Ok(None), |job| job.keep(self.hash.device))?)
    }

    #[cfg(feature = "cuda")]
    fn job(&self, leaves: Range<usize>, top: usize) -> Result<Option<Job<'a>>> {
        if self.hash.device == Device::Cpu {
            return Ok(None);
        }
        Ok(self.leaves.job(self.hash, leaves, top)?.map(|job| Job { stop: self.stop, ..job }))
    }

    /// Whether a card might build a tree of so many leaves.
    pub fn may_use_card(&self, _leaves: usize) -> bool {
        #[cfg(feature = "cuda")]
        return self
            .hash
            .device
            .may_take(_leaves.saturating_mul(self.leaves.bytes_per_leaf()) as u64);
        #[cfg(not(feature = "cuda"))]
        false
    }

    /// Computes the levels above `level`, all of whose nodes are given, up to the root.
    pub fn finish(&self, level: usize, nodes: &[u8]) -> Result<Levels> {
        let count = nodes.len() / self.digest_bytes;
        let mut levels = Levels::default();
        let mut slices = levels.reset(
            count.div_ceil(2),
            count.next_power_of_two().ilog2() as usize,
            self.digest_bytes,
        )?;
        self.fill(Base { level: level + 1, first: 0, children: nodes }, &mut slices)?;
        Ok(levels)
    }

    /// Splits the work in two until a half is a task. Each half climbs for as long as it has nodes
    /// enough to fill its vectors, while they are still in the cache.
    fn fill(&self, base: Base<'_>, levels: &mut [&mut [u8]]) -> Result<()> {
        self.stop.map_or(Ok(()), check_stop)?;
        let nodes = levels.first().map_or(0, |level| level.len() / self.digest_bytes);
        if nodes <= self.task_nodes {
            return self.fill_serially(base, levels);
        }
        let half = nodes.next_power_of_two() / 2;
        let shared = levels.len().min((half / TASK_NODES).ilog2() as usize + 1);
        let (lower, upper) = levels.split_at_mut(shared);

        let halves = lower
            .iter_mut()
            .enumerate()
            .map(|(up, level)| level.split_at_mut((half >> up) * self.digest_bytes));
        let (mut left, mut right): (Vec<_>, Vec<_>) = halves.unzip();
        let children =
            base.children.split_at(base.children.len().min(2 * half * self.digest_bytes));
        let (left, right) = rayon::join(
            || self.fill(Base { children: children.0, ..base }, &mut left),
            || {
                self.fill(
                    Base { children: children.1, first: base.first + half, ..base },
                    &mut right,
                )
            },
        );
        left.and(right)?;

        let base = Base {
            level: base.level + shared,
            first: base.first >> shared,
            children: lower[shared - 1],
        };
        self.fill_serially(base, upper)
    }

    fn fill_serially<'l>(&self, mut base: Base<'l>, levels: &'l mut [&mut [u8]]) -> Result<()> {
        for nodes in levels {
            if base.level == 0 {
                self.leaves.hash(self.hash, 0, base.first, nodes)?;
            } else {
                self.join_children(base.children, nodes)?;
                if self.leaves.enter_at(base.level) {
                    let mut rows = vec![0; nodes.len()];
                    self.leaves.hash(self.hash, base.level, base.first, &mut rows)?;
                    join_rows(self.hash, nodes, &rows)?;
                }
            }
            base = Base { level: base.level + 1, first: base.first / 2, children: nodes };
        }
        Ok(())
    }

    fn join_children(&self, children: &[u8], parents: &mut [u8]) -> Result<()> {
        let (engine, backend) = (self.hash.engine(), self.hash.backend());
        if children.len() == 2 * parents.len() {
            return engine.hash_nodes(backend, children, parents);
        }
        let mut padded = children.to_vec();
        padded.resize(2 * parents.len(), 0);
        engine.hash_nodes(backend, &padded, parents)
    }
}

/// Joins each node with the digest of the rows that enter there.
pub(super) fn join_rows(hash: Hash, nodes: &mut [u8], rows: &[u8]) -> Result<()> {
    let size = hash.traits().digest_bytes;
    let mut pairs = Vec::with_capacity(2 * nodes.len());
    for (node, row) in nodes.chunks_exact(size).zip(rows.chunks_exact(size)) {
        pairs.extend_from_slice(node);
        pairs.extend_from_slice(row);
    }
    hash.engine().hash_nodes(hash.backend(), &pairs, nodes)
}
