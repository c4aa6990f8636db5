//! Poseidon's instances.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::{repeat_with, successors};

use super::bounds::{self, ParameterError};
use super::byte_hashes::sha256;
use super::matrix::{Matrix, integer};
use super::{Constants, Instance, chosen, draw, negated, recurrence};
use crate::field::Field;
use crate::grain::Grain;
use crate::published::circulants;
use crate::uint::U256;

const FULL_ROUNDS: usize = 8;

/// At widths 2 to 17: the papers' numbers, rounded up to a multiple of the width.
const CIRCOM_PARTIAL_ROUNDS: [usize; 16] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

/// circomlib uses the first candidate for each matrix.
pub(crate) fn circom<F: Field>(width: usize) -> Instance<F> {
    from_grain(width, FULL_ROUNDS, CIRCOM_PARTIAL_ROUNDS[width - 2], |_| true)
}

pub(crate) fn custom<F: Field>(
    width: usize,
    full: usize,
    partial: usize,
) -> Result<Instance<F>, ParameterError> {
    bounds::check::<F>(width, full, partial)?;
    Ok(from_grain(width, full, partial, has_no_endless_trail))
}

/// The paper's three tests for subspaces that last through the partial rounds, for one S-box: none
/// stays clear of it, and none that includes it comes back within `4t` rounds.
fn has_no_endless_trail<F: Field>(matrix: &Matrix<F>) -> bool {
    let powers = successors(Some(matrix.clone()), |power| Some(power.times(matrix)));
    matrix.transpose().spreads_first_element()
        && powers.take(4 * matrix.size()).all(|power| power.spreads_first_element())
}

fn from_grain<F: Field>(
    width: usize,
    full: usize,
    partial: usize,
    is_secure: fn(&Matrix<F>) -> bool,
) -> Instance<F> {
    let mut grain = Grain::new(width, full, partial).expect("the parameters fit the seed");
    let constants = draw(&mut grain, full + partial, width);
    loop {
        let points: Vec<F> = repeat_with(|| grain.next_reduced()).take(2 * width).collect();
        let distinct = (0..points.len()).all(|i| !points[..i].contains(&points[i]));
        let matrix = Matrix::cauchy(&points[..width], &points[width..]);
        if let Some(matrix) = matrix.filter(|matrix| distinct && is_secure(matrix)) {
            return with_recurrence(constants, full, matrix);
        }
    }
}

fn with_recurrence<F: Field>(
    constants: Vec<Vec<F>>,
    full: usize,
    matrix: Matrix<F>,
) -> Instance<F> {
    let table = recurrence::table(&constants, full, &matrix);
    Instance { table, ..Instance::plain(constants, matrix) }
}

fn with_columns<F: Field>(constants: Vec<Vec<F>>, matrix: Matrix<F>) -> Instance<F> {
    let width = matrix.size();
    let mut instance = with_recurrence(constants, FULL_ROUNDS, matrix);
    instance.table.extend(recurrence::columns(&instance.table, width));
    instance
}

pub(super) fn plonky3<F: Field>(width: usize) -> Instance<F> {
    let partial = bounds::least_partial_rounds::<F>(width, FULL_ROUNDS);
    let mut grain = Grain::new(width, FULL_ROUNDS, partial).expect("the parameters fit the seed");
    let constants = draw(&mut grain, FULL_ROUNDS + partial, width);
    let matrix = |row: &[u32]| Matrix::circulant(width, row);
    match width {
        8 => with_one_constant(constants, matrix(&circulants::PLONKY3_8), 0),
        12 => with_one_constant(constants, matrix(&circulants::PLONKY3_12), 0),
        16 => with_columns(constants, matrix(&circulants::PLONKY3_16)),
        _ => with_columns(constants, matrix(&chosen::PLONKY3_24)),
    }
}

pub(super) fn plonky2<F: Field>() -> Instance<F> {
    let mut matrix = Matrix::circulant(12, &circulants::PLONKY2_12);
    matrix.0[0][0] += integer(circulants::PLONKY2_CORNER);
    let mut constants = chosen::PLONKY2.into_iter().map(|constant| F::reduce(constant.into()));
    with_one_constant(draw(&mut constants, 30, 12), matrix, 0)
}

pub(super) fn starknet<F: Field>() -> Instance<F> {
    let digest = |index| sha256(format!("Hades{index}").as_bytes()).as_chunks().0[0];
    let mut constants = (0..).map(|index: u32| F::reduce(U256::from_be_bytes(digest(index))));
    let matrix = Matrix::ones_plus(&[2, -2, -3].map(integer));
    with_one_constant(draw(&mut constants, 91, 3), matrix, 2)
}

/// For matrices cheap enough to apply in every round. In a partial round, the constants that bypass
/// the S-box on element `active` commute with it, so they move on to the next round.
fn with_one_constant<F: Field>(
    constants: Vec<Vec<F>>,
    matrix: Matrix<F>,
    active: usize,
) -> Instance<F> {
    let mut moved = constants.clone();
    let partial = FULL_ROUNDS / 2..constants.len() - FULL_ROUNDS / 2;
    for round in partial.clone() {
        let kept = core::mem::take(&mut moved[round][active]);
        let deferred = matrix.apply(&core::mem::replace(&mut moved[round], vec![kept]));
        moved[round + 1].iter_mut().zip(deferred).for_each(|(constant, term)| *constant += term);
    }
    let table = [&moved[..partial.start], &moved[partial.clone()], &moved[partial.end..]];
    let plain = Instance::plain(constants, matrix).constants;
    Instance {
        table: table.map(negated).into(),
        constants: Constants { partial_sbox_index: active, ..plain },
    }
}
