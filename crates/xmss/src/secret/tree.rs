//! The tree over a range of slots. A node with none of them beneath it is a filler from the seed.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::one_time;
use super::seed::{Purpose, Seed, scrubbed};
use crate::scheme::{self, Digest, Output, ancestor, digest};

/// The slots of one task. Its leaves fill the widest vectors.
const TASK_SLOTS: u32 = 16;

/// Neighbouring nodes of one level.
#[derive(Clone)]
pub struct Layer {
    pub level: usize,
    pub first: u32,
    pub nodes: Vec<Digest>,
}

pub struct Tree<'a> {
    pub seed: &'a Seed,
    pub parameter: Digest,
}

impl<'a> Tree<'a> {
    pub fn new(seed: &'a Seed) -> Self {
        Self { seed, parameter: scrubbed(|| seed.derive_one(Purpose::Parameter, [0, 0])) }
    }

    /// The numbers of the nodes of a level that have any of the key's slots beneath them.
    pub fn span(slots: &RangeInclusive<u32>, level: usize) -> RangeInclusive<u32> {
        ancestor(*slots.start(), level)..=ancestor(*slots.end(), level)
    }

    /// The key's leaves under one node of its span. `progress` is told how many more are done.
    pub fn leaves(&self, level: usize, node: u32, progress: &(dyn Fn(u64) + Sync)) -> Layer {
        let (start, slots) = (u64::from(node) << level, &self.seed.slots);
        let first = (start as u32).max(*slots.start());
        let last = ((start + (1 << level) - 1) as u32).min(*slots.end());
        let nodes = (0..=(last - first) / TASK_SLOTS).into_par_iter().flat_map_iter(|task| {
            let first = first + task * TASK_SLOTS;
            let slots = first..=first.saturating_add(TASK_SLOTS - 1).min(last);
            let leaves = scrubbed(|| one_time::leaves(self.seed, &self.parameter, slots));
            progress(leaves.len() as u64);
            leaves
        });
        Layer { level: 0, first, nodes: nodes.collect() }
    }

    /// Hashes a layer up to a level, and shows `visit` each layer below that. Each must hold all of the
    /// key's nodes that its parents need.
    pub fn climb(&self, mut layer: Layer, level: usize, mut visit: impl FnMut(&Layer)) -> Layer {
        while layer.level < level {
            visit(&layer);
            let last = layer.first + (layer.nodes.len() - 1) as u32;
            let input = |parent: u32| {
                let children = [0, 1].map(|side| self.node(&layer, 2 * parent + side));
                let tweak = scheme::node_tweak(layer.level + 1, parent);
                scheme::node_input(&tweak, &self.parameter, children.as_flattened())
            };
            let inputs: Vec<_> = (layer.first / 2..=last / 2).map(input).collect();
            let mut outputs = vec![Output::default(); inputs.len()];
            scheme::hash_many(&inputs, &mut outputs);
            let nodes = outputs.iter().map(digest).collect();
            layer = Layer { level: layer.level + 1, first: layer.first / 2, nodes };
        }
        layer
    }

    pub fn node(&self, layer: &Layer, index: u32) -> Digest {
        let own = index.checked_sub(layer.first).and_then(|index| layer.nodes.get(index as usize));
        let filler = || self.seed.derive_one(Purpose::Filler, [layer.level as u32, index]);
        own.copied().unwrap_or_else(|| scrubbed(filler))
    }
}
