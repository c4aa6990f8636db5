//! The full rounds.

use crate::lanes::Lanes;
use crate::permutation::power::Power;

/// Applies M4 to each block of four, then adds the sum of the blocks to each.
#[inline(always)]
pub(super) fn matrix<L: Lanes, const T: usize>(state: &mut [L; T]) {
    let blocks = state.as_chunks_mut::<4>().0;
    blocks[0] = m4(blocks[0]);
    let mut sums = blocks[0];
    for block in &mut blocks[1..] {
        *block = m4(*block);
        sums = add(sums, *block);
    }
    for block in blocks {
        *block = add(*block, sums);
    }
}

/// `circ(2, 3, 1, 1)`.
#[inline(always)]
fn m4<L: Lanes>([a, b, c, d]: [L; 4]) -> [L; 4] {
    let (ab, cd) = (a + b, c + d);
    let all = ab + cd;
    let (all_b, all_d) = (all + b, all + d);
    [all_b + ab, all_b + (c + c), all_d + cd, all_d + (a + a)]
}

#[inline(always)]
fn add<L: Lanes>(x: [L; 4], y: [L; 4]) -> [L; 4] {
    [x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]]
}

#[inline(always)]
pub(super) fn full_rounds<L: Lanes, const T: usize>(state: &mut [L; T], constants: &[L::Field]) {
    for constants in constants.as_chunks::<T>().0 {
        // Each S-box starts before the previous one ends.
        let mut power = Power::start(state[0], constants[0]).advance();
        for i in 1..T {
            let next = Power::start(state[i], constants[i]);
            state[i - 1] = power.finish();
            power = next.advance();
        }
        state[T - 1] = power.finish();
        matrix(state);
    }
}
