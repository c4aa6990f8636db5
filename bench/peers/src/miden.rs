//! Miden's RPO and Poseidon2.

use bench_harness::{Case, Job, PERMUTATIONS, Work, job, values};
use miden_crypto::hash::poseidon2::Poseidon2Permutation256;
use miden_crypto::hash::rpo::Rpo256;
use miden_crypto::stark::symmetric::Permutation;
use miden_field::{Felt, Field, PackedValue, PrimeField64};

use crate::{array, permutations};

const WIDTH: usize = 12;

type Packed = <Felt as Field>::Packing;

pub fn prepare(case: &Case) -> Option<Job> {
    let permute: fn(&mut [Felt]) = match (case.hash.as_str(), case.work) {
        // RPO's packed permutation only calls this one for each lane.
        ("rpo-goldilocks-t12-miden", _) => |state| Rpo256::apply_permutation(array(state)),
        ("poseidon2-goldilocks-t12-miden", Work::Batch) => return Some(packed_poseidon2()),
        ("poseidon2-goldilocks-t12-miden", _) => {
            |state| Poseidon2Permutation256::apply_permutation(array(state))
        }
        _ => return None,
    };
    Some(permutations(case.work, WIDTH, elements, permute, canonical))
}

/// The states are transposed into lanes and back outside the timing, which favours the peer.
fn packed_poseidon2() -> Job {
    let pack = |states: &[Felt]| -> [Packed; WIDTH] {
        std::array::from_fn(|i| Packed::from_fn(|lane| states[lane * WIDTH + i]))
    };
    let start: Vec<_> =
        elements(WIDTH * PERMUTATIONS).chunks(WIDTH * Packed::WIDTH).map(pack).collect();
    let run = move || {
        let mut groups = start.clone();
        groups.iter_mut().for_each(|group| Poseidon2Permutation256.permute_mut(group));
        groups
    };
    job(run, |groups| {
        let unpack = |group: [Packed; WIDTH]| {
            (0..Packed::WIDTH).flat_map(move |lane| group.map(|packed| packed.as_slice()[lane]))
        };
        canonical(groups.into_iter().flat_map(unpack).collect())
    })
}

fn elements(count: usize) -> Vec<Felt> {
    values(count, Felt::ORDER_U64).map(Felt::new_unchecked).collect()
}

fn canonical(elements: Vec<Felt>) -> Vec<u8> {
    elements.iter().flat_map(|element| element.as_canonical_u64().to_le_bytes()).collect()
}
