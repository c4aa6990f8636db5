//! Matrices as `.npy` and `.bin`.

#![no_main]

use seastack::{Hash, MatrixReader, Tree};
use seastack_fuzz::{limit_allocations, with_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    limit_allocations(input);
    let hash = Hash::named("blake3-goldilocks").unwrap();
    for suffix in [".npy", ".bin"] {
        let reader = MatrixReader::new(hash).default_width(2);
        let _ = with_file(suffix, input, |path| Tree::commit(hash, [reader.open(path)?]).map(drop));
    }
});
