//! The transform of `seastack-plonky3`.

use bench_harness::{Case, Job};
use bench_traits::transform;
use p3_baby_bear::BabyBear;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack_plonky3::Dft;

pub fn prepare(case: &Case) -> Option<Job> {
    match case.hash.as_str() {
        "koalabear" => transform::<KoalaBear, Dft<_>>(case.work),
        "babybear" => transform::<BabyBear, Dft<_>>(case.work),
        "goldilocks" => transform::<Goldilocks, Dft<_>>(case.work),
        _ => None,
    }
}
