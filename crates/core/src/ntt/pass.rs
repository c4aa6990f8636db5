//! One trip through the matrix: each tile is read, taken through several layers in the cache, and written.

use super::prefetch::Prefetcher;
use super::task::{self, Cuts, Place, Task};
use super::transposed::{self, MAX_LANES};
use super::twiddles::{Roots, Twiddles};
use super::{Threads, edges, layers, reverse_bits};
use crate::arch::{Arena, Grid, InstructionSet};
use crate::field::Field;
use crate::field::butterfly::Butterflies;
use crate::field::vector::Vector;

/// Two tiles, and the matrix's lines that are being fetched for them, share the second-level cache.
const TILE_BYTES: usize = 256 << 10;

/// Tall tiles outgrow [`TILE_BYTES`] rather than read memory in shorter pieces than this many vectors.
const STRIP_VECTORS: usize = 8;

/// The coset that one direction works on. The inverse direction has the inverses of its points.
#[derive(Clone, Copy)]
pub(super) struct Points<'a, F> {
    pub roots: &'a Roots<F>,
    /// The coset's shift, raised to the number of the matrix's rows in a run.
    pub shift: F,
}

/// Some consecutive layers, in one direction or both.
///
/// The layers above them have cut the matrix into *blocks*, which are independent. To these layers, a
/// block is `2^layers` *runs* of consecutive elements, and a butterfly joins the same place in two runs.
/// A tile has the same part of every run of a block.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, W: Butterflies> {
    pub simd: W::Simd,
    /// At least one.
    pub layers: u32,
    /// The elements in a run.
    pub run: usize,
    /// Whether a tile has a whole block in each lane, for runs that are too short to fill vectors. A task's
    /// grid then has a row for each lane, and otherwise one for each run.
    pub is_transposed: bool,
    /// A matrix to read in place of the values, taking its rows in bit-reversed order. A run must be a row.
    pub reversed_input: Option<&'a [W::Field]>,
    pub inverse: Option<Points<'a, W::Field>>,
    /// Multiplies the results of `inverse`. A pass with both directions must have one.
    pub scale: Option<W::Field>,
    pub forward: Option<Points<'a, W::Field>>,
    /// With more than one coset, the matrix has one block for each, and all are made from `source_coset`.
    pub cosets: usize,
    pub source_coset: usize,
}

/// One thread's memory.
struct Scratch<'a, W: Butterflies> {
    tile: &'a mut [W],
    /// A second tile, if the coefficients in the first are needed for several cosets.
    spare: &'a mut [W],
    table: &'a mut [W::Field],
}

impl<W: Butterflies> Pass<'_, W> {
    pub fn run(&self, values: &mut [W::Field], threads: &dyn Threads) {
        let (columns, unit, most_units) = if self.transposes() {
            (values.len() / W::LANES, self.run << self.layers, 1)
        } else {
            (self.run, W::LANES, ((TILE_BYTES / size_of::<W>()) >> self.layers).max(STRIP_VECTORS))
        };
        let cuts = Cuts { rows: self.cosets * self.grid_rows(), unit, most_units };
        task::share(values, columns, cuts, threads, &|task| self.work(task, cuts, threads));
    }

    /// Lets the compiler drop the transposing code where there is one lane.
    fn transposes(&self) -> bool {
        W::LANES > 1 && self.is_transposed
    }

    /// The blocks in a tile.
    fn blocks(&self) -> usize {
        if self.transposes() { W::LANES } else { 1 }
    }

    /// The rows of a task's grid that a tile covers.
    fn grid_rows(&self) -> usize {
        if self.transposes() { W::LANES } else { 1 << self.layers }
    }

    fn tile_len(&self, place: &Place) -> usize {
        place.columns.len().div_ceil(W::LANES) * self.grid_rows()
    }

    fn work(&self, mut task: Task<W::Field>, cuts: Cuts, threads: &dyn Threads) {
        let mut places = task.places(cuts).peekable();
        let tile_len = places.peek().map_or(0, |widest| self.tile_len(widest));
        let tiles_len =
            if self.cosets > 1 && self.inverse.is_some() { 2 * tile_len } else { tile_len };
        let table_len = Twiddles::<W>::table_len(self.layers, self.blocks());
        let bytes = Arena::bytes_for::<W>(tiles_len) + Arena::bytes_for::<W::Field>(table_len);
        threads.with_scratch(bytes, &mut |bytes| {
            let (simd, mut arena) = (self.simd, Arena(bytes));
            let tiles = simd.run(
                #[inline(always)]
                || arena.filled(tiles_len, W::new(simd, W::Vector::splat(simd, W::Field::ZERO))),
            );
            let table = arena.filled(table_len, W::Field::ZERO);
            while let Some(place) = places.next() {
                let next = places.peek().map(|next| Prefetcher::new(self.source(&task, next)));
                let (tile, spare) = tiles.split_at_mut(tile_len);
                let scratch = Scratch { tile: &mut tile[..self.tile_len(&place)], spare, table };
                self.transform(&mut task, &place, scratch, next.unwrap_or(Prefetcher::IDLE));
            }
        });
    }

    /// Does all of one tile's work, and fetches the `next` during the last of it.
    fn transform(
        &self,
        task: &mut Task<W::Field>,
        place: &Place,
        scratch: Scratch<W>,
        next: Prefetcher,
    ) {
        let Scratch { tile, spare, table } = scratch;
        if let Some(points) = self.inverse {
            let twiddles = self.twiddles(table, points, task, place);
            let done = self.start::<false>(task, place, tile, twiddles);
            let Some(factor) = self.scale else {
                return self.finish::<false>(task, place, tile, done, twiddles, next);
            };
            let ahead = if self.forward.is_some() { Prefetcher::IDLE } else { next };
            layers::run::<W, false>(tile, 0..self.layers - done, twiddles, ahead);
            layers::scale(self.simd, tile, factor, spare);
            if self.forward.is_none() {
                return self.finish::<false>(
                    task,
                    place,
                    tile,
                    self.layers,
                    twiddles,
                    Prefetcher::IDLE,
                );
            }
        }

        let Some(points) = self.forward else { return };
        // The source's own coset comes last, because it overwrites both the source and the tile.
        for index in 1..=self.cosets {
            let target = self.in_coset(place, (self.source_coset + index) % self.cosets);
            let twiddles = self.twiddles(table, points, task, &target);
            let is_last = index == self.cosets;
            let (tile, done) = if self.inverse.is_none() {
                let done = self.start::<true>(task, place, tile, twiddles);
                (&mut *tile, done)
            } else if is_last {
                (&mut *tile, 0)
            } else {
                let spare = &mut spare[..tile.len()];
                // Scaling has made the first copy.
                if index > 1 {
                    spare.copy_from_slice(tile);
                }
                (spare, 0)
            };
            let ahead = if is_last { next } else { Prefetcher::new(self.rectangle(task, &target)) };
            self.finish::<true>(task, &target, tile, done, twiddles, ahead);
        }
    }

    /// Fills the tile, and returns how many layers that has run.
    fn start<const FORWARD: bool>(
        &self,
        task: &Task<W::Field>,
        place: &Place,
        tile: &mut [W],
        twiddles: Twiddles<W>,
    ) -> u32 {
        let (source, is_reversed) = (self.source(task, place), self.reversed_input.is_some());
        if !self.transposes() {
            edges::enter::<W, FORWARD>(source, is_reversed, tile, twiddles);
            return 1;
        }
        if is_reversed {
            transposed::load_reversed(self.simd, source, self.run, tile);
        } else {
            transposed::load(self.simd, source, tile);
        }
        0
    }

    /// Runs the layers after the first `done`, and writes the tile to `place`.
    fn finish<const FORWARD: bool>(
        &self,
        task: &mut Task<W::Field>,
        place: &Place,
        tile: &mut [W],
        done: u32,
        twiddles: Twiddles<W>,
        ahead: Prefetcher,
    ) {
        let at_edge = u32::from(!self.transposes() && done < self.layers);
        let depths =
            if FORWARD { done..self.layers - at_edge } else { at_edge..self.layers - done };
        layers::run::<W, FORWARD>(tile, depths, twiddles, ahead);
        let target = task.grid.part(place.row..place.row + self.grid_rows(), place.columns.clone());
        if self.transposes() {
            transposed::store(self.simd, tile, target);
        } else {
            edges::leave::<W, FORWARD>(tile, at_edge > 0, target, twiddles);
        }
    }

    fn in_coset(&self, place: &Place, coset: usize) -> Place {
        Place { row: place.row + (coset << self.layers), ..place.clone() }
    }

    /// The index in the whole matrix of the tile's first block.
    fn block(&self, task: &Task<W::Field>, place: &Place) -> usize {
        let runs = if self.transposes() {
            (task.first_column + place.columns.start) / self.run
        } else {
            task.first_row + place.row
        };
        runs >> self.layers
    }

    fn twiddles<'t>(
        &self,
        table: &'t mut [W::Field],
        points: Points<W::Field>,
        task: &Task<W::Field>,
        place: &Place,
    ) -> Twiddles<'t, W> {
        let Points { roots, shift } = points;
        let mut shifts = [shift * roots.coset(self.layers, self.block(task, place)); MAX_LANES];
        if self.transposes() {
            // The lanes' blocks start at consecutive points of the whole coset.
            let log_height = (task.grid.shared().stride() / self.run * W::LANES).ilog2();
            for bit in 0..W::LANES.ilog2() {
                for lane in 0..1 << bit {
                    shifts[lane + (1 << bit)] = shifts[lane] * roots.of_order(log_height - bit);
                }
            }
        }
        Twiddles::new(self.simd, table, roots, self.layers, &shifts[..self.blocks()])
    }

    fn rectangle<'t>(&self, task: &'t Task<W::Field>, place: &Place) -> Grid<'t, W::Field> {
        task.grid.shared().part(place.row..place.row + self.grid_rows(), place.columns.clone())
    }

    /// What the tile at `place` is read from.
    fn source<'t>(&'t self, task: &'t Task<W::Field>, place: &Place) -> Grid<'t, W::Field> {
        let Some(input) = self.reversed_input else {
            return self.rectangle(task, &self.in_coset(place, self.source_coset));
        };
        // Reversing the bits spreads a block's rows evenly over the matrix.
        let stride = input.len() >> self.layers;
        let first = self.run * reverse_bits(self.block(task, place), (stride / self.run).ilog2());
        let (start, len) = if self.transposes() {
            (first, transposed::reach::<W>(self.run))
        } else {
            (first + task.first_column + place.columns.start, place.columns.len())
        };
        Grid::new(input, stride).part(0..1 << self.layers, start..stride.min(start + len))
    }
}
