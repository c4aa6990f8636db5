//! Matrices and leaves as text or JSON.

#![no_main]

use seastack::membership::{LeafReader, NodeHash};
use seastack::{Hash, MatrixReader, Tree};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    seastack_fuzz::limit_allocations(input);
    let (words, circom) =
        (Hash::named("blake3-koalabear").unwrap(), Hash::named("circom").unwrap());
    if let Ok(matrix) = MatrixReader::new(words).read_text(input, "input") {
        Tree::commit(words, [matrix]).unwrap();
    }
    let _ = MatrixReader::new(circom).skip_lines(1).width(2).read_text(input, "input");
    let circom = NodeHash::new(circom).unwrap();
    let _ = LeafReader::new(&circom).read(input, "input");
    let _ = LeafReader::new(&circom).pairs(&["key", "value"]).read(input, "input");
});
