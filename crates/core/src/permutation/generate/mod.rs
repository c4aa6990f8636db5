//! Code shared by the generators of constants. Each design's generator is in its `constants` module.
//!
//! The build script runs them to make the tables that are compiled in, so a program pays nothing at
//! start-up. With the feature `constants`, which needs an allocator, a program can run them too.

pub(super) mod bounds;
pub(super) mod byte_hashes;
pub(super) mod matrix;

use alloc::vec::Vec;
use core::iter::repeat_with;

pub use self::bounds::ParameterError;

use self::byte_hashes::shake128;
use self::matrix::{Matrix, integer, list};
use super::info::{Design, PermutationInfo};
use crate::field::sbox_lanes::Prepared;
use crate::field::{Field, prepared};
use crate::uint::U256;

/// A permutation's constants in the plain form of its paper, as a circuit needs them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constants<F> {
    /// One list for each addition of round constants, in order. A list shorter than the state is
    /// added to the first elements.
    pub round_constants: Vec<Vec<F>>,
    /// The rows of the linear layer; for Poseidon2, of the external one.
    pub matrix: Vec<Vec<F>>,
    /// The degree of the power map; for Monolith, that of Bricks.
    pub sbox_degree: u32,
    /// The index of the element that a partial round's S-box acts on: 0, but the last one for Starknet.
    pub partial_sbox_index: usize,
    /// The design's other constants by name, such as Poseidon2's `internal_diagonal`.
    pub others: Vec<(&'static str, Vec<F>)>,
}

impl<F: Copy> Constants<F> {
    /// Applies `convert` to every field element.
    pub fn map<T>(&self, convert: impl Fn(F) -> T) -> Constants<T> {
        let row = |row: &[F]| list(row.len(), &mut |i| convert(row[i]));
        let rows = |rows: &[Vec<F>]| list(rows.len(), &mut |i| row(&rows[i]));
        Constants {
            round_constants: rows(&self.round_constants),
            matrix: rows(&self.matrix),
            sbox_degree: self.sbox_degree,
            partial_sbox_index: self.partial_sbox_index,
            others: list(self.others.len(), &mut |i| (self.others[i].0, row(&self.others[i].1))),
        }
    }
}

/// What a generator makes.
pub(crate) struct Instance<F> {
    pub info: PermutationInfo,
    pub constants: Constants<F>,
    /// The same constants in the form that the kernel reads.
    pub table: Vec<Vec<F>>,
    /// The same for a kernel in AVX-512's own lanes that needs other constants.
    pub avx512_table: Vec<Vec<F>>,
    /// More lists for the end of the table. Only the kernels for x86-64 read them, so other targets
    /// leave them out.
    #[allow(dead_code, reason = "only the build script reads them")]
    pub x86_lists: Vec<Vec<F>>,
}

impl<F: Field> Instance<F> {
    /// An instance whose kernel table holds the negated round constants and the matrix. The state
    /// has the rate first, then a capacity of 32 bytes, which is also the size of a digest.
    pub(super) fn new(
        design: Design,
        (full_rounds, partial_rounds): (usize, usize),
        round_constants: Vec<Vec<F>>,
        matrix: Matrix<F>,
    ) -> Self {
        let (width, digest_len) = (matrix.size(), 32 / F::BYTES);
        let (rate, rate_start) = (width - digest_len, 0);
        Self {
            info: PermutationInfo {
                design,
                width,
                rate,
                rate_start,
                digest_len,
                full_rounds,
                partial_rounds,
            },
            table: [negated(&round_constants), matrix.0.concat()].into(),
            avx512_table: Vec::new(),
            x86_lists: Vec::new(),
            constants: Constants {
                round_constants,
                matrix: matrix.0,
                sbox_degree: F::SBOX_DEGREE,
                partial_sbox_index: 0,
                others: Vec::new(),
            },
        }
    }

    /// The table that AVX-512's own lanes read, in their form. It is empty if they cannot run this instance.
    pub fn prepared(&self) -> Vec<Vec<Prepared>> {
        let table = match self.info.design {
            Design::Poseidon2(_) if F::BYTES <= 8 => &self.table,
            _ => &self.avx512_table,
        };
        // Three lists of round constants come first.
        let prepare = |(index, list): (usize, &Vec<F>)| {
            list.iter()
                .copied()
                .map(if index < 3 { prepared::subtrahend } else { prepared::factor })
                .collect()
        };
        table.iter().enumerate().map(prepare).collect()
    }

    pub(super) fn capacity_first(mut self) -> Self {
        self.info.rate_start = self.info.width - self.info.rate;
        self
    }

    /// Adds a named list to both the plain constants and the kernel's table.
    pub(super) fn with(mut self, name: &'static str, values: Vec<F>) -> Self {
        self.table.push(values.clone());
        self.constants.others.push((name, values));
        self
    }
}

pub(super) fn negated<F: Field>(rounds: &[Vec<F>]) -> Vec<F> {
    let constants = rounds.concat();
    list(constants.len(), &mut |i| -constants[i])
}

/// The next `rounds` lists of `width` elements.
pub(super) fn draw<F>(
    stream: &mut dyn Iterator<Item = F>,
    rounds: usize,
    width: usize,
) -> Vec<Vec<F>> {
    list(rounds, &mut |_| list(width, &mut |_| stream.next().expect("the stream is long enough")))
}

pub(super) fn modulus_bytes<F: Field>() -> Vec<u8> {
    F::MODULUS.to_le_bytes()[..F::BYTES].to_vec()
}

/// Rejection sampling: little-endian words of the field's size, masked to `bits`, that are below p.
pub(super) fn sampled<F: Field>(
    mut bytes: impl Iterator<Item = u8>,
    bits: u32,
) -> impl Iterator<Item = F> {
    let candidate = move || {
        let mut word: Vec<u8> = bytes.by_ref().take(F::BYTES).collect();
        word[F::BYTES - 1] &= 0xff >> (8 * F::BYTES as u32 - bits);
        F::from_uint(U256::from_le_slice(&word)?)
    };
    repeat_with(candidate).flatten()
}

/// A little-endian integer of any length, modulo p.
pub(super) fn reduced<F: Field>(bytes: impl Iterator<Item = u8>) -> F {
    let bytes: Vec<u8> = bytes.collect();
    bytes.iter().rev().fold(F::ZERO, |high, &low| high * integer(256) + integer(low))
}

/// An instance of width 3 whose matrix is all ones plus the identity, with `lists` lists of round
/// constants from SHAKE128 of the label and p. Also returns the rest of the stream.
pub(super) fn from_label<F: Field>(
    design: Design,
    label: &[u8],
    rounds: usize,
    lists: usize,
) -> (Instance<F>, impl Iterator<Item = F>) {
    let bytes = shake128(&[label, &modulus_bytes::<F>()].concat());
    let mut stream = sampled(bytes, F::MODULUS.bits());
    let (constants, matrix) = (draw(&mut stream, lists, 3), Matrix::ones_plus(&[F::ONE; 3]));
    (Instance::new(design, (rounds, 0), constants, matrix), stream)
}
