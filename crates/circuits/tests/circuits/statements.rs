//! Statements as JSON, and stored proofs that every release must accept.

use seastack::{ErrorKind, Matrix, Tree};
use seastack_circuits::{Claim, OpenedRows, Statement, Verifier};

use crate::named;
use crate::recursion::quick;

macro_rules! stored {
    ($($name:literal),*) => {[$((
        include_str!(concat!("../stored/", $name, ".json")),
        &include_bytes!(concat!("../stored/", $name, ".proof"))[..],
    )),*]};
}

/// They have few queries, to keep them small.
#[test]
fn proofs_of_each_version_verify() {
    let first =
        stored!("chain-v1", "membership-v1", "factorial-v1", "recursion-v1", "three-levels-v1");
    let later =
        stored!("chain-v2", "membership-v2", "join-v2", "chain-v3", "membership-v3", "join-v3");
    let binary = stored!("chain-v4", "membership-v4", "chunks-v4");
    for (json, proof) in first.into_iter().chain(later).chain(binary) {
        let statement = Statement::from_json(json.as_bytes()).unwrap();
        assert_eq!(statement.to_json(), json.trim_end());
        statement.check(proof, 1).unwrap();
    }
}

#[test]
fn a_stored_key_is_the_one_that_is_derived() {
    let keys: [&[u8]; 2] =
        [include_bytes!("../stored/join-v2.key"), include_bytes!("../stored/join-v3.key")];
    for ((json, proof), key) in stored!("join-v2", "join-v3").into_iter().zip(keys) {
        let (statement, verifier) =
            (Statement::from_json(json.as_bytes()).unwrap(), Verifier::new().security(1));
        assert!(verifier.check_and_keep_key(&statement, proof).unwrap().1 == key);
        verifier.check_with_key(&statement, proof, key).unwrap();
    }
}

#[test]
fn proofs_of_version_1_join_into_one_of_version_2() {
    let inner = stored!("membership-v1", "three-levels-v1")
        .map(|(json, proof)| (Statement::from_json(json.as_bytes()).unwrap(), proof));
    let joined =
        quick("sp1").join(inner.each_ref().map(|(statement, proof)| (statement, *proof))).unwrap();
    let verifier = Verifier::new().security(1);
    let (bits, mut key) = verifier.check_and_keep_key(&joined.statement, &joined.proof).unwrap();
    assert_eq!(verifier.check_with_key(&joined.statement, &joined.proof, &key).unwrap(), bits);
    // The security that it states is derived again too.
    key[18] += 1;
    assert_eq!(verifier.check_with_key(&joined.statement, &joined.proof, &key).unwrap(), bits);
    *key.last_mut().unwrap() ^= 1;
    assert!(verifier.check_with_key(&joined.statement, &joined.proof, &key).is_err());
}

#[test]
fn mistakes_are_named() {
    let values: Vec<u32> = (0..8).collect();
    let tree = Tree::commit(named("sp1"), [Matrix::new(&values, 2).unwrap()]).unwrap();
    let opening = |index| OpenedRows { index, rows: vec![vec![7u64.into(); 2]] };
    let claim = Claim::Membership {
        commitment: tree.commitment().clone(),
        openings: vec![opening(1), opening(2)],
    };
    let (chain, membership) = (
        include_str!("../stored/chain-v1.json"),
        &Statement::new(claim, named("blake3")).unwrap().to_json()[..],
    );
    for (json, from, to, cause) in [
        (chain, "seastack-statement", "seastack-proof", "its format is \"seastack-proof\""),
        (chain, "\"version\":1", "\"version\":2", "format version 2"),
        (chain, "\"count\":", "\"count\":-", "expected a whole number"),
        (chain, "\"count\"", "\"steps\"", "unknown field `steps`"),
        (chain, "\"hash\":\"", "\"hash\":\"x", "not the full name of a hash"),
        (chain, "\"end\":[\"0x", "\"end\":[\"0xffffffff", "end: "),
        (membership, "\"index\":2", "\"index\":1", "ascending indices"),
        (membership, "\"index\":2", "\"index\":4", "index 4 is not below the height, 4"),
        (membership, "\"0x00000007\",", "", "needs one row of each matrix's width"),
        (membership, "0x00000007", "0x7f000001", "not below the koalabear modulus"),
        (membership, "0x00000007", "seven", "openings[0]: rows[0]: \"seven\" is not an element"),
        (membership, "\"cap_height\":0", "\"cap_height\":9", "commitment: "),
    ] {
        assert!(json.contains(from), "{from}");
        let error = Statement::from_json(json.replacen(from, to, 1).as_bytes()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}
