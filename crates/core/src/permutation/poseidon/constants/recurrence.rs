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
//! So a round costs one dot product with one reduction, where the matrix would cost `t`. Since the
//! S-box is a power map, each `x[r]` may be stored scaled by any factor. We choose the factor that
//! makes the coefficient of the newest term 1.

use alloc::vec;
use alloc::vec::Vec;

use crate::field::Field;
use crate::permutation::generate::matrix::{Matrix, add_scaled, dot, list, unit};
use crate::permutation::generate::negated;

/// The table that Poseidon's kernel reads.
pub(super) fn table<F: Field>(
    constants: &[Vec<F>],
    full_rounds: usize,
    matrix: &Matrix<F>,
) -> Vec<Vec<F>> {
    let mut table = lists(constants, full_rounds, matrix, matrix);
    table.push(matrix.0.concat());
    table
}

/// The three phases' constants, the recurrence's coefficients, and the matrix that recovers the state.
/// `entry` maps `s` to the state before the first partial round, and `matrix` is those rounds' own.
pub(in crate::permutation) fn lists<F: Field>(
    constants: &[Vec<F>],
    full_rounds: usize,
    entry: &Matrix<F>,
    matrix: &Matrix<F>,
) -> Vec<Vec<F>> {
    let width = matrix.size();
    let (opening, rest) = constants.split_at(full_rounds / 2);
    let (partial, closing) = rest.split_at(rest.len() - full_rounds / 2);

    let (early_rows, state) = follow(entry, matrix, partial.len().min(width));
    let exit = if partial.len() < width { state } else { from_window(matrix) };

    // Each constant is the true value minus the linear part, evaluated with `s` and every `y` zero.
    let (mut state, mut history) = (vec![F::ZERO; width], History::new(width));
    let (mut offsets, mut rows) = (Vec::new(), Vec::new());
    for (round, constants) in partial.iter().enumerate() {
        add_scaled(&mut state, constants, F::ONE);
        let input = core::mem::take(&mut state[0]);
        let (mut row, linear_part) = history.rescale(early_rows.get(round).unwrap_or(&exit.0[0]));
        let factor = row.pop().and_then(F::inverse).expect("a secure matrix has no zero");
        rows.push(list(row.len(), &mut |i| row[i] * factor));
        offsets.push((input - linear_part) * factor);
        history.push(input, factor);
        state = matrix.apply(&state);
    }
    let mut closing = closing.to_vec();
    let exit = list(width, &mut |i| {
        let (row, linear_part) = history.rescale(&exit.0[i]);
        closing[0][i] += state[i] - linear_part;
        row
    });
    let [opening, offsets, closing] = [negated(opening), negated(&[offsets]), negated(&closing)];
    vec![opening, offsets, closing, rows.concat(), exit.concat()]
}

/// What `poseidon::single` reads, from a [`table`] of up to 24 partial rounds.
///
/// Returns three affine maps, each as a column of constants and then one column per unknown: the MDS matrix;
/// from `s` and every `y` to every `x`; and from `s` and every `y` to the state. Zeros pad to 24 rounds.
pub(super) fn columns<F: Field>(table: &[Vec<F>], width: usize) -> [Vec<F>; 3] {
    const ROUNDS: usize = 24;
    assert!(table[1].len() <= ROUNDS);
    let (unknowns, window) = (1 + width + ROUNDS, 2 * width - 1);
    let combine = |row: &[F], terms: &[Vec<F>]| Matrix(terms.to_vec()).transpose().apply(row);

    // Run the recurrence symbolically, with each term as a row of coefficients.
    let outputs = list(unknowns - 1, &mut |index| unit(unknowns, index + 1));
    let terms = |list: &[Vec<F>]| match list.len() / 2 {
        round if round < width => outputs[..width + round].to_vec(),
        _ => list[list.len() - window..].to_vec(),
    };
    let (mut rows, mut inputs, mut list) = (&table[3][..], Vec::new(), Vec::new());
    for (round, &constant) in table[1].iter().enumerate() {
        let terms = terms(&list);
        let row;
        (row, rows) = rows.split_at(terms.len() - 1);
        let mut input = combine(&[row, &[F::ONE]].concat(), &terms);
        input[0] -= constant;
        list.extend([input.clone(), outputs[width + round].clone()]);
        inputs.push(input);
    }
    inputs.resize(ROUNDS, vec![F::ZERO; unknowns]);
    let exit = table[4].chunks(table[4].len() / width).map(|row| combine(row, &terms(&list)));
    let matrix = table[5].chunks(width).map(|row| [&[F::ZERO], row].concat());
    [matrix.collect(), inputs, exit.collect()].map(|rows| Matrix(rows).transpose().0.concat())
}

/// The recurrence's terms so far. Each is its value when `s` and every `y` are zero, and the
/// inverse of the factor by which it is stored scaled.
struct History<F> {
    width: usize,
    outputs: Vec<(F, F)>,
    list: Vec<(F, F)>,
}

impl<F: Field> History<F> {
    fn new(width: usize) -> Self {
        Self { width, outputs: vec![(F::ZERO, F::ONE); width], list: Vec::new() }
    }

    fn push(&mut self, input: F, factor: F) {
        let inverse = factor.inverse().expect("a factor is an inverse");
        let output = (F::ZERO, inverse.pow(F::SBOX_DEGREE.into()));
        self.outputs.push(output);
        self.list.extend([(input, inverse), output]);
    }

    /// Adjusts `row` for the scaling of the next round's terms, and evaluates it on their values.
    fn rescale(&self, row: &[F]) -> (Vec<F>, F) {
        let terms = match self.list.len().checked_sub(2 * self.width) {
            Some(start) => &self.list[start + 1..],
            None => &self.outputs,
        };
        let values = list(terms.len(), &mut |i| terms[i].0);
        (list(terms.len(), &mut |i| row[i] * terms[i].1), dot(row, &values))
    }
}

/// Symbolically runs a state of `t` unknowns through `entry` and `rounds` partial rounds, where each S-box
/// output is a new unknown. Returns the S-box inputs and the final state, as rows of coefficients.
fn follow<F: Field>(
    entry: &Matrix<F>,
    matrix: &Matrix<F>,
    rounds: usize,
) -> (Vec<Vec<F>>, Matrix<F>) {
    let width = matrix.size();
    let mut unknown = |index| unit(width + rounds, index);
    let mut state = entry.times(&Matrix(list(width, &mut unknown)));
    let inputs = list(rounds, &mut |round| {
        let input = core::mem::replace(&mut state.0[0], unknown(width + round));
        state = matrix.times(&state);
        input
    });
    (inputs, state)
}

/// The state as a function of `y[0], x[1], y[1], ..., x[t - 1], y[t - 1]`.
fn from_window<F: Field>(matrix: &Matrix<F>) -> Matrix<F> {
    let width = matrix.size();
    let (inputs, state) = follow(matrix, matrix, width - 1);
    let window = list(2 * width - 1, &mut |i| match i {
        0 => unit(2 * width - 1, 0),
        _ if i % 2 == 1 => inputs[i / 2].clone(),
        _ => unit(2 * width - 1, width + i / 2 - 1),
    });
    state.times(&Matrix(window).inverse().expect("a secure matrix hides nothing from the S-box"))
}
