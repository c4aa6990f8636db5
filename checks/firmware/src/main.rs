//! Proves the firmware's chain of permutations, into the current folder.

#[path = "../../../firmware/stark/src/chain.rs"]
mod chain;

use anyhow::{Result, anyhow, ensure};
use p3_field::PrimeField64;
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_8};
use p3_symmetric::Permutation;

use crate::chain::{CONSTANTS, Chain, Config, HASH, LOG_COUNT, Layers, PARAMETERS, WIDTH, config};

fn main() -> Result<()> {
    Ok(std::fs::write("chain.proof", claim_and_proof()?)?)
}

/// The start and the end, in eight bytes an element, and then the proof.
fn claim_and_proof() -> Result<Vec<u8>> {
    let plan = Config::plan(HASH).heights_checked_by_caller().table(&Chain, LOG_COUNT);
    let default = plan.clone().log_blowup(PARAMETERS.log_blowup).build()?.parameters();
    ensure!(PARAMETERS == default, "the default security takes {default:?}");

    let (permutation, start) =
        (default_goldilocks_poseidon2_8(), Goldilocks::new_array([1, 2, 3, 4, 5, 6, 7, 8]));
    let states = std::iter::successors(Some(start), |&state| Some(permutation.permute(state)));
    let mut states: Vec<_> = states.take((1 << LOG_COUNT) + 1).collect();
    let claim = [start, states.pop().expect("there are many")].concat();
    let trace = p3_poseidon2_air::generate_trace_rows::<_, Layers, WIDTH, 7, 1, 4, 22>(
        states, &CONSTANTS, 0,
    );
    let proof =
        p3_uni_stark::prove(&config(), &Chain, trace, &claim).map_err(|it| anyhow!("{it:?}"))?;
    let claim = claim.iter().flat_map(|element| element.as_canonical_u64().to_le_bytes());
    Ok(postcard::to_extend(&proof, claim.collect())?)
}
