//! Computes a tree's levels, in parallel.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use p3_maybe_rayon::prelude::*;

use super::shape::Shape;
use super::source::Source;
use super::{LANES, Mmcs};
use crate::{Digest, SmallField};

/// A part of the tree is worth a task of its own from about this much work.
const TASK_MICROSECONDS: usize = 100;

/// Rows are hashed about this many bytes at a time, so that a copy of them stays in the cache.
const BATCH_BYTES: usize = 16 << 10;

pub(super) struct Builder<'a, F: SmallField, D: Digest<F>> {
    pub mmcs: &'a Mmcs<F, D>,
    pub shape: &'a Shape,
    /// The matrices that enter at each level, and their widths together.
    pub entering: Vec<(Vec<&'a dyn Source<F>>, usize)>,
}

/// Some consecutive nodes of one level, and what lies above them for a few levels.
struct Task<'a, D> {
    first: usize,
    /// Empty under level 0.
    children: &'a [D],
    levels: Vec<&'a mut [MaybeUninit<D>]>,
}

impl<'a, F: SmallField, D: Digest<F>> Builder<'a, F, D> {
    /// `parts` gives the matrices that stand side by side for one of the shape's.
    pub fn new<I: IntoIterator<Item = &'a dyn Source<F>>>(
        mmcs: &'a Mmcs<F, D>,
        shape: &'a Shape,
        parts: impl Fn(usize) -> I,
    ) -> Self {
        let entering = (0..=shape.cap_level).map(|level| {
            let sources: Vec<_> = shape.entering(level).flat_map(&parts).collect();
            let width = sources.iter().map(|source| source.columns()).sum();
            (sources, width)
        });
        Self { mmcs, shape, entering: entering.collect() }
    }

    /// Every level up to the cap, lowest first.
    ///
    /// Zeroing them beforehand would be a tenth of the work with BLAKE3, so each task clears its own
    /// part just before it fills it.
    #[allow(unsafe_code)]
    pub fn build(&self) -> Vec<D> {
        let end = self.shape.cap_level + 1;
        let total = (0..end).map(|level| self.shape.nodes(level)).sum();
        let mut digests = Vec::with_capacity(total);
        let mut unwritten = &mut digests.spare_capacity_mut()[..total];
        let (mut level, mut children) = (0, &[][..]);
        while level < end {
            // A task climbs while it has nodes enough to fill its vectors. A lone one goes on.
            let span = self.task_nodes(level);
            let climb = (span / LANES).ilog2() as usize + 1;
            let top = if self.shape.nodes(level) <= span { end } else { end.min(level + climb) };
            let count = (level..top).map(|level| self.shape.nodes(level)).sum();
            let stage;
            (stage, unwritten) = unwritten.split_at_mut(count);
            let tasks = self.tasks(level..top, span, children, stage);
            tasks.into_par_iter().with_max_len(1).for_each(|task| self.run(level, task));
            // SAFETY: the tasks cover the stage, and each has written all its levels.
            children = unsafe { stage[count - self.shape.nodes(top - 1)..].assume_init_ref() };
            level = top;
        }
        // SAFETY: the stages cover every level.
        unsafe { digests.set_len(total) };
        digests
    }

    /// A power of two, and no fewer than the lanes.
    fn task_nodes(&self, level: usize) -> usize {
        let node_bytes = self.entering[level].1 * size_of::<F>() + 2 * size_of::<D>();
        (TASK_MICROSECONDS * D::PACE / node_bytes).max(LANES).next_power_of_two()
    }

    /// Deals out all of `stage`, so that each task has `span` nodes of the lowest level.
    fn tasks<'t>(
        &self,
        levels: Range<usize>,
        span: usize,
        children: &'t [D],
        mut stage: &'t mut [MaybeUninit<D>],
    ) -> Vec<Task<'t, D>> {
        let mut children = children.chunks(2 * span);
        let task = |first| Task {
            first,
            children: children.next().unwrap_or_default(),
            levels: Vec::with_capacity(levels.len()),
        };
        let mut tasks: Vec<_> =
            (0..self.shape.nodes(levels.start)).step_by(span).map(task).collect();
        for (up, level) in levels.enumerate() {
            let nodes;
            (nodes, stage) = stage.split_at_mut(self.shape.nodes(level));
            for (index, part) in nodes.chunks_mut(span >> up).enumerate() {
                tasks[index].levels.push(part);
            }
        }
        tasks
    }

    #[allow(unsafe_code)]
    fn run(&self, bottom: usize, Task { mut first, mut children, levels }: Task<'_, D>) {
        for (level, nodes) in (bottom..).zip(levels) {
            nodes.fill(MaybeUninit::new(D::default()));
            // SAFETY: they have just been written.
            let nodes = unsafe { nodes.assume_init_mut() };
            if level == 0 {
                self.hash_rows(level, first, nodes);
            } else {
                self.join_children(children, nodes);
                if !self.entering[level].0.is_empty() {
                    let mut rows = vec![D::default(); nodes.len()];
                    self.hash_rows(level, first, &mut rows);
                    self.mmcs.join_rows(nodes, &rows);
                }
            }
            (first, children) = (first / 2, nodes);
        }
    }

    /// A last child without a sibling gets a digest of zeros.
    fn join_children(&self, children: &[D], parents: &mut [D]) {
        let (pairs, odd) = children.as_chunks();
        let (parents, last) = parents.split_at_mut(pairs.len());
        self.mmcs.nodes.pairs(pairs, parents);
        if let [child] = *odd {
            self.mmcs.nodes.pairs(&[[child, D::default()]], last);
        }
    }

    fn hash_rows(&self, level: usize, first: usize, digests: &mut [D]) {
        let (ref sources, width) = self.entering[level];
        let dense = if let [source] = sources[..] { source.dense() } else { None };
        let batch = (BATCH_BYTES / LANES / size_of::<F>() / width.max(1)).max(1) * LANES;
        let mut copy = Vec::new();
        for (first, digests) in (first..).step_by(batch).zip(digests.chunks_mut(batch)) {
            let len = digests.len() * width;
            if let Some(values) = dense {
                self.mmcs.leaves.rows(&values[first * width..][..len], width, digests);
                continue;
            }
            copy.resize(len, F::ZERO);
            let mut column = 0;
            for source in sources.iter().filter(|source| source.columns() > 0) {
                source.copy(first, &mut copy, width, column);
                column += source.columns();
            }
            self.mmcs.leaves.rows(&copy, width, digests);
        }
    }
}
