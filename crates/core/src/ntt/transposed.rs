//! Copies between a narrow matrix and a tile that has a block of the matrix in each lane.

use super::reverse_bits;
use crate::arch::{Grid, GridMut, InstructionSet, unroll};
use crate::field::Field;
use crate::field::butterfly::{Butterflies, Interleave};
use crate::field::vector::Vector;

/// The most lanes that a vector has.
pub(super) const MAX_LANES: usize = 16;

/// Transposes the first [`Vector::LANES`] vectors. Each round rotates the bits of the row and the lane,
/// taken as one number, by one place.
#[inline(always)]
fn transpose<V: Interleave>(square: &mut [V; MAX_LANES]) {
    for _ in 0..V::LANES.ilog2() {
        let old = *square;
        for i in 0..V::LANES / 2 {
            [square[2 * i], square[2 * i + 1]] = old[i].interleave(old[i + V::LANES / 2]);
        }
    }
}

/// Where each square starts in a grid whose rows are whole vectors.
///
/// All but the first and the last are aligned. The rows lie a large power of two apart, so they compete for
/// one set of the cache, and a line that two squares shared would be fetched twice.
#[inline(always)]
fn squares<W: Butterflies>(grid: Grid<W::Field>) -> impl Iterator<Item = usize> + use<W> {
    assert!(grid.rows() == W::LANES && grid.columns() >= W::LANES);
    let (skew, len) = (grid.start().addr() / size_of::<W::Field>() % W::LANES, grid.columns());
    (0..(len + skew).div_ceil(W::LANES))
        .map(move |index| (index * W::LANES).saturating_sub(skew).min(len - W::LANES))
}

/// Reads a column into each vector. The lanes get the rows in bit-reversed order.
pub(super) fn load<W: Butterflies>(simd: W::Simd, source: Grid<W::Field>, tile: &mut [W]) {
    simd.run(
        #[inline(always)]
        move || {
            let source = source;
            let mut square = [W::Vector::splat(simd, W::Field::ZERO); MAX_LANES];
            for start in squares::<W>(source) {
                unroll!(row < W::LANES => square[reverse_bits(row, W::LANES.ilog2())] = W::Vector::load(simd, &source.row(row)[start..]));
                transpose(&mut square);
                let vectors = &mut tile[start..][..W::LANES];
                for i in 0..W::LANES {
                    vectors[i] = W::new(simd, square[i]);
                }
            }
        },
    );
}

/// The reverse of [`load`].
pub(super) fn store<W: Butterflies>(simd: W::Simd, tile: &[W], target: GridMut<W::Field>) {
    simd.run(
        #[inline(always)]
        move || {
            let mut target = target;
            let mut square = [W::Vector::splat(simd, W::Field::ZERO); MAX_LANES];
            for start in squares::<W>(target.shared()) {
                let vectors = &tile[start..][..W::LANES];
                for i in 0..W::LANES {
                    square[i] = vectors[i].reduce();
                }
                transpose(&mut square);
                unroll!(row < W::LANES => square[reverse_bits(row, W::LANES.ilog2())].store(&mut target.row(row)[start..]));
            }
        },
    );
}

/// The elements that [`load_reversed`] reads for one row of the matrix in each lane. A row that is
/// shorter than a vector is read together with what follows it.
#[inline(always)]
pub(super) fn reach<W: Butterflies>(width: usize) -> usize {
    if width == 1 { W::LANES } else { (W::LANES - 1) * width + width.max(W::LANES) }
}

/// Reads the rows of `source` in bit-reversed order. Each holds a row of the matrix for each lane, and
/// gives a vector for each of the matrix's columns.
pub(super) fn load_reversed<W: Butterflies>(
    simd: W::Simd,
    source: Grid<W::Field>,
    width: usize,
    tile: &mut [W],
) {
    simd.run(
        #[inline(always)]
        move || {
            let source = source;
            let mut square = [W::Vector::splat(simd, W::Field::ZERO); MAX_LANES];
            let mut padded = [W::Field::ZERO; MAX_LANES * MAX_LANES];
            let (bits, last) = (source.rows().ilog2(), width.saturating_sub(W::LANES));
            for (index, vectors) in tile.chunks_exact_mut(width).enumerate() {
                let mut rows = source.row(reverse_bits(index, bits));
                if width == 1 {
                    vectors[0] = W::new(simd, W::Vector::load(simd, rows));
                    continue;
                }
                // At the right edge of the grid, nothing follows the last row.
                if rows.len() < reach::<W>(width) {
                    padded[..rows.len()].copy_from_slice(rows);
                    rows = &padded;
                }
                for index in 0..width.div_ceil(W::LANES) {
                    let start = last.min(index * W::LANES);
                    unroll!(lane < W::LANES => square[lane] = W::Vector::load(simd, &rows[lane * width + start..]));
                    transpose(&mut square);
                    unroll!(i < W::LANES => if let Some(vector) = vectors.get_mut(start + i) {
                        *vector = W::new(simd, square[i]);
                    });
                }
            }
        },
    );
}
