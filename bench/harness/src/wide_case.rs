//! One piece of work of `bench/run --wide`.

use serde::{Deserialize, Serialize};

/// A use of one feature. Each side finds its code by `feature`, and makes its data from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WideCase {
    pub feature: String,
    pub hash: String,
    /// A shape of matrices, or a kind of membership tree.
    pub input: String,
    /// The number of rows, bytes, leaves, calls, slots or bits.
    pub size: usize,
    /// The height and width of each matrix.
    pub matrices: Vec<(usize, usize)>,
    /// The rows to open, or the leaves to prove or update.
    pub indices: Vec<usize>,
    /// The hashes that the work cannot do without.
    pub floor: Vec<Hashes>,
    pub threads: usize,
}

/// `steps` batches of `count` independent calls, where each batch waits for the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hashes {
    pub hash: String,
    pub count: usize,
    pub steps: usize,
    /// What a call takes in: a permutation's rate, or the length of a byte hash's input.
    pub len: usize,
}

/// The proofs of work in one run. On several threads Plonky3 finds other witnesses than Seastack, and
/// so tries another number of candidates. With so many proofs, its standard deviation is 3% of its mean.
pub const GRINDS: usize = 1024;

/// The name of [`Hashes`] that stand for every function of the catalogue on `len` elements.
pub const CATALOGUE: &str = "catalogue";
