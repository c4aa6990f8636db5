//! Seastack's side, through its public API.

use bench_harness::{Case, Job, Work, serve, values};
use seastack::field::{BabyBear, Field, Goldilocks, KoalaBear, Mersenne31};
use seastack::{Hash, Matrix, Tree, Value};

fn main() -> anyhow::Result<()> {
    serve(prepare)
}

fn prepare(case: &Case) -> Option<Job> {
    let hash = Hash::named(&case.hash).ok()?;
    match hash.info().field?.name {
        KoalaBear::NAME => job::<KoalaBear>(hash, case.work),
        BabyBear::NAME => job::<BabyBear>(hash, case.work),
        Mersenne31::NAME => job::<Mersenne31>(hash, case.work),
        Goldilocks::NAME => job::<Goldilocks>(hash, case.work),
        _ => None,
    }
}

fn job<F: Field + Value>(hash: Hash, work: Work) -> Option<Job> {
    let Work::Commit { log_rows, width } = work;
    let elements: Vec<F> =
        values(width << log_rows, F::MODULUS.to_u64()?).map(F::new).collect::<Option<_>>()?;
    Some(Box::new(move || {
        let matrix = Matrix::new(&elements, width).expect("the rows are whole");
        Tree::commit(hash, [matrix])
            .expect("the matrix fits the hash")
            .root()
            .as_le_bytes()
            .to_vec()
    }))
}
