//! Rewrites Poseidon's partial rounds as a recurrence.
//!
//! Apart from their one S-box those rounds are affine, so the S-box's next input is a linear
//! function of what came before, plus a constant. Write `x[r]` for its input in round `r`, `y[r]`
//! for its output, and `s` for the outputs of the last full layer of S-boxes.
//!
//! - In the first `t` rounds, `x[r]` is a function of `s, y[0], ..., y[r - 1]`.
//! - From then on, the whole state is one fixed function of the last `2t - 1` values in the list
//!   `x[0], y[0], x[1], y[1], ...`.
//!
//! So a round costs one dot product with one reduction, where the matrix would cost `t`.

use alloc::vec;
use alloc::vec::Vec;

use super::matrix::{Matrix, dot, unit};
use super::negated;
use crate::field::Field;

/// The table that `permutation::poseidon` reads.
pub(super) fn table<F: Field>(
    constants: &[Vec<F>],
    full_rounds: usize,
    matrix: &Matrix<F>,
) -> Vec<Vec<F>> {
    let width = matrix.size();
    let (opening, rest) = constants.split_at(full_rounds / 2);
    let (partial, closing) = rest.split_at(rest.len() - full_rounds / 2);

    let (early_rows, state) = follow(matrix, partial.len().min(width));
    let exit = if partial.len() < width { state } else { from_window(matrix) };

    // The constants are whatever the linear parts miss when `s` and every `y` are zero.
    let (mut state, mut list, mut offsets) = (vec![F::ZERO; width], Vec::new(), Vec::new());
    let linear_part = |row: &[F], list: &[F]| match list.len().checked_sub(2 * width) {
        Some(start) => dot(row, &list[start + 1..]),
        None => F::ZERO,
    };
    for round in partial {
        state.iter_mut().zip(round).for_each(|(element, &constant)| *element += constant);
        offsets.push(state[0] - linear_part(&exit.0[0], &list));
        list.extend([core::mem::take(&mut state[0]), F::ZERO]);
        state = matrix.apply(&state);
    }
    let mut closing = closing.to_vec();
    for i in 0..width {
        closing[0][i] += state[i] - linear_part(&exit.0[i], &list);
    }

    let early_rows = early_rows.iter().enumerate().flat_map(|(round, row)| &row[..width + round]);
    let (early_rows, exit) = (early_rows.copied().collect(), exit.0.concat());
    [negated(opening), negated(&[offsets]), negated(&closing), early_rows, exit, matrix.0.concat()]
        .into()
}

/// Follows a state of `t` unknowns through the matrix and `rounds` partial rounds, each of which
/// brings a new unknown. Returns the S-box's inputs and the last state, as rows of coefficients.
fn follow<F: Field>(matrix: &Matrix<F>, rounds: usize) -> (Vec<Vec<F>>, Matrix<F>) {
    let width = matrix.size();
    let unknown = |index| unit(width + rounds, index);
    let (mut inputs, mut state) =
        (Vec::new(), matrix.times(&Matrix((0..width).map(unknown).collect())));
    for round in 0..rounds {
        inputs.push(core::mem::replace(&mut state.0[0], unknown(width + round)));
        state = matrix.times(&state);
    }
    (inputs, state)
}

/// The state as a function of `y[0], x[1], y[1], ..., x[t - 1], y[t - 1]`.
fn from_window<F: Field>(matrix: &Matrix<F>) -> Matrix<F> {
    let width = matrix.size();
    let (inputs, state) = follow(matrix, width - 1);
    let mut window = vec![unit(2 * width - 1, 0)];
    for (round, input) in inputs.into_iter().enumerate() {
        window.extend([input, unit(2 * width - 1, width + round)]);
    }
    state.times(&Matrix(window).inverse().expect("a secure matrix hides nothing from the S-box"))
}
