//! A statement and its STARK. With so few queries a forgery may pass by chance, so only crashes count.

#![no_main]

use seastack_circuits::{Statement, Verifier};

const MEMORY: u64 = 128 << 20;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    seastack_fuzz::limit_allocations(input);
    let (statement, proof) = seastack_fuzz::two_files(input);
    let Ok(statement) = Statement::from_json(statement) else { return };
    assert_eq!(Statement::from_json(statement.to_json().as_bytes()).unwrap(), statement);
    seastack_fuzz::limit_allocations_to(MEMORY as usize);
    let _ = Verifier::new().security(0).max_levels(2).memory_limit(MEMORY).check(&statement, proof);
});
