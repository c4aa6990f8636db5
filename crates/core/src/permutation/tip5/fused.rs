//! Tip5 for AVX-512 with VBMI. The lookup table fits in four registers, and the arithmetic is in doubles.

use super::BYTEWISE;
use crate::arch::{Avx512, Bits, Ifma, Pair, Zmm, cast};
use crate::batch::Columns;
use crate::field::Goldilocks;
use crate::field::circulant::Fixed;
use crate::field::goldilocks::fused::{Fused, Spilled};
use crate::field::lanes::{self, Factor};
use crate::field::sbox_lanes::{Prepared, PreparedLanes, SboxLanes, WordSboxLanes};
use crate::permutation::circulants::Tip16;

const WIDTH: usize = 16;

const CUBES: [u8; 256] = {
    let (mut cubes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        cubes[byte] = ((byte + 1).pow(3) % 257 - 1) as u8;
        byte += 1;
    }
    cubes
};

/// Returns false, having done nothing, if the CPU lacks these instructions.
pub(super) fn permute(
    table: &[Goldilocks],
    prepared: &[Prepared],
    states: &mut Columns<'_, Goldilocks>,
) -> bool {
    let Some(ifma) = states.backend.ifma() else { return false };
    let single = |_, state: &mut [Goldilocks]| {
        ifma.run(
            #[inline(always)]
            move || permute_single(ifma, table, state),
        );
        true
    };
    if states.stride == 1 {
        single(states.backend, states.values);
    } else if !states.one_by_one(single) {
        ifma.run(
            #[inline(always)]
            move || permute_group(ifma, prepared, states),
        );
    }
    true
}

#[inline(always)]
fn load_sixteen(simd: Avx512, elements: &[Goldilocks]) -> Fused<Pair<Zmm>> {
    Fused::from_stored(Pair::load(simd, cast::bytes(elements)))
}

/// A single state, in two registers.
#[inline(always)]
fn permute_single(ifma: Ifma, table: &[Goldilocks], elements: &mut [Goldilocks]) {
    let simd = ifma.avx512();
    let (mut state, mut scratch) = (load_sixteen(simd, elements), Spilled::ZEROS);
    let mut constants = Spilled::ZEROS.spread(simd, 0);
    for next in table.as_chunks::<WIDTH>().0 {
        let x = (state - constants).partially_reduce();
        let square = x.square();
        let bytes = (state.halves().0.to_montgomery() - constants.halves().0).to_stored();
        let (cube, fourth) = (square * x, square.square());
        let substituted = Fused::from_stored(ifma.look_up(&CUBES, bytes)).leave_montgomery();
        state = (cube * fourth).with_first_four(substituted).partially_reduce();
        state = state.circulant_single(Tip16::MATRIX, &mut scratch);
        constants = load_sixteen(simd, next);
    }
    (state - constants).to_stored().store(cast::bytes_mut(elements));
}

/// A state in each lane. Each round's (negated) constants are applied at the start of the next round.
///
/// The state stays in the Montgomery form that the lookups need: `R^6 = 1`, so the power map preserves it.
/// The lookups' results are left centred, and the table makes up for that.
#[inline(always)]
fn permute_group(ifma: Ifma, table: &[Prepared], states: &mut Columns<'_, Goldilocks>) {
    type Lanes = Fused<Pair<Zmm>>;
    let (simd, columns) = (ifma.avx512(), &mut states.values.as_chunks_mut().0[..WIDTH]);
    let mut state = [Lanes::load(simd, &columns[0]); WIDTH];
    for i in 0..WIDTH {
        state[i] = Lanes::load(simd, &columns[i]).to_montgomery();
    }
    let mut constants = &[[0; 2]; WIDTH];
    for next in table.as_chunks().0 {
        let (bytewise, powers) = state.split_at_mut(BYTEWISE);
        for (x, constant) in bytewise.iter_mut().zip(constants) {
            let Pair(first, second) = (*x - x.constant(constant)).to_integers().canonical();
            *x = Lanes::centred(Pair(ifma.look_up(&CUBES, first), ifma.look_up(&CUBES, second)));
        }
        Lanes::powers::<true>(powers, &constants[BYTEWISE..]);
        Lanes::circulant(&mut state, Tip16::MATRIX);
        constants = next;
    }
    for i in 0..WIDTH {
        let montgomery = (state[i] - state[i].constant(&constants[i])).to_integers();
        lanes::WordLanes::times(montgomery, Factor::TwoTo(-64))
            .canonical()
            .store(cast::bytes_mut(&mut columns[i]));
    }
}
