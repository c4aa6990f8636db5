//! Transcripts equal the stock challengers', step by step.

use p3_baby_bear::{BabyBear, default_babybear_poseidon2_24};
use p3_blake3::Blake3;
use p3_challenger::{
    CanObserve, CanSample, CanSampleBits, CanSampleUniformBits, DuplexChallenger, FieldChallenger,
    GrindingChallenger, SerializingChallenger32, SerializingChallenger64,
};
use p3_commit::Mmcs as _;
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_8};
use p3_keccak::Keccak256Hash;
use p3_koala_bear::KoalaBear;
use p3_mersenne_31::{Mersenne31, default_mersenne31_poseidon2_16};
use p3_symmetric::MerkleCap;
use proptest::prelude::*;
use seastack_plonky3::{Challenger, Digest, Hash, Mmcs, SmallField, hash};

use crate::{cases, elements, matrix, on_threads, stock};

fn assert_same_stream<F: SmallField, D: Digest<F>>(
    hash: Hash<F, D>,
    mut theirs: impl FieldChallenger<F>
    + CanObserve<MerkleCap<F, D>>
    + CanSampleUniformBits<F>
    + GrindingChallenger<Witness = F>,
    steps: &[(u8, usize)],
) {
    let mut ours = Challenger::new(hash);
    macro_rules! both {
        ($($call:tt)*) => { assert_eq!(ours.$($call)*, theirs.$($call)*) };
    }
    for &(kind, size) in steps {
        let (bits, seed) = (size % F::bits(), size as u64);
        match kind {
            0 => both!(observe_slice(&elements::<F>(size % 40, seed))),
            1 => both!(observe(F::from_usize(size))),
            2 => both!(observe(
                Mmcs::with_hash(hash, size % 3).commit_matrix(matrix::<F>(4, 1, seed)).0
            )),
            3 => both!(sample_algebra_element::<F::Extension>()),
            4 => both!(sample_bits(bits)),
            5 => both!(sample_uniform_bits::<true>(bits).ok()),
            6 => both!(sample_uniform_bits::<false>(bits).map_err(|error| error.to_string())),
            7 => both!(check_witness(size % 3, F::from_usize(size))),
            _ => assert!(theirs.check_witness(size % 8, ours.grind(size % 8))),
        }
    }
    both!(sample_algebra_element::<F>());
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn every_kind_of_challenger_has_the_stock_stream(steps in prop::collection::vec((0..9u8, 0..1000usize), 0..50)) {
        assert_same_stream(hash::POSEIDON2_KOALABEAR_T16_PLONKY3, stock::poseidon2_challenger(), &steps);
        let wide = DuplexChallenger::<BabyBear, _, 24, 16>::new(default_babybear_poseidon2_24());
        assert_same_stream(hash::POSEIDON2_BABYBEAR_T24_PLONKY3, wide, &steps);
        let circle = DuplexChallenger::<Mersenne31, _, 16, 8>::new(default_mersenne31_poseidon2_16());
        assert_same_stream(hash::POSEIDON2_MERSENNE31_T16_PLONKY3, circle, &steps);
        let long = DuplexChallenger::<Goldilocks, _, 8, 4>::new(default_goldilocks_poseidon2_8());
        assert_same_stream(hash::POSEIDON2_GOLDILOCKS_T8_PLONKY3, long, &steps);

        let (blake3, keccak) = (|| stock::byte_transcript(Blake3), || stock::byte_transcript(Keccak256Hash));
        assert_same_stream::<KoalaBear, _>(Hash::BLAKE3, SerializingChallenger32::new(blake3()), &steps);
        assert_same_stream::<Goldilocks, _>(Hash::BLAKE3, SerializingChallenger64::new(blake3()), &steps);
        assert_same_stream::<Mersenne31, _>(Hash::KECCAK256, SerializingChallenger32::new(keccak()), &steps);
        assert_same_stream::<BabyBear, _>(Hash::KECCAKF, SerializingChallenger32::new(keccak()), &steps);
    }
}

/// Rejections are too rare for the short transcripts above: at most one in 2^15, over Mersenne31.
#[test]
fn a_biased_sample_is_rejected_as_the_stock_challenger_rejects_it() {
    let mut ours = Challenger::new(hash::POSEIDON2_MERSENNE31_T16_PLONKY3);
    let permutation = default_mersenne31_poseidon2_16();
    let mut theirs = DuplexChallenger::<Mersenne31, _, 16, 8>::new(permutation);
    let mut rejections = 0;
    for bits in [16, 30].into_iter().cycle().take(200_000) {
        let sample = ours.sample_uniform_bits::<false>(bits).map_err(|error| error.to_string());
        assert_eq!(
            sample,
            theirs.sample_uniform_bits::<false>(bits).map_err(|error| error.to_string())
        );
        rejections += usize::from(sample.is_err());
    }
    assert!(rejections > 0);
}

#[test]
fn a_byte_challenger_takes_an_initial_state_and_single_digests() {
    let mut ours = Challenger::<KoalaBear, _>::new(Hash::BLAKE3);
    let mut theirs = SerializingChallenger32::from_hasher(b"label".to_vec(), Blake3);
    ours.observe_bytes(b"label");
    let digest = p3_symmetric::Hash::<KoalaBear, u8, 32>::from([7; 32]);
    ours.observe(digest);
    theirs.observe(digest);
    assert_eq!(CanSample::<KoalaBear>::sample(&mut ours), theirs.sample());
}

#[test]
fn grinding_finds_the_lowest_witness_on_any_number_of_threads() {
    for seed in 0..6 {
        let (mut ours, mut theirs) =
            (Challenger::new(hash::POSEIDON2_KOALABEAR_T16_PLONKY3), stock::poseidon2_challenger());
        ours.observe(KoalaBear::new(seed));
        theirs.observe(KoalaBear::new(seed));
        let lowest = (0..).map(KoalaBear::new).find(|&it| theirs.clone().check_witness(14, it));
        for threads in [1, 2, 7] {
            assert_eq!(Some(on_threads(threads, || ours.clone().grind(14))), lowest);
        }
        assert!(!ours.check_witness(32, KoalaBear::ZERO));
    }
}
