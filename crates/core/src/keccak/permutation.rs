//! Keccak-f\[1600\].

use crate::lanes::vector::{Longs, unroll};

/// The specification's shift register, seven bits for each round.
const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut step) = ([0; 24], 1u8, 0);
    while step < 24 * 7 {
        constants[step / 7] |= (register as u64 & 1) << ((1 << (step % 7)) - 1);
        register = register << 1 ^ ((register >> 7) * 0x71);
        step += 1;
    }
    constants
};

/// For each lane after rho and pi: the lane that it comes from, and its rotation.
const SOURCES: [(usize, u32); 25] = {
    let (mut sources, mut x, mut y, mut step) = ([(0, 0); 25], 1, 0, 1);
    while step <= 24 {
        let from = x + 5 * y;
        (x, y) = (y, (2 * x + 3 * y) % 5);
        sources[x + 5 * y] = (from, step * (step + 1) / 2 % 64);
        step += 1;
    }
    sources
};

#[inline(always)]
pub(crate) fn permute<W: Longs>(state: &mut [W; 25]) {
    let mut other = *state;
    let mut parities = [state[0].constant64(0); 5];
    unroll!(i < 25 => parities[i % 5] = parities[i % 5].xor(state[i]));
    for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
        round(state, &mut other, &mut parities, first);
        round(&other, state, &mut parities, second);
    }
}

/// Makes one row of `to` at a time, so that few values are live, and gathers its parities.
#[inline(always)]
fn round<W: Longs>(from: &[W; 25], to: &mut [W; 25], parities: &mut [W; 5], constant: u64) {
    let mut effects = *parities;
    unroll!(x < 5 => effects[x] = parities[(x + 4) % 5].xor(parities[(x + 1) % 5].rotate_left64(1)));
    row::<W, 0>(from, to, &effects, parities);
    row::<W, 1>(from, to, &effects, parities);
    row::<W, 2>(from, to, &effects, parities);
    row::<W, 3>(from, to, &effects, parities);
    row::<W, 4>(from, to, &effects, parities);
    let constant = to[0].constant64(constant);
    (to[0], parities[0]) = (to[0].xor(constant), parities[0].xor(constant));
}

#[inline(always)]
fn row<W: Longs, const Y: usize>(
    from: &[W; 25],
    to: &mut [W; 25],
    effects: &[W; 5],
    parities: &mut [W; 5],
) {
    let mut lanes = *effects;
    unroll!(x < 5 => {
        let (source, bits) = SOURCES[x + 5 * Y];
        let lane = from[source].xor(effects[source % 5]);
        lanes[x] = if bits == 0 { lane } else { lane.rotate_left64(bits) };
    });
    unroll!(x < 5 => {
        let lane = lanes[x].xor(lanes[(x + 1) % 5].not_and(lanes[(x + 2) % 5]));
        to[x + 5 * Y] = lane;
        parities[x] = if Y == 0 { lane } else { parities[x].xor(lane) };
    });
}
