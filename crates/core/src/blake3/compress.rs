//! The compression function.

use crate::lanes::vector::Words;

pub(super) const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

pub(super) const CHUNK_START: u32 = 1;
pub(super) const CHUNK_END: u32 = 2;
pub(super) const PARENT: u32 = 4;
pub(super) const ROOT: u32 = 8;
pub(super) const KEYED_HASH: u32 = 16;

/// The order in which each round reads the block: successive powers of one permutation.
const SCHEDULE: [[usize; 16]; 7] = {
    const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
    let mut schedule = [[0; 16]; 7];
    let mut position = 0;
    while position < 7 * 16 {
        let (round, i) = (position / 16, position % 16);
        schedule[round][i] = if round == 0 { i } else { schedule[round - 1][PERMUTATION[i]] };
        position += 1;
    }
    schedule
};

/// Absorbs one block in each lane. `parameters` are the counter's two words, the block's length
/// and the flags.
#[inline(always)]
pub(super) fn compress<W: Words>(
    simd: W::Simd,
    chain: &mut [W; 8],
    block: &[W; 16],
    parameters: [W; 4],
) {
    let mut state = [chain[0]; 16];
    for i in 0..4 {
        (state[i], state[i + 4]) = (chain[i], chain[i + 4]);
        (state[i + 8], state[i + 12]) = (W::splat(simd, IV[i]), parameters[i]);
    }
    round::<W, 0>(&mut state, block);
    round::<W, 1>(&mut state, block);
    round::<W, 2>(&mut state, block);
    round::<W, 3>(&mut state, block);
    round::<W, 4>(&mut state, block);
    round::<W, 5>(&mut state, block);
    round::<W, 6>(&mut state, block);
    for i in 0..8 {
        chain[i] = state[i].xor(state[i + 8]);
    }
}

#[inline(always)]
fn round<W: Words, const ROUND: usize>(state: &mut [W; 16], block: &[W; 16]) {
    let order = const { SCHEDULE[ROUND] };
    mix(state, [0, 4, 8, 12], block[order[0]], block[order[1]]);
    mix(state, [1, 5, 9, 13], block[order[2]], block[order[3]]);
    mix(state, [2, 6, 10, 14], block[order[4]], block[order[5]]);
    mix(state, [3, 7, 11, 15], block[order[6]], block[order[7]]);
    mix(state, [0, 5, 10, 15], block[order[8]], block[order[9]]);
    mix(state, [1, 6, 11, 12], block[order[10]], block[order[11]]);
    mix(state, [2, 7, 8, 13], block[order[12]], block[order[13]]);
    mix(state, [3, 4, 9, 14], block[order[14]], block[order[15]]);
}

#[inline(always)]
fn mix<W: Words>(state: &mut [W; 16], places: [usize; 4], first: W, second: W) {
    half_mix(state, places, first, 16, 12);
    half_mix(state, places, second, 8, 7);
}

#[inline(always)]
fn half_mix<W: Words>(
    v: &mut [W; 16],
    [a, b, c, d]: [usize; 4],
    word: W,
    d_bits: u32,
    b_bits: u32,
) {
    v[a] = v[a].add(word).add(v[b]);
    v[d] = v[d].xor(v[a]).rotate_right(d_bits);
    v[c] = v[c].add(v[d]);
    v[b] = v[b].xor(v[c]).rotate_right(b_bits);
}
