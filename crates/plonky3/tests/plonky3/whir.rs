//! A commitment and an opening pass between our parts and the stock ones under WHIR.

use p3_commit::MultilinearPcs;
use p3_dft::Radix2DFTSmallBatch;
use p3_koala_bear::KoalaBear as F;
use p3_sumcheck::layout::{Layout, SuffixProver, Table};
use p3_sumcheck::{OpeningBatch, OpeningProtocol, TableShape, TableSpec};
use p3_whir::parameters::{FoldingFactor, ProtocolParameters, SecurityAssumption, WhirConfig};
use p3_whir::pcs::prover::WhirProver;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack_plonky3::{Challenger, Mmcs, SmallField};

use crate::{on_threads, sent, serialised, stock};

type Extension = <F as SmallField>::Extension;
type Suffix = SuffixProver<F, Extension>;

const VARIABLES: usize = 14;
const FOLD: usize = 4;

fn protocol() -> OpeningProtocol {
    let points = [(); 2].map(|()| OpeningBatch::new(vec![0], Vec::new()));
    let table = TableSpec::new(TableShape::new(VARIABLES, 1), points.into_iter().collect());
    OpeningProtocol::new(vec![table]).pad_to_min_num_variables(FOLD)
}

/// A closure that proves for a seed, and one that verifies.
macro_rules! side {
    ($mmcs:expr, $challenger:expr) => {{
        let pcs = || {
            let parameters = ProtocolParameters {
                security_level: 80,
                pow_bits: 10,
                folding_factor: FoldingFactor::Constant(FOLD),
                soundness_type: SecurityAssumption::CapacityBound,
                starting_log_inv_rate: 1,
                round_log_inv_rates: vec![4],
            };
            let config = WhirConfig::<Extension, F, _>::new(VARIABLES, parameters).unwrap();
            let dft = Radix2DFTSmallBatch::<F>::new(1 << config.max_fft_size());
            WhirProver::<_, _, _, _, _, Suffix>::new(config, dft, $mmcs)
        };
        let prove = move |seed| {
            let table = Table::rand(&mut SmallRng::seed_from_u64(seed), 1, VARIABLES);
            let (pcs, mut challenger) = (pcs(), $challenger);
            let witness = Suffix::new_witness(vec![table], FOLD);
            let (commitment, data) =
                MultilinearPcs::commit(&pcs, witness, &mut challenger).unwrap();
            (commitment, MultilinearPcs::open(&pcs, data, protocol(), &mut challenger).unwrap())
        };
        let verify = move |commitment: &_, proof: &_| {
            MultilinearPcs::verify(&pcs(), commitment, proof, &mut $challenger, protocol()).is_ok()
        };
        (prove, verify)
    }};
}

#[test]
fn each_side_accepts_the_other() {
    let (our_prover, our_verifier) =
        side!(Mmcs::with_hash(POSEIDON2, 0), Challenger::new(POSEIDON2));
    let (their_prover, their_verifier) =
        side!(stock::poseidon2_mmcs(0), stock::poseidon2_challenger());
    let ((commitment, our_proof), (their_commitment, their_proof)) =
        (our_prover(0), their_prover(0));
    assert_eq!(commitment, their_commitment);
    assert!(their_verifier(&commitment, &sent(&our_proof)));
    assert!(our_verifier(&commitment, &sent(&their_proof)));
    assert!(!our_verifier(&their_prover(1).0, &our_proof));
    assert_eq!(serialised(&our_proof), on_threads(5, || serialised(&our_prover(0).1)));
}
