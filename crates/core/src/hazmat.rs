//! Weak modes and parts of permutations, for research and benchmarks. None of them is a safe hash.

use crate::arch::Portable;
use crate::batch::{Backend, Phases};
use crate::blake3::compress::rounds;
use crate::error::LengthError;
use crate::field::{Bls12381, Bn254, Field};
use crate::mode::{Construction, Mode};
use crate::permutation::Permutation;
use crate::permutation::reinforced_concrete::bar;

/// The sponge with Matyas-Meyer-Oseas feed-forward, whose capacity is half the usual: rate 12 at
/// width 16. Each block `M`, the last filled with zeros, takes the state `s` to `P(s + M) + s`.
///
/// **Its collision resistance is lower than its digest size suggests**, especially for long inputs,
/// and it does not bind the length.
pub const fn mmo<F: Field>(permutation: Permutation<'_, F>) -> Mode<'_, F> {
    Mode::new(permutation, Construction::MMO)
}

/// The names of the phases that [`run_phase`] can run alone, such as `partial rounds` or `Bars`.
/// Only Poseidon, Poseidon2 and Monolith have any.
pub fn phases<F: Field>(permutation: Permutation<'_, F>) -> &'static [&'static str] {
    permutation.phases()
}

/// [`Permutation::permute_many`] with only one of the [`phases`], in order to time it. With `None`,
/// the states are only loaded into SIMD lanes and stored again. The output is meaningless.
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

/// All 16 words of BLAKE3's compression function, to fill a circuit with. `parameters` are the counter's two
/// words, the block's length and the flags.
pub fn blake3_compress(chain: &[u32; 8], block: &[u32; 16], parameters: [u32; 4]) -> [u32; 16] {
    let state = rounds(Portable, chain, block, parameters);
    core::array::from_fn(|i| state[i] ^ if i < 8 { state[i + 8] } else { chain[i - 8] })
}

/// Reinforced Concrete's Bar on one element of BN254, to check a circuit's lookups against.
pub fn reinforced_concrete_bar_bn254(element: Bn254) -> Bn254 {
    bar(element)
}

/// Reinforced Concrete's Bar on one element of BLS12-381.
pub fn reinforced_concrete_bar_bls12381(element: Bls12381) -> Bls12381 {
    bar(element)
}
