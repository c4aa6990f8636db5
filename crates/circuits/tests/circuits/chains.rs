//! Proofs of hash chains.

use seastack_circuits::{Claim, Prover, Statement, System};

use crate::{accept, chain, digest, named, refusal};

#[test]
fn a_chain_ends_where_hashing_again_and_again_does() {
    for (name, count) in [
        ("poseidon2-koalabear-t16-plonky3", 1),
        ("poseidon2-goldilocks-t12-miden", 8),
        ("poseidon-koalabear-t24-plonky3", 9),
        ("plonky2", 100),
        ("leanmultisig", 17),
        ("monolith-goldilocks-t8-zoo", 33),
        ("tip5", 5),
        ("blake3-koalabear", 3),
        ("sha3-256", 11),
    ] {
        let system =
            if named(name).info().digest_elements.is_some() { System::Auto } else { System::Fri };
        let (hash, proven) = (named(name), chain(Prover::new().system(system), name, count));
        accept(&proven);
        let next = |digest: seastack::Digest, _| match digest.elements() {
            Some(it) if name == "leanmultisig" => hash.hash(&[it, vec![0u64.into(); 8]].concat()),
            Some(elements) => hash.hash_in_mode(hash.info().modes[0].name, &elements),
            None => hash.hash_bytes(digest.as_le_bytes()),
        };
        let (start, end) = (digest(hash, 1), (0..count).try_fold(digest(hash, 1), next).unwrap());
        assert_eq!(*proven.statement.claim(), Claim::Chain { hash, count, start, end });
    }
}

#[test]
fn a_proof_serves_no_other_statement() {
    let proven = chain(Prover::new(), "poseidon2-koalabear-t16-plonky3", 20);
    let Claim::Chain { hash, count, start, end } = proven.statement.claim().clone() else {
        panic!()
    };
    let (other, own) = (digest(hash, 2), proven.statement.commit_hash());
    for (hash, count, start, end, commit_hash) in [
        (named("sp1"), count, &start, &end, own),
        (hash, count + 1, &start, &end, own),
        (hash, count + 8, &start, &end, own),
        (hash, 1 << 20, &start, &end, own),
        (hash, count, &other, &end, own),
        (hash, count, &start, &other, own),
        (hash, count, &start, &end, named("keccak256")),
        (hash, count, &start, &end, hash),
    ] {
        let claim = Claim::Chain { hash, count, start: start.clone(), end: end.clone() };
        refusal(&Statement::new(claim, commit_hash).unwrap(), &proven.proof);
    }
    refusal(&chain(Prover::new(), "plonky2", 20).statement, &proven.proof);
}

#[test]
fn every_kind_of_digest_commits() {
    for commit_hash in ["plonky2", "keccak256", "keccakf-goldilocks", "tip5"] {
        accept(&chain(Prover::new().commit_hash(named(commit_hash)), "miden", 3));
    }
    let over_koalabear = chain(Prover::new().commit_hash(named("sp1")), "keccak256", 1);
    assert_eq!(over_koalabear.statement.commit_hash(), named("sp1"));
    accept(&over_koalabear);
}

#[test]
fn the_verifier_sets_the_security() {
    let weak = chain(Prover::new().security(60), "sp1", 100);
    assert_eq!(
        refusal(&weak.statement, &weak.proof),
        "it has 60 bits of security, fewer than 100; `--security 60` accepts it, as does \
         `Verifier::security(60)`"
    );
    assert_eq!(weak.statement.check(&weak.proof, 60).unwrap(), 60);

    for (name, bits) in [("sp1", 123), ("miden", 128)] {
        let strong = chain(Prover::new().security(bits).log_blowup(2), name, 100);
        assert_eq!(strong.statement.check(&strong.proof, bits).unwrap(), bits);
    }
}

#[test]
fn a_proof_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| chain(Prover::new(), "monolith-goldilocks-t12-plonky3", 3000).proof)
    };
    assert!(on(1) == on(5));
}

#[test]
fn what_cannot_be_proved_is_refused_beforehand() {
    let new = Prover::new;
    for (prover, name, count, cause) in [
        (new(), "sp1", 0, "at least one hash"),
        (new(), "sp1", u64::MAX, "has up to 8388608 hashes"),
        (new().system(System::Fri), "keccak256-koalabear", 1 << 19, "has up to 327680 hashes"),
        (new().memory_limit(1 << 30), "sp1", 1 << 22, "GiB of memory, and 1.0 GiB is available"),
        (new().system(System::Fri), "blake3", 1 << 31, "GiB of memory"),
        (new(), "blake3", 1 << 31, "has 1 to 67108864 hashes"),
        (
            new().system(System::Fri).memory_limit(u64::MAX),
            "blake3-koalabear",
            1 << 22,
            "more than the field koalabear can count",
        ),
        (
            new().system(System::Fri).memory_limit(u64::MAX).log_blowup(2),
            "sp1",
            1 << 23,
            "height is 23, but must be from 1 to 22",
        ),
        (new().security(129), "miden", 1, "the size of the digest allows 128"),
        (new().security(0), "miden", 1, "at least 1 bit"),
        (new().log_blowup(5), "miden", 1, "must be from 1 to 4"),
        (new(), "circom", 1, "has no circuit"),
        (new(), "keccakf-goldilocks", 1, "use keccak256"),
        (new().commit_hash(named("sp1")), "miden", 1, "is over goldilocks, but the commit hash"),
        (
            new().commit_hash(named("poseidon2-mersenne31-t16-plonky3")),
            "blake3",
            1,
            "is over mersenne31",
        ),
        (new().commit_hash(named("sha256")), "miden", 1, "cannot commit to field elements"),
    ] {
        let error =
            prover.chain(named(name), &digest(named(name), 1), count).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = new().chain(named("sp1"), &digest(named("miden"), 1), 1).unwrap_err();
    assert!(error.to_string().contains("is not a digest of"));
}

#[test]
fn a_chain_of_the_default_hash_is_that_of_its_name() {
    let (unnamed, by_name) = (seastack::Hash::default(), "poseidon2-koalabear-t16-plonky3");
    let proven = Prover::new().chain(unnamed, &digest(unnamed, 1), 3).unwrap();
    assert_eq!(proven.statement.to_json(), chain(Prover::new(), by_name, 3).statement.to_json());
    accept(&proven);
}
