//! A proof over binary fields, of a chain whose length the first byte chooses. With so few queries a forgery may pass
//! by chance, so only crashes count. The target `stark` has such proofs under every kind of statement.

#![no_main]

use seastack_binary::{Claim, Hash, Verifier};
use seastack_core::Blake3;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    seastack_fuzz::limit_allocations(input);
    let Some((&size, proof)) = input.split_first() else { return };
    let (start, count) = ([0; 32], u64::from(size % 8 + 1) << (size / 8));
    let claim = Claim::Chain { start, count, end: Blake3::PLAIN.hash(&start) };
    // With this context a seed from the command verifies, so a change to it reaches the last checks.
    let verifier = Verifier::new().security(0).context(b"blake3-goldilocks blake3 ");
    let _ = verifier.check(Hash::BLAKE3, claim, proof);
});
