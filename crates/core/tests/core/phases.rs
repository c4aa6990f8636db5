//! A phase run alone sees values that the whole permutation never hands it. The dev profile's
//! overflow checks watch the lanes' bounds there.

use seastack_core::field::Field;
use seastack_core::hazmat::{phases, run_phase};
use seastack_core::permutation::*;
use seastack_core::{Backend, Permutation};

fn check<F: Field>(permutation: Permutation<'_, F>) {
    let count = phases(permutation).len();
    assert_eq!(count, 3, "{permutation:?}");
    for backend in Backend::available() {
        for states in [1, 5] {
            let start = vec![-F::ONE; states * permutation.width()];
            let run = |phase| {
                let mut states = start.clone();
                run_phase(permutation, phase, backend, &mut states).map(|()| states)
            };
            assert_eq!(run(None).as_ref(), Ok(&start), "{permutation:?} on {backend}");
            for phase in 0..count {
                assert_ne!(run(Some(phase)).unwrap(), start, "{phase} of {permutation:?}");
            }
            assert!(run(Some(count)).is_err());
        }
    }
}

#[test]
fn each_phase_runs_alone() {
    check(POSEIDON_KOALABEAR_T16_PLONKY3);
    check(POSEIDON_KOALABEAR_T24_PLONKY3);
    check(POSEIDON_GOLDILOCKS_T12_PLONKY2);
    check(POSEIDON_BN254_T3_CIRCOM);
    check(POSEIDON_STARK252_T3_STARKNET);
    check(POSEIDON2_BABYBEAR_T24_PLONKY3);
    check(POSEIDON2_GOLDILOCKS_T8_PLONKY3);
    check(POSEIDON2_KOALABEAR_T16_SP1);
    check(POSEIDON2_BLS12381_T8_HORIZEN_NEW);
}

#[test]
fn monolith_phases_run_alone() {
    fn check<F: Field>(permutation: Permutation<'_, F>) {
        assert_eq!(phases(permutation), ["Bars", "Bricks", "Concrete"]);
        for backend in Backend::available() {
            for phase in 0..3 {
                let start = vec![-F::reduce(12345u32.into()); 5 * permutation.width()];
                let mut states = start.clone();
                run_phase(permutation, Some(phase), backend, &mut states).unwrap();
                assert_ne!(states, start, "{phase} of {permutation:?} on {backend}");
            }
        }
    }
    check(MONOLITH_GOLDILOCKS_T12_ZOO);
    check(MONOLITH_MERSENNE31_T16_ZOO);
    check(MONOLITH_MERSENNE31_T24_ZOO);
}
