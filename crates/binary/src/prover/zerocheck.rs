//! The rounds of the zerocheck that bind a gate's variables.
//!
//! An element takes 128 times the room of a bit, so no table is stored until a whole chunk is folded into one row.
//! Until then each pass runs the witness again, and gathers a [`Grid`] from which several rounds follow.

use rayon::prelude::*;
use seastack_core::binary::{Gf128, Grid, Kernels, Line, Weights};

use super::sumcheck::add_pairs;
use super::witness::{Chunk, Witness};
use crate::circuit::{CHUNK, CHUNK_VARIABLES, by_gate_bit};
use crate::plan::TILE;
use crate::protocol::{Challenges, Setting};
use crate::table::Table;
use crate::transcript::{Writer, quadratic};

/// The rounds that come from products of bits. One more would cost half as much again, and halve the next pass.
const BIT_ROUNDS: usize = 6;
/// The lines of an element for each instance of a tile.
const ROW: usize = TILE / 4;

/// What the rounds leave. Each table has a linear function of each instance's wires.
pub(super) struct Folded {
    pub gate_point: Vec<Gf128>,
    /// The gates' first and second factors, at that point.
    pub factors: [Table; 2],
    /// The weighted sum of the gates' products, and then each port's value.
    pub linear: Vec<Table>,
}

struct Prover<'a> {
    kernels: Kernels,
    witness: &'a Witness<'a>,
    challenges: &'a Challenges,
    count: usize,
    /// The weights of the instances in a tile, of the tiles, and of the chunks.
    in_tile: Table,
    tiles: Table,
    chunks: Table,
}

/// The lines that the folded rows take.
pub(super) fn workspace_len(setting: &Setting<'_>) -> usize {
    setting.shape.tiles() * 2 * ROW * setting.circuit.chunks.len()
}

pub(super) fn prove(
    setting: &Setting<'_>,
    witness: &Witness<'_>,
    challenges: &Challenges,
    workspace: &mut [Line],
    writer: &mut Writer,
) -> Folded {
    let (kernels, shape) = (setting.kernels, &setting.shape);
    let tensor = |factors, len| Table::tensor(kernels, Gf128::ONE, factors, len);
    let (in_chunk, of_chunk) = challenges.gates.split_at(CHUNK_VARIABLES);
    let prover = Prover {
        kernels,
        witness,
        challenges,
        count: shape.count,
        in_tile: tensor(&challenges.instances, TILE),
        tiles: tensor(&challenges.instances[9..], shape.tiles()),
        chunks: tensor(of_chunk, witness.circuit.chunks.len()),
    };

    let (first, second) = in_chunk.split_at(BIT_ROUNDS);
    let grid = prover.grid_of_bits();
    writer.send(&[sum_of_corners(&grid, first)]);
    let mut gate_point = rounds_of_grid(grid, first, writer);
    gate_point.extend(rounds_of_grid(prover.grid_of_elements(&gate_point), second, writer));
    let rows = &mut workspace[..workspace_len(setting)];
    let linear = prover.fold_chunks(&gate_point, rows);
    for round in 0..of_chunk.len() {
        let sums = prover.round_of_rows(rows, round, &gate_point);
        gate_point.push(writer.round(sums, 0));
    }
    let factors = prover.last_rows(rows, &gate_point);
    Folded { gate_point, factors, linear }
}

impl Prover<'_> {
    /// The weights of the rows of a chunk at a point, whose first variable is a row's highest bit.
    fn row_weights(&self, point: &[Gf128]) -> Weights {
        let by_bit: Vec<_> = point.iter().rev().copied().collect();
        Weights::new(self.kernels, &Table::eq(self.kernels, Gf128::ONE, &by_bit, 1 << point.len()))
    }

    /// Sums a grid over every chunk of every tile. `add` gets the chunk's weight, and lines of scratch space.
    fn grid(
        &self,
        variables: usize,
        scratch: usize,
        add: impl Fn(&mut Grid, Chunk<'_>, Gf128, &mut [Line]) + Sync,
    ) -> Table {
        let start = || {
            (
                Grid::new(self.kernels, variables),
                self.witness.runner(true),
                vec![Line::ZERO; scratch],
            )
        };
        let grids = self.tiles.par_iter().enumerate().fold(start, |mut state, (tile, &weight)| {
            let (grid, runner, scratch) = &mut state;
            runner.run(tile, |chunk| {
                let weight = weight * self.chunks[chunk.index];
                add(grid, chunk, weight, scratch);
            });
            state
        });
        let sums = grids.map(|(grid, ..)| Table::new(self.kernels, &grid.sums()));
        sums.reduce_with(Table::plus).expect("there is a tile")
    }

    /// A lane of bits is already its instances' weighted sum, so only lanes and rows need weights.
    fn grid_of_bits(&self) -> Table {
        let (width, gates) = (CHUNK >> BIT_ROUNDS, by_gate_bit(&self.challenges.gates));
        let factors = [&self.challenges.instances[..2], &gates[..]].concat();
        let in_row = Table::tensor(self.kernels, Gf128::ONE, &factors, 4 * width);
        self.grid(BIT_ROUNDS, width, |grid, Chunk { factors: [a, b], .. }, weight, weights| {
            weights.fill(Line::ZERO);
            self.kernels.add_scaled(weights, &in_row.lines()[..width], weight);
            grid.add_bits(a, b, weights);
        })
    }

    fn grid_of_elements(&self, point: &[Gf128]) -> Table {
        let (rows, len) = (self.row_weights(point), ROW * (CHUNK >> BIT_ROUNDS));
        self.grid(CHUNK_VARIABLES - BIT_ROUNDS, 4 * len, |grid, chunk, weight, scratch| {
            let (a, b) = scratch.split_at_mut(2 * len);
            rows.combine(&mut chunk.factors[0][CHUNK..], &mut a[len..]);
            a[len..]
                .chunks_mut(ROW)
                .for_each(|row| self.kernels.multiply(row, self.in_tile.lines()));
            rows.combine(&mut chunk.factors[1][CHUNK..], &mut b[len..]);
            grid.add_elements(a, b, weight);
        })
    }

    /// The lines that a tile keeps: for each chunk, a row of each factor.
    fn tile_len(&self) -> usize {
        2 * ROW * self.chunks.len()
    }

    /// Folds each chunk into its two rows. This is the last pass with the factors, so it makes the linear tables too.
    fn fold_chunks(&self, point: &[Gf128], rows: &mut [Line]) -> Vec<Table> {
        let Self { kernels, witness, challenges, .. } = *self;
        let factors = self.row_weights(point);
        let products = Weights::new(
            kernels,
            &Table::tensor(kernels, Gf128::ONE, &by_gate_bit(&challenges.gates), CHUNK),
        );
        let port =
            |port| Weights::new(kernels, &witness.circuit.port_weights(port, challenges.link));
        let ports: Vec<_> = (0..witness.circuit.ports.len()).map(port).collect();

        let mut linear: Vec<_> = (0..=ports.len()).map(|_| self.table()).collect();
        let mut by_tile: Vec<Vec<&mut [Line]>> = self.tiles.iter().map(|_| Vec::new()).collect();
        for table in &mut linear {
            by_tile
                .iter_mut()
                .zip(table.lines_mut().chunks_mut(ROW))
                .for_each(|(own, row)| own.push(row));
        }
        rows.par_chunks_mut(self.tile_len()).zip(by_tile).enumerate().for_each_init(
            || (witness.runner(true), [Line::ZERO; ROW]),
            |(runner, scratch), (tile, (rows, mut linear))| {
                runner.run(tile, |chunk| {
                    for (factor, row) in
                        chunk.factors.into_iter().zip(rows[2 * ROW * chunk.index..].chunks_mut(ROW))
                    {
                        factors.combine(&mut factor[CHUNK..], row);
                    }
                    products.combine(chunk.products, scratch);
                    kernels.add_scaled(linear[0], scratch, self.chunks[chunk.index]);
                });
                for (port, weights) in ports.iter().enumerate() {
                    weights.combine(&mut runner.port(port), linear[1 + port]);
                }
            },
        );
        linear.into_iter().map(|it| it.truncated(self.count)).collect()
    }

    /// Zeros for every instance of every tile.
    fn table(&self) -> Table {
        Table::zeros(self.kernels, TILE * self.tiles.len())
    }

    /// Folds a tile's rows on the variable of the last challenge, in place. A row then lies `2^done` chunks from the next.
    fn fold_rows(&self, tile: &mut [Line], done: usize, point: &[Gf128]) {
        if done > 0 {
            for pair in tile.chunks_mut((2 * ROW) << done) {
                let (low, high) = pair.split_at_mut(pair.len().min(ROW << done));
                self.kernels.interpolate(
                    &mut low[..2 * ROW],
                    or_zeros(high),
                    point[point.len() - 1],
                );
            }
        }
    }

    /// The round after so many of those that bind a chunk's number. It first folds on the one before.
    fn round_of_rows(&self, rows: &mut [Line], done: usize, point: &[Gf128]) -> [Gf128; 2] {
        let (later, pairs) =
            (&self.challenges.gates[point.len() + 1..], self.chunks.len().div_ceil(2 << done));
        let weights = Table::tensor(self.kernels, Gf128::ONE, later, pairs);
        let of_tile = |(tile, &scale): (&mut [Line], &Gf128)| {
            self.fold_rows(tile, done, point);
            let of_pair = |(pair, &weight): (&[Line], &Gf128)| {
                let (low, high) = pair.split_at(pair.len().min((2 * ROW) << done));
                let [a, b] =
                    [0, ROW].map(|first| [low, or_zeros(high)].map(|it| &it[first..][..ROW]));
                self.kernels.round(a, b, self.in_tile.lines()).map(|sum| sum * weight)
            };
            let sums = tile.chunks((4 * ROW) << done).zip(weights.iter()).map(of_pair);
            sums.fold([Gf128::ZERO; 2], add_pairs).map(|sum| sum * scale)
        };
        rows.par_chunks_mut(self.tile_len())
            .zip(&*self.tiles)
            .map(of_tile)
            .reduce(|| [Gf128::ZERO; 2], add_pairs)
    }

    fn last_rows(&self, rows: &mut [Line], point: &[Gf128]) -> [Table; 2] {
        let [mut a, mut b] = [self.table(), self.table()];
        let places = a.lines_mut().par_chunks_mut(ROW).zip(b.lines_mut().par_chunks_mut(ROW));
        rows.par_chunks_mut(self.tile_len()).zip(places).for_each(|(tile, (a, b))| {
            self.fold_rows(tile, point.len() - CHUNK_VARIABLES, point);
            a.copy_from_slice(&tile[..ROW]);
            b.copy_from_slice(&tile[ROW..2 * ROW]);
        });
        [a, b].map(|it| it.truncated(self.count))
    }
}

/// The two rows at the start, or those of a chunk past the circuit's end.
fn or_zeros(rows: &[Line]) -> &[Line] {
    static ZEROS: [Line; 2 * ROW] = [Line::ZERO; 2 * ROW];
    rows.first_chunk().unwrap_or(&ZEROS)
}

/// The sum of a grid's values at the corners of the cube, under the tensor of `factors`.
fn sum_of_corners(grid: &[Gf128], factors: &[Gf128]) -> Gf128 {
    let Some((&factor, later)) = factors.split_first() else { return grid[0] };
    let [at_zero, at_one] =
        [0, 1].map(|part| sum_of_corners(&grid[part * grid.len() / 3..][..grid.len() / 3], later));
    at_zero + factor * at_one
}

/// A round for each of the grid's variables. It returns their challenges.
fn rounds_of_grid(grid: Table, factors: &[Gf128], writer: &mut Writer) -> Vec<Gf128> {
    let mut grid = grid.to_vec();
    let round = |later| {
        let third = grid.len() / 3;
        let at = writer.round(
            [1, 2].map(|part| sum_of_corners(&grid[part * third..][..third], &factors[later..])),
            0,
        );
        grid = (0..third)
            .map(|i| quadratic([0, 1, 2].map(|part| grid[part * third + i]), at))
            .collect();
        at
    };
    (1..=factors.len()).map(round).collect()
}
