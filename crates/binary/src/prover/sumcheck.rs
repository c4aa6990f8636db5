//! Sumchecks over tables that are held whole.

use rayon::prelude::*;
use seastack_core::binary::Gf128;

use crate::table::{Halves, Table};
use crate::transcript::Writer;

/// Shorter tables are not worth a second thread.
const SHARED: usize = 1 << 12;

/// Proves the sum of the products of pairs of tables, for so many rounds with so many bits of work each. It returns the
/// challenges, and leaves the tables folded.
pub(super) fn prove(
    pairs: &mut Vec<[Table; 2]>,
    (rounds, work): (usize, usize),
    writer: &mut Writer,
) -> Vec<Gf128> {
    (0..rounds).map(|_| round(pairs, None, work, writer)).collect()
}

/// The same for one pair, under the [tensor](Table::tensor) of `factors`, with a round for each.
pub(super) fn prove_weighted(
    pair: [Table; 2],
    factors: &[Gf128],
    writer: &mut Writer,
) -> (Vec<Gf128>, [Gf128; 2]) {
    let mut pairs = vec![pair];
    let point = (1..=factors.len()).map(|later| {
        let [first, _] = &pairs[0];
        let weights =
            Table::tensor(first.kernels(), Gf128::ONE, &factors[later..], first.len().div_ceil(2));
        round(&mut pairs, Some(&weights), 0, writer)
    });
    (point.collect(), pairs[0].each_ref().map(|it| it[0]))
}

fn round(
    pairs: &mut Vec<[Table; 2]>,
    weights: Option<&Table>,
    work: usize,
    writer: &mut Writer,
) -> Gf128 {
    let kernels = pairs[0][0].kernels();
    let least = if pairs[0][0].len() < SHARED { usize::MAX } else { 1 };
    let halves: Vec<_> =
        pairs.as_flattened().par_iter().with_min_len(least).map(Table::halves).collect();
    let sums =
        |[a, b]: &[Halves; 2]| kernels.round(a.lines(), b.lines(), weights.map(Table::lines));
    let sums = halves.as_chunks().0.par_iter().with_min_len(least).map(sums);
    let at = writer.round(sums.reduce(|| [Gf128::ZERO; 2], add_pairs), work);
    let tables = pairs.as_flattened_mut().par_iter_mut().zip(halves).with_min_len(least);
    tables.for_each(|(table, halves)| *table = halves.fold(at));
    at
}

pub(super) fn add_pairs(a: [Gf128; 2], b: [Gf128; 2]) -> [Gf128; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
