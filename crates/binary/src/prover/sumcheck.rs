//! Sumchecks over tables that are held whole.

use std::borrow::Cow;

use rayon::prelude::*;
use seastack_core::binary::Gf128;

use crate::table::Table;
use crate::transcript::Writer;

/// Shorter tables are not worth a second thread.
const SHARED: usize = 1 << 12;

/// Two tables whose products are summed. A borrowed one stays as it is, since a fold makes a new table.
pub(super) type Pair<'a> = [Cow<'a, Table>; 2];

/// Proves the sum over all the pairs, for so many rounds with so many bits of work each. It returns the challenges, and
/// leaves the pairs folded.
pub(super) fn prove(
    pairs: &mut [Pair<'_>],
    (rounds, work): (usize, usize),
    writer: &mut Writer,
) -> Vec<Gf128> {
    (0..rounds).map(|_| round(pairs, None, work, writer)).collect()
}

/// The same for one pair, under the [tensor](Table::tensor) of `factors`, with a round for each. It also returns the two
/// values that are left.
pub(super) fn prove_weighted(
    tables: &[Table; 2],
    factors: &[Gf128],
    writer: &mut Writer,
) -> (Vec<Gf128>, [Gf128; 2]) {
    let (kernels, mut pairs) = (tables[0].kernels(), [tables.each_ref().map(Cow::Borrowed)]);
    let point = (1..=factors.len()).map(|later| {
        let weights =
            Table::tensor(kernels, Gf128::ONE, &factors[later..], pairs[0][0].len().div_ceil(2));
        round(&mut pairs, Some(&weights), 0, writer)
    });
    (point.collect(), pairs[0].each_ref().map(|it| it[0]))
}

fn round(
    pairs: &mut [Pair<'_>],
    weights: Option<&Table>,
    work: usize,
    writer: &mut Writer,
) -> Gf128 {
    let least = if pairs[0][0].len() < SHARED { usize::MAX } else { 1 };
    let sums = pairs.par_iter().with_min_len(least).map(|[a, b]| {
        let weights = weights.map(|it| &it.lines()[..a.lines().len() / 2]);
        a.kernels().round_of_neighbours(a.lines(), b.lines(), weights)
    });
    let at = writer.round(sums.reduce(|| [Gf128::ZERO; 2], add_pairs), work);
    let tables = pairs.as_flattened_mut().par_iter_mut().with_min_len(least);
    tables.for_each(|table| *table = Cow::Owned(table.folded_once(at)));
    at
}

pub(super) fn add_pairs(a: [Gf128; 2], b: [Gf128; 2]) -> [Gf128; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
