//! The permutation, hasher and compression function, under the stock tree.

use std::array;

use p3_blake3::Blake3;
use p3_field::{FieldArray, PackedValue};
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_12};
use p3_koala_bear::KoalaBear as F;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_symmetric::{
    CryptographicHasher, PaddingFreeSponge, Permutation, PseudoCompressionFunction,
    TruncatedPermutation,
};
use proptest::prelude::*;
use seastack_plonky3::hash::{
    POSEIDON2_GOLDILOCKS_T12_PLONKY3, POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2,
};
use seastack_plonky3::{Error, Hash};

use crate::trees::assert_alike;
use crate::{Batch, batches, cases, elements, stock};

/// Whatever the compiler's flags, this has several lanes.
type Packed<F> = FieldArray<F, 4>;

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn the_stock_tree_gives_the_same_over_our_functions(batch in batches()) {
        let (cap, expected) = (batch.cap_height, stock::poseidon2_mmcs(batch.cap_height));
        assert_alike(&MerkleTreeMmcs::<F, F, _, _, 2, 8>::new(POSEIDON2, POSEIDON2, cap), &expected, &batch);

        let permutation = POSEIDON2.permutation::<16>().unwrap();
        let sponge = PaddingFreeSponge::<_, 16, 8, 8>::new(permutation);
        let compression = TruncatedPermutation::<_, 2, 8, 16>::new(permutation);
        let packed = MerkleTreeMmcs::<Packed<F>, Packed<F>, _, _, 2, 8>::new(sponge, compression, cap);
        assert_alike(&packed, &expected, &batch);

        let bytes = MerkleTreeMmcs::<F, u8, _, _, 2, 32>::new(Hash::<F, _>::BLAKE3, Hash::<F, _>::BLAKE3, 0);
        assert_alike(&bytes, &stock::byte_mmcs::<F, _>(Blake3), &Batch { cap_height: 0, ..batch });
    }
}

#[test]
fn each_lane_is_hashed_alone() {
    let input = elements::<F>(4 * 11 * 3, 1);
    let (packed, mut digests) = (Packed::<F>::pack_slice(&input), [[Packed::<F>::default(); 8]; 3]);
    POSEIDON2.hash_many(packed, &mut digests);
    let parent = POSEIDON2.compress([digests[0], digests[2]]);
    for lane in 0..4 {
        let row = |row: usize| packed[11 * row..][..11].iter().map(|it| it.extract(lane));
        let expected: [_; 3] = array::from_fn(|i| stock::sponge().hash_iter(row(i)));
        assert_eq!(digests.map(|digest| digest.map(|it| it.extract(lane))), expected);
        let expected = stock::compression().compress([expected[0], expected[2]]);
        assert_eq!(parent.map(|it| it.extract(lane)), expected);
    }
    let nothing: [F; 8] = POSEIDON2.hash_iter(None::<F>);
    assert_eq!(nothing, stock::sponge().hash_iter(None::<F>));
}

#[test]
fn a_permutation_takes_elements_in_any_form() {
    let ours = POSEIDON2_GOLDILOCKS_T12_PLONKY3.permutation::<12>().unwrap();
    let mut states: [_; 21] =
        array::from_fn(|i| array::from_fn(|j| Goldilocks::new(u64::MAX - (i << (3 * j)) as u64)));
    let expected = states.map(|state| default_goldilocks_poseidon2_12().permute(state));
    assert_eq!(ours.permute(states[3]), expected[3]);
    ours.permute_many(&mut states);
    assert_eq!(states, expected);
    let error = Error::NoPermutation { hash: POSEIDON2.name(), width: 24 };
    assert_eq!(POSEIDON2.permutation::<24>().unwrap_err(), error);
}
