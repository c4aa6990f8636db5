//! The prover against Plonky3's over the other five extensions. It is slow to compile, so `.ci/full` runs it.

#![allow(dead_code, reason = "the other tests use the rest")]

#[path = "circuits/own_airs.rs"]
mod own_airs;
#[path = "circuits/samples.rs"]
mod samples;

use p3_baby_bear::BabyBear;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use seastack_circuits::ProofField;
use seastack_plonky3::SmallField;

use self::samples::proves_as_plonky3_does;

#[test]
fn proofs_are_those_of_prove_batch() {
    proves_as_plonky3_does::<Goldilocks, <Goldilocks as ProofField>::LargeExtension>();
    proves_as_plonky3_does::<KoalaBear, <KoalaBear as SmallField>::Extension>();
    proves_as_plonky3_does::<KoalaBear, <KoalaBear as ProofField>::LargeExtension>();
    proves_as_plonky3_does::<BabyBear, <BabyBear as SmallField>::Extension>();
    proves_as_plonky3_does::<BabyBear, <BabyBear as ProofField>::LargeExtension>();
}
