//! Where each bit of a witness lies in the first codeword, and how tall every codeword is.
//!
//! A *tile* is the 512 instances of a line, and a *block* is four tiles. One wire's lines in a block are the planes of
//! 64 symbols. The blocks are dealt into `groups` runs of `2^step_variables`. A row of the message has one wire at one
//! *step* of every run, and its number is `wire << step_variables | step`.
//!
//! | Bits of an instance's number | Choose | Which belongs to the |
//! | --- | --- | --- |
//! | 0 to 1 | the lane of a line | column |
//! | 2 to 4 | the bit of a byte | symbol |
//! | 5 to 8 | the byte of a lane | column |
//! | 9 to 10 | the plane | symbol |
//! | the next `step_variables` | the step | row |
//! | the rest | the group | column |

use super::Level;
use crate::table::variables;

pub(crate) const TILE: usize = 512;
pub(crate) const BLOCK: usize = 4 * TILE;
/// The variables of the 64 columns in a line.
pub(crate) const LINE_VARIABLES: usize = 6;

/// The last polynomial is sent whole.
pub(super) const MAX_LAST_LEN: usize = 1024;

/// What a claim fixes about its proof's size and security.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub gates: usize,
    pub count: usize,
    /// The degree of the claim's links in their challenge.
    pub link_degree: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub count: usize,
    pub groups: usize,
    pub step_variables: usize,
    pub instance_variables: usize,
    /// The gates, and as many more as make every fold exact.
    pub wires: usize,
    /// The rows of each level's message. That is also the length of the polynomial that its fold leaves.
    pub rows: Vec<usize>,
}

impl Shape {
    /// A multiple of so many wires is committed, which lets the encoder work on them side by side.
    pub const WIRE_RUN: usize = 16;

    /// `None` unless the levels fit the size.
    pub fn new(size: Size, levels: &[Level]) -> Option<Self> {
        let blocks = size.count.div_ceil(BLOCK);
        let step_variables = variables(blocks).checked_sub(levels[0].fold - LINE_VARIABLES)?;
        // The later levels fold every step, so that the verifier's weights need an entry only for each wire.
        let folds = levels[1..].iter().map(|level| level.fold);
        let wire_folds = folds.clone().sum::<usize>().checked_sub(step_variables)?;
        let wires = size.gates.next_multiple_of(Self::WIRE_RUN.max(1 << wire_folds));
        let mut rows = vec![wires << step_variables];
        folds.for_each(|fold| rows.push(rows[rows.len() - 1] >> fold));

        let has_points = rows.iter().zip(levels).all(|(rows, it)| rows << it.log_blowup < 1 << 32);
        (has_points && (2..=MAX_LAST_LEN).contains(&(wires >> wire_folds))).then(|| Self {
            count: size.count,
            groups: blocks.div_ceil(1 << step_variables),
            step_variables,
            instance_variables: variables(BLOCK * blocks),
            wires,
            rows,
        })
    }

    pub fn tiles(&self) -> usize {
        self.count.div_ceil(TILE)
    }

    pub fn blocks(&self) -> usize {
        self.count.div_ceil(BLOCK)
    }

    pub fn steps(&self) -> usize {
        1 << self.step_variables
    }

    /// The lines of a first leaf: the four planes of each group.
    pub fn leaf_lines(&self) -> usize {
        4 * self.groups
    }

    /// Sorts something of each variable of an instance's number into those of the symbol, the column and the step.
    pub fn split<T: Copy>(&self, point: &[T]) -> [Vec<T>; 3] {
        let (steps, groups) = point[11..].split_at(self.step_variables);
        [
            [&point[2..5], &point[9..11]].concat(),
            [&point[..2], &point[5..9], groups].concat(),
            steps.to_vec(),
        ]
    }
}
