//! Plonky3's AIR for Keccak-f, put on a bus. A permutation takes 24 rows.

use std::borrow::{Borrow, BorrowMut};

use p3_air::{Air, AirBuilder, WindowAccess};
use p3_keccak::KeccakF;
use p3_keccak_air::{KeccakAir, KeccakCols, NUM_KECCAK_COLS, NUM_ROUNDS, generate_trace_rows};
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::Permutation;

use crate::ProofField;

pub(super) const STATE_LIMBS: usize = 100;
pub(super) const COLUMNS: usize = NUM_KECCAK_COLS;
pub(super) const ROWS: usize = NUM_ROUNDS;

fn lanes(limbs: [u64; STATE_LIMBS]) -> [u64; 25] {
    let lane = |limbs: &[u64]| limbs.iter().rfold(0, |lane, limb| lane << 16 | limb & 0xffff);
    std::array::from_fn(|i| lane(&limbs[4 * i..][..4]))
}

pub(super) fn permute(limbs: [u64; STATE_LIMBS]) -> [u64; STATE_LIMBS] {
    let lanes = KeccakF.permute(lanes(limbs));
    std::array::from_fn(|i| lanes[i / 4] >> (16 * (i % 4)) & 0xffff)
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
    let states = inputs.as_chunks().0.iter();
    let mut states: Vec<_> =
        states.map(|limbs| lanes(limbs.map(|it| it.as_canonical_u64()))).collect();
    let calls = states.len();
    states.resize(height / ROWS, [0; 25]);
    let mut trace = generate_trace_rows(states, 0);
    for row in trace.rows_mut().skip(ROWS - 1).step_by(ROWS).take(calls) {
        BorrowMut::<KeccakCols<F>>::borrow_mut(row).export = F::ONE;
    }
    trace
}
