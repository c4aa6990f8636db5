//! Whole proofs pass between our configurations and ones made only of stock parts.

use p3_batch_stark::{BatchProof, ProverData, StarkInstance, prove_batch, verify_batch};
use p3_blake3::Blake3;
use p3_challenger::{SerializingChallenger32, SerializingChallenger64};
use p3_circle::CirclePcs;
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::PrimeCharacteristicRing;
use p3_fri::TwoAdicFriPcs;
use p3_goldilocks::Goldilocks;
use p3_keccak::Keccak256Hash;
use p3_keccak_air::KeccakAir;
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_mersenne_31::Mersenne31;
use p3_uni_stark::{Proof, StarkConfig, prove, verify};
use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack_plonky3::{Config, Hash, Parameters, SmallField};

use crate::tables::{Table, poseidon2};
use crate::{on_threads, sent, serialised, stock};

/// A stock configuration with the same parameters.
macro_rules! stock_config {
    ($field:ty, $parameters:expr, $pcs:expr, $mmcs:expr, $challenger:expr) => {{
        type Extension = <$field as SmallField>::Extension;
        let (parameters, mmcs): (Parameters, _) = ($parameters, $mmcs);
        let fri = parameters.fri(ExtensionMmcs::<$field, Extension, _>::new(mmcs.clone()));
        StarkConfig::<_, Extension, _>::new($pcs(mmcs, fri), $challenger)
            .with_lookup_proof_of_work_bits(parameters.lookup_grinding)
            .with_ood_proof_of_work_bits(parameters.point_grinding)
    }};
    ($field:ty, $parameters:expr, $mmcs:expr, $challenger:expr) => {{
        let pcs = |mmcs, fri| TwoAdicFriPcs::new(Radix2DitParallel::<$field>::default(), mmcs, fri);
        stock_config!($field, $parameters, pcs, $mmcs, $challenger)
    }};
}

/// Each side's proof passes the other's verifier, and fails it once altered.
macro_rules! exchange {
    ($ours:expr, $theirs:expr, $air:expr, $trace:expr) => {
        let (ours, theirs) = (&$ours, &$theirs);
        exchange!(@ ours, theirs, $air, $trace);
        exchange!(@ theirs, ours, $air, $trace);
    };
    (@ $prover:ident, $verifier:ident, $air:expr, $trace:expr) => {
        let mut proof: Proof<_> = sent(&prove($prover, &$air, $trace, &[]).unwrap());
        verify($verifier, &$air, &proof, &[]).unwrap();
        proof.opened_values.trace_local.swap(0, 30);
        assert!(verify($verifier, &$air, &proof, &[]).is_err());
    };
}

#[test]
fn poseidon2_commitments_under_uni_stark() {
    let (keccak, poseidon2) = (KeccakAir {}, poseidon2());
    let ours: Config<KoalaBear> = Config::plan(POSEIDON2)
        .table(&keccak, 6)
        .table(&poseidon2, 8)
        .max_grinding(10)
        .build()
        .unwrap();
    let theirs = stock_config!(
        KoalaBear,
        ours.parameters(),
        stock::poseidon2_mmcs(0),
        stock::poseidon2_challenger()
    );
    exchange!(ours, theirs, keccak, keccak.generate_random_trace_rows(2, 1));
    exchange!(ours, theirs, poseidon2, poseidon2.generate_random_trace_rows(256, 1));
}

#[test]
fn blake3_commitments_over_goldilocks() {
    let air = KeccakAir {};
    let ours: Config<Goldilocks, _> = Config::plan(Hash::BLAKE3).table(&air, 5).build().unwrap();
    let challenger = SerializingChallenger64::new(stock::byte_transcript(Blake3));
    let theirs = stock_config!(
        Goldilocks,
        ours.parameters(),
        stock::byte_mmcs::<Goldilocks, _>(Blake3),
        challenger
    );
    exchange!(ours, theirs, air, air.generate_random_trace_rows(1, 1));
}

#[test]
fn keccak_commitments_on_the_circle() {
    let air = KeccakAir {};
    let ours: Config<Mersenne31, _> =
        Config::plan(Hash::KECCAK256).table(&air, 5).max_grinding(10).build().unwrap();
    let challenger = SerializingChallenger32::new(stock::byte_transcript(Keccak256Hash));
    let mmcs = stock::byte_mmcs::<Mersenne31, _>(Keccak256Hash);
    let theirs = stock_config!(Mersenne31, ours.parameters(), CirclePcs::new, mmcs, challenger);
    exchange!(ours, theirs, air, air.generate_random_trace_rows(1, 1));
}

macro_rules! prove_tables {
    ($config:expr) => {{
        let (airs, traces) = Table::all();
        let traces: Vec<_> = traces.iter().collect();
        let instances = StarkInstance::new_multiple(&airs, &traces, &[const { Vec::new() }; 4]);
        let data = ProverData::from_instances($config, &instances).unwrap();
        (prove_batch($config, &instances, &data).unwrap(), data.common)
    }};
}

/// With proof of work at every site.
fn batch_config() -> Config<KoalaBear> {
    let (airs, traces) = Table::all();
    let tables = airs.iter().zip(traces.iter().map(|trace| trace.height().ilog2() as usize));
    let plan =
        tables.fold(Config::<KoalaBear>::plan(POSEIDON2), |plan, (air, log)| plan.table(air, log));
    let mut parameters = plan.max_grinding(12).build().unwrap().parameters();
    (parameters.lookup_grinding, parameters.point_grinding, parameters.fold_grinding) =
        (12, 11, 10);
    Config::with_parameters(POSEIDON2, parameters).unwrap()
}

#[test]
fn both_airs_and_lookups_under_batch_stark() {
    let (ours, airs, public) = (batch_config(), Table::all().0, [const { Vec::new() }; 4]);
    let theirs = stock_config!(
        KoalaBear,
        ours.parameters(),
        stock::poseidon2_mmcs(0),
        stock::poseidon2_challenger()
    );
    let ((our_proof, our_key), (their_proof, their_key)) =
        (prove_tables!(&ours), prove_tables!(&theirs));
    verify_batch(&theirs, &airs, &sent(&our_proof), &public, &their_key).unwrap();

    let mut proof: BatchProof<_> = sent(&their_proof);
    verify_batch(&ours, &airs, &proof, &public, &our_key).unwrap();
    proof.ood_pow_witness += KoalaBear::ONE;
    assert!(verify_batch(&ours, &airs, &proof, &public, &our_key).is_err());
}

#[test]
fn a_proof_is_the_same_bytes_on_any_threads_in_every_run() {
    let config = batch_config();
    let proofs =
        [1, 2, 2, 7].map(|threads| on_threads(threads, || serialised(&prove_tables!(&config).0).0));
    assert!(proofs.iter().all(|proof| *proof == proofs[0]));
}

#[test]
fn every_permutation_over_koalabear_proves_with_one_compiled_prover() {
    let air = poseidon2();
    let roots = Hash::all().map(|hash| {
        let config: Config<KoalaBear> =
            Config::plan(hash).table(&air, 6).max_grinding(6).build().unwrap();
        let proof = prove(&config, &air, air.generate_random_trace_rows(64, 1), &[]).unwrap();
        verify(&config, &air, &proof, &[]).unwrap();
        proof.commitments.trace[0]
    });
    assert_eq!(
        roots.collect::<std::collections::BTreeSet<_>>().len(),
        Hash::<KoalaBear>::all().count()
    );
}

#[test]
fn a_height_that_was_not_planned_is_refused() {
    let air = poseidon2();
    let config: Config<KoalaBear> =
        Config::plan(POSEIDON2).table_within(&air, 6..=7).max_grinding(6).build().unwrap();
    for log_height in 5..=8 {
        let proof =
            prove(&config, &air, air.generate_random_trace_rows(1 << log_height, 1), &[]).unwrap();
        match verify(&config, &air, &proof, &[]) {
            Ok(()) => assert!(matches!(log_height, 6 | 7)),
            Err(error) => assert!(
                matches!(log_height, 5 | 8) && format!("{error:?}").contains("UnplannedHeight")
            ),
        }
    }
}
