//! Plonky3's AIRs, under `p3-uni-stark`, which suits a lone table best.

use bench_harness::{Case, Job, Work, job};
use p3_blake3_air::Blake3Air;
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_fri::TwoAdicFriPcs;
use p3_goldilocks::poseidon1::GOLDILOCKS_POSEIDON1_RC_12;
use p3_goldilocks::{GenericPoseidon2LinearLayersGoldilocks, Goldilocks, MATRIX_CIRC_MDS_12_COL};
use p3_koala_bear::{
    GenericPoseidon2LinearLayersKoalaBear, KOALABEAR_POSEIDON1_RC_16, KoalaBear, MDSKoalaBearData,
};
use p3_monolith::{MonolithBarsGoldilocks, MonolithGoldilocks8, MonolithMdsMatrixGoldilocks};
use p3_monolith_air::{GOLDILOCKS_8_LIMB_BITS, MonolithAir};
use p3_monty_31::MDSUtils;
use p3_poseidon1::Poseidon1Constants;
use p3_poseidon1_air::Poseidon1Air;
use p3_poseidon2_air::{Poseidon2Air, RoundConstants};
use p3_uni_stark::StarkConfig;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use seastack_plonky3::{Challenger, Config, Hash, Mmcs, SmallField};

fn main() -> anyhow::Result<()> {
    bench_airs::serve(prepare)
}

fn prepare(case: &Case) -> Option<Job> {
    let Work::Calls { log_count } = case.work else { return None };
    let count = 1 << log_count;

    // The last argument of a trace's generator reserves room for the blow-up.
    macro_rules! proving {
        ($field:ty, $air:expr, $generate:ident $(, $argument:expr)?) => {{
            let air = std::sync::Arc::new($air);
            let plan = Config::<$field, [u8; 32]>::plan(Hash::BLAKE3).table(&*air, log_count as usize);
            let parameters = plan.build().expect("the default security can be reached").parameters();
            // The planned configuration, but with Plonky3's own transform.
            type Extension = <$field as SmallField>::Extension;
            let mmcs = Mmcs::<$field, [u8; 32]>::with_hash(Hash::BLAKE3, 0);
            let fri = parameters.fri(ExtensionMmcs::<$field, Extension, _>::new(mmcs));
            let pcs = TwoAdicFriPcs::new(Radix2DitParallel::<$field>::default(), mmcs, fri);
            let challenger = Challenger::<$field, [u8; 32]>::new(Hash::BLAKE3);
            let config = StarkConfig::<_, Extension, _>::new(pcs, challenger)
                .with_ood_proof_of_work_bits(parameters.point_grinding);
            let prove = move || {
                let trace = air.$generate(count, $($argument,)? 1);
                let proof = p3_uni_stark::prove(&config, &*air, trace, &[]);
                (proof.expect("the trace is valid"), config.clone(), air.clone())
            };
            job(prove, |(proof, config, air)| {
                p3_uni_stark::verify(&config, &*air, &proof, &[]).expect("the proof is valid");
                vec![proof.degree_bits as u8]
            })
        }};
    }
    macro_rules! poseidon2 {
        ($field:ty, $layers:ty, $($size:literal),*) => {{
            let constants = RoundConstants::from_rng(&mut SmallRng::seed_from_u64(1));
            let air = Poseidon2Air::<$field, $layers, $($size),*>::new(constants);
            proving!($field, air, generate_random_trace_rows)
        }};
    }
    macro_rules! poseidon {
        ($field:ty, $matrix:expr, $constants:expr, $($size:literal),*) => {{
            let (rounds_p, round_constants) = ($constants.len() - 8, $constants.to_vec());
            let constants = Poseidon1Constants { rounds_f: 8, rounds_p, mds_circ_col: $matrix, round_constants };
            let (full, partial) = constants.to_optimized();
            proving!($field, Poseidon1Air::<$field, $($size),*>::new(full, partial), generate_trace_rows)
        }};
    }

    Some(match case.hash.as_str() {
        "poseidon2-koalabear-t16-plonky3" => {
            poseidon2!(KoalaBear, GenericPoseidon2LinearLayersKoalaBear, 16, 3, 0, 4, 20)
        }
        "poseidon2-goldilocks-t8-plonky3" => {
            poseidon2!(Goldilocks, GenericPoseidon2LinearLayersGoldilocks, 8, 7, 1, 4, 22)
        }
        "poseidon-koalabear-t16-plonky3" => {
            let matrix = MDSKoalaBearData::MATRIX_CIRC_MDS_16_COL;
            poseidon!(KoalaBear, matrix, KOALABEAR_POSEIDON1_RC_16, 16, 3, 0, 4, 20)
        }
        "poseidon-goldilocks-t12-plonky3" => {
            poseidon!(
                Goldilocks,
                MATRIX_CIRC_MDS_12_COL,
                GOLDILOCKS_POSEIDON1_RC_12,
                12,
                7,
                1,
                4,
                22
            )
        }
        "monolith-goldilocks-t8-plonky3" => {
            type Air = MonolithAir<Goldilocks, 8, 5, 4, 64, 16, 64>;
            let (bars, concrete) = (MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks);
            let matrix = Air::extract_mds_matrix(&concrete);
            let constants = MonolithGoldilocks8::<_, 8, 5>::new(bars, concrete).round_constants;
            let air = Air::new(constants, matrix, GOLDILOCKS_8_LIMB_BITS);
            proving!(Goldilocks, air, generate_trace_rows, &bars)
        }
        "blake3-koalabear" => proving!(KoalaBear, Blake3Air {}, generate_random_trace_rows),
        "blake3-goldilocks" => proving!(Goldilocks, Blake3Air {}, generate_random_trace_rows),
        _ => return None,
    })
}
