//! The `sha2` crate, which uses the CPU's SHA instructions.

use bench_harness::{Job, PERMUTATIONS, Work, bytes, job};
use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

pub fn prepare(work: Work) -> Option<Job> {
    Some(match work {
        Work::Batch => {
            let pairs = bytes(64 * PERMUTATIONS);
            job(move || pairs.chunks(64).map(hash).collect::<Vec<_>>(), Vec::into_flattened)
        }
        Work::Tree { log_leaves } => {
            let leaves = bytes(32 << log_leaves);
            let parents = |level: &[u8]| level.par_chunks(64).map(hash).collect::<Vec<_>>();
            let work = move || {
                let mut levels = vec![parents(&leaves)];
                while let Some(level) = levels.last().filter(|level| level.len() > 1) {
                    levels.push(parents(level.as_flattened()));
                }
                levels
            };
            job(work, |levels| levels[levels.len() - 1][0].into())
        }
        _ => return None,
    })
}

fn hash(pair: &[u8]) -> [u8; 32] {
    Sha256::digest(pair).into()
}
