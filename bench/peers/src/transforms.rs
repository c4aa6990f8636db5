//! Whichever of Plonky3's transforms is the fastest for a shape.

use bench_harness::{Case, Job, fastest};
use bench_traits::transform;
use p3_baby_bear::BabyBear;
use p3_dft::{Radix2Bowers, Radix2DFTSmallBatch, Radix2Dit, Radix2DitParallel};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_monty_31::dft::RecursiveDft;

pub fn prepare(case: &Case) -> Option<Job> {
    macro_rules! race {
        ($field:ty $(, $special:ident)?) => {{
            let jobs = [
                transform::<$field, Radix2DitParallel<$field>>,
                transform::<$field, Radix2DFTSmallBatch<$field>>,
                transform::<$field, Radix2Dit<$field>>,
                transform::<$field, Radix2Bowers>,
                $(transform::<$field, $special<$field>>,)?
            ];
            fastest(jobs.into_iter().filter_map(|prepare| prepare(case.work)))
        }};
    }
    match case.hash.as_str() {
        "koalabear" => race!(KoalaBear, RecursiveDft),
        "babybear" => race!(BabyBear, RecursiveDft),
        "goldilocks" => race!(Goldilocks),
        _ => None,
    }
}
