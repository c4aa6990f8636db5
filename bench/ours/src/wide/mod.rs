//! Seastack's sides of `bench/run --wide`. A job panics if its work fails.

mod command;
mod data;
mod floor;
mod library;

use anyhow::Result;
use bench_harness::{Job, WideCase, has_argument, job};
use bench_traits::{challenger, tree};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack_plonky3::{Challenger, Digest, Hash, Mmcs, SmallField};

pub fn prepare(case: &WideCase) -> Option<Job> {
    if has_argument("traits") {
        return (traits::<KoalaBear, [KoalaBear; 8]>(case))
            .or_else(|| traits::<Goldilocks, [Goldilocks; 4]>(case))
            .or_else(|| traits::<KoalaBear, [u8; 32]>(case));
    }
    let prepared = match () {
        () if has_argument("floor") => floor::prepare(case),
        () if has_argument("start") => command::start(),
        () if has_argument("command") => command::prepare(case),
        () => library::prepare(case),
    };
    prepared.inspect_err(|error| eprintln!("{error:#}")).ok()
}

fn traits<F: SmallField, D: Digest<F>>(case: &WideCase) -> Option<Job> {
    let hash = Hash::<F, D>::named(&case.hash).ok()?;
    match case.matrices[..] {
        [] => challenger(case, Challenger::new(hash)),
        _ => tree(case, Mmcs::with_hash(hash, 0)),
    }
}

/// A job with no output.
fn timed<T: 'static>(
    mut work: impl FnMut() -> seastack::Result<T> + Send + 'static,
) -> Result<Job> {
    Ok(job(move || work().expect("the work must succeed"), |_| Vec::new()))
}
