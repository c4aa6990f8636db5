//! Statements as JSON, and a stored proof that every release must accept.

use seastack::{ErrorKind, Matrix, Tree};
use seastack_circuits::{Claim, OpenedRows, Statement};

use crate::named;

const STORED: [(&str, &[u8]); 3] = [
    (include_str!("../stored/chain-v1.json"), include_bytes!("../stored/chain-v1.proof")),
    (include_str!("../stored/membership-v1.json"), include_bytes!("../stored/membership-v1.proof")),
    (include_str!("../stored/recursion-v1.json"), include_bytes!("../stored/recursion-v1.proof")),
];

/// They have few queries, to keep them small.
#[test]
fn proofs_of_version_1_verify() {
    for (json, proof) in STORED {
        let statement = Statement::from_json(json.as_bytes()).unwrap();
        assert_eq!(statement.to_json(), json.trim_end());
        statement.check(proof, 1).unwrap();
    }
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
    let (chain, membership) =
        (STORED[0].0, &Statement::new(claim, named("blake3")).unwrap().to_json()[..]);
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
