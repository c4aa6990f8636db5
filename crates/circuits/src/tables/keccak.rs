//! Plonky3's AIR for Keccak-f, put on a bus. A permutation takes 24 rows.

use std::borrow::{Borrow, BorrowMut};

use p3_air::{Air, AirBuilder, WindowAccess};
use p3_keccak::KeccakF;
use p3_keccak_air::{KeccakAir, KeccakCols, NUM_KECCAK_COLS, NUM_ROUNDS, generate_trace_rows};
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::Permutation;

use super::words::join_limbs;
use crate::ProofField;

pub(super) const STATE_LIMBS: usize = 100;
pub(super) const COLUMNS: usize = NUM_KECCAK_COLS;
pub(super) const ROWS: usize = NUM_ROUNDS;

fn lanes<F: ProofField>(limbs: &[F]) -> [u64; 25] {
    std::array::from_fn(|i| join_limbs(&limbs[4 * i..][..4]))
}

/// The first limbs of the permuted state.
pub(super) fn answer<F: ProofField>(input: &[F], output: &mut [F]) {
    let lanes = KeccakF.permute(lanes(input));
    (0..)
        .zip(output)
        .for_each(|(i, limb)| *limb = F::from_u16((lanes[i / 4] >> (16 * (i % 4))) as u16));
}

/// Returns the row's message, and whether it counts. The AIR lets only a last round count, so a
/// permutation that the table's end cuts short supplies nothing.
pub(super) fn constrain<B: AirBuilder>(builder: &mut B, outputs: usize) -> (Vec<B::Expr>, B::Expr) {
    KeccakAir {}.eval(builder);
    let main = builder.main();
    let row: &KeccakCols<B::Var> = main.current_slice().borrow();
    let input = row.preimage.as_flattened().as_flattened().iter().copied();
    let output = (0..outputs).map(|i| row.a_prime_prime_prime(i / 20, i / 4 % 5, i % 4));
    (input.chain(output).map(Into::into).collect(), row.export.into())
}

pub(super) fn trace<F: ProofField>(inputs: &[F], height: usize) -> RowMajorMatrix<F> {
    let mut states: Vec<_> = inputs.chunks(STATE_LIMBS).map(lanes).collect();
    let calls = states.len();
    states.resize(height / ROWS, [0; 25]);
    let mut trace = generate_trace_rows(states, 0);
    for row in trace.rows_mut().skip(ROWS - 1).step_by(ROWS).take(calls) {
        BorrowMut::<KeccakCols<F>>::borrow_mut(row).export = F::ONE;
    }
    trace
}
