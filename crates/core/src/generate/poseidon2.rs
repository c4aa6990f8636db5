//! Poseidon2's instances.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::{repeat_with, successors};

use super::bounds::{self, ParameterError};
use super::byte_hashes::keccak256;
use super::irreducible::has_no_invariant_subspace;
use super::matrix::{Matrix, integer};
use super::{Instance, draw, negated};
use crate::field::{Factor, Field};
use crate::grain::Grain;
use crate::published::diagonals::{self, Entry};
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

    /// The table has the opening, partial and closing constants. The diagonal is to follow.
    fn draw<F: Field>(
        &self,
        stream: &mut impl Iterator<Item = F>,
        matrix: Matrix<F>,
    ) -> Instance<F> {
        let full = (self.full / 2, self.width);
        let phases = [full, (self.partial, 1), full].map(|(rounds, len)| draw(stream, rounds, len));
        let table = phases.iter().map(|phase| negated(phase)).collect();
        Instance { table, ..Instance::plain(phases.concat(), matrix) }
    }

    fn external<F: Field>(&self, m4: &M4, doubled: bool) -> Matrix<F> {
        if self.width < 4 {
            return Matrix::ones_plus(&vec![F::ONE; self.width]);
        }
        let times = |i: usize, j: usize| if doubled && i / 4 == j / 4 { 2 } else { 1 };
        Matrix::from_fn(self.width, |i, j| integer(times(i, j) * m4[i % 4][j % 4]))
    }

    /// The paper's procedure.
    fn by_paper<F: Field>(&self, sbox_tag: u8, doubled: bool) -> Instance<F> {
        let mut grain = self.grain(sbox_tag);
        let instance = self.draw(&mut grain, self.external(&PAPER_M4, doubled));
        if self.width < 4 {
            return instance.with(DIAGONAL, self.small_diagonal());
        }
        loop {
            let candidate = repeat_with(|| grain.next_reduced() - F::ONE).take(self.width);
            let candidate: Vec<F> = candidate.collect();
            if has_no_invariant_subspace(&candidate) {
                return instance.with(DIAGONAL, candidate);
            }
        }
    }

    fn small_diagonal<F: Field>(&self) -> Vec<F> {
        [1, 1, 2][3 - self.width..].iter().map(|&entry| integer(entry)).collect()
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
    Ok(Shape { width, full, partial }.by_paper(0, width > 4))
}

/// The old Rust code, the only source for BLS12-381, doubled M4 at width 4 too.
pub(super) fn horizen<F: Field>(width: usize, old: bool) -> Instance<F> {
    let doubled = width > 4 || (old && F::NAME == "bls12381");
    Shape::recommended::<F>(width).by_paper(old.into(), doubled)
}

pub(super) fn gnark<F: Field>(width: usize, full: usize, partial: usize) -> Instance<F> {
    let curve = if F::NAME == "bn254" { "BN254" } else { "BLS12_381" };
    let seed = format!("Poseidon2-{curve}[t={width},rF={full},rP={partial},d=5]");
    let digests = successors(Some(keccak256(seed.as_bytes())), |digest| Some(keccak256(digest)));
    let mut stream = digests.skip(1).map(|it| F::reduce(U256::from_be_bytes(it.as_chunks().0[0])));
    let shape = Shape { width, full, partial };
    shape.draw(&mut stream, shape.external(&PAPER_M4, false)).with(DIAGONAL, shape.small_diagonal())
}

fn without_diagonal<F: Field>(width: usize) -> Instance<F> {
    let shape = Shape::recommended::<F>(width);
    shape.draw(&mut shape.grain(0), shape.external(&PLONKY3_M4, true))
}

pub(super) fn plonky3<F: Field>(width: usize) -> Instance<F> {
    let entries: &[Entry] = match (F::NAME, width) {
        ("koalabear", 16) => &diagonals::KOALABEAR_T16,
        ("koalabear", _) => &diagonals::KOALABEAR_T24,
        ("babybear", 16) => &diagonals::BABYBEAR_T16,
        ("babybear", _) => &diagonals::BABYBEAR_T24,
        ("mersenne31", 16) => &diagonals::MERSENNE31_T16,
        ("mersenne31", _) => &diagonals::MERSENNE31_T24,
        (_, 8) => &diagonals::GOLDILOCKS_T8,
        (_, 12) => &diagonals::GOLDILOCKS_T12,
        _ => &diagonals::GOLDILOCKS_T16,
    };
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
pub(super) fn sp1<F: Field>() -> Instance<F> {
    let diagonal = [integer(-2)].into_iter().chain((0..14).chain([15]).map(two_to));
    let diagonal = diagonal.map(|entry: F| entry * two_to(-32)).collect();
    without_diagonal(16).with(DIAGONAL, diagonal).with("internal_sum_factor", vec![two_to(-32)])
}

fn two_to<F: Field>(exponent: i32) -> F {
    let power = integer::<F>(2).pow(exponent.unsigned_abs().into());
    if exponent < 0 { power.inverse().expect("p is odd") } else { power }
}
