//! Other projects' modes, reproduced exactly.

use super::Mode;
use crate::field::Field;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::Permutation;

impl<'a, F: Field> Mode<'a, F> {
    /// Plonky3's `PaddingFreeSponge`.
    ///
    /// It does not bind the length, so it resists collisions only among inputs of one length.
    pub const fn padding_free(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, overwrite_blocks)
    }

    /// Plonky3's `Pad10Sponge` with an increment of 1.
    pub const fn pad10(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, super::sponge::absorb_padded)
    }

    /// Plonky3's `TruncatedPermutation` of two digests.
    ///
    /// It can be inverted, so it binds only inside a tree whose leaves are hashed.
    pub const fn truncated(permutation: Permutation<'a, F>) -> Self {
        let digest_len = permutation.digest_len();
        Self::new(permutation, fill_from_start)
            .with_inputs(2 * digest_len)
            .with_digest(0..digest_len)
    }

    /// circomlib's `Poseidon`: the inputs fill the rate, and the digest is the first element.
    pub const fn circom(permutation: Permutation<'a, F>) -> Self {
        Self::padding_free(permutation)
            .with_inputs(permutation.rate())
            .with_digest(0..permutation.digest_len())
    }

    /// circomlib's `PoseidonEx` with every output: the first input is the initial state.
    pub const fn circom_ex(permutation: Permutation<'a, F>) -> Self {
        let width = permutation.width();
        Self::new(permutation, fill_from_start).with_inputs(width).with_digest(0..width)
    }
}

fn overwrite_blocks<F: Field>(
    mode: &Mode<'_, F>,
    states: &mut Columns<'_, F>,
    mut rest: Rows<'_, F>,
) {
    let layout = mode.permutation.layout;
    while rest.width > 0 {
        let block;
        (block, rest) = rest.split(layout.rate);
        states.read(layout.rate_start, block);
        mode.permutation.apply(states);
    }
}

fn fill_from_start<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    states.read(0, input);
    mode.permutation.apply(states);
}
