//! Proofs of Merkle openings.

use seastack::{Committer, Matrix, Tree};
use seastack_circuits::{Claim, OpenedRows, Proven, Prover, Statement, System};

use crate::{accept, named, refusal};

fn prove(
    name: &str,
    sizes: &[(usize, usize)],
    cap_height: usize,
    indices: &[usize],
) -> seastack::Result<Proven> {
    let values: Vec<u32> = (0..1 << 14).collect();
    let matrices =
        sizes.iter().map(|&(height, width)| Matrix::new(&values[..height * width], width).unwrap());
    let tree = Committer::new(named(name))
        .cap_height(cap_height)
        .build_tree(matrices.collect::<Vec<_>>())?;
    let system =
        if named(name).info().digest_elements.is_some() { System::Auto } else { System::Fri };
    Prover::new().system(system).membership(tree.commitment(), &tree.open(indices)?)
}

#[test]
fn any_shape_of_tree() {
    accept(&prove("sp1", &[(1, 1)], 0, &[0]).unwrap());
    accept(&prove("leanmultisig", &[(37, 30), (5, 2), (37, 1)], 2, &[0, 1, 2, 20, 36]).unwrap());
    accept(&prove("monolith-goldilocks-t8-zoo", &[(4, 5), (100, 9), (1, 1)], 0, &[99]).unwrap());
    accept(&prove("blake3-koalabear", &[(8, 300), (8, 1)], 3, &[3, 4]).unwrap());
    accept(&prove("keccak256-goldilocks", &[(3, 20)], 0, &[2]).unwrap());
}

/// These statements have the same AIRs, and differ only in their preprocessed columns.
#[test]
fn a_proof_made_with_another_key_is_refused() {
    let proven = prove("sp1", &[(16, 3)], 1, &[5, 9]).unwrap();
    let Claim::Membership { commitment, openings } = proven.statement.claim() else { panic!() };
    let changes: [fn(&mut Vec<OpenedRows>); 4] = [
        |openings| openings[0].index = 4,
        |openings| openings[1].index = 8 + 2,
        |openings| openings[1].rows[0][2] = 0u64.into(),
        |openings| openings.truncate(1),
    ];
    for change in changes {
        let (commitment, mut openings) = (commitment.clone(), openings.clone());
        change(&mut openings);
        let statement = Statement::new(Claim::Membership { commitment, openings }, named("blake3"));
        refusal(&statement.unwrap(), &proven.proof);
    }
    let of_another_tree = prove("sp1", &[(15, 3)], 1, &[5, 9]).unwrap();
    accept(&of_another_tree);
    refusal(&proven.statement, &of_another_tree.proof);
}

#[test]
fn what_has_no_circuit_is_refused() {
    let error = |result: seastack::Result<Proven>| result.unwrap_err().to_string();
    assert!(error(prove("rpo", &[(4, 2)], 0, &[0])).contains("has no circuit"));
    assert!(error(prove("sp1", &[(2, 4097)], 0, &[0])).contains("have 16388 bytes"));

    assert!(
        error(prove("keccak256-goldilocks", &[(2, 2048)], 0, &[0])).contains("1 to 8192 columns")
    );

    let values: Vec<u32> = (0..8).collect();
    let [tree, other] = [0, 1]
        .map(|i| Tree::commit(named("sp1"), [Matrix::new(&values[i..i + 4], 1).unwrap()]).unwrap());
    let proof = other.open(&[1]).unwrap();
    assert!(
        error(Prover::new().membership(tree.commitment(), &proof))
            .contains("do not lead to the commitment")
    );

    let commitment = Committer::new(named("sp1")).commit_bytes(&b"abc"[..]).unwrap();
    let claim =
        Claim::Membership { commitment, openings: vec![OpenedRows { index: 0, rows: vec![] }] };
    assert!(
        Statement::new(claim, named("blake3")).unwrap_err().to_string().contains("is to a file")
    );
}
