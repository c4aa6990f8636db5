//! The tables in `params/`, which no procedure regenerates.

use num_bigint::BigUint;
use serde_json::Value;

macro_rules! files {
    ($($name:literal,)*) => {
        [$(($name, include_str!(concat!("../../params/", $name, ".json")))),*]
    };
}

const FILES: &[(&str, &str)] = &files![
    "monolith-mersenne31-t24-zoo",
    "poseidon-goldilocks-plonky3",
    "poseidon-goldilocks-t12-plonky2",
    "poseidon-koalabear-plonky3",
    "poseidon2-babybear-horizen",
    "poseidon2-goldilocks-horizen",
    "reinforcedconcrete-bls12381-t3-zoo",
    "reinforcedconcrete-bn254-t3-zoo",
];

/// The numbers at the JSON pointer `path` of a file, with nested lists flattened.
pub fn table(file: &str, path: &str) -> Vec<BigUint> {
    let (_, text) = FILES.iter().find(|(name, _)| *name == file).expect("no such file");
    numbers(serde_json::from_str::<Value>(text).unwrap().pointer(path).expect("no such table"))
}

fn numbers(value: &Value) -> Vec<BigUint> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::String(hex) => vec![BigUint::parse_bytes(&hex.as_bytes()[2..], 16).unwrap()],
        _ => vec![value.as_u64().unwrap().into()],
    }
}
