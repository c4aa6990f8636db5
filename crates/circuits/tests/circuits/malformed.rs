//! No file passes but the proof, and none makes the verifier panic.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use seastack::ErrorKind;
use seastack_circuits::{Proven, Prover, System};

use crate::{chain, refusal};

const HEADER: usize = 14 + 4 + 4 + 16;

/// What `check` says if it has had to catch a panic.
const CAUGHT: &str = "it is malformed";

const SYSTEMS: [System; 2] = [System::Fri, System::Whir];

#[test]
fn changed_bytes() {
    for system in SYSTEMS {
        let proven = chain(Prover::new().system(system).security(8), "sp1", 40);
        let (mut rng, length) = (SmallRng::seed_from_u64(7), proven.proof.len());
        // The commitments and the lengths of most lists lie near the two ends.
        let places: Vec<usize> = (0..200).map(|_| rng.random_range(0..length)).collect();
        for place in (0..HEADER + 120).chain(length - 60..length).chain(places) {
            let mut proof = proven.proof.clone();
            proof[place] ^= if rng.random() { 1 } else { rng.random_range(1..=255) };
            let error = proven.statement.check(&proof, 0).expect_err(&format!("byte {place}"));
            assert_ne!(error.to_string(), CAUGHT, "byte {place}");
        }
    }
}

#[test]
fn cut_or_lengthened() {
    for system in SYSTEMS {
        let Proven { statement, proof, .. } = &chain(Prover::new().system(system), "sp1", 40);
        for length in (14..HEADER + 40).chain([proof.len() / 2, proof.len() - 1]) {
            assert_eq!(refusal(statement, &proof[..length]), "the file is truncated");
        }
        assert_eq!(
            refusal(statement, &[proof, &[0][..]].concat()),
            "the file goes on after the proof"
        );
    }
}

#[test]
fn a_file_cannot_ask_for_unbounded_work() {
    let [by_fri, by_whir] = SYSTEMS.map(|system| chain(Prover::new().system(system), "sp1", 1));
    let statement = &by_fri.statement;
    let long = [&by_fri.proof[..], &vec![0; 16 << 20]].concat();
    assert_eq!(refusal(statement, &long), "the file is too long for this statement");
    // A list that claims 2^63 items must not be allocated.
    let endless = [&by_fri.proof[..HEADER], &[1], &[0xff; 8], &[0x7f]].concat();
    assert_eq!(refusal(statement, &endless), "the file is truncated");

    // The queries are the second of FRI's numbers, and the sixth of WHIR's.
    for (mut proof, number, complaint) in [
        (by_fri.proof, 1, "513 queries are too many"),
        (by_whir.proof, 5, "the number of queries is 513, but must be from 1 to 512"),
    ] {
        proof[HEADER - 16 + 2 * number..][..2].copy_from_slice(&513u16.to_le_bytes());
        assert_eq!(refusal(statement, &proof), complaint);
    }
}

#[test]
fn another_kind_of_file_is_bad_input() {
    let proven = chain(Prover::new().security(8), "sp1", 1);
    let mut later = proven.proof.clone();
    later[14] = 5;
    for (file, cause) in [
        (&[][..], "the file is empty"),
        (proven.statement.to_json().as_bytes(), "not a proof from `seastack prove`"),
        (&later, "format version 5"),
    ] {
        let error = proven.statement.check(file, 0).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}
