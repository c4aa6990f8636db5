//! Provers made only of Plonky3's parts, with the parameters that Seastack's side plans.

use p3_challenger::DuplexChallenger;
use p3_circle::CirclePcs;
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::Field;
use p3_fri::TwoAdicFriPcs;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_symmetric::{PaddingFreeSponge, TruncatedPermutation};
use p3_uni_stark::StarkConfig;
use seastack_plonky3::SmallField;

use super::*;

macro_rules! pcs {
    (Mersenne31, $mmcs:expr, $fri:expr) => {
        CirclePcs::new($mmcs, $fri)
    };
    ($field:ident, $mmcs:expr, $fri:expr) => {
        TwoAdicFriPcs::new(Radix2DitParallel::<$field>::default(), $mmcs, $fri)
    };
}

macro_rules! prover {
    ($case:ident, $field:ident, $digest:ty, $mmcs:expr, $challenger:expr) => {{
        type Extension = <$field as SmallField>::Extension;
        let Work::Prove { log_count, .. } = $case.work else { return None };
        let parameters = planned!($field, $digest, &$case.hash, log_count)?.parameters();
        let mmcs = $mmcs;
        let fri = parameters.fri(ExtensionMmcs::<$field, Extension, _>::new(mmcs.clone()));
        let config = StarkConfig::<_, Extension, _>::new(pcs!($field, mmcs, fri), $challenger)
            .with_ood_proof_of_work_bits(parameters.point_grinding);
        proving!($field, config, parameters.log_blowup, log_count)
    }};
}

macro_rules! algebraic {
    ($case:ident, $field:ident, $width:literal, $permutation:expr) => {
        algebraic!($case, $field, $width, $permutation, <$field as Field>::Packing, |it| it)
    };
    ($case:ident, $field:ident, $width:literal, $permutation:expr, $lanes:ty, $for_grinding:expr) => {{
        const DIGEST: usize = 32 / size_of::<$field>();
        const RATE: usize = $width - DIGEST;
        type Lanes = $lanes;
        let permutation = $permutation;
        let leaf = PaddingFreeSponge::<_, $width, RATE, DIGEST>::new(permutation.clone());
        let node = TruncatedPermutation::<_, 2, DIGEST, $width>::new(permutation.clone());
        let mmcs = MerkleTreeMmcs::<Lanes, Lanes, _, _, 2, DIGEST>::new(leaf, node, 0);
        let challenger =
            DuplexChallenger::<$field, _, $width, RATE>::new($for_grinding(permutation));
        prover!($case, $field, [$field; DIGEST], mmcs, challenger)
    }};
}

#[rustfmt::skip]
pub fn prepare(case: &Case) -> Option<Job> {
    Some(match case.hash.as_str() {
        "poseidon2-koalabear-t16-plonky3" => algebraic!(case, KoalaBear, 16, p3_koala_bear::default_koalabear_poseidon2_16()),
        "poseidon2-babybear-t16-plonky3" => algebraic!(case, BabyBear, 16, p3_baby_bear::default_babybear_poseidon2_16()),
        "poseidon2-mersenne31-t16-plonky3" => algebraic!(case, Mersenne31, 16, p3_mersenne_31::default_mersenne31_poseidon2_16()),
        "poseidon2-goldilocks-t8-plonky3" => algebraic!(case, Goldilocks, 8, p3_goldilocks::default_goldilocks_poseidon2_8()),
        #[cfg(feature = "every-hash")]
        _ => return others::prepare(case),
        #[cfg(not(feature = "every-hash"))]
        _ => return None,
    })
}

#[cfg(feature = "every-hash")]
mod others {
    use p3_blake3::Blake3;
    use p3_challenger::{SerializingChallenger32, SerializingChallenger64};
    use p3_field::PackedValue;
    use p3_keccak::{Keccak256Hash, KeccakF, VECTOR_LEN};
    use p3_monolith::*;
    use p3_symmetric::{
        CompressionFunctionFromHasher, CryptographicPermutation, Permutation, SerializingHasher,
    };

    use super::*;

    macro_rules! bytewise {
        ($case:ident, $field:ident, $challenger:ident, $hash:expr) => {{
            let (leaf, node) =
                (SerializingHasher::new($hash), CompressionFunctionFromHasher::new($hash));
            let mmcs = MerkleTreeMmcs::<$field, u8, _, _, 2, 32>::new(leaf, node, 0);
            prover!($case, $field, [u8; 32], mmcs, $challenger::from_hasher(Vec::new(), $hash))
        }};
    }

    #[rustfmt::skip]
    pub fn prepare(case: &Case) -> Option<Job> {
        Some(match case.hash.as_str() {
            "poseidon-koalabear-t16-plonky3" => algebraic!(case, KoalaBear, 16, p3_koala_bear::default_koalabear_poseidon1_16()),
            "poseidon-goldilocks-t12-plonky3" => algebraic!(case, Goldilocks, 12, p3_goldilocks::poseidon1::default_goldilocks_poseidon1_12()),
            "monolith-goldilocks-t8-plonky3" => {
                let monolith = MonolithGoldilocks8::<_, 8, 5>::new(MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks);
                algebraic!(case, Goldilocks, 8, monolith, Goldilocks, LaneByLane)
            }
            "monolith-mersenne31-t16-plonky3" => {
                let monolith = MonolithMersenne31::<_, 16, 5>::new(MonolithBarsM31, MonolithMdsMatrixMersenne31::<16, 5>::new());
                algebraic!(case, Mersenne31, 16, monolith, Mersenne31, LaneByLane)
            }
            "blake3-koalabear" => bytewise!(case, KoalaBear, SerializingChallenger32, Blake3),
            "blake3-goldilocks" => bytewise!(case, Goldilocks, SerializingChallenger64, Blake3),
            "keccak256-koalabear" => bytewise!(case, KoalaBear, SerializingChallenger32, Keccak256Hash),
            "keccak256-goldilocks" => bytewise!(case, Goldilocks, SerializingChallenger64, Keccak256Hash),
            "keccakf-koalabear" => {
                let sponge = PaddingFreeSponge::<_, 25, 17, 4>::new(KeccakF {});
                let (leaf, node) = (SerializingHasher::new(sponge), CompressionFunctionFromHasher::new(sponge));
                let mmcs = MerkleTreeMmcs::<[KoalaBear; VECTOR_LEN], [u64; VECTOR_LEN], _, _, 2, 4>::new(leaf, node, 0);
                prover!(case, KoalaBear, [u64; 4], mmcs, SerializingChallenger32::from_hasher(Vec::new(), Keccak256Hash))
            }
            _ => return None,
        })
    }

    /// The stock challenger grinds only on packed states, for which the stock Monolith has no code.
    #[derive(Clone)]
    struct LaneByLane<P>(P);

    impl<V: PackedValue, P: Permutation<[V::Value; N]>, const N: usize> Permutation<[V; N]>
        for LaneByLane<P>
    {
        fn permute_mut(&self, state: &mut [V; N]) {
            for lane in 0..V::WIDTH {
                let permuted = self.0.permute(state.map(|packed| packed.extract(lane)));
                state
                    .iter_mut()
                    .zip(permuted)
                    .for_each(|(packed, it)| packed.as_slice_mut()[lane] = it);
            }
        }
    }

    impl<V: PackedValue, P: Permutation<[V::Value; N]>, const N: usize>
        CryptographicPermutation<[V; N]> for LaneByLane<P>
    {
    }
}
