use p3_challenger::{
    CanObserve, DuplexChallenger, FieldChallenger, GrindingChallenger, MultiField32Challenger,
};
use p3_field::PrimeField64;
use p3_koala_bear::KoalaBear;
use p3_symmetric::CryptographicHasher;
use seastack_plonky3::{Challenger, Hash};

use crate::stock::{self, Bn254, Sponge};
use crate::{element, elements};

type Duplex = DuplexChallenger<KoalaBear, stock::Poseidon2, 16, 8>;

fn duplexes() -> (Challenger<KoalaBear>, Duplex) {
    let hash = Hash::like_hasher(&Sponge::new(stock::poseidon2(20))).unwrap();
    (Challenger::new(hash), Duplex::new(stock::poseidon2(20)))
}

/// Runs both through blocks of every length, digests, runs of samples and proofs of work.
fn compare<F: PrimeField64, D: Clone, A, B>(ours: &mut A, theirs: &mut B, digest: D)
where
    A: FieldChallenger<F> + GrindingChallenger<Witness = F> + CanObserve<D> + Clone,
    B: FieldChallenger<F> + GrindingChallenger<Witness = F> + CanObserve<D> + Clone,
{
    for step in 0..40 {
        ours.observe_slice(&elements::<F>(step));
        theirs.observe_slice(&elements::<F>(step));
        if step % 3 == 1 {
            ours.observe(digest.clone());
            theirs.observe(digest.clone());
        }
        if step % 2 == 1 || step == 16 {
            let (bits, mut before) = (step % 7, theirs.clone());
            let witness = ours.grind(bits);
            assert!(theirs.check_witness(bits, witness), "step {step}");
            let is_valid = |&it: &u64| before.clone().check_witness(bits, element(it));
            assert_eq!((0..).find(is_valid), Some(witness.as_canonical_u64()));
            let mut checker = ours.clone();
            before = theirs.clone();
            assert_eq!(checker.check_witness(bits, witness), before.check_witness(bits, witness));
        }
        for _ in 0..step * step % 19 {
            let samples: [F; 2] = [ours.sample(), theirs.sample()];
            assert_eq!(samples[0], samples[1], "step {step}");
        }
        if step % 5 == 0 {
            assert_eq!(ours.sample_bits(step / 2), theirs.sample_bits(step / 2));
        }
    }
}

/// With and without input waiting.
macro_rules! compare_digests {
    ($ours:ident, $theirs:ident, $field:ty) => {
        #[cfg(since = "0.5")]
        for count in [0, 1, 7, 8] {
            use p3_challenger::CanFinalizeDigest;
            $ours.observe_slice(&elements::<$field>(count));
            $theirs.observe_slice(&elements::<$field>(count));
            assert_eq!($ours.clone().finalize()[..], $theirs.clone().finalize()[..]);
        }
    };
}

#[test]
fn the_duplex_is_that_of_its_line() {
    let (mut ours, mut theirs) = duplexes();
    let digest: [KoalaBear; 8] = elements(8).try_into().unwrap();
    compare(&mut ours, &mut theirs, p3_symmetric::Hash::<KoalaBear, _, 8>::from(digest));
    compare(&mut ours, &mut theirs, digest);
    compare::<KoalaBear, _, _, _>(&mut ours, &mut theirs, vec![elements(3), vec![], elements(9)]);
    #[cfg(since = "0.5")]
    compare(&mut ours, &mut theirs, p3_symmetric::MerkleCap::<KoalaBear, _>::new(vec![digest; 2]));
    compare_digests!(ours, theirs, KoalaBear);
}

#[test]
fn a_duplex_can_start_from_a_state() {
    let hash = Hash::<KoalaBear>::like_hasher(&Sponge::new(stock::poseidon2(20))).unwrap();
    let mut theirs = Duplex { sponge_state: elements(16).try_into().unwrap(), ..duplexes().1 };
    let mut ours = Challenger::with_state(hash, &theirs.sponge_state).unwrap();
    compare(&mut ours, &mut theirs, element::<KoalaBear>(1));
    assert!(Challenger::with_state(hash, &elements(15)).is_err());
}

#[test]
#[cfg(since = "0.4")]
fn uniform_proofs_of_work_pass_the_stock_checks() {
    use p3_challenger::{CanSampleUniformBits, UniformGrindingChallenger};
    let (mut ours, mut theirs) = duplexes();
    for bits in 0..11 {
        assert!(theirs.check_witness_uniform(bits, ours.grind_uniform(bits)));
        assert!(theirs.check_witness_uniform_may_error(bits, ours.grind_uniform_may_error(bits)));
        let samples = [
            ours.sample_uniform_bits::<true>(20 + bits),
            theirs.sample_uniform_bits::<true>(20 + bits),
        ];
        let [ours, theirs] = samples.map(Result::unwrap);
        assert_eq!(ours, theirs);
    }
}

#[test]
#[cfg(since = "0.4")]
fn the_challengers_of_bytes_are_those_of_their_line() {
    use p3_challenger::{SerializingChallenger32, SerializingChallenger64};
    let mut ours = Challenger::new(Hash::<KoalaBear, _>::BLAKE3);
    let mut theirs = SerializingChallenger32::from_hasher(vec![], p3_blake3::Blake3);
    compare(&mut ours, &mut theirs, p3_symmetric::Hash::<KoalaBear, u8, 32>::from([7; 32]));
    compare_digests!(ours, theirs, KoalaBear);

    type G = p3_goldilocks::Goldilocks;
    let mut ours = Challenger::new(Hash::<G, _>::KECCAKF);
    let mut theirs = SerializingChallenger64::from_hasher(vec![], p3_keccak::Keccak256Hash);
    compare(&mut ours, &mut theirs, p3_symmetric::Hash::<G, u64, 4>::from([7, 8, 9, !0]));
    compare_digests!(ours, theirs, G);
}

#[test]
fn the_challenger_over_bn254_is_that_of_its_line() {
    let sponge = stock::wide_sponge::<{ stock::WIDE_RATE }>();
    let mut ours = Challenger::new(Hash::<KoalaBear, [Bn254; 1]>::like_hasher(&sponge).unwrap());
    let mut theirs =
        MultiField32Challenger::<KoalaBear, Bn254, _, 3, 2>::new(stock::wide()).unwrap();
    let digest: [Bn254; 1] = sponge.hash_slice(&elements(3));
    compare(&mut ours, &mut theirs, p3_symmetric::Hash::<KoalaBear, Bn254, 1>::from(digest));
    compare_digests!(ours, theirs, KoalaBear);
}
