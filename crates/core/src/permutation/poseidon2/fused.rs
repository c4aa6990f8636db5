//! The full rounds of a single Goldilocks state of width 8, in one AVX-512 register. They are bound by
//! the latency of the S-box, which is shorter in doubles than in integers.

use crate::arch::{Avx512, Bits, Zmm, cast};
use crate::field::Goldilocks;
use crate::field::goldilocks::fused::Fused;
use crate::field::sbox_lanes::SboxLanes;

/// Runs half of the full rounds. The first half starts with the matrix.
#[inline(always)]
pub(super) fn full_rounds(
    simd: Avx512,
    constants: &[Goldilocks],
    is_first: bool,
    elements: &mut [Goldilocks],
) {
    let mut state = load(simd, elements);
    if is_first {
        state = external(state);
    }
    for constants in constants.chunks_exact(8) {
        let x = (state - load(simd, constants)).partially_reduce();
        let square = x.square();
        // The S-box leaves limbs below 2^44, and a row of the matrix sums to 21.
        state = external((square * x) * square.square());
    }
    state.to_stored().store(cast::bytes_mut(elements));
}

#[inline(always)]
fn load(simd: Avx512, elements: &[Goldilocks]) -> Fused<Zmm> {
    Fused::from_stored(Zmm::load(simd, cast::bytes(elements)))
}

/// As `ExternalMatrix::Plonky3`.
#[inline(always)]
fn external(x: Fused<Zmm>) -> Fused<Zmm> {
    let x = (x + x) + x.shuffle([4, 5, 6, 7, 0, 1, 2, 3]);
    let next = x.shuffle([1, 2, 3, 0, 5, 6, 7, 4]);
    let others = x.shuffle([2, 3, 0, 1, 6, 7, 4, 5]) + x.shuffle([3, 0, 1, 2, 7, 4, 5, 6]);
    ((next + next) + others) + ((x + x) + next)
}
