//! The same commitments from Plonky3's matrices, through `seastack-plonky3`.

use bench_harness::{Case, Job, Work, job, values};
use p3_baby_bear::BabyBear;
use p3_commit::Mmcs as _;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_matrix::dense::RowMajorMatrixView;
use p3_mersenne_31::Mersenne31;
use seastack_plonky3::{Digest, Hash, Mmcs, SmallField};

pub fn prepare(case: &Case) -> Option<Job> {
    (commit::<KoalaBear, [KoalaBear; 8]>(case, canonical))
        .or_else(|| commit::<BabyBear, [BabyBear; 8]>(case, canonical))
        .or_else(|| commit::<Mersenne31, [Mersenne31; 8]>(case, canonical))
        .or_else(|| commit::<Goldilocks, [Goldilocks; 4]>(case, canonical))
        .or_else(|| commit::<KoalaBear, [u8; 32]>(case, Vec::from))
        .or_else(|| commit::<Goldilocks, [u8; 32]>(case, Vec::from))
}

fn commit<F: SmallField, D: Digest<F>>(case: &Case, bytes: fn(D) -> Vec<u8>) -> Option<Job> {
    let Work::Commit { log_rows, width } = case.work else { return None };
    let mmcs = Mmcs::with_hash(Hash::<F, D>::named(&case.hash).ok()?, 0);
    let elements: Vec<F> = values(width << log_rows, F::ORDER_U64).map(F::from_u64).collect();
    Some(job(move || mmcs.commit_matrix(RowMajorMatrixView::new(&elements, width)).0[0], bytes))
}

fn canonical<F: SmallField, const N: usize>(digest: [F; N]) -> Vec<u8> {
    let bytes = |it: F| it.as_canonical_u64().to_le_bytes().into_iter().take(size_of::<F>());
    digest.into_iter().flat_map(bytes).collect()
}
