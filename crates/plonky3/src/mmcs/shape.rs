//! Where matrices enter a tree.

use alloc::vec::Vec;
use core::ops::Deref;

use seastack_core::merkle;

use crate::{Error, line};

#[derive(Clone, Debug)]
pub(super) struct Shape {
    tree: merkle::Shape,
    /// Each matrix's level.
    pub levels: Vec<usize>,
}

impl Deref for Shape {
    type Target = merkle::Shape;

    fn deref(&self) -> &merkle::Shape {
        &self.tree
    }
}

impl Shape {
    pub fn new(heights: &[usize], cap_height: usize) -> Result<Self, Error> {
        let tallest = heights.iter().copied().max().unwrap_or(0);
        let tree = merkle::Shape::new(tallest, cap_height).ok_or(Error::NoRows)?;
        Error::check_parameter("a matrix's height", tallest, 1, 1 << (usize::BITS - 1))?;
        if line::IS_SP1 && !tallest.is_power_of_two() {
            return Err(Error::UnevenHeight(tallest));
        }
        let levels: Vec<_> = heights.iter().map(|&height| tree.level_of(height)).collect();
        match (0..heights.len()).find(|&matrix| tree.nodes(levels[matrix]) != heights[matrix]) {
            Some(matrix) => Err(Error::Height { matrix, height: heights[matrix], tallest }),
            None => Ok(Self { tree, levels }),
        }
    }

    /// The number of digests in the commitment: the cap's level, zero-padded to a power of two.
    pub fn cap_len(&self) -> usize {
        1 << self.cap_height()
    }

    /// Rejects a matrix that enters the tree above the cap, because no digest of the cap depends on it.
    pub fn check_binding(&self) -> Result<(), Error> {
        let Some(matrix) = self.levels.iter().position(|&level| level > self.cap_level()) else {
            return Ok(());
        };
        let height = self.nodes(self.levels[matrix]);
        Err(Error::ShorterThanCap { matrix, height, cap: self.cap_len() })
    }

    /// The matrices that enter at a level, in the order given.
    pub fn entering(&self, level: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.levels.len()).filter(move |&matrix| self.levels[matrix] == level)
    }

    pub fn check_indices(&self, indices: &[usize]) -> Result<(), Error> {
        let beyond = indices.iter().find(|&&index| index >= self.leaves());
        beyond.map_or(Ok(()), |&index| Err(Error::Index { index, height: self.leaves() }))
    }
}
