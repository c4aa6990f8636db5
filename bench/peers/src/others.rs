//! The best published crates for what Plonky3 lacks.

use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{BigInteger as _, PrimeField as _};
use bench_harness::{Case, Job, PERMUTATIONS, SHA3, Work, job, values};
use light_poseidon::parameters::bn254_x5::get_poseidon_parameters;
use sha3::{Digest as _, Sha3_256};
use starknet_types_core::felt::Felt;
use starknet_types_core::hash::Poseidon as Starknet;
use taceo_poseidon2::bn254::{t3, t4};
use twenty_first::prelude::{BFieldElement, Digest, Tip5};
use zkhash::fields::bn256::FpBN256;
use zkhash::poseidon::poseidon::Poseidon;
use zkhash::poseidon::poseidon_params::PoseidonParams;

use crate::{array, permutations};

pub fn prepare(case: &Case) -> Option<Job> {
    let work = case.work;
    Some(match (case.peer.as_str(), case.hash.as_str()) {
        ("taceo-poseidon2", "poseidon2-bn254-t3-horizen-new") => permutations(
            work,
            3,
            large,
            |state| t3::permutation_in_place(array(state)),
            large_bytes,
        ),
        ("taceo-poseidon2", "poseidon2-bn254-t4-horizen-new") => permutations(
            work,
            4,
            large,
            |state| t4::permutation_in_place(array(state)),
            large_bytes,
        ),
        // starknet-crypto's permutation only calls this one.
        ("starknet-types-core", _) => permutations(
            work,
            3,
            large,
            |state| Starknet::hades_permutation(array(state)),
            |elements| elements.iter().flat_map(Felt::to_bytes_le).collect(),
        ),
        ("zkhash", _) => circom(work)?,
        ("twenty-first", _) if work == Work::Batch => tip5_pairs(),
        ("twenty-first", _) => permutations(work, 16, goldilocks, tip5, goldilocks_bytes),
        (SHA3, _) => {
            let hash = |block: &mut [u8]| {
                let digest = Sha3_256::digest(&*block);
                block[..32].copy_from_slice(&digest);
            };
            permutations(work, 64, |count| vec![0; count], hash, |block| block)
        }
        _ => return None,
    })
}

fn large<F: From<u64>>(count: usize) -> Vec<F> {
    values(count, u64::MAX).map(F::from).collect()
}

fn large_bytes(elements: Vec<Fr>) -> Vec<u8> {
    elements.iter().flat_map(|element| element.into_bigint().to_bytes_le()).collect()
}

/// zkhash's own instance has other constants, so it gets circomlib's, from light-poseidon.
fn circom(work: Work) -> Option<Job> {
    use zkhash::ark_ff::{BigInteger, PrimeField};

    let given = get_poseidon_parameters::<Fr>(3).ok()?;
    let convert = |row: &[Fr]| -> Vec<FpBN256> {
        large_bytes(row.to_vec()).chunks(32).map(FpBN256::from_le_bytes_mod_order).collect()
    };
    let matrix: Vec<_> = given.mds.iter().map(|row| convert(row)).collect();
    let constants: Vec<_> = given.ark.chunks(3).map(convert).collect();
    let parameters = PoseidonParams::new(3, 5, 8, given.partial_rounds, &matrix, &constants);
    let poseidon = Poseidon::new(&Arc::new(parameters));
    let permute = move |state: &mut [FpBN256]| state.copy_from_slice(&poseidon.permutation(state));
    Some(permutations(work, 3, large, permute, |elements| {
        elements.iter().flat_map(|element| element.into_bigint().to_bytes_le()).collect()
    }))
}

fn goldilocks(count: usize) -> Vec<BFieldElement> {
    values(count, BFieldElement::P).map(BFieldElement::new).collect()
}

fn goldilocks_bytes(elements: Vec<BFieldElement>) -> Vec<u8> {
    elements.iter().flat_map(|element| element.value().to_le_bytes()).collect()
}

fn tip5(state: &mut [BFieldElement]) {
    let mut sponge = Tip5 { state: *array(state) };
    sponge.permutation();
    state.copy_from_slice(&sponge.state);
}

fn tip5_pairs() -> Job {
    let digests: Vec<_> =
        goldilocks(10 * PERMUTATIONS).as_chunks().0.iter().map(|&it| Digest::new(it)).collect();
    job(
        move || Tip5::hash_pair_many(digests.as_chunks().0),
        |digests| goldilocks_bytes(digests.iter().flat_map(|digest| digest.values()).collect()),
    )
}
