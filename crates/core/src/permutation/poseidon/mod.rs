//! Poseidon over the large fields, where multiplication costs so much that one kernel can take its
//! width and constants as data.

pub(super) mod circom;

use super::{MAX_WIDTH, Rounds};
use crate::field::fp256::Prime256;
use crate::field::{Field, Fp256};
use crate::lanes::columns::Columns;

const HALF_FULL_ROUNDS: usize = 4;

/// An instance with x^5 as its S-box, in the sparse form that `build/poseidon.rs` derives.
struct Poseidon<'a, F> {
    width: usize,
    matrix: &'a [F],
    /// Takes the matrix's place in the last full round before the partial ones.
    entry_matrix: &'a [F],
    opening_constants: &'a [F],
    closing_constants: &'a [F],
    /// For each partial round: its constant, its first row, and the rest of its first column.
    partial_rounds: &'a [F],
}

impl<'a, F> Poseidon<'a, F> {
    const fn new(width: usize, table: &'a [F]) -> Self {
        let (matrix, table) = table.split_at(width * width);
        let (entry_matrix, table) = table.split_at(width * width);
        let (opening_constants, table) = table.split_at(HALF_FULL_ROUNDS * width);
        let (closing_constants, partial_rounds) = table.split_at(HALF_FULL_ROUNDS * width);
        Self { width, matrix, entry_matrix, opening_constants, closing_constants, partial_rounds }
    }
}

impl<P: Prime256> Poseidon<'_, Fp256<P>> {
    fn permute_one(&self, state: &mut [Fp256<P>]) {
        for (round, constants) in self.opening_constants.chunks_exact(self.width).enumerate() {
            let last = round == HALF_FULL_ROUNDS - 1;
            full_round(state, constants, if last { self.entry_matrix } else { self.matrix });
        }
        for round in self.partial_rounds.chunks_exact(2 * self.width) {
            let (row, column) = round[1..].split_at(self.width);
            let first = sbox(state[0] + round[0]);
            state[0] = first;
            state[0] = Fp256::dot(row, state);
            for (element, &factor) in state[1..].iter_mut().zip(column) {
                *element += factor * first;
            }
        }
        for constants in self.closing_constants.chunks_exact(self.width) {
            full_round(state, constants, self.matrix);
        }
    }
}

fn full_round<P: Prime256>(state: &mut [Fp256<P>], constants: &[Fp256<P>], matrix: &[Fp256<P>]) {
    let powers = &mut [Fp256::ZERO; MAX_WIDTH][..state.len()];
    for ((power, &element), &constant) in powers.iter_mut().zip(&*state).zip(constants) {
        *power = sbox(element + constant);
    }
    for (element, row) in state.iter_mut().zip(matrix.chunks_exact(powers.len())) {
        *element = Fp256::dot(row, powers);
    }
}

fn sbox<P: Prime256>(x: Fp256<P>) -> Fp256<P> {
    const { assert!(P::SBOX_DEGREE == 5) };
    x.square().square() * x
}

impl<P: Prime256> Rounds<Fp256<P>> for Poseidon<'_, Fp256<P>> {
    fn permute(&self, states: &mut Columns<'_, Fp256<P>>) {
        let state = &mut [Fp256::ZERO; MAX_WIDTH][..self.width];
        for lane in 0..states.count {
            for (index, element) in state.iter_mut().enumerate() {
                *element = states.element(index)[lane];
            }
            self.permute_one(state);
            for (index, &element) in state.iter().enumerate() {
                states.element(index)[lane] = element;
            }
        }
    }

    fn counts(&self) -> (usize, usize) {
        (2 * HALF_FULL_ROUNDS, self.partial_rounds.len() / (2 * self.width))
    }
}
