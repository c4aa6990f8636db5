//! Where matrices enter a tree, and which nodes a proof must supply.

use alloc::vec::Vec;

use crate::Error;

/// Level 0 has a node for each row of the tallest matrix. Each level has half the nodes of the one
/// below, rounding up, and a matrix enters at the level that has as many nodes as it has rows.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub leaves: usize,
    /// The level that is the commitment.
    pub cap_level: usize,
    /// The digests in the commitment, where zeros follow that level's nodes.
    pub cap_len: usize,
    /// Each matrix's level.
    pub levels: Vec<usize>,
}

impl Shape {
    pub fn new(heights: &[usize], cap_height: usize) -> Result<Self, Error> {
        let leaves = heights.iter().copied().max().filter(|&it| it > 0).ok_or(Error::NoRows)?;
        Error::check_parameter("a matrix's height", leaves, 1, 1 << (usize::BITS - 1))?;
        let depth_of = |height: usize| height.next_power_of_two().ilog2() as usize;
        let (depth, cap_height) = (depth_of(leaves), cap_height.min(depth_of(leaves)));
        let level_of = |(matrix, &height): (usize, &usize)| {
            let level = depth - depth_of(height);
            let fits = leaves.div_ceil(1 << level) == height;
            fits.then_some(level).ok_or(Error::Height { matrix, height, tallest: leaves })
        };
        let levels = heights.iter().enumerate().map(level_of).collect::<Result<_, _>>()?;
        Ok(Self { leaves, cap_level: depth - cap_height, cap_len: 1 << cap_height, levels })
    }

    /// No digest of the cap depends on a matrix that enters above it.
    pub fn check_binding(&self) -> Result<(), Error> {
        let Some(matrix) = self.levels.iter().position(|&level| level > self.cap_level) else {
            return Ok(());
        };
        let height = self.nodes(self.levels[matrix]);
        Err(Error::ShorterThanCap { matrix, height, cap: self.cap_len })
    }

    pub fn nodes(&self, level: usize) -> usize {
        self.leaves.div_ceil(1 << level)
    }

    /// The matrices that enter at a level, in the order given.
    pub fn entering(&self, level: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.levels.len()).filter(move |&matrix| self.levels[matrix] == level)
    }

    pub fn check_indices(&self, indices: &[usize]) -> Result<(), Error> {
        let beyond = indices.iter().find(|&&index| index >= self.leaves);
        beyond.map_or(Ok(()), |&index| Err(Error::Index { index, height: self.leaves }))
    }

    /// The level and index of each node that is beside the leaves' paths and on none of them: the
    /// lowest level first, and from left to right.
    pub fn siblings(&self, leaves: &[usize]) -> Vec<(usize, usize)> {
        let (mut nodes, mut siblings) = (leaves.to_vec(), Vec::new());
        nodes.sort_unstable();
        for level in 0..self.cap_level {
            nodes.dedup();
            let alone = nodes.chunk_by(|a, b| a / 2 == b / 2).filter(|family| family.len() == 1);
            siblings.extend(alone.map(|family| (level, family[0] ^ 1)));
            nodes.iter_mut().for_each(|node| *node /= 2);
        }
        siblings
    }
}
