//! Joins of statements' proofs, and the keys that check them.

use seastack::{ErrorKind, Matrix, Tree};
use seastack_circuits::{Claim, Proven, Prover, Statement, Verifier};

use crate::recursion::quick;
use crate::{chain, digest, named};

const HASH: &str = "poseidon2-babybear-t16-plonky3";

fn join(first: &Proven, second: &Proven) -> seastack::Result<Proven> {
    quick(HASH).join([first, second].map(|it| (&it.statement, &it.proof[..])))
}

fn membership(value: u32) -> Proven {
    let values = [1, 2, 3, value];
    let tree = Tree::commit(named(HASH), [Matrix::new(&values, 1).unwrap()]).unwrap();
    quick(HASH).membership(tree.commitment(), &tree.open(&[3]).unwrap()).unwrap()
}

fn lenient() -> Verifier {
    Verifier::new().security(0)
}

#[test]
fn a_join_proves_each_claim_in_its_place_with_a_derived_key_or_a_stored_one() {
    let parts = [chain(quick(HASH), HASH, 9), membership(4), quick(HASH).factorial(6).unwrap()];
    let joined = join(&join(&parts[0], &parts[1]).unwrap(), &parts[2]).unwrap();
    let claims = parts.each_ref().map(|it| it.statement.claim().clone());
    assert_eq!(joined.statement.claim().parts(), claims);
    assert_eq!(
        Statement::from_json(joined.statement.to_json().as_bytes()).unwrap(),
        joined.statement
    );
    let (bits, key) = lenient().check_and_keep_key(&joined.statement, &joined.proof).unwrap();
    assert!(bits == joined.bits && parts.iter().all(|part| bits <= part.bits));
    // With no memory and no work, any key that it derived would be an error.
    let with_key = |statement: &Statement, proof: &[u8]| {
        lenient().memory_limit(0).max_work(0).check_with_key(statement, proof, &key)
    };
    assert_eq!(with_key(&joined.statement, &joined.proof).unwrap(), bits);

    let Claim::Chain { hash, count, start, end } = claims[0].clone() else { unreachable!() };
    let lies = [
        (0, Claim::Chain { hash, count: count + 1, start: start.clone(), end: end.clone() }),
        (0, Claim::Chain { hash, count, start: digest(hash, 2), end }),
        (0, Claim::Chain { hash, count, end: start.clone(), start }),
        (1, membership(5).statement.claim().clone()),
        (2, Claim::Factorial { n: 6, result: 721u64.into() }),
        (2, claims[0].clone()),
    ];
    let swapped = [1, 0, 2].map(|i| claims[i].clone()).to_vec();
    let changed = lies
        .into_iter()
        .map(|(place, lie)| [&claims[..place], &[lie], &claims[place + 1..]].concat());
    for claims in changed.chain([swapped, claims[..2].to_vec()]) {
        let statement = Statement::new(Claim::All(claims), named(HASH)).unwrap();
        for verdict in
            [lenient().check(&statement, &joined.proof), with_key(&statement, &joined.proof)]
        {
            assert_eq!(
                verdict.unwrap_err().kind(),
                ErrorKind::InvalidProof,
                "{}",
                statement.to_json()
            );
        }
    }
    // The header's word on each of the five proofs is held to the key too.
    for place in 20..20 + 5 * 18 {
        let mut proof = joined.proof.clone();
        proof[place] ^= 1;
        assert!(with_key(&joined.statement, &proof).is_err(), "byte {place}");
    }
}

#[test]
fn a_key_serves_other_public_values() {
    let [first, second] = [1, 2].map(|seed| {
        let inner = quick(HASH).chain(named(HASH), &digest(named(HASH), seed), 9).unwrap();
        quick(HASH).recurse(&inner.statement, &inner.proof).unwrap()
    });
    let (bits, key) = lenient().check_and_keep_key(&first.statement, &first.proof).unwrap();
    assert_eq!(lenient().check_with_key(&second.statement, &second.proof, &key).unwrap(), bits);
    assert!(lenient().check_with_key(&second.statement, &first.proof, &key).is_err());
}

/// A table of 8 rows never meets the factor 9, so it would let any result pass.
#[test]
fn the_key_of_a_factorial_is_refused_for_a_longer_one() {
    let [short, long] = [5, 9].map(|n| quick(HASH).factorial(n).unwrap());
    let outer = quick(HASH).recurse(&short.statement, &short.proof).unwrap();
    for proof in [&short.proof, &outer.proof] {
        let (_, key) = lenient().check_and_keep_key(&short.statement, proof).unwrap();
        let error = lenient().check_with_key(&long.statement, proof, &key).unwrap_err();
        assert!(error.to_string().contains("the key is for another statement"), "{error}");
    }
}

#[test]
fn proofs_that_cannot_be_joined_are_named() {
    let own = chain(quick(HASH), HASH, 1);
    let mut broken = own.clone();
    broken.proof.pop();
    let strong = Prover::new().commit_hash(named(HASH)).security(120).log_blowup(3);
    for (other, complaint) in [
        (chain(quick("blake3"), HASH, 1), "and the other with blake3-babybear"),
        (chain(strong, HASH, 1), "of degree 4 and the other of degree 5"),
        (broken, "the second proof: the file is truncated"),
    ] {
        let error = join(&own, &other).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }

    let (claim, foreign) =
        (own.statement.claim().clone(), chain(quick("sp1"), "sp1", 1).statement.claim().clone());
    for (claims, complaint) in [
        (vec![claim.clone()], "2 to 128 claims, not 1"),
        (vec![claim.clone(), Claim::All(vec![claim.clone(); 2])], "no list inside"),
        (vec![claim.clone(), Claim::Factorial { n: 0, result: 1u64.into() }], "claim 2: n is 0"),
        (vec![claim, foreign], "the proof is over koalabear"),
    ] {
        let error = Statement::new(Claim::All(claims), named("blake3")).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
