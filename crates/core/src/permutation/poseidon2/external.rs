//! The full rounds.

use core::ops::Add;

use crate::field::sbox_lanes::{Powers, SboxLanes};
use crate::permutation::ExternalMatrix;

impl ExternalMatrix {
    /// Adds the sum of all the blocks of four to each block, then multiplies each block by M4.
    #[inline(always)]
    pub(super) fn apply<L: Copy + Add<Output = L>>(self, state: &mut [L]) {
        let (blocks, narrow) = state.as_chunks_mut::<4>();
        if blocks.is_empty() {
            return add_sum(narrow);
        }
        if blocks.len() == 1 && self == Self::Paper {
            blocks[0] = self.m4(blocks[0]);
            return;
        }
        let sums = block_sums(blocks);
        for block in blocks {
            *block = self.m4(add(*block, sums));
        }
    }

    #[inline(always)]
    fn m4<L: Copy + Add<Output = L>>(self, [a, b, c, d]: [L; 4]) -> [L; 4] {
        let (ab, cd) = (a + b, c + d);
        if self == Self::Plonky3 {
            let all = ab + cd;
            let (all_b, all_d) = (all + b, all + d);
            return [all_b + ab, all_b + (c + c), all_d + cd, all_d + (a + a)];
        }
        let (cd_b, ab_d) = (cd + (b + b), ab + (d + d));
        let (ab2, cd2) = (ab + ab, cd + cd);
        let (second, fourth) = (ab2 + ab2 + cd_b, cd2 + cd2 + ab_d);
        [second + ab_d, second, fourth + cd_b, fourth]
    }

    /// Half of the full rounds. The opening half starts with one more matrix.
    #[inline(always)]
    pub(super) fn full_rounds<L: SboxLanes>(
        self,
        state: &mut [L],
        constants: &[L::Constant],
        is_opening: bool,
    ) {
        if const { L::PARTS == 2 } {
            let (first, later) = constants.split_at(if is_opening { 0 } else { state.len() });
            L::sboxes(&mut state[..first.len()], first);
            return self.in_turns(state.as_chunks_mut().0, later.as_chunks().0);
        }
        if is_opening {
            self.apply(state);
        }
        for constants in constants.chunks_exact(state.len()) {
            L::sboxes(state, constants);
            self.apply(state);
        }
    }

    /// Applies the matrix, and then full rounds, to two parts that take turns. There must be several blocks.
    ///
    /// Each block gets its share of a matrix while the S-boxes of the block before it are under way. The
    /// additions then fill the pipes that the multiplications leave idle.
    #[inline(always)]
    fn in_turns<L: SboxLanes>(self, blocks: &mut [[L; 4]], constants: &[[L::Constant; 4]]) {
        let (count, mut sums) = (blocks.len(), block_sums(blocks));
        macro_rules! start {
            ($index:expr, $block:expr, $constants:expr) => {{
                let inputs =
                    self.m4(add(part(&mut blocks[$block], $index), part(&mut sums, $index)));
                Powers::start(inputs, $constants)
            }};
        }
        let mut powers = start!(0, 0, &constants[0]);
        for turn in 0..constants.len() / count * 2 {
            let (index, round) = (turn % 2, &constants[turn / 2 * count..][..count]);
            let mut new_sums = None;
            for block in 0..count {
                let current = powers.advance();
                powers = if block + 1 < count {
                    start!(index, block + 1, &round[block + 1])
                } else {
                    // After the last turn this is not used.
                    start!(
                        1 - index,
                        0,
                        constants.get(turn.div_ceil(2) * count).unwrap_or(&round[0])
                    )
                };
                let outputs = current.finish();
                set_part(&mut blocks[block], index, outputs);
                new_sums =
                    Some(if let Some(sums) = new_sums { add(sums, outputs) } else { outputs });
            }
            set_part(&mut sums, index, new_sums.expect("there are blocks"));
        }
        for block in blocks {
            *block = self.m4(add(*block, sums));
        }
    }
}

#[inline(always)]
fn part<L: SboxLanes>([a, b, c, d]: &mut [L; 4], index: usize) -> [L::Part; 4] {
    [a.part(index), b.part(index), c.part(index), d.part(index)]
}

#[inline(always)]
fn set_part<L: SboxLanes>(block: &mut [L; 4], index: usize, parts: [L::Part; 4]) {
    for i in 0..4 {
        block[i].set_part(index, parts[i]);
    }
}

#[inline(always)]
fn block_sums<L: Copy + Add<Output = L>>(blocks: &[[L; 4]]) -> [L; 4] {
    let mut sums = blocks[0];
    for &block in &blocks[1..] {
        sums = add(sums, block);
    }
    sums
}

/// Multiplies by all ones plus the identity, which adds the state's sum to each element.
#[inline(always)]
pub(in crate::permutation) fn add_sum<L: Copy + Add<Output = L>>(state: &mut [L]) {
    let mut sum = state[0];
    for &element in &state[1..] {
        sum = sum + element;
    }
    for element in state {
        *element = *element + sum;
    }
}

#[inline(always)]
fn add<L: Copy + Add<Output = L>>(x: [L; 4], y: [L; 4]) -> [L; 4] {
    [x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]]
}
