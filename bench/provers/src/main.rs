//! Whole proofs of Plonky3's Poseidon2 AIR. One build holds both sides, so that they share every flag.

mod stock;

use bench_harness::{Case, Job, Work, job, serve};
use p3_baby_bear::{BabyBear, GenericPoseidon2LinearLayersBabyBear};
use p3_goldilocks::{GenericPoseidon2LinearLayersGoldilocks, Goldilocks};
use p3_koala_bear::{GenericPoseidon2LinearLayersKoalaBear, KoalaBear};
use p3_mersenne_31::{GenericPoseidon2LinearLayersMersenne31, Mersenne31};
use p3_poseidon2_air::{Poseidon2Air, RoundConstants};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use seastack_plonky3::{Config, Hash};

/// The field's AIR, of degree 3.
macro_rules! air {
    (KoalaBear) => {
        $crate::air!(KoalaBear, GenericPoseidon2LinearLayersKoalaBear, 16, 3, 0, 20)
    };
    (BabyBear) => {
        $crate::air!(BabyBear, GenericPoseidon2LinearLayersBabyBear, 16, 7, 1, 13)
    };
    (Mersenne31) => {
        $crate::air!(Mersenne31, GenericPoseidon2LinearLayersMersenne31, 16, 5, 1, 14)
    };
    (Goldilocks) => {
        $crate::air!(Goldilocks, GenericPoseidon2LinearLayersGoldilocks, 8, 7, 1, 22)
    };
    ($field:ident, $layers:ident, $width:literal, $degree:literal, $registers:literal, $partial:literal) => {
        Poseidon2Air::<$field, $layers, $width, $degree, $registers, 4, $partial>::new(
            RoundConstants::from_rng(&mut SmallRng::seed_from_u64(1)),
        )
    };
}

/// Seastack's configuration for 100 proven bits, if the hash has this field and digest.
macro_rules! planned {
    ($field:ident, $digest:ty, $hash:expr, $log_count:expr) => {
        Hash::<$field, $digest>::named($hash).ok().map(|hash| {
            let plan = Config::<_, _>::plan(hash).table(&air!($field), $log_count as usize);
            plan.build().expect("the default security can be reached")
        })
    };
}

/// Makes the trace and proves it. The output is the commitments that come before any grinding, where
/// the stock prover's threads may settle on another witness.
macro_rules! proving {
    ($field:ident, $config:expr, $log_blowup:expr, $log_count:expr) => {{
        let (config, air, log_blowup) = ($config, air!($field), $log_blowup);
        let prove = move || {
            let trace = air.generate_random_trace_rows(1 << $log_count, log_blowup);
            let proof = p3_uni_stark::prove(&config, &air, trace, &[]).expect("the trace is valid");
            (proof, config.clone(), air.clone())
        };
        job(prove, |(proof, config, air)| {
            p3_uni_stark::verify(&config, &air, &proof, &[]).expect("the proof is valid");
            postcard::to_allocvec(&proof.commitments).expect("commitments serialise")
        })
    }};
}

use {air, planned, proving};

fn main() -> anyhow::Result<()> {
    serve(if std::env::args().any(|argument| argument == "stock") { stock::prepare } else { ours })
}

fn ours(case: &Case) -> Option<Job> {
    let Work::Prove { log_count, .. } = case.work else { return None };
    macro_rules! find {
        ($($field:ident $digest:ty,)*) => {$(
            if let Some(config) = planned!($field, $digest, &case.hash, log_count) {
                let log_blowup = config.parameters().log_blowup;
                return Some(proving!($field, config, log_blowup, log_count));
            }
        )*};
    }
    find! {
        KoalaBear [KoalaBear; 8], BabyBear [BabyBear; 8], Mersenne31 [Mersenne31; 8],
        Goldilocks [Goldilocks; 4],
    }
    #[cfg(feature = "every-hash")]
    find! { KoalaBear [u8; 32], KoalaBear [u64; 4], Goldilocks [u8; 32], }
    None
}
