//! Proves a long computation in two segments, and joins them under logic of its own: the second must start where the
//! first ends. The join's public values are only the start and the end, and a stored key checks it.

use std::error::Error;

use p3_baby_bear::BabyBear as F;
use p3_field::PrimeCharacteristicRing;
use seastack::Hash;
use seastack_circuits::recursion::{Key, Recursion, VerifyingKey};
use seastack_circuits::{Circuit, Prover, Row, RowWires};

type Extension = <F as seastack_plonky3::SmallField>::Extension;

const LOG_STEPS: usize = 10;

/// Each row takes `x` to `x^2 + 1`. The public values are the first `x`, and what the last row makes of its own.
struct Steps;

impl Row<F> for Steps {
    fn describe<W: RowWires<F>>(&self, wires: &mut W) {
        let (start, end, is_last) = (wires.public(), wires.public(), wires.known());
        wires.carry(&[start], |wires, state| {
            let next = state[0].square() + F::ONE;
            wires.assert_zero(is_last * (next.clone() - end));
            vec![next]
        });
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    join_segments(
        Prover::new().commit_hash(Hash::named("poseidon2-babybear-t16-plonky3")?).log_blowup(2),
    )
}

/// Proves and verifies with these settings at both levels.
pub fn join_segments(prover: Prover) -> Result<(), Box<dyn Error>> {
    let is_last = (1..=1 << LOG_STEPS).map(|row| F::from_bool(row == 1 << LOG_STEPS));
    let circuit = Circuit::new(Steps, LOG_STEPS, is_last.collect())?;
    let key = Key::<F, Extension>::new(prover, circuit.airs(), circuit.log_heights())?;
    let segment = |start: F| -> seastack::Result<_> {
        let values = std::iter::successors(Some(start), |x| Some(x.square() + F::ONE));
        let values: Vec<F> = values.take((1 << LOG_STEPS) + 1).collect();
        let public = [start, values[1 << LOG_STEPS]];
        let traces = circuit.traces(&public, &values[..1 << LOG_STEPS])?;
        Ok((key.prove(circuit.airs(), &traces, &public)?, public))
    };
    let first = segment(F::TWO)?;
    let second = segment(first.1[1])?;

    let join = Recursion::with_logic(prover, &[key.verifying_key(); 2], |gates, claims| {
        let [first, second] = [&claims[0], &claims[1]];
        gates.assert_eq(first[1], second[0]);
        vec![first[0], second[1]]
    })?;
    let proof = join.prove(&[(&first.0, &first.1), (&second.0, &second.1)])?;
    // In the other order the segments do not meet.
    assert!(join.prove(&[(&second.0, &second.1), (&first.0, &first.1)]).is_err());

    // A verifier elsewhere needs only these two files, and neither the circuit nor the middle value.
    let (key_file, proof_file) =
        (join.key()?.verifying_key().to_bytes()?, postcard::to_allocvec(&proof)?);
    let key = VerifyingKey::<F, Extension>::from_bytes(&key_file)?;
    let (proof, [start, middle], end) = (key.read_proof(&proof_file)?, first.1, second.1[1]);
    key.verify(&proof, &[start, end])?;
    assert!(key.verify(&proof, &[start, middle]).is_err());
    println!(
        "{start} becomes {end}, by a proof of {} bytes and a key of {}",
        proof_file.len(),
        key_file.len()
    );
    Ok(())
}
