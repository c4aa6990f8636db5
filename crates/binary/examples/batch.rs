//! Proves a batch of independent compressions, and times it: `cargo run --release --example batch -- sha256 65536`.

use std::error::Error;
use std::time::Instant;

use seastack_binary::{Claim, Hash, Prover, Verifier};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (hash, input_bytes) = match arguments.next().as_deref() {
        None | Some("blake3") => (Hash::BLAKE3, 112),
        Some("blake2s") => (Hash::BLAKE2S, 112),
        Some("sha256") => (Hash::SHA256, 96),
        Some("keccak-f") => (Hash::KECCAK_F, 200),
        Some(other) => Err(format!("{other} is none of blake3, blake2s, sha256 and keccak-f"))?,
    };
    let count: usize = arguments.next().map_or(Ok(1 << 16), |it| it.parse())?;
    let byte = |index: usize| (index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
    let inputs = &(0..count * input_bytes).map(byte).collect::<Vec<_>>();

    for _ in 0..5 {
        let start = Instant::now();
        let (outputs, proof) = Prover::new().batch(hash, inputs)?;
        let proving = start.elapsed();
        let bits = Verifier::new().check(
            hash,
            Claim::Batch { inputs, outputs: &outputs },
            &proof.bytes,
        )?;
        let (checking, rate) = (start.elapsed() - proving, count as f64 / proving.as_secs_f64());
        println!(
            "{rate:.0} a second; {} bytes at {bits} bits; checked in {checking:.1?}",
            proof.bytes.len()
        );
    }
    Ok(())
}
