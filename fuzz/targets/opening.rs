//! A commitment and its proof, as JSON and in the compact form; and a part of a commitment.

#![no_main]

use seastack::compact::{self, Modes};
use seastack::mode::Mode;
use seastack::permutation::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack::{Commitment, Part, Proof};
use seastack_core::Blake3;
use seastack_fuzz::{limit_allocations, stored, two_files};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    limit_allocations(input);
    json(input);
    compact(input);
    if let Ok(part) = Part::from_json(input) {
        assert_eq!(Part::from_json(part.to_json().as_bytes()).unwrap(), part);
    }
});

fn json(input: &[u8]) {
    let (commitment, proof) = two_files(input);
    let (Ok(commitment), Ok(proof)) = (Commitment::from_json(commitment), Proof::from_json(proof))
    else {
        return;
    };
    assert_eq!(Commitment::from_json(commitment.to_json().as_bytes()).unwrap(), commitment);
    assert_eq!(Proof::from_json(proof.to_json().as_bytes()).unwrap(), proof);
    let _ = (commitment.to_compact(), commitment.compact_openings(&proof));
    if commitment.verify(&proof).is_ok() && commitment.byte_length().is_some() {
        assert_eq!(proof, Proof::from_json(stored!("seastack", "file-v1.proof.json")).unwrap());
    }
}

/// The first byte is the length of the commitment.
fn compact(input: &[u8]) {
    let Some((&length, rest)) = input.split_first() else { return };
    let Some((commitment, opening)) = rest.split_at_checked(length.into()) else { return };
    let Ok(commitment) = compact::Commitment::from_bytes(commitment) else { return };
    if let Ok(opened) = commitment.verify_chunk(&Blake3::PLAIN, opening) {
        assert_eq!(opened, (2, &b"aa"[..]));
    }
    let hash = Modes { leaf: Mode::padding_free(POSEIDON2), node: Mode::truncated(POSEIDON2) };
    let width: u64 = commitment.matrices().map(|(_, width)| u64::from(width)).sum();
    let _ = commitment.verify_rows(
        &hash,
        opening,
        &mut vec![Default::default(); width.min(99) as usize],
    );
}
