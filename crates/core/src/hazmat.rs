//! Pieces for study. None of them is a safe hash.

use crate::field::{Bls12381, Bn254, Field};
use crate::lanes::columns::{Columns, Rows};
use crate::lanes::drive::Phases;
use crate::mode::permute_and_add;
use crate::permutation::reinforced_concrete::bar;
use crate::published::bars;
use crate::{Backend, LengthError, Mode, Permutation};

/// The sponge with Matyas-Meyer-Oseas feed-forward, whose capacity is half the usual: rate 12 at
/// width 16. Each block `M`, the last filled with zeros, takes the state `s` to `P(s + M) + s`.
///
/// **It falls short of the collision resistance that its digest suggests**, more so for longer
/// inputs, and it does not bind the length.
pub const fn mmo<F: Field>(permutation: Permutation<'_, F>) -> Mode<'_, F> {
    Mode::new(permutation, absorb_mmo).with_some_input()
}

fn absorb_mmo<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, mut rest: Rows<'_, F>) {
    let (permutation, width) = (mode.permutation, mode.permutation.width());
    while rest.width > 0 {
        let block;
        (block, rest) = rest.split(width - (width - permutation.rate()).div_ceil(2));
        permute_and_add(permutation, states, width, |states| states.add(0, block));
    }
}

/// The parts of a permutation that [`run_phase`] can run alone, such as `partial rounds` or `Bars`.
/// Only Poseidon, Poseidon2 and Monolith have any.
#[doc(hidden)]
pub fn phases<F: Field>(permutation: Permutation<'_, F>) -> &'static [&'static str] {
    permutation.phases()
}

/// [`Permutation::permute_many`] with all [`phases`] left out but one, in order to time that one.
/// With `None`, the states only go into the vector lanes and come back. The results mean nothing.
#[doc(hidden)]
pub fn run_phase<F: Field>(
    permutation: Permutation<'_, F>,
    phase: Option<usize>,
    backend: Backend,
    states: &mut [F],
) -> Result<(), LengthError> {
    let count = permutation.phases().len();
    LengthError::check_range(
        "phases",
        count,
        phase.map_or(1, |index| index.saturating_add(1)),
        usize::MAX,
    )?;
    permutation.run(backend, states, Phases(phase.map_or(0, |index| 1 << index)))
}

/// Reinforced Concrete's Bar on one element of BN254, to check a circuit's lookups against.
pub fn reinforced_concrete_bar_bn254(element: Bn254) -> Bn254 {
    bar(&bars::BN254, element)
}

/// The same for BLS12-381.
pub fn reinforced_concrete_bar_bls12381(element: Bls12381) -> Bls12381 {
    bar(&bars::BLS12381, element)
}
