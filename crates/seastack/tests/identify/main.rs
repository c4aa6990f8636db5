//! `identify` on digests that are mangled here, with arithmetic of the tests' own.

mod catalogue;
mod chance;
mod deviations;
mod notation;

use num_bigint::BigUint;
use seastack::identify::{Explanation, Input, explain};
use seastack::{Hash, U256};

fn named(name: &str) -> Hash {
    Hash::named(name).unwrap()
}

fn numbers(values: impl IntoIterator<Item = u64>) -> Vec<U256> {
    values.into_iter().map(U256::from).collect()
}

fn big(value: U256) -> BigUint {
    BigUint::from_bytes_le(&value.to_le_bytes())
}

fn small(value: BigUint) -> U256 {
    value.to_string().parse().unwrap()
}

fn spaced(values: &[U256]) -> String {
    values.iter().map(U256::to_string).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn simplest(digest: &str, input: &Input) -> Explanation {
    let first = explain(digest, input).unwrap().into_iter().next();
    first.unwrap_or_else(|| panic!("{digest} of {input:?} is not explained"))
}

fn names(explanation: &Explanation, hash: Hash) -> bool {
    explanation.functions.iter().any(|function| function.hash == hash)
}
