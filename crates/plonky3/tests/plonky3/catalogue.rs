//! Every small-field hash of the `seastack` crate is here, with the same trees and transcripts.

use std::collections::BTreeSet;

use p3_baby_bear::BabyBear;
use p3_challenger::{CanObserve, CanSample, GrindingChallenger};
use p3_commit::Mmcs as _;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_mersenne_31::Mersenne31;
use seastack_plonky3::{Challenger, Digest, Error, Hash, Mmcs, SmallField};

use crate::{Batch, elements};

/// Returns the names that it checked.
fn check<F: SmallField, D: Digest<F>>(bytes: fn(D) -> Vec<u8>) -> Vec<&'static str> {
    let check = |hash: Hash<F, D>| {
        let plain = seastack::Hash::named(hash.name()).unwrap();
        let sizes = vec![(37, 21), (19, 1), (37, 3), (5, 16)];
        let batch = Batch { sizes, cap_height: 0, indices: vec![36, 2], seed: 1 };
        let matrices = batch.matrices::<F>();
        let values: Vec<Vec<u64>> =
            matrices.iter().map(|it| it.values.iter().map(F::as_canonical_u64).collect()).collect();
        let views = values
            .iter()
            .zip(&matrices)
            .map(|(values, it)| seastack::Matrix::new(values, it.width).unwrap());
        let expected = seastack::Tree::commit(plain, views.collect::<Vec<_>>()).unwrap();

        let mmcs = Mmcs::with_hash(Hash::named(&hash.name().to_uppercase()).unwrap(), 0);
        let (commitment, tree) = mmcs.commit(matrices);
        assert_eq!(bytes(commitment[0]), expected.root().as_le_bytes(), "{hash}");
        let (rows, proof) = mmcs.open_multi_batch(&batch.indices, &tree);
        mmcs.verify_multi_batch(&commitment, &batch.dimensions(), &batch.indices, &rows, &proof)
            .unwrap();

        let (mut ours, mut expected) =
            (Challenger::new(hash), seastack::Challenger::new(plain).unwrap());
        for element in elements::<F>(23, 1) {
            ours.observe(element);
            expected.observe(&[element.as_canonical_u64()]).unwrap();
        }
        assert_eq!(Some(ours.grind(6).as_canonical_u64()), expected.grind(6).unwrap().to_u64());
        let sample: F = ours.sample();
        assert_eq!(Some(sample.as_canonical_u64()), expected.sample().to_u64(), "{hash}");
        hash.name()
    };
    Hash::all().map(check).collect()
}

fn canonical<F: SmallField, const N: usize>(digest: [F; N]) -> Vec<u8> {
    let bytes = |it: F| it.as_canonical_u64().to_le_bytes().into_iter().take(size_of::<F>());
    digest.into_iter().flat_map(bytes).collect()
}

fn check_field<F: SmallField>(bytes: fn(F::Digest) -> Vec<u8>) -> Vec<&'static str> {
    let words = |digest: [u64; 4]| digest.map(u64::to_le_bytes).concat();
    [check::<F, _>(bytes), check::<F, [u8; 32]>(Vec::from), check::<F, _>(words)].concat()
}

#[test]
fn every_hash_over_a_small_field_gives_the_librarys_trees() {
    let checked = [
        check_field::<KoalaBear>(canonical),
        check_field::<BabyBear>(canonical),
        check_field::<Mersenne31>(canonical),
        check_field::<Goldilocks>(canonical),
        check::<Goldilocks, [Goldilocks; 5]>(canonical),
    ];
    let is_small =
        |hash: &seastack::Hash| hash.info().field.is_some_and(|it| it.element_bytes <= 8);
    let expected: BTreeSet<_> =
        seastack::Hash::all().filter(is_small).map(|it| it.name()).collect();
    assert_eq!(checked.concat().into_iter().collect::<BTreeSet<_>>(), expected);
}

#[test]
fn a_name_of_another_field_or_digest_is_unknown() {
    for name in ["poseidon2-babybear-t16-plonky3", "blake3-koalabear", ""] {
        assert_eq!(Hash::<KoalaBear>::named(name).unwrap_err(), Error::UnknownName(name.into()));
    }
}
