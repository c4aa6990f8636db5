//! Recursive proofs of statements. Few queries keep them quick.

use seastack::ErrorKind;
use seastack_circuits::{Claim, Prover, Statement, TableSize, Verifier};

use crate::{chain, named, refusal};

#[allow(dead_code, reason = "its `main` reads the command line")]
#[path = "../../examples/join.rs"]
mod example;

#[allow(dead_code, reason = "its `main` only calls the rest")]
#[path = "../../examples/segments.rs"]
mod segments;

pub fn quick(name: &str) -> Prover {
    Prover::new().commit_hash(named(name)).log_blowup(2).queries(3)
}

#[test]
fn a_factorial_is_exact() {
    let result = |n| match quick("blake3").factorial(n).unwrap() {
        proven if proven.statement.check(&proven.proof, 0).is_ok() => proven.statement.to_json(),
        _ => panic!("{n}"),
    };
    assert!(result(1).ends_with(r#""factorial":{"n":1,"result":"1"}}"#));
    assert!(
        result(57).contains(
            "40526919504877216755680601905432322134980384796226602145184481280000000000000"
        )
    );
    assert!(quick("blake3").factorial(58).is_err());
}

#[test]
fn a_recursive_proof_proves_the_same_statement_and_no_other() {
    let (prover, inner) = (quick("blake3"), quick("blake3").factorial(5).unwrap());
    assert!((25_000..40_000).contains(&inner.proof.len()), "{}", inner.proof.len());
    let outer = prover.recurse(&inner.statement, &inner.proof).unwrap();
    assert_eq!(outer.statement, inner.statement);
    assert_eq!(outer.statement.check(&outer.proof, 0).unwrap(), outer.bits);
    assert!(outer.tables.iter().map(TableSize::cost).sum::<u64>() < 300_000_000);
    assert!(refusal(&outer.statement, &outer.proof).contains("fewer than 100"));

    let limited = |verifier: Verifier| {
        verifier.security(0).check(&outer.statement, &outer.proof).unwrap_err().to_string()
    };
    assert_eq!(limited(Verifier::new().max_levels(1)), "it has 2 levels, more than 1");
    assert!(limited(Verifier::new().memory_limit(1 << 20)).contains("GiB of memory"));

    let claim = Claim::Factorial { n: 5, result: 121u64.into() };
    let false_statement = Statement::new(claim, named("blake3")).unwrap();
    assert!(false_statement.check(&outer.proof, 0).is_err());
    let error = prover.recurse(&false_statement, &inner.proof).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidProof);
}

#[test]
fn it_verifies_its_own_proofs_and_is_as_strong_as_its_weakest_level() {
    let prover = quick("sp1");
    let inner = chain(prover, "sp1", 100);
    let first = prover.recurse(&inner.statement, &inner.proof).unwrap();
    assert!(first.proof == prover.recurse(&inner.statement, &inner.proof).unwrap().proof);
    let second = Prover::new().recurse(&first.statement, &first.proof).unwrap();
    assert!(second.statement.check(&second.proof, 0).unwrap() <= inner.bits);

    // The file says that the first level had more queries than its circuit checked.
    let mut boastful = second.proof.clone();
    boastful[14 + 4 + 2 + 2 * 18 + 4] += 1;
    assert_eq!(second.statement.check(&boastful, 0).unwrap_err().kind(), ErrorKind::InvalidProof);
}

#[test]
fn no_table_of_another_hash_is_in_the_circuit() {
    for (name, table) in [
        ("plonky2", "poseidon-goldilocks-t12-plonky2"),
        ("monolith-goldilocks-t12-plonky3", "monolith-goldilocks-t12-plonky3"),
        ("keccak256", "keccak-f"),
    ] {
        let inner = chain(quick(name), "miden", 8);
        let tables = Prover::new().size_recursion(&inner.statement, &inner.proof).unwrap();
        let gates = ["public values", "arithmetic", "calls", "path steps", "bytes", "fixed"];
        let others =
            tables.iter().map(|table| &table.name).filter(|name| !gates.contains(&&name[..]));
        assert_eq!(others.collect::<Vec<_>>(), [table]);
    }
    let inner = chain(quick("rpo"), "miden", 8);
    let error = Prover::new().recurse(&inner.statement, &inner.proof).unwrap_err();
    assert!(error.to_string().contains("has no circuit"));
}

/// A verifier works out a recursive proof's widths from its hash alone, so each kind of hash must pass.
#[test]
fn recursive_proofs_verify_with_each_kind_of_table() {
    for name in
        ["tip5", "monolith-goldilocks-t8-plonky3", "blake3-koalabear", "keccak256-koalabear"]
    {
        let claim = if name.ends_with("koalabear") { "sp1" } else { "miden" };
        let inner = chain(quick(name).queries(1), claim, 1);
        let prover = quick(name).log_blowup(1).queries(1);
        let outer = prover.recurse(&inner.statement, &inner.proof).unwrap();
        assert_eq!(outer.statement.check(&outer.proof, 0).unwrap(), outer.bits, "{name}");
    }
}

#[test]
fn four_leaves_join_in_two_levels() {
    example::join(quick("poseidon2-goldilocks-t12-plonky3").queries(2)).unwrap();
}

#[test]
fn segments_join_under_logic_of_their_own() {
    segments::join_segments(quick("poseidon2-babybear-t16-plonky3")).unwrap();
}
