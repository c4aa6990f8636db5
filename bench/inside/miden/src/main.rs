//! Miden VM proves its Fibonacci example, as published and with Seastack inside. Its own verifier checks both.
//!
//! Usage: miden EXAMPLE, the path of `fib.masm` in the crate `miden-vm`

mod inside;

use miden_assembly::Assembler;
use miden_crypto::Felt;
use miden_crypto::stark::StarkConfig;
use miden_crypto::stark::lmcs::Lmcs;
use miden_processor::trace::{ExecutionTrace, build_trace};
use miden_processor::{DefaultHost, FastProcessor};
use miden_prover::field::QuadFelt;
use miden_prover::{ExecutionProof, HashFunction, StackInputs, config, prove_stark};
use seastack_plonky3::hash::POSEIDON2_GOLDILOCKS_T12_MIDEN;

/// The example's 1,000 terms prove too quickly to time. These fill 2^15 rows.
const TERMS: &str = "repeat.10000";

const TRANSFORMS: &[&str] = &["LDE", "quotient iDFT", "quotient DFT"];
const TRANSFORMS_AND_TREES: &[&str] =
    &["LDE", "quotient iDFT", "quotient DFT", "hash leaves", "compress tree layers"];

fn prove<C>(config: &C, trace: &ExecutionTrace) -> Vec<u8>
where
    C: StarkConfig<Felt, QuadFelt, Lmcs: Lmcs<Commitment: serde::Serialize>>,
{
    let (public_values, kernel) = trace.public_inputs().to_air_inputs();
    prove_stark(config, &trace.to_row_major_matrix(), &public_values, &[&kernel]).unwrap()
}

fn main() {
    let path = std::env::args().nth(1).expect("give the path of fib.masm");
    let source = std::fs::read_to_string(path).unwrap();
    assert!(source.contains("repeat.1000"), "that is not the example");
    let program =
        Assembler::default().assemble_program(source.replace("repeat.1000", TERMS)).unwrap();
    let inputs = StackInputs::new(&[Felt::ONE]).unwrap();
    let run =
        FastProcessor::new(inputs).execute_trace_inputs_sync(&program, &mut DefaultHost::default());
    let trace = build_trace(run.unwrap()).unwrap();

    let verify = |function| {
        let (program, outputs) = (&program, *trace.stack_outputs());
        move |bytes| {
            let proof = ExecutionProof::new(bytes, function, Vec::new());
            miden_verifier::verify(program.to_info(), inputs, outputs, proof).unwrap();
        }
    };
    let title = |hash| {
        format!("Miden, {hash}, 2^{} rows", trace.trace_len_summary().padded_trace_len().ilog2())
    };
    stages::start();

    let stock = config::poseidon2_config(config::pcs_params());
    let ours = inside::config(&stock, inside::tree(POSEIDON2_GOLDILOCKS_T12_MIDEN));
    let provers: [&dyn Fn() -> _; 2] = [&|| prove(&stock, &trace), &|| prove(&ours, &trace)];
    stages::compare(
        &title("Poseidon2"),
        TRANSFORMS_AND_TREES,
        provers,
        verify(HashFunction::Poseidon2),
    );

    // This tree hashes one row at a time, and so stays.
    let stock = config::blake3_256_config(config::pcs_params());
    let ours = inside::config(&stock, stock.lmcs().clone());
    let provers: [&dyn Fn() -> _; 2] = [&|| prove(&stock, &trace), &|| prove(&ours, &trace)];
    stages::compare(&title("BLAKE3"), TRANSFORMS, provers, verify(HashFunction::Blake3_256));
}
