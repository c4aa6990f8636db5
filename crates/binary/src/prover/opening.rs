//! The switch from bits to symbols, and the opening of the commitment.

use std::borrow::Cow;

use rayon::prelude::*;
use seastack_core::binary::{self, Code, Gf128, Kernels, symbol_basis};

use super::commit::Commitment;
use super::sumcheck::{self, Pair};
use super::witness::Witness;
use crate::Result;
use crate::circuit::CHUNK;
use crate::plan::{BLOCK, Shape};
use crate::protocol::{ColumnFold, SYMBOL_BITS, Setting, query_factors};
use crate::table::{Table, variables};
use crate::transcript::Writer;

/// The one claim that is left.
pub(super) struct Reduced {
    /// A weight for each wire.
    pub wires: Table,
    /// The weighted sum of each instance's wires.
    pub sums: Table,
    /// Where that table is to be evaluated.
    pub point: Vec<Gf128>,
}

pub(super) fn prove(
    setting: &Setting<'_>,
    witness: &Witness<'_>,
    (code, mut commitment): (&Code, Commitment<'_>),
    claim: Reduced,
    writer: &mut Writer,
) -> Result<()> {
    let Setting { kernels, ref parameters, ref shape, .. } = *setting;
    let (first, [_, column_point, step_point]) = (parameters.levels[0], shape.split(&claim.point));
    let steps = Table::eq(kernels, Gf128::ONE, &step_point, shape.steps());
    let (switch, mut pairs) =
        switch(sums_by_leaf_bit(shape, &claim.sums, &steps), &column_point, writer);
    let folds = sumcheck::prove(&mut pairs, (first.fold, first.fold_grinding), writer);

    let weights = || {
        let mut rows = Table::zeros(kernels, shape.rows[0]);
        for (step, &weight) in steps.iter().enumerate() {
            let mut wires = Table::zeros(kernels, shape.wires);
            wires.add_scaled(&claim.wires, weight);
            place_step(shape, step, &wires, &mut rows);
        }
        rows.mapped(&setting.switch_map(switch, &column_point, &folds))
    };
    let (polynomial, weights) = rayon::join(|| fold_columns(shape, witness, &folds), weights);
    let mut pairs: [Pair<'_>; 1] = [[polynomial, weights].map(Cow::Owned)];
    for (index, level) in parameters.levels.iter().enumerate() {
        let ([polynomial, weights], rows) = (&mut pairs[0], shape.rows[index]);
        let open = |commitment: Commitment<'_>, writer: &mut Writer| {
            writer.grind(level.query_grinding);
            let queries = writer.transcript.queries(level.queries, rows << level.log_blowup);
            commitment.send_opening(&queries, writer);
            queries
        };
        let Some(&next) = parameters.levels.get(index + 1) else {
            writer.send(polynomial);
            open(commitment, writer);
            break;
        };

        let next_commitment = Commitment::of_polynomial(code, next, polynomial)?;
        writer.send_bytes(next_commitment.root());
        let points = (0..next.samples).map(|_| writer.transcript.challenges(variables(rows)));
        let samples: Vec<_> =
            points.map(|it| Table::tensor(kernels, Gf128::ONE, &it, rows)).collect();
        writer.send(&samples.iter().map(|it| it.dot(polynomial)).collect::<Vec<_>>());
        let queries = open(commitment, writer);
        commitment = next_commitment;

        let (weights, mut scales) =
            (weights.to_mut(), writer.transcript.challenge().powers().skip(1));
        for (sample, scale) in samples.iter().zip(&mut scales) {
            weights.add_scaled(sample, scale);
        }
        let queries: Vec<_> = queries.into_iter().zip(scales).collect();
        kernels.add(weights.lines_mut(), query_weights(kernels, &queries, rows).lines());
        sumcheck::prove(&mut pairs, (next.fold, next.fold_grinding), writer);
    }
    Ok(())
}

/// For each bit of a symbol, its weighted sum down each column. A leaf has only instances, so these follow from the
/// instances' sums, with no pass over the witness.
fn sums_by_leaf_bit(shape: &Shape, sums: &Table, steps: &Table) -> Vec<Table> {
    let kernels = sums.kernels();
    let columns = 64 * shape.groups.next_power_of_two();
    let mut by_bit = vec![Table::zeros(kernels, columns); SYMBOL_BITS];
    for (group, blocks) in sums.lines().chunks(BLOCK / 4 * steps.len()).enumerate() {
        let mut folded = Table::zeros(kernels, BLOCK);
        for (block, &weight) in blocks.chunks(BLOCK / 4).zip(steps.iter()) {
            kernels.add_scaled(&mut folded.lines_mut()[..block.len()], block, weight);
        }
        for (instance, &sum) in folded.iter().enumerate() {
            let (lane, bit, byte, plane) =
                (instance % 4, instance / 4 % 8, instance / 32 % 16, instance / 512);
            by_bit[8 * plane + bit][64 * group + 4 * byte + lane] = sum;
        }
    }
    by_bit
}

/// Sends the sum for each bit of a symbol. It returns the challenge, and for each conjugate the columns' sums and
/// their weights.
fn switch(
    mut by_bit: Vec<Table>,
    column_point: &[Gf128],
    writer: &mut Writer,
) -> (Gf128, Vec<Pair<'static>>) {
    let (kernels, len) = (by_bit[0].kernels(), by_bit[0].len());
    let mut weights = Table::eq(kernels, Gf128::ONE, column_point, len);
    writer.send(&by_bit.iter().map(|it| it.dot(&weights)).collect::<Vec<_>>());
    let switch = writer.transcript.challenge();
    let conjugate = |scale: Gf128| {
        let [mut sums, mut scaled] = [0; 2].map(|_| Table::zeros(kernels, len));
        for (table, &basis) in by_bit.iter_mut().zip(symbol_basis()) {
            sums.add_scaled(table, basis);
            table.square();
        }
        scaled.add_scaled(&weights, scale);
        weights.square();
        [sums, scaled].map(Cow::Owned)
    };
    (switch, switch.powers().take(SYMBOL_BITS).map(conjugate).collect())
}

/// The first message with its columns folded, from one more run of the witness.
fn fold_columns(shape: &Shape, witness: &Witness<'_>, point: &[Gf128]) -> Table {
    let (fold, steps) = (ColumnFold::new(witness.kernels, shape, point), shape.steps());
    // A step's tiles are shared among threads only if the steps are too few, because each share ends in a fold.
    let share =
        (shape.leaf_lines() * steps).div_ceil(rayon::current_num_threads()).min(shape.leaf_lines());
    let of_share = |step: usize, first: usize| {
        let (mut runner, mut sums) = (witness.runner(false), fold.start(shape.wires));
        for place in (first..shape.leaf_lines()).take(share) {
            let (group, plane) = (place / 4, place % 4);
            let tile = 4 * (group * steps + step) + plane;
            if tile < shape.tiles() {
                runner.run(tile, |chunk| {
                    let sums = &mut sums.lines_mut()[CHUNK * chunk.index..];
                    let len = sums.len().min(CHUNK);
                    fold.add(place, &chunk.products[..len], &mut sums[..len]);
                });
            }
        }
        fold.finish(sums)
    };
    let of_step = |step| {
        let shares = (0..shape.leaf_lines()).into_par_iter().step_by(share);
        shares
            .map(|first| of_share(step, first))
            .reduce_with(Table::plus)
            .expect("a leaf has lines")
    };
    let mut rows = Table::zeros(witness.kernels, shape.rows[0]);
    for (step, wires) in
        (0..steps).into_par_iter().map(of_step).collect::<Vec<_>>().iter().enumerate()
    {
        place_step(shape, step, wires, &mut rows);
    }
    rows
}

fn place_step(shape: &Shape, step: usize, wires: &[Gf128], rows: &mut [Gf128]) {
    let places = rows[step..].iter_mut().step_by(shape.steps());
    places.zip(wires).for_each(|(place, &value)| *place = value);
}

/// The sum of the queries' tensors, each with its scale. Leaves that share their higher bits share the factors of the
/// higher variables, so this is the transform's transpose, on the few blocks that have a query.
fn query_weights(kernels: Kernels, queries: &[(usize, Gf128)], len: usize) -> Table {
    if len <= 64 || queries.len() == 1 {
        let tensor = |&(leaf, scale): &(usize, Gf128)| {
            Table::tensor(kernels, scale, &query_factors(leaf, len), len)
        };
        return queries.iter().map(tensor).reduce(Table::plus).expect("there is a query");
    }
    let (top, mut weights) = (variables(len) - 1, Table::zeros(kernels, len));
    let families = queries.par_chunk_by(|a, b| a.0 >> top == b.0 >> top);
    let lower: Vec<_> =
        families.map(|it| (it[0].0 >> top, query_weights(kernels, it, 1 << top))).collect();
    let (low, high) = weights.lines_mut().split_at_mut(1 << (top - 2));
    for (block, lower) in lower {
        kernels.add(low, lower.lines());
        kernels.add_scaled(high, &lower.lines()[..high.len()], binary::point(block as u32));
    }
    weights.truncated(len)
}
