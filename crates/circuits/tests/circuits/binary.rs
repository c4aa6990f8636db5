//! Statements that are proved over binary fields. The protocol's own forgeries are in `seastack-binary`.

use std::io::Cursor;

use seastack::{Committer, ErrorKind, Matrix, Tree};
use seastack_circuits::{Claim, Proven, Prover, Statement, System, Verifier};

use crate::{accept, chain, digest, named, refusal};

fn of_matrices(
    name: &str,
    sizes: &[(usize, usize)],
    cap_height: usize,
    indices: &[usize],
) -> Proven {
    let values: Vec<u32> = (0..1 << 15).collect();
    let matrix = |&(height, width): &(usize, usize)| {
        Matrix::new(&values[width..][..height * width], width).unwrap()
    };
    let tree = Committer::new(named(name)).cap_height(cap_height);
    let tree = tree.build_tree(sizes.iter().map(matrix).collect::<Vec<_>>()).unwrap();
    Prover::new().membership(tree.commitment(), &tree.open(indices).unwrap()).unwrap()
}

fn of_file(prover: Prover, name: &str, len: usize, indices: &[usize]) -> seastack::Result<Proven> {
    let (bytes, folder): (Vec<u8>, _) =
        ((0..len).map(|i| (i % 251) as u8).collect(), tempfile::tempdir().unwrap());
    let path = folder.path().join("tree");
    let commitment = Committer::new(named(name))
        .write_tree(&mut std::fs::File::create(&path).unwrap())
        .commit_bytes(&bytes[..])?;
    prover.membership(
        &commitment,
        &seastack::TreeFile::load(&path)?.open_bytes(Cursor::new(bytes), indices)?,
    )
}

/// The same statement, with a change to its JSON.
fn changed(proven: &Proven, from: &str, to: &str) -> seastack::Result<Statement> {
    let json = proven.statement.to_json();
    assert!(json.contains(from), "{from} in {json}");
    Statement::from_json(json.replacen(from, to, 1).as_bytes())
}

#[test]
fn chains_have_the_statements_of_the_other_systems() {
    for name in ["blake3", "sha256", "keccak256", "sha3-256", "blake3-koalabear"] {
        let (hash, proven) = (named(name), chain(Prover::new(), name, 3));
        assert_eq!(proven.system, System::Binary);
        accept(&proven);
        let end =
            (0..3).try_fold(digest(hash, 1), |it, _| hash.hash_bytes(it.as_le_bytes())).unwrap();
        let claim = Claim::Chain { hash, count: 3, start: digest(hash, 1), end };
        assert_eq!(proven.statement, Statement::new(claim, named("blake3")).unwrap());
    }
}

#[test]
fn a_chain_serves_no_other_statement() {
    let proven = chain(Prover::new(), "blake3", 20);
    for (from, to) in [
        ("\"count\":20", "\"count\":21"),
        ("\"count\":20", "\"count\":18446744073709551615"),
        ("\"start\":\"0x01", "\"start\":\"0x02"),
        ("\"hash\":\"blake3\"", "\"hash\":\"blake3-goldilocks\""),
        ("\"hash\":\"blake3\"", "\"hash\":\"sha256\""),
        ("blake3-goldilocks", "blake3-koalabear"),
        ("blake3-goldilocks", "keccak256-goldilocks"),
    ] {
        refusal(&changed(&proven, from, to).unwrap(), &proven.proof);
    }
    refusal(&chain(Prover::new(), "sp1", 20).statement, &proven.proof);
    for length in [18, 30, 40, 100, proven.proof.len() - 1] {
        refusal(&proven.statement, &proven.proof[..length]);
    }
    let by_fri = chain(Prover::new().system(System::Fri).queries(2), "blake3", 1);
    assert!(
        refusal(&chain(Prover::new(), "sha256", 1).statement, &by_fri.proof)
            .contains("a proof of tables")
    );
}

/// Paths that share a node share its hash, and rows that enter above the leaves take one more.
#[test]
fn any_shape_of_tree() {
    for (proven, hashes) in [
        (of_matrices("blake3-koalabear", &[(1, 1)], 0, &[0]), 1),
        (of_matrices("blake3-babybear", &[(8, 300), (8, 1)], 3, &[3, 4]), 1),
        (of_matrices("blake3-mersenne31", &[(16, 2)], 0, &(0..16).collect::<Vec<_>>()), 15),
        (of_matrices("blake3-goldilocks", &[(4, 5), (100, 9), (1, 1)], 0, &[99]), 9),
        (of_matrices("keccak256-goldilocks", &[(3, 5000)], 0, &[2]), 2),
        (of_matrices("keccakf-koalabear", &[(37, 30), (5, 2), (37, 1)], 2, &[0, 1, 2, 20, 36]), 16),
    ] {
        assert_eq!((proven.system, proven.tables[0].height), (System::Binary, hashes));
        accept(&proven);
    }
}

#[test]
fn membership_serves_no_other_statement() {
    let proven = of_matrices("blake3-koalabear", &[(13, 3), (4, 2)], 1, &[4, 5, 12]);
    accept(&proven);
    for (from, to) in [
        ("\"index\":4", "\"index\":3"),
        ("\"index\":12", "\"index\":11"),
        ("0x0000000f", "0x00000001"),
        ("\"height\":13", "\"height\":14"),
    ] {
        refusal(&changed(&proven, from, to).unwrap(), &proven.proof);
    }
    // Leaves 4 and 5 share a row of the shorter matrix, and only the first copy is hashed.
    let Claim::Membership { commitment, mut openings } = proven.statement.claim().clone() else {
        panic!()
    };
    openings[1].rows[1][0] = 0u64.into();
    let statement =
        Statement::new(Claim::Membership { commitment, openings }, named("blake3")).unwrap();
    assert_eq!(refusal(&statement, &proven.proof), "two openings disagree about row 1 of matrix 2");

    let trees = [1, 2].map(|it| {
        Tree::commit(named("blake3-koalabear"), [Matrix::new(&[it, 7u32], 1).unwrap()])
            .map(|tree| (tree.commitment().clone(), tree.open(&[1]).unwrap()))
            .unwrap()
    });
    assert_eq!(
        Prover::new().membership(&trees[0].0, &trees[1].1).unwrap_err().kind(),
        ErrorKind::InvalidProof
    );
}

#[test]
fn chunks_of_files() {
    for name in ["sha256", "blake3", "keccak256", "sha3-256", "keccakf-goldilocks"] {
        for (len, indices) in [(0, &[0][..]), (1024, &[0]), (5000, &[1, 4])] {
            let proven = of_file(Prover::new(), name, len, indices).unwrap();
            accept(&proven);
            proven
                .statement
                .check_is_about(proven.statement.claim().commitment().unwrap())
                .unwrap();
        }
    }
    let proven = of_file(Prover::new(), "sha256", 5000, &[1, 4]).unwrap();
    for (from, to) in [("\"index\":1", "\"index\":2"), ("\"chunk\":\"0x14", "\"chunk\":\"0x15")] {
        refusal(&changed(&proven, from, to).unwrap(), &proven.proof);
    }
    let mut other_top = proven.proof.clone();
    other_top[18] ^= 1;
    assert_eq!(refusal(&proven.statement, &other_top), "its top node does not lead to the root");
    assert_eq!(refusal(&proven.statement, &proven.proof[..40]), "the file is truncated");
    for (from, to, cause) in [
        ("\"chunk\":\"0x14", "\"chunk\":\"0x", "chunk 1 has 1023 bytes, not 1024"),
        ("\"chunk\":\"0x14", "\"chunk\":\"0x1", "openings[0]: "),
        ("\"index\":4", "\"index\":5", "index 5 is not below the height, 5"),
        ("\"index\":4", "\"index\":1", "ascending indices"),
        ("\"index\":4", "\"index\":4,\"rows\":[]", "needs \"chunk\" and no \"rows\""),
    ] {
        let error = changed(&proven, from, to).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn auto_leaves_for_a_prime_field_when_it_is_asked_for_or_needed() {
    let new = Prover::new;
    for (prover, system) in [
        (new().security(115), System::Binary),
        (new().security(123), System::Fri),
        (new().commit_hash(named("blake3-koalabear")), System::Fri),
        (new().commit_hash(named("blake3-koalabear")).system(System::Binary), System::Binary),
    ] {
        let proven = chain(prover, "blake3", 2);
        assert_eq!(proven.system, system);
        accept(&proven);
    }
}

#[test]
fn what_the_system_cannot_do_is_refused_with_its_cause() {
    let (new, binary) = (Prover::new, Prover::new().system(System::Binary));
    let proven = chain(new(), "blake3", 1);
    let (statement, proof) = (&proven.statement, &proven.proof[..]);
    let of_chain = |prover: Prover, name| prover.chain_from_zeros(named(name), 1000).unwrap_err();
    let sha256 = chain(new(), "sha256", 1).statement.claim().clone();
    for (error, cause) in [
        (of_chain(binary, "sp1"), "proves only chains and membership, with BLAKE3"),
        (binary.factorial(5).unwrap_err(), "proves only chains and membership"),
        (binary.recurse(statement, proof).unwrap_err(), "proves only chains and membership"),
        (
            of_chain(binary.commit_hash(named("keccak256")), "blake3"),
            "commits with blake3, not keccak256",
        ),
        (
            of_chain(binary.security(123), "blake3"),
            "proven bits with up to 16 bits of proof of work, not 123",
        ),
        (of_chain(new().security(123), "sha256"), "over GF(2^128) this claim reaches"),
        (
            of_chain(new().system(System::Whir), "sha256"),
            "sha256 is proved only by the binary system",
        ),
        (
            of_chain(new().commit_hash(named("sp1")), "sha256"),
            "sha256 is proved only by the binary system",
        ),
        (of_chain(new().commit_hash(named("sha256")), "sha256"), "which commits with plain blake3"),
        (of_chain(new().memory_limit(1 << 20), "sha256"), "GiB of memory"),
        (
            of_file(new().system(System::Fri), "blake3", 9, &[0]).unwrap_err(),
            "in a file is proved only by the binary",
        ),
        (of_file(new(), "sp1", 9, &[0]).unwrap_err(), "the commitment is to a file"),
        (new().recurse(statement, proof).unwrap_err(), "no recursion takes it"),
        (Verifier::new().check_and_keep_key(statement, proof).unwrap_err(), "has no key"),
        (Verifier::new().check_with_key(statement, proof, b"").unwrap_err(), "has no key"),
        (
            Statement::new(Claim::All(vec![sha256; 2]), named("blake3")).unwrap_err(),
            "claim 1: sha256",
        ),
    ] {
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}
