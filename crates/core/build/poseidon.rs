//! Rewrites Poseidon's partial rounds so that each costs `2t - 1` multiplications, not `t^2`.

use std::iter;

use crate::FULL_ROUNDS;
use crate::field::Field;
use crate::grain::Grain;
use crate::matrix::Matrix;

/// The matrix `1 / (x[i] + y[j])`, with x and y drawn next.
pub fn cauchy<F: Field>(grain: &mut Grain<F>, width: usize) -> Matrix<F> {
    let points: Vec<F> = iter::repeat_with(|| grain.next_reduced()).take(2 * width).collect();
    let (x, y) = points.split_at(width);
    Matrix::from_fn(width, |i, j| (x[i] + y[j]).inverse().expect("no pair of points cancels"))
}

/// The table that `permutation::poseidon` runs, from `t` constants a round and the matrix.
///
/// Write the matrix as `[[m, row], [column, N]]`. With `r` partial rounds to go, the elements
/// after the first are held multiplied by `N^r`. In that moving basis a round leaves them alone
/// but for adding a multiple of the first.
pub fn schedule<F: Field>(mut constants: Vec<F>, matrix: &Matrix<F>) -> Vec<F> {
    let width = matrix.size();
    let partial_rounds = constants.len() / width - FULL_ROUNDS;
    let (opening, rest) = constants.split_at_mut(FULL_ROUNDS / 2 * width);
    let (partial, closing) = rest.split_at_mut(partial_rounds * width);

    // Constants that bypass the S-box commute with it, so they move on to the next round.
    let mut deferred = vec![F::ZERO; width];
    let mut partial_constants = Vec::new();
    for round in partial.chunks(width) {
        add(&mut deferred, round);
        partial_constants.push(std::mem::take(&mut deferred[0]));
        deferred = matrix.apply(&deferred);
    }
    add(closing, &deferred);

    let inner = Matrix::from_fn(width - 1, |i, j| matrix.0[i + 1][j + 1]);
    let row_step = inner.inverse().transpose();
    let mut row = matrix.0[0][1..].to_vec();
    let mut column = matrix.transpose().0[0][1..].to_vec();
    let mut sparse_rounds = Vec::new();
    for &constant in partial_constants.iter().rev() {
        row = row_step.apply(&row);
        sparse_rounds.push([&[constant, matrix.0[0][0]], &row[..], &column[..]].concat());
        column = inner.apply(&column);
    }
    sparse_rounds.reverse();

    // The last of the opening full rounds also changes the basis.
    let basis = inner.pow(partial_rounds);
    let change = Matrix::from_fn(width, |i, j| match (i, j) {
        (0, 0) => F::ONE,
        (0, _) | (_, 0) => F::ZERO,
        _ => basis.0[i - 1][j - 1],
    });
    let entry = change.times(matrix);

    [&matrix.0.concat()[..], &entry.0.concat(), opening, closing, &sparse_rounds.concat()].concat()
}

fn add<F: Field>(sums: &mut [F], terms: &[F]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}
