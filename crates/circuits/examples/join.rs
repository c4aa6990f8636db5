//! Joins four proofs into one, in two levels.
//!
//! Usage: join [HASH [LOG_BLOWUP]], for a hash over Goldilocks.

use std::error::Error;
use std::time::Instant;

use p3_goldilocks::Goldilocks as F;
use seastack::Hash;
use seastack_circuits::recursion::{Key, Recursion};
use seastack_circuits::{Circuit, Hasher, Prover, Row, RowWires, TableSize};

type Extension = <F as seastack_plonky3::SmallField>::Extension;

/// The row's two inputs hash to the public digest.
struct Preimage(Hasher<F>);

impl Row<F> for Preimage {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let preimage = wires.inputs(2);
        for element in self.0.hash(wires, &preimage) {
            let expected = wires.public();
            wires.assert_zero(element - expected);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let hash = Hash::named(&arguments.next().unwrap_or("blake3".into()))?;
    let log_blowup = arguments.next().map_or(Ok(2), |text| text.parse())?;
    join(Prover::new().commit_hash(hash).log_blowup(log_blowup))
}

/// Proves and verifies with these settings at every level.
pub fn join(prover: Prover) -> Result<(), Box<dyn Error>> {
    let hash = Hash::named("poseidon2-goldilocks-t12-plonky3")?;
    let hasher = Hasher::new(hash)?;
    let circuit = Circuit::new(Preimage(hasher.clone()), 6, Vec::new())?;
    let key = Key::<F, Extension>::new(prover, circuit.airs(), circuit.log_heights())?;
    let (mut claims, mut leaves) = (Vec::new(), Vec::new());
    for preimage in [[1, 2], [3, 4], [5, 6], [7, 8]] {
        let digest = hasher.encode_digest(&hash.hash(&preimage)?);
        let traces = circuit.traces(&digest, &preimage.map(F::new).repeat(1 << 6))?;
        leaves.push(key.prove(circuit.airs(), &traces, &digest)?);
        claims.push(digest);
    }

    let pairs = Recursion::new(prover, &[&key, &key])?;
    let pair =
        |i: usize| pairs.prove(&[(&leaves[i], &claims[i]), (&leaves[i + 1], &claims[i + 1])]);
    let (left, right) = (pair(0)?, timed("level 1", &pairs, || pair(2))?);
    // A verifier works these out from the four claims.
    let digests =
        [pairs.digest(&[&claims[0], &claims[1]])?, pairs.digest(&[&claims[2], &claims[3]])?];

    let top = Recursion::new(prover, &[pairs.key()?; 2])?;
    top.key()?;
    let proof =
        timed("level 2", &top, || top.prove(&[(&left, &digests[0]), (&right, &digests[1])]))?;
    top.verify(&proof, &[&digests[0], &digests[1]])?;
    assert!(top.verify(&proof, &[&digests[1], &digests[0]]).is_err());
    let bytes = postcard::to_allocvec(&proof)?.len();
    println!("verified: {bytes} bytes, {} proven bits", top.key()?.bits());
    println!("level 3 would cost {:.3e}", cost(&Recursion::new(prover, &[top.key()?; 2])?));
    Ok(())
}

fn cost(recursion: &Recursion<'_, F, Extension>) -> f64 {
    recursion.tables().iter().map(TableSize::cost).sum::<u64>() as f64
}

fn timed<T>(name: &str, recursion: &Recursion<'_, F, Extension>, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    println!("{name}: {:.2} s, cost {:.3e}", start.elapsed().as_secs_f64(), cost(recursion));
    result
}
