//! The modes in which each origin uses its permutations.

use seastack_core::field::Field;
use seastack_core::mode::Domain;
use seastack_core::{Mode, Permutation};

/// A mode that is not yet tied to a permutation.
#[derive(Clone, Copy)]
pub(super) struct Recipe<F: Field> {
    make: fn(Permutation<'static, F>) -> Mode<'static, F>,
    pub description: &'static str,
}

impl<F: Field> Recipe<F> {
    pub fn mode(&self, permutation: &Permutation<'static, F>) -> Mode<'static, F> {
        (self.make)(*permutation)
    }

    const SPONGE: Self = Self {
        make: |permutation| Mode::sponge(permutation, Domain::Elements),
        description: "Seastack's length-bound sponge",
    };
    const NODE_SPONGE: Self = Self {
        make: |permutation| Mode::sponge(permutation, Domain::Node),
        description: "Seastack's length-bound sponge, in the domain of nodes",
    };
    const PADDING_FREE: Self =
        Self { make: Mode::padding_free, description: "Plonky3's PaddingFreeSponge" };
    const PAD10: Self = Self { make: Mode::pad10, description: "Plonky3's Pad10Sponge" };
    const TRUNCATED: Self =
        Self { make: Mode::truncated, description: "Plonky3's TruncatedPermutation" };
    const CIRCOM: Self = Self { make: Mode::circom, description: "circomlib's Poseidon" };
    const CIRCOM_EX: Self = Self {
        make: Mode::circom_ex,
        description: "circomlib's PoseidonEx: the initial state, then the inputs; gives every output",
    };
}

pub(super) struct Style<F: Field> {
    /// By name. The first is the default.
    pub modes: &'static [(&'static str, Recipe<F>)],
    /// Must take rows of any width.
    pub leaf: Recipe<F>,
    pub node: Recipe<F>,
}

impl<F: Field> Style<F> {
    pub const PLONKY3: Self = Self {
        modes: &[
            ("hash", Recipe::PADDING_FREE),
            ("hash_pad10", Recipe::PAD10),
            ("sponge", Recipe::SPONGE),
        ],
        leaf: Recipe::PADDING_FREE,
        node: Recipe::TRUNCATED,
    };

    pub const CIRCOM: Self = Self {
        modes: &[
            ("hash", Recipe::CIRCOM),
            ("hash_ex", Recipe::CIRCOM_EX),
            ("sponge", Recipe::SPONGE),
        ],
        leaf: Recipe::SPONGE,
        node: Recipe::NODE_SPONGE,
    };

    /// Only at width 3 does circomlib's hash take two digests.
    pub const CIRCOM_PAIR: Self = Self { node: Recipe::CIRCOM, ..Self::CIRCOM };
}
