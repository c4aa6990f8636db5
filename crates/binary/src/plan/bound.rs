//! The proven security of a proof: the error of each challenge, and the worst of them.
//!
//! `docs/binary.md` gives each term with its source. The arithmetic is `libm`'s, and so the same on every platform.

use libm::log2;

use super::{Level, Parameters, Shape, Size};
use crate::table::variables;

const FIELD_BITS: f64 = 128.0;
const COLLISION_BITS: f64 = 128.0;

/// The decoding radii that are tried for each codeword. Each gives a valid bound. A greater `m` is nearer the Johnson
/// bound, which gives more bits for a query, but a longer list and a weaker fold.
pub(super) const RADII: [usize; 12] = [3, 4, 6, 8, 10, 14, 20, 28, 40, 56, 80, 128];

/// No challenge between the first ones and the opening has more bad values, for any one witness.
const MIDDLE_DEGREE: usize = 31;

/// One codeword, at one decoding radius. Its methods give bits of security, before any proof of work.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub rows: usize,
    pub fold: usize,
    pub log_blowup: usize,
    pub m: usize,
}

impl Code {
    /// Johnson's bound on the codewords that agree with any word in `(1 + 1 / 2m) sqrt(rate)` of its leaves.
    fn list(self) -> f64 {
        (self.m << self.log_blowup) as f64
    }

    /// For a challenge with so many bad values for each codeword of the list.
    fn over_list(self, degree: usize) -> f64 {
        FIELD_BITS - log2(self.list() * degree as f64)
    }

    /// The challenges of the zerocheck's weights and of the links. There are fewer than 64 weights.
    pub fn first_challenges(self, size: Size) -> f64 {
        self.over_list(size.link_degree + 64)
    }

    pub fn middle_challenges(self) -> f64 {
        self.over_list(MIDDLE_DEGREE)
    }

    /// Two polynomials of the list agree at every sample.
    pub fn samples(self, count: usize) -> f64 {
        let degree = variables(self.rows) + self.fold;
        count as f64 * (FIELD_BITS - log2(degree as f64)) - log2(self.list() * self.list() / 2.0)
    }

    /// The challenge that adds the samples, and the queries of the level before, to the sum.
    ///
    /// It follows those queries with no free message between, so the two errors add. Their sum is at most the greater of
    /// 8 times this one and 8/7 of the other, and both methods allow for that.
    pub fn batching(self, claims: usize) -> f64 {
        self.over_list(8 * claims)
    }

    /// The bad challenges for one line of words, however many columns they have.
    pub fn exceptions(self) -> f64 {
        let (length, m) = ((self.rows << self.log_blowup) as f64, self.m as f64 + 0.5);
        8.0 * length * m * m * m / (3.0 * (self.rows - 1) as f64 / length)
    }

    /// A variable's challenge may fold a far word into a near one, or hide a false sum.
    pub fn fold(self) -> f64 {
        FIELD_BITS - log2(self.exceptions() + 2.0 * self.list())
    }

    pub fn queries(self, count: usize) -> f64 {
        let each = self.log_blowup as f64 / 2.0 - log2(1.0 + 0.5 / self.m as f64);
        count as f64 * each - log2(8.0 / 7.0)
    }
}

/// As [`Code::batching`], for the last queries. The polynomial is then known, so there is no list.
pub(super) fn last_batching(last: &Level) -> f64 {
    FIELD_BITS - log2(8.0 * last.queries as f64) + last.query_grinding as f64
}

impl Parameters {
    /// The bits that they prove, for a shape that was made from them.
    pub fn proven_bits(&self, size: Size, shape: &Shape) -> usize {
        let levels = (0..self.levels.len()).map(|index| {
            let (rows, Level { fold, log_blowup, .. }) = (shape.rows[index], self.levels[index]);
            let at_radius = |m| self.level_bits(size, index, Code { rows, fold, log_blowup, m });
            RADII.into_iter().map(at_radius).fold(0.0, f64::max)
        });
        let last = self.levels.last().map(last_batching);
        levels.chain(last).fold(COLLISION_BITS, f64::min) as usize
    }

    /// The weakest of the terms that depend on one level's radius.
    pub(super) fn level_bits(&self, size: Size, index: usize, code: Code) -> f64 {
        let level = self.levels[index];
        let [first, second] = match self.levels[..index].last() {
            None => [code.first_challenges(size) + self.grinding as f64, code.middle_challenges()],
            Some(before) => [
                code.samples(level.samples),
                code.batching(before.queries + level.samples) + before.query_grinding as f64,
            ],
        };
        let folds = code.fold() + level.fold_grinding as f64;
        let queries = code.queries(level.queries) + level.query_grinding as f64;
        first.min(second).min(folds).min(queries)
    }
}
