//! OpenVM's back end proves Keccak-f, as its example does, as published and with Seastack inside. Its own
//! verifier checks both.

mod commit;
mod device;
mod transcript;

use std::sync::Arc;

use openvm_cpu_backend::{CpuBackend, CpuDevice};
use openvm_stark_backend::hasher::MultiFieldHasher;
use openvm_stark_backend::prover::{
    AirProvingContext, Coordinator, DeviceDataTransporter, Prover, ProvingContext,
};
use openvm_stark_backend::{FiatShamirTranscript, PartitionedBaseAir, StarkEngine};
use openvm_stark_sdk::config::app_params_with_100_bits_security as parameters;
use openvm_stark_sdk::config::baby_bear_bn254_poseidon2::BabyBearBn254Poseidon2CpuEngine;
use openvm_stark_sdk::config::baby_bear_poseidon2::{BabyBearPoseidon2CpuEngine, poseidon2_perm};
use openvm_stark_sdk::config::bn254_poseidon2::default_bn254_poseidon2_width3;
use p3_air::{Air, AirBuilder, BaseAir, BaseAirWithPublicValues};
use p3_baby_bear::BabyBear;
use p3_keccak_air::{KeccakAir, NUM_KECCAK_COLS, generate_trace_rows};
use p3_symmetric::PaddingFreeSponge;
use seastack_plonky3::Hash;

use crate::device::{Config, Device};
use crate::transcript::Transcript;

/// OpenVM's span, and the same stage here.
const STAGES: &[&str] = &["rs_encode_and_merkle_cpu", "encode_and_hash"];

/// Plonky3's table, with the traits that OpenVM adds.
struct Keccak;

impl BaseAir<BabyBear> for Keccak {
    fn width(&self) -> usize {
        NUM_KECCAK_COLS
    }
}

impl BaseAirWithPublicValues<BabyBear> for Keccak {}
impl PartitionedBaseAir<BabyBear> for Keccak {}

impl<B: AirBuilder<F = BabyBear>> Air<B> for Keccak {
    fn eval(&self, builder: &mut B) {
        KeccakAir {}.eval(builder);
    }
}

fn compare<C: Config, E>(
    name: &str,
    engine: &E,
    hashes: [Hash<BabyBear, C::Digest>; 2],
    transcript: impl FiatShamirTranscript<C>,
    permutations: u64,
) where
    E: StarkEngine<SC = C, PB = CpuBackend<C>, PD = CpuDevice<C>>,
{
    let (key, verifying_key) = engine.keygen(&[Arc::new(Keccak)]);
    let key = engine.device().transport_pk_to_device(&key);
    let trace = generate_trace_rows((0..permutations).map(|it| [it; 25]).collect(), 0);
    let context =
        || ProvingContext::new(vec![(0, AirProvingContext::simple_no_pis(trace.clone()))]);

    let stock = || engine.prove(&key, context()).unwrap();
    let ours = || {
        let device = Device { stock: engine.device().clone(), hashes };
        let mut prover =
            Coordinator::<C, _, _, _>::new(CpuBackend::new(), device, transcript.clone());
        prover.prove(&key, context()).unwrap()
    };
    let title = format!("OpenVM, {name}, {permutations} Keccak-f");
    stages::compare(&title, STAGES, [&stock, &ours], |proof| {
        engine.verify(&verifying_key, &proof).unwrap()
    });
}

fn main() {
    stages::start();
    let engine: BabyBearPoseidon2CpuEngine = StarkEngine::new(parameters(19));
    let hash = Hash::like_hasher(&PaddingFreeSponge::<_, 16, 8, 8>::new(poseidon2_perm().clone()))
        .unwrap();
    compare("Poseidon2", &engine, [hash; 2], engine.initial_transcript(), 256);

    let engine: BabyBearBn254Poseidon2CpuEngine = StarkEngine::new(parameters(16));
    let sponge = MultiFieldHasher::<_, _, _, 3, 16, 1>::new(default_bn254_poseidon2_width3());
    let hashes =
        [Hash::like_hasher(&sponge), Hash::named("poseidon2-bn254-t2-gnark")].map(Result::unwrap);
    let transcript = Transcript { stock: engine.initial_transcript(), hash: hashes[0] };
    compare("Poseidon2 over BN254", &engine, hashes, transcript, 64);
}
