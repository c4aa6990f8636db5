//! What is compared.

use bench_harness::{Case, Work};

/// Each hash with the width of its matrix.
const COMMITS: [(&str, usize); 7] = [
    ("poseidon2-koalabear-t16-plonky3", 64),
    ("poseidon2-babybear-t16-plonky3", 64),
    ("poseidon2-mersenne31-t16-plonky3", 64),
    ("poseidon2-goldilocks-t8-plonky3", 8),
    ("poseidon2-goldilocks-t12-plonky3", 8),
    ("blake3-koalabear", 64),
    ("blake3-goldilocks", 8),
];

pub fn all(log_rows: &[u32], widths: &[usize], threads: &[usize]) -> Vec<Case> {
    let mut cases = Vec::new();
    for (hash, usual_width) in COMMITS {
        for &width in if widths.is_empty() { std::slice::from_ref(&usual_width) } else { widths } {
            for &log_rows in log_rows {
                let work = Work::Commit { log_rows, width };
                cases.extend(threads.iter().map(|&threads| Case {
                    hash: hash.to_owned(),
                    work,
                    threads,
                }));
            }
        }
    }
    cases
}

pub fn describe(work: Work) -> String {
    match work {
        Work::Commit { log_rows, width } => format!("commit 2^{log_rows} x {width}"),
    }
}
