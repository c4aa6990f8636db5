//! Poseidon2's instances.

mod irreducible;

use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::successors;

use self::irreducible::has_no_invariant_subspace;
use super::diagonals::{self, Diagonals, Entry};
use crate::field::Field;
use crate::field::lanes::Factor;
use crate::permutation::generate::bounds::{self, ParameterError};
use crate::permutation::generate::byte_hashes::keccak256;
use crate::permutation::generate::matrix::{Matrix, integer, list};
use crate::permutation::generate::{Instance, draw, negated};
use crate::permutation::grain::Grain;
use crate::permutation::info::{Design, ExternalMatrix};
use crate::permutation::poseidon::constants::recurrence;
use crate::uint::U256;

const FULL_ROUNDS: usize = 8;

type M4 = [[u8; 4]; 4];
const PAPER_M4: M4 = [[5, 7, 1, 3], [4, 6, 1, 1], [1, 3, 5, 7], [1, 1, 4, 6]];
const PLONKY3_M4: M4 = [[2, 3, 1, 1], [1, 2, 3, 1], [1, 1, 2, 3], [3, 1, 1, 2]];

struct Shape {
    width: usize,
    full: usize,
    partial: usize,
}

impl Shape {
    fn recommended<F: Field>(width: usize) -> Self {
        let partial = bounds::least_partial_rounds::<F>(width, FULL_ROUNDS);
        Self { width, full: FULL_ROUNDS, partial }
    }

    fn grain<F: Field>(&self, sbox_tag: u8) -> Grain<F> {
        Grain::with_sbox_tag(sbox_tag, self.width, self.full, self.partial)
            .expect("the parameters fit the seed")
    }

    /// Draws the round constants of the three phases. The caller must add the internal diagonal.
    fn draw<F: Field>(
        &self,
        stream: &mut dyn Iterator<Item = F>,
        external: ExternalMatrix,
    ) -> Instance<F> {
        let (half, mut constants) = (self.full / 2, Vec::new());
        let phases = [(half, self.width), (self.partial, 1), (half, self.width)];
        let table = list(phases.len(), &mut |i| {
            let (start, (rounds, len)) = (constants.len(), phases[i]);
            constants.append(&mut draw(stream, rounds, len));
            negated(&constants[start..])
        });
        let (design, rounds) = (Design::Poseidon2(external), (self.full, self.partial));
        Instance { table, ..Instance::new(design, rounds, constants, self.matrix(external)) }
    }

    fn matrix<F: Field>(&self, external: ExternalMatrix) -> Matrix<F> {
        if self.width < 4 {
            return Matrix::ones_plus(&vec![F::ONE; self.width]);
        }
        let m4 = if external == ExternalMatrix::Plonky3 { PLONKY3_M4 } else { PAPER_M4 };
        let doubled = self.width > 4 || external != ExternalMatrix::Paper;
        let times = |i: usize, j: usize| if doubled && i / 4 == j / 4 { 2 } else { 1 };
        Matrix::from_fn(self.width, |i, j| integer(times(i, j) * m4[i % 4][j % 4]))
    }

    /// The paper's procedure.
    fn by_paper<F: Field>(&self, sbox_tag: u8, external: ExternalMatrix) -> Instance<F> {
        let mut grain = self.grain(sbox_tag);
        let instance = self.draw(&mut grain, external);
        if self.width < 4 {
            return instance.with(DIAGONAL, self.small_diagonal());
        }
        loop {
            let candidate = list(self.width, &mut |_| grain.next_reduced() - F::ONE);
            if has_no_invariant_subspace(&candidate) {
                return instance.with(DIAGONAL, candidate);
            }
        }
    }

    fn small_diagonal<F: Field>(&self) -> Vec<F> {
        list(self.width, &mut |i| integer([1, 1, 2][3 - self.width + i]))
    }
}

/// A partial round maps `x[i]` to `diagonal[i] * x[i] + sum(x)`.
const DIAGONAL: &str = "internal_diagonal";

pub(crate) fn custom<F: Field>(
    width: usize,
    full: usize,
    partial: usize,
) -> Result<Instance<F>, ParameterError> {
    bounds::check::<F>(width, full, partial)?;
    if width > 3 && !width.is_multiple_of(4) {
        return Err(ParameterError::Poseidon2Width);
    }
    Ok(Shape { width, full, partial }.by_paper(0, ExternalMatrix::Paper))
}

/// Adds the partial rounds as Poseidon's recurrence, which a single state of a large field finishes sooner.
/// Narrower states have no products to save, and wider ones would need large tables.
fn with_recurrence<F: Field>(mut instance: Instance<F>) -> Instance<F> {
    let width = instance.info.width;
    if F::BYTES == 32 && matches!(width, 4 | 8) {
        // The last term needs a non-zero coefficient in the first S-box's input, which is element 0. So
        // the terms are the state in reverse.
        let reversal = Matrix::from_fn(width, |i, j| integer(u8::from(i + j == width - 1)));
        let internal = Matrix::ones_plus(&instance.constants.others[0].1);
        let constants = &instance.constants.round_constants;
        instance.x86_lists = recurrence::lists(constants, FULL_ROUNDS, &reversal, &internal);
    }
    instance
}

/// HorizenLabs' instances since June 2023.
pub(crate) fn horizen<F: Field>(width: usize) -> Instance<F> {
    with_recurrence(Shape::recommended::<F>(width).by_paper(0, ExternalMatrix::Paper))
}

/// HorizenLabs' instances before June 2023, whose Grain seed had another tag for the S-box.
pub(crate) fn horizen_old<F: Field>(width: usize) -> Instance<F> {
    with_recurrence(Shape::recommended::<F>(width).by_paper(1, ExternalMatrix::Paper))
}

/// HorizenLabs' old Rust code, the only source for BLS12-381, also doubled M4 at width 4.
pub(crate) fn horizen_old_doubled<F: Field>(width: usize) -> Instance<F> {
    with_recurrence(Shape::recommended::<F>(width).by_paper(1, ExternalMatrix::AlwaysDoubled))
}

pub(crate) fn gnark<F: Field>(
    width: usize,
    curve: &str,
    full: usize,
    partial: usize,
) -> Instance<F> {
    let seed = format!("Poseidon2-{curve}[t={width},rF={full},rP={partial},d=5]");
    let digests = successors(Some(keccak256(seed.as_bytes())), |digest| Some(keccak256(digest)));
    let mut stream = digests.skip(1).map(|it| F::reduce(U256::from_be_bytes(it.as_chunks().0[0])));
    let shape = Shape { width, full, partial };
    shape.draw(&mut stream, ExternalMatrix::Paper).with(DIAGONAL, shape.small_diagonal())
}

fn without_diagonal<F: Field>(width: usize) -> Instance<F> {
    let shape = Shape::recommended::<F>(width);
    shape.draw(&mut shape.grain(0), ExternalMatrix::Plonky3)
}

pub(crate) fn plonky3<F: Diagonals>(width: usize) -> Instance<F> {
    let entries = diagonals::of_width::<F>(width);
    let value = |entry: &Entry| {
        let magnitude: F = match entry.factor {
            Factor::Small(factor) => integer(factor),
            Factor::TwoTo(exponent) => two_to(exponent),
        };
        if entry.negative { -magnitude } else { magnitude }
    };
    without_diagonal(width).with(DIAGONAL, entries.iter().map(value).collect())
}

/// SP1's partial round is `2^-32` times the usual one.
pub(crate) fn sp1<F: Field>() -> Instance<F> {
    let diagonal = [integer(-2)].into_iter().chain((0..14).chain([15]).map(two_to));
    let diagonal = diagonal.map(|entry: F| entry * two_to(-32)).collect();
    without_diagonal(16).with(DIAGONAL, diagonal).with("internal_sum_factor", vec![two_to(-32)])
}

fn two_to<F: Field>(exponent: i32) -> F {
    let power = integer::<F>(2).pow(exponent.unsigned_abs().into());
    if exponent < 0 { power.inverse().expect("p is odd") } else { power }
}
