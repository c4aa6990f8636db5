use seastack_core::field::{Bls12381, Bn254, Field};
use seastack_core::{Backend, Permutation, hazmat};
use seastack_reference::{BigUint, Model, Sampler, bars_layer, edge_values, extreme_states};

use crate::{BATCH, big, elements};

/// One permutation for each kernel, field and width. Over the large fields a kernel takes its width
/// as data, so there the widths are those at which it takes another path, and the widest.
macro_rules! for_each_kernel {
    ($check:ident) => {
        for_each_of!($check:
            POSEIDON2_KOALABEAR_T16_PLONKY3 POSEIDON2_KOALABEAR_T24_PLONKY3
            POSEIDON2_BABYBEAR_T16_PLONKY3 POSEIDON2_BABYBEAR_T24_PLONKY3
            POSEIDON2_MERSENNE31_T16_PLONKY3 POSEIDON2_MERSENNE31_T24_PLONKY3
            POSEIDON2_GOLDILOCKS_T8_PLONKY3 POSEIDON2_GOLDILOCKS_T12_PLONKY3
            POSEIDON2_GOLDILOCKS_T16_PLONKY3 POSEIDON2_KOALABEAR_T16_SP1
            POSEIDON2_BABYBEAR_T16_HORIZEN POSEIDON2_BABYBEAR_T24_HORIZEN
            POSEIDON2_GOLDILOCKS_T8_HORIZEN POSEIDON2_GOLDILOCKS_T12_HORIZEN
            POSEIDON2_GOLDILOCKS_T16_HORIZEN
            POSEIDON2_BN254_T2_GNARK POSEIDON2_BN254_T3_HORIZEN_OLD POSEIDON2_BN254_T4_HORIZEN_NEW
            POSEIDON2_BN254_T16_GNARK
            POSEIDON2_BLS12381_T2_HORIZEN_NEW POSEIDON2_BLS12381_T3_HORIZEN_NEW
            POSEIDON2_BLS12381_T4_HORIZEN_OLD POSEIDON2_BLS12381_T8_HORIZEN_NEW

            POSEIDON_KOALABEAR_T16_PLONKY3 POSEIDON_KOALABEAR_T24_PLONKY3
            POSEIDON_GOLDILOCKS_T8_PLONKY3 POSEIDON_GOLDILOCKS_T12_PLONKY3
            POSEIDON_GOLDILOCKS_T12_PLONKY2 POSEIDON_STARK252_T3_STARKNET
            POSEIDON_BN254_T2_CIRCOM POSEIDON_BN254_T3_CIRCOM POSEIDON_BN254_T17_CIRCOM

            MONOLITH_GOLDILOCKS_T8_ZOO MONOLITH_GOLDILOCKS_T12_ZOO MONOLITH_MERSENNE31_T16_ZOO
            MONOLITH_MERSENNE31_T24_ZOO MONOLITH_MERSENNE31_T24_PLONKY3
            TIP5_GOLDILOCKS_T16_TWENTYFIRST TIP4PRIME_GOLDILOCKS_T12_TOPOSWARE
            RPO_GOLDILOCKS_T12_MIDEN RESCUEPRIME_BN254_T3_ZOO RESCUEPRIME_BLS12381_T3_ZOO
            GRIFFIN_BN254_T3_ZOO GRIFFIN_BLS12381_T3_ZOO
            REINFORCEDCONCRETE_BN254_T3_ZOO REINFORCEDCONCRETE_BLS12381_T3_ZOO
        )
    };
}

/// Permutes the states one by one, and as a batch, on every back end.
fn check_outputs<F: Field>(
    case: &str,
    permutation: Permutation<'_, F>,
    states: &[Vec<BigUint>],
    expected: &[Vec<BigUint>],
) {
    let width = permutation.width();
    for backend in Backend::available() {
        for at_once in [1, states.len()] {
            let mut found = elements::<F>(&states.concat());
            for batch in found.chunks_mut(at_once * width) {
                permutation.permute_many(backend, batch).unwrap();
            }
            for ((found, expected), state) in found.chunks(width).zip(expected).zip(states) {
                assert_eq!(found, elements(expected), "{case}, {at_once} on {backend}: {state:?}");
            }
        }
    }
}

pub fn check_states<F: Field>(
    name: &str,
    permutation: Permutation<'_, F>,
    model: &Model,
    states: &[Vec<BigUint>],
) {
    let expected: Vec<_> = states.iter().map(|state| model.permute(state)).collect();
    check_outputs(name, permutation, states, &expected);
}

#[test]
fn edge_values_match_the_reference() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        let (p, width) = (model.modulus().unwrap(), permutation.width());
        let mut values = edge_values(p);
        values.extend(Sampler::new(4).elements(p, 4 * width));
        let states: Vec<_> = values.chunks_exact(width).map(<[_]>::to_vec).collect();
        check_states(name, permutation, &model, &states);
    }
    for_each_kernel!(check);
}

/// The kernels reduce lazily and convolve in doubles, within bounds that uniform values stay far
/// from. In every design, the first four layers hold the first S-boxes and the matrix after them.
#[test]
fn extreme_states_inside_the_rounds_match_the_reference() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        let (rewinder, mut sampler) = (model.rewinder(), Sampler::new(10));
        let mut states = Vec::new();
        for (index, target) in
            extreme_states(&big(F::MODULUS), permutation.width()).iter().enumerate()
        {
            // The reference is too slow to take every state of a large field to every layer.
            let depths = if F::BYTES <= 8 { 0..4 } else { index % 4..index % 4 + 1 };
            let later = (index % 8 == 0).then(|| sampler.below(rewinder.depth()));
            states.extend(depths.chain(later).map(|depth| rewinder.input_reaching(depth, target)));
        }
        check_states(name, permutation, &model, &states);
    }
    for_each_kernel!(check);
}

/// An output of 0 must not come out as p, nor a small one as itself plus p.
#[test]
fn extreme_outputs_are_fully_reduced() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        let (p, width, rewinder) = (big(F::MODULUS), permutation.width(), model.rewinder());
        let mut outputs = vec![vec![BigUint::ZERO; width], vec![&p - 1u8; width]];
        outputs.extend(edge_values(&p).chunks_exact(width).take(6).map(<[_]>::to_vec));
        let input = |output: &Vec<_>| rewinder.input_reaching(rewinder.depth(), output);
        check_outputs(name, permutation, &outputs.iter().map(input).collect::<Vec<_>>(), &outputs);
    }
    for_each_kernel!(check);
}

#[test]
fn every_batch_remainder_gives_what_single_states_give() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        // The many states are for a carry that is seldom lost. Large fields have at most 8 lanes.
        let (remainders, many) = if F::BYTES <= 8 { (BATCH, 1024) } else { (9, BATCH) };
        let width = permutation.width();
        let states = elements(&Sampler::new(5).elements(model.modulus().unwrap(), many * width));
        let mut expected = states.clone();
        expected.chunks_mut(width).for_each(|state| permutation.permute(state).unwrap());
        for backend in Backend::available() {
            for count in (0..=remainders).chain([many]) {
                let mut batch = states[..count * width].to_vec();
                permutation.permute_many(backend, &mut batch).unwrap();
                assert!(batch == expected[..batch.len()], "{count} of {name} on {backend}");
            }
        }
    }
    for_each_kernel!(check);
}

/// Next to p, the leading digits are as large as they can be, and must pass through unchanged.
#[test]
fn reinforced_concrete_bars_match_the_reference_at_their_boundaries() {
    fn check<F: Field>(bar: fn(F) -> F) {
        let p = &big(F::MODULUS);
        let powers = (0..p.bits()).map(|exponent| BigUint::from(1u8) << exponent);
        let small = (1..=1024u32).map(BigUint::from);
        let values: Vec<_> = powers.chain(small).flat_map(|x| [p - &x, x - 1u8]).collect();
        let expected = elements::<F>(&bars_layer(F::NAME, &values));
        for (value, expected) in elements(&values).into_iter().zip(expected) {
            assert_eq!(bar(value), expected, "{}: {value}", F::NAME);
        }
    }
    check::<Bn254>(hazmat::reinforced_concrete_bar_bn254);
    check::<Bls12381>(hazmat::reinforced_concrete_bar_bls12381);
}
