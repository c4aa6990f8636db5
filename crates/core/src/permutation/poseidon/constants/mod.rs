//! Poseidon's instances.

mod fourier;
mod kimchi;
mod published;
pub(in crate::permutation) mod recurrence;

use alloc::vec::Vec;
use alloc::{format, vec};

#[allow(unused_imports, reason = "it depends on the families of hashes")]
pub(crate) use self::kimchi::mina;
use crate::field::Field;
use crate::permutation::circulants::{PLONKY2_CORNER, Plonky2, Plonky8, Plonky12, Plonky16};
use crate::permutation::generate::bounds::{self, ParameterError};
use crate::permutation::generate::byte_hashes::sha256;
use crate::permutation::generate::matrix::{Matrix, add_scaled, integer, list};
use crate::permutation::generate::{Constants, Instance, draw, negated};
use crate::permutation::grain::Grain;
use crate::permutation::info::Design;
use crate::uint::U256;

const FULL_ROUNDS: usize = 8;

/// At widths 2 to 17: the papers' numbers, rounded up to a multiple of the width.
const CIRCOM_PARTIAL_ROUNDS: [usize; 16] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

/// circomlib uses the first candidate for each matrix.
pub(crate) fn circom<F: Field>(width: usize) -> Instance<F> {
    from_grain(width, FULL_ROUNDS, CIRCOM_PARTIAL_ROUNDS[width - 2], |_| true).capacity_first()
}

/// The npm package poseidon-bls12381 has the paper's numbers of rounds, and is otherwise as circomlib.
pub(crate) fn bls12381<F: Field>(width: usize) -> Instance<F> {
    from_grain(width, FULL_ROUNDS, if width <= 5 { 56 } else { 57 }, |_| true).capacity_first()
}

pub(crate) fn custom<F: Field>(
    width: usize,
    full: usize,
    partial: usize,
) -> Result<Instance<F>, ParameterError> {
    bounds::check::<F>(width, full, partial)?;
    Ok(from_grain(width, full, partial, has_no_endless_trail))
}

/// The paper's three tests for infinitely long subspace trails, with one S-box per partial round:
/// no subspace avoids the S-box for ever, and none that activates it repeats within `4t` rounds.
fn has_no_endless_trail<F: Field>(matrix: &Matrix<F>) -> bool {
    let mut power = Matrix::from_fn(matrix.size(), |i, j| integer(i == j));
    matrix.transpose().spreads_first_element()
        && (0..4 * matrix.size()).all(|_| {
            power = power.times(matrix);
            power.spreads_first_element()
        })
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
        let points = list(2 * width, &mut |_| grain.next_reduced());
        let distinct = (0..points.len()).all(|i| !points[..i].contains(&points[i]));
        let matrix = Matrix::cauchy(&points[..width], &points[width..]);
        if let Some(matrix) = matrix.filter(|matrix| distinct && is_secure(matrix)) {
            return with_recurrence(constants, full, matrix);
        }
    }
}

fn plain<F: Field>(constants: Vec<Vec<F>>, full: usize, matrix: Matrix<F>) -> Instance<F> {
    Instance::new(Design::Poseidon, (full, constants.len() - full), constants, matrix)
}

impl<F: Field> Constants<F> {
    /// Poseidon's constants with the partial rounds as a recurrence, for a kernel on another device.
    ///
    /// The lists are, in order: the negated constants of the first full rounds, the partial rounds and the
    /// last full rounds; each partial round's coefficients; the matrix that recovers the state from the
    /// recurrence; and the MDS matrix. `permutation/poseidon/constants/recurrence.rs` derives them.
    pub fn recurrence(&self, full_rounds: usize) -> Vec<Vec<F>> {
        recurrence::table(&self.round_constants, full_rounds, &Matrix(self.matrix.clone()))
    }
}

fn with_recurrence<F: Field>(
    constants: Vec<Vec<F>>,
    full: usize,
    matrix: Matrix<F>,
) -> Instance<F> {
    let table = recurrence::table(&constants, full, &matrix);
    Instance { table, ..plain(constants, full, matrix) }
}

/// As `with_recurrence`, plus the tables of the single-state kernel and of the Fourier one.
fn with_columns<F: Field>(constants: Vec<Vec<F>>, matrix: Matrix<F>) -> Instance<F> {
    let width = matrix.size();
    let avx512_table =
        fourier::table(with_one_constant(constants.clone(), matrix.clone(), 0).table, &matrix);
    let mut instance = Instance { avx512_table, ..with_recurrence(constants, FULL_ROUNDS, matrix) };
    instance.table.extend(recurrence::columns(&instance.table, width));
    instance
}

pub(crate) fn plonky3<F: Field>(width: usize) -> Instance<F> {
    let partial = bounds::least_partial_rounds::<F>(width, FULL_ROUNDS);
    let mut grain = Grain::new(width, FULL_ROUNDS, partial).expect("the parameters fit the seed");
    let constants = draw(&mut grain, FULL_ROUNDS + partial, width);
    let row: &[u32] = match width {
        8 => &Plonky8::ROW,
        12 => &Plonky12::ROW,
        16 => &Plonky16::ROW,
        _ => &published::PLONKY3_24,
    };
    circulant(constants, Matrix::circulant(width, row))
}

/// The tables that the kernels of the small fields read.
pub(in crate::permutation) fn circulant<F: Field>(
    constants: Vec<Vec<F>>,
    matrix: Matrix<F>,
) -> Instance<F> {
    if F::BYTES == 4 {
        with_columns(constants, matrix)
    } else {
        with_one_constant(constants, matrix, 0)
    }
}

pub(crate) fn plonky2<F: Field>() -> Instance<F> {
    let mut matrix = Matrix::circulant(12, &Plonky2::ROW);
    matrix.0[0][0] += integer(PLONKY2_CORNER);
    let mut constants = published::PLONKY2.into_iter().map(|constant| F::reduce(constant.into()));
    with_one_constant(draw(&mut constants, 30, 12), matrix, 0)
}

pub(crate) fn starknet<F: Field>() -> Instance<F> {
    let digest = |index| sha256(format!("Hades{index}").as_bytes()).as_chunks().0[0];
    let mut constants = (0..).map(|index: u32| F::reduce(U256::from_be_bytes(digest(index))));
    let matrix = Matrix::ones_plus(&[2, -2, -3].map(integer));
    with_one_constant(draw(&mut constants, 91, 3), matrix, 2)
}

/// For matrices cheap enough to apply in every round. Leaves one constant per partial round, on element
/// `active`: the others commute with the S-box, so they are pushed through the matrix into the next round.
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
        add_scaled(&mut moved[round + 1], &deferred, F::ONE);
    }
    let table = [&moved[..partial.start], &moved[partial.clone()], &moved[partial.end..]];
    let mut instance =
        Instance { table: table.map(negated).into(), ..plain(constants, FULL_ROUNDS, matrix) };
    instance.constants.partial_sbox_index = active;
    instance
}
