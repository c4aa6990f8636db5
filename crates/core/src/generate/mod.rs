//! Every permutation's constants, derived by its published procedure.
//!
//! The build script runs this code to make the tables that are compiled in. With the feature
//! `generate`, which needs an allocator, a program can run it too.

mod bounds;
mod byte_hashes;
mod chosen;
mod irreducible;
mod matrix;
mod others;
mod poseidon;
mod poseidon2;
mod recurrence;

use alloc::vec::Vec;

pub use self::bounds::ParameterError;
pub(crate) use self::{
    poseidon::circom, poseidon::custom as poseidon, poseidon2::custom as poseidon2,
};

use self::matrix::Matrix;
use crate::field::Field;

/// A permutation's constants in the plain form of its paper, as a circuit needs them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constants<F> {
    /// One list for each time that constants are added, in order. A list shorter than the state
    /// goes to its first elements.
    pub round_constants: Vec<Vec<F>>,
    /// The rows of the linear layer; for Poseidon2, of the external one.
    pub matrix: Vec<Vec<F>>,
    /// The degree of the power map; for Monolith, that of Bricks.
    pub sbox_degree: u32,
    /// The element that a partial round's S-box acts on: the first, but for Starknet the last.
    pub partial_sbox_index: usize,
    /// What else the design has, by name, such as Poseidon2's `internal_diagonal`.
    pub others: Vec<(&'static str, Vec<F>)>,
}

impl<F: Copy> Constants<F> {
    /// The same constants in another form.
    pub fn map<T>(&self, convert: impl Fn(F) -> T) -> Constants<T> {
        let list = |list: &Vec<F>| list.iter().map(|&element| convert(element)).collect();
        Constants {
            round_constants: self.round_constants.iter().map(list).collect(),
            matrix: self.matrix.iter().map(list).collect(),
            sbox_degree: self.sbox_degree,
            partial_sbox_index: self.partial_sbox_index,
            others: self.others.iter().map(|(name, values)| (*name, list(values))).collect(),
        }
    }
}

impl<F: Field> Constants<F> {
    /// Poseidon's table with its partial rounds as a recurrence, for the kernels of other devices.
    #[doc(hidden)]
    pub fn recurrence(&self, full_rounds: usize) -> Vec<Vec<F>> {
        recurrence::table(&self.round_constants, full_rounds, &Matrix(self.matrix.clone()))
    }
}

/// The constants of one instance, and the same in the form that its kernel reads.
pub(crate) struct Instance<F> {
    pub constants: Constants<F>,
    pub table: Vec<Vec<F>>,
}

impl<F: Field> Instance<F> {
    /// With a table of the round constants and the matrix.
    fn plain(round_constants: Vec<Vec<F>>, matrix: Matrix<F>) -> Self {
        let table = [negated(&round_constants), matrix.0.concat()].into();
        Self {
            constants: Constants {
                round_constants,
                matrix: matrix.0,
                sbox_degree: F::SBOX_DEGREE,
                partial_sbox_index: 0,
                others: Vec::new(),
            },
            table,
        }
    }

    /// Adds a list to both forms.
    fn with(mut self, name: &'static str, values: Vec<F>) -> Self {
        self.table.push(values.clone());
        self.constants.others.push((name, values));
        self
    }
}

/// Kernels subtract their round constants.
fn negated<F: Field>(rounds: &[Vec<F>]) -> Vec<F> {
    rounds.iter().flatten().map(|&constant| -constant).collect()
}

/// The next `rounds` lists of `width` elements.
fn draw<F>(stream: &mut impl Iterator<Item = F>, rounds: usize, width: usize) -> Vec<Vec<F>> {
    (0..rounds).map(|_| stream.take(width).collect()).collect()
}

/// The instance behind one of the crate's permutations, by the name of its table.
pub(crate) fn named<F: Field>(name: &str) -> Instance<F> {
    let words: Vec<&str> = name.split('-').collect();
    let [family, _field, width, ref origin @ ..] = words[..] else { unreachable!("{name}") };
    let width = number(width, "t");
    match (family, origin) {
        ("poseidon", ["circom"]) => poseidon::circom(width),
        ("poseidon", ["plonky3"]) => poseidon::plonky3(width),
        ("poseidon", ["plonky2"]) => poseidon::plonky2(),
        ("poseidon", ["starknet"]) => poseidon::starknet(),
        ("poseidon2", ["plonky3"]) => poseidon2::plonky3(width),
        ("poseidon2", ["sp1"]) => poseidon2::sp1(),
        ("poseidon2", ["horizen"] | ["horizen", "new"]) => poseidon2::horizen(width, false),
        ("poseidon2", ["horizen", "old"]) => poseidon2::horizen(width, true),
        ("poseidon2", ["gnark", full, partial]) => {
            poseidon2::gnark(width, number(full, "rf"), number(partial, "rp"))
        }
        ("monolith", [origin]) => others::monolith(width, *origin == "zoo"),
        ("tip5" | "tip4prime", _) => others::tip(width),
        ("rpo", _) => others::rpo(),
        ("rescueprime", _) => others::rescue_prime(),
        ("griffin", _) => others::griffin(),
        ("reinforcedconcrete", _) => others::reinforced_concrete(),
        _ => unreachable!("{name}"),
    }
}

fn number(word: &str, prefix: &str) -> usize {
    word[prefix.len()..].parse().expect("the tables' names are well formed")
}
