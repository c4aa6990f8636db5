//! The power maps, and the full rounds that Poseidon and Poseidon2 have in common.

use p3_field::PrimeCharacteristicRing;

use crate::{ProofField, Wires};

/// `x^3` over KoalaBear and `x^7` over BabyBear and Goldilocks, as an expression of degree 3.
#[inline]
pub(super) fn power<F: ProofField, W: Wires<F>>(wires: &mut W, x: W::Value) -> W::Value {
    if (F::ORDER_U64 - 1).is_multiple_of(3) {
        wires.commit(x.cube()).square() * x
    } else {
        x.cube()
    }
}

/// Takes a state of degree 1, and commits to it between rounds. It ends with degree 3.
pub(super) fn full_rounds<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    state: &mut [W::Value],
    rounds: &[Vec<F>],
    mix: impl Fn(&mut [W::Value]),
) {
    for (round, constants) in rounds.iter().enumerate() {
        if round > 0 {
            wires.commit_all(state);
        }
        for (x, &constant) in state.iter_mut().zip(constants) {
            *x = power(wires, x.clone() + constant);
        }
        mix(state);
    }
}

/// The constants of the opening, the partial and the closing rounds.
pub(super) fn phases<F: Clone>(rounds: &[Vec<F>], full_rounds: usize) -> [Vec<Vec<F>>; 3] {
    let (start, end) = (full_rounds / 2, rounds.len() - full_rounds / 2);
    [&rounds[..start], &rounds[start..end], &rounds[end..]].map(<[_]>::to_vec)
}
