//! The salted tree.

use p3_blake3::Blake3;
use p3_commit::Mmcs as _;
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear as F;
use p3_merkle_tree::MerkleTreeHidingMmcs;
use p3_symmetric::{CompressionFunctionFromHasher, SerializingHasher};
use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::StdRng;
use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack_plonky3::{Hash, HidingMmcs, Mmcs};

use crate::trees::assert_alike;
use crate::{Batch, batches, cases, matrix, stock};

fn hiding() -> HidingMmcs<F, StdRng, 4> {
    HidingMmcs::with_mmcs(Mmcs::with_hash(POSEIDON2, 0), StdRng::seed_from_u64(0))
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn the_same_generator_gives_the_stock_commitments(batch in batches()) {
        let (cap, generator) = (batch.cap_height, || StdRng::seed_from_u64(batch.seed));
        let ours = HidingMmcs::<F, _, 4>::new(stock::sponge(), stock::compression(), cap, generator());
        let theirs = MerkleTreeHidingMmcs::<F, F, _, _, _, 2, 8, 4>::new(stock::sponge(), stock::compression(), cap, generator());
        assert_alike(&ours, &theirs, &batch);
        assert_alike(&ours.clone(), &theirs.clone(), &batch);
        assert_alike(&ours, &theirs, &batch);

        let ours = HidingMmcs::<Goldilocks, _, 2, _>::with_mmcs(Mmcs::with_hash(Hash::BLAKE3, cap), generator());
        let (hasher, compression) = (SerializingHasher::new(Blake3), CompressionFunctionFromHasher::new(Blake3));
        let theirs = MerkleTreeHidingMmcs::<Goldilocks, u8, _, _, _, 2, 32, 2>::new(hasher, compression, cap, generator());
        assert_alike(&ours, &theirs, &batch);
    }
}

#[test]
fn no_two_commitments_share_their_salts() {
    let first = hiding();
    let (second, third) = (first.clone(), first.clone());
    let mut roots =
        [&first, &first, &second, &third].map(|it| it.commit_matrix(matrix::<F>(4, 2, 0)).0[0]);
    roots.sort();
    assert!(roots.is_sorted_by(|a, b| a < b));
}

#[test]
fn salts_are_bound_and_counted() {
    let batch = Batch { sizes: vec![(16, 3), (4, 2)], cap_height: 0, indices: vec![2, 3], seed: 0 };
    let (mmcs, dimensions) = (hiding(), batch.dimensions());
    let (cap, tree) = mmcs.commit(batch.matrices::<F>());
    type Lists = Vec<Vec<Vec<F>>>;
    let message = |change: fn(&mut Lists, &mut Lists)| {
        let (mut rows, mut proof) = mmcs.open_multi_batch(&batch.indices, &tree);
        change(&mut rows, &mut proof.0);
        let result = mmcs.verify_multi_batch(&cap, &dimensions, &batch.indices, &rows, &proof);
        result.map_or_else(|error| error.to_string(), |()| "valid".into())
    };
    assert_eq!(message(|_, _| {}), "valid");
    assert!(message(|_, salts| salts[0][0][3] += F::ONE).contains("does not lead to digest 0"));
    assert!(message(|_, salts| salts[1][1][0] += F::ONE).contains("opened twice"));
    assert_eq!(message(|_, salts| salts.clear()), "expected 2 lists of salts, but found 0");
    assert_eq!(message(|_, salts| drop(salts[1].pop())), "expected 2 salts, but found 1");
    assert_eq!(
        message(|_, salts| salts[0][1].push(F::ONE)),
        "expected 4 elements of salt, but found 5"
    );
    let moved = message(|rows, salts| rows[0][0].push(salts[0][0].remove(0)));
    assert!(moved.contains("has 4 elements, but its width is 3"));
}
