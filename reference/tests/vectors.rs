//! Every case of every known-answer file. An unknown file or section fails, so none goes unchecked.

use std::fs;

use seastack_reference::{BigUint, Model, model};
use serde_json::Value;

const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/seastack/tests/vectors");
const METADATA: [&str; 7] = ["instance", "source", "obtained", "field", "modulus", "t", "modes"];

#[test]
fn every_known_answer() {
    let mut cases_checked = 0;
    for entry in fs::read_dir(DIRECTORY).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let file: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for (section, cases) in file.as_object().unwrap() {
            if METADATA.contains(&section.as_str()) {
                continue;
            }
            for (i, case) in list(cases).iter().enumerate() {
                let at = format!("{stem}, {section}[{i}]");
                let model =
                    model(&instance(stem, case)).unwrap_or_else(|| panic!("{at}: no model"));
                assert_eq!(model.modulus(), Some(&element(&file["modulus"])), "{at}");
                check(&model, section, case, &at);
                cases_checked += 1;
            }
        }
    }
    assert!(cases_checked >= 556, "only {cases_checked} cases were found");
}

fn instance(stem: &str, case: &Value) -> String {
    match stem.split('-').collect::<Vec<_>>()[..] {
        ["merkle", "blake3", field, "plonky3"] => format!("blake3-{field}"),
        ["merkle", ref rest @ ..] => rest.join("-"),
        [hash, field, _, origin] if case["t"].is_number() => {
            format!("{hash}-{field}-t{}-{origin}", case["t"])
        }
        _ => stem.into(),
    }
}

fn check(model: &Model, section: &str, case: &Value, at: &str) {
    let input = || elements(&case["input"]);
    let output = &case["output"];
    match section {
        "permutation" => assert_eq!(model.permute(&input()), elements(output), "{at}"),
        "hash" | "hash_pad10" => {
            assert_eq!(model.hash(section, &input()), digest(model, output), "{at}");
        }
        "hash_ex" => {
            let initial_state = element(&case["initial_state"]);
            let lanes = model.hash_ex(&initial_state, &input(), number(&case["n_outputs"]));
            assert_eq!(lanes, elements(output), "{at}");
        }
        "compress" => {
            let (left, right) = (digest(model, &case["left"]), digest(model, &case["right"]));
            assert_eq!(model.node(&left, &right), digest(model, output), "{at}");
        }
        "tree" => check_tree(model, case, at),
        _ => panic!("{at}: unknown section"),
    }
}

fn check_tree(model: &Model, case: &Value, at: &str) {
    let digests = |value| list(value).iter().map(|d| digest(model, d)).collect::<Vec<_>>();
    let matrices: Vec<_> = list(&case["matrices"]).iter().map(matrix).collect();
    let cap_height = number(&case["cap_height"]);
    let tree = model.tree(&matrices);

    let cap =
        if cap_height == 0 { vec![digest(model, &case["root"])] } else { digests(&case["cap"]) };
    assert_eq!(tree.cap(cap_height), cap, "{at}");

    let depth = |matrix: &Vec<_>| matrix.len().next_power_of_two().ilog2();
    let tallest = matrices.iter().map(depth).max().unwrap();
    for opening in list(&case["openings"]) {
        let index = number(&opening["index"]);
        let siblings = digests(&opening["siblings"]);
        assert_eq!(tree.siblings(&[index], cap_height), siblings, "{at}, leaf {index}");
        let rows = matrices.iter().map(|m| m[index >> (tallest - depth(m))].clone());
        assert!(rows.eq(list(&opening["rows"]).iter().map(elements)), "{at}, leaf {index}");
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn hex(value: &Value) -> &str {
    value.as_str().unwrap().strip_prefix("0x").unwrap()
}

fn bytes(value: &Value) -> Vec<u8> {
    let hex = hex(value);
    (0..hex.len()).step_by(2).map(|i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap()).collect()
}

fn element(value: &Value) -> BigUint {
    BigUint::from_bytes_be(&bytes(value))
}

fn elements(value: &Value) -> Vec<BigUint> {
    list(value).iter().map(element).collect()
}

fn matrix(value: &Value) -> Vec<Vec<BigUint>> {
    let values = elements(&value["values"]);
    let rows: Vec<_> = values.chunks(number(&value["width"])).map(<[_]>::to_vec).collect();
    assert_eq!(rows.len(), number(&value["height"]));
    rows
}

/// The files write an element big-endian at its full width, and a byte digest in order.
fn digest(model: &Model, value: &Value) -> Vec<u8> {
    match value {
        Value::Array(lanes) => lanes.iter().flat_map(|lane| digest(model, lane)).collect(),
        _ if model.width().is_some() => bytes(value).into_iter().rev().collect(),
        _ => bytes(value),
    }
}
