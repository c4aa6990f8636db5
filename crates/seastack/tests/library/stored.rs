//! Files of version 1, which every later release must open.

use std::fs;
use std::io::Cursor;

use seastack::field::{Field, KoalaBear};
use seastack::{Commitment, Matrix, Proof, TreeFile};
use seastack_core::{Blake3, compact};

fn path(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn read(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

/// The tree, and a proof that its commitment accepts.
fn load(kind: &str) -> (TreeFile, Proof) {
    let commitment =
        Commitment::from_json(&read(&format!("{kind}-v1.commitment.json"))[..]).unwrap();
    let proof = Proof::from_json(&read(&format!("{kind}-v1.proof.json"))[..]).unwrap();
    let tree = TreeFile::load(path(&format!("{kind}-v1.tree"))).unwrap();
    commitment.verify(&proof).unwrap();
    assert_eq!(tree.commitment(), &commitment);
    (tree, proof)
}

#[test]
fn those_of_matrices_open_and_verify() {
    let (tall, short): (Vec<u8>, _) = ((1..=10).collect(), [11u8, 12, 13]);
    let matrices = [Matrix::new(&tall, 2).unwrap(), Matrix::new(&short, 1).unwrap()];
    let (tree, proof) = load("matrices");
    assert_eq!(tree.open_matrices(&matrices, &[4]).unwrap(), proof);

    let (trusted, opening) = (read("matrices-v1.commitment.bin"), read("matrices-v1.proof.bin"));
    let (index, rows) = on_a_device(&trusted, &opening).unwrap();
    assert_eq!((index, rows.map(Some)), (4, [9, 10, 13].map(KoalaBear::new)));
}

fn on_a_device(trusted: &[u8], opening: &[u8]) -> Result<(u32, [KoalaBear; 3]), compact::Error> {
    use seastack_core::Mode;
    use seastack_core::compact::{Commitment, Modes};
    use seastack_core::permutation::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;

    let hash = Modes { leaf: Mode::padding_free(POSEIDON2), node: Mode::truncated(POSEIDON2) };
    let mut row = [Default::default(); 3];
    let index = Commitment::from_bytes(trusted)?.verify_rows(&hash, opening, &mut row)?;
    Ok((index, row))
}

#[test]
fn the_page_on_microcontrollers_quotes_that_function() {
    let mut page = include_str!("../../../../docs/embedded.md").lines();
    page.find(|&line| line == "```rust").unwrap();
    for line in page.take_while(|&line| line != "```") {
        assert!(include_str!("stored.rs").contains(line), "{line}");
    }
}

#[test]
fn those_of_a_file_open_and_verify() {
    let (tree, proof) = load("file");
    assert_eq!(tree.open_bytes(Cursor::new([b'a'; 2050]), &[2]).unwrap(), proof);

    let (trusted, opening) = (read("file-v1.commitment.bin"), read("file-v1.proof.bin"));
    let commitment = compact::Commitment::from_bytes(&trusted).unwrap();
    assert_eq!(commitment.verify_chunk(&Blake3::PLAIN, &opening), Ok((2, &b"aa"[..])));
}
