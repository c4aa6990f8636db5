//! The compression function.

use crate::arch::Words;
// BLAKE3 starts from SHA-256's initial state.
pub(crate) use crate::sha256::compress::IV;

pub(crate) const CHUNK_START: u32 = 1;
pub(crate) const CHUNK_END: u32 = 2;
pub(crate) const PARENT: u32 = 4;
pub(crate) const ROOT: u32 = 8;
pub(crate) const KEYED_HASH: u32 = 16;

/// The message schedule: round `r` reads the block's words through the `r`-th power of one permutation.
pub const SCHEDULE: [[usize; 16]; 7] = {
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
pub(crate) fn compress<W: Words>(
    simd: W::Simd,
    chain: &mut [W; 8],
    block: &[W; 16],
    parameters: [W; 4],
) {
    let state = rounds(simd, chain, block, parameters);
    for i in 0..8 {
        chain[i] = state[i].xor(state[i + 8]);
    }
}

/// The state after the last round.
#[inline(always)]
pub(crate) fn rounds<W: Words>(
    simd: W::Simd,
    chain: &[W; 8],
    block: &[W; 16],
    parameters: [W; 4],
) -> [W; 16] {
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
    state
}

#[inline(always)]
fn round<W: Words, const ROUND: usize>(state: &mut [W; 16], block: &[W; 16]) {
    let order = const { SCHEDULE[ROUND] };
    half_mix::<W, 0>(state, block, &order[0..], 16, 12);
    half_mix::<W, 0>(state, block, &order[1..], 8, 7);
    half_mix::<W, 1>(state, block, &order[8..], 16, 12);
    half_mix::<W, 1>(state, block, &order[9..], 8, 7);
}

/// Half of the function G on all four columns (`SLANT` = 0) or diagonals (1), a step at a time so
/// that neighbouring instructions are independent.
#[inline(always)]
fn half_mix<W: Words, const SLANT: usize>(
    state: &mut [W; 16],
    block: &[W; 16],
    order: &[usize],
    d_bits: u32,
    b_bits: u32,
) {
    let [a, b, c, d] = state.as_chunks_mut::<4>().0 else { unreachable!() };
    for i in 0..4 {
        a[i] = a[i].add(block[order[2 * i]]);
    }
    for i in 0..4 {
        a[i] = a[i].add(b[(i + SLANT) % 4]);
    }
    for i in 0..4 {
        d[(i + 3 * SLANT) % 4] = d[(i + 3 * SLANT) % 4].xor(a[i]).rotate_right(d_bits);
    }
    for i in 0..4 {
        c[(i + 2 * SLANT) % 4] = c[(i + 2 * SLANT) % 4].add(d[(i + 3 * SLANT) % 4]);
    }
    for i in 0..4 {
        b[(i + SLANT) % 4] = b[(i + SLANT) % 4].xor(c[(i + 2 * SLANT) % 4]).rotate_right(b_bits);
    }
}
