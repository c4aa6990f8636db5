//! Runs leanMultisig's known answers through verification, the readers and aggregation.
//!
//! The file lies in this folder, or in the one that `SEASTACK_VECTORS` names, taken from the root of the
//! workspace if relative. An unknown section fails the run.

use std::path::Path;
use std::{env, fs};

use seastack_core::field::Field;
use seastack_xmss::{Aggregator, Group, KoalaBear, Rejection, Signature, Signed, Verifier};
use serde_json::{Value, json};

fn file() -> Value {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = env::var_os("SEASTACK_VECTORS");
    let folder = folder.map_or(own.join("tests/vectors"), |to| own.join("../..").join(to));
    let path = folder.join("xmss-koalabear-leanmultisig.json");
    let bytes = fs::read(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    serde_json::from_slice(&bytes).unwrap()
}

fn cases(section: &str) -> Vec<Value> {
    let cases = file()[section].as_array().unwrap().clone();
    assert!(!cases.is_empty(), "{section} has no cases");
    cases
}

/// A case has the members of a signature's file.
fn read(case: &Value) -> seastack::Result<Signed> {
    let mut document = json!({ "format": "seastack-xmss-signature", "version": 1 });
    for member in ["public_key", "slot", "message", "signature"] {
        document[member] = case[member].clone();
    }
    Signed::from_json(document.to_string().as_bytes())
}

fn verify(signed: &Signed) -> Result<(), Rejection> {
    signed.public_key.verify(signed.slot, &signed.message, &signed.signature)
}

#[test]
fn the_file_is_of_this_scheme() {
    let mut file = file();
    let file = file.as_object_mut().unwrap();
    for known in ["instance", "source", "obtained", "modes", "valid", "invalid", "signer_set"] {
        file.remove(known);
    }
    let parameters = json!({
        "field": "koalabear", "modulus": "0x7f000001", "t": 16,
        "chains": 42, "chain_length": 8, "target_sum": 184, "tree_height": 32,
    });
    assert_eq!(Some(&*file), parameters.as_object());
}

#[test]
fn valid_signatures_verify_and_aggregate() {
    let (aggregator, verifier) =
        (Aggregator::new().security(10).max_grinding(0), Verifier::new().security(10));
    for case in cases("valid") {
        let signed = read(&case).unwrap();
        assert_eq!(verify(&signed), Ok(()), "{}", case["note"]);
        let written: Value = serde_json::from_str(&signed.to_json()).unwrap();
        assert_eq!(written["signature"], case["signature"]);
        assert_eq!(
            Signature::from_bytes(&signed.signature.to_bytes()).as_ref(),
            Ok(&signed.signature)
        );
        let Signed { public_key, slot, message, signature } = signed;
        let aggregate = aggregator.aggregate(slot, &message, &[(public_key, signature)]).unwrap();
        verifier.check(&aggregate.statement, &aggregate.proof).unwrap();
    }
}

#[test]
fn invalid_signatures_fail_for_their_reason() {
    for case in cases("invalid") {
        let reason = match read(&case).as_ref().map(verify) {
            Ok(Err(Rejection::EncodingAbort)) => "encoding_abort",
            Ok(Err(Rejection::EncodingSum)) => "encoding_sum",
            Ok(Err(Rejection::Root)) => "root",
            Err(error) if error.to_string().starts_with("path: it has") => "path_length",
            other => panic!("{}: {other:?}", case["note"]),
        };
        assert_eq!(reason, case["reason"], "{}", case["note"]);
    }
}

#[test]
fn keys_sort_and_hash_alike() {
    let valid = cases("valid");
    for case in cases("signer_set") {
        let numbers: Vec<usize> = serde_json::from_value(case["sorted_cases"].clone()).unwrap();
        let signed: Vec<_> = numbers.iter().map(|&number| read(&valid[number]).unwrap()).collect();
        let sorted: Vec<_> = signed.iter().map(|it| it.public_key).collect();
        let reversed: Vec<_> = sorted.iter().rev().copied().collect();
        let group = Group::new(signed[0].slot, signed[0].message, &reversed).unwrap();
        assert_eq!(group.keys(), sorted);
        let element = |text: &Value| KoalaBear::from_uint(text.as_str()?.parse().ok()?);
        let expected: Option<Vec<_>> =
            case["keys_hash"].as_array().unwrap().iter().map(element).collect();
        assert_eq!(Some(group.keys_hash().to_vec()), expected);
    }
}
