//! A tile's first and last layers, which read the matrix and write it.
//!
//! A row of the tile is a row of a [`Grid`]. If that is not a whole number of vectors, the last vector
//! overlaps the one before it, and both compute the same values there.

use super::layers::butterfly;
use super::reverse_bits;
use super::twiddles::Twiddles;
use crate::arch::{Grid, GridMut, InstructionSet};
use crate::field::butterfly::Butterflies;
use crate::field::vector::Vector;

/// The node and the two rows of the `index`th pair in the top or the bottom layer, which has `pairs`.
#[inline(always)]
fn pair(is_top: bool, index: usize, pairs: usize) -> (usize, [usize; 2]) {
    if is_top { (1, [index, index + pairs]) } else { (pairs + index, [2 * index, 2 * index + 1]) }
}

/// Fills the tile with the results of the direction's first layer. The inverse direction can take the
/// rows of `source` in bit-reversed order.
pub(super) fn enter<W: Butterflies, const FORWARD: bool>(
    source: Grid<W::Field>,
    is_reversed: bool,
    tile: &mut [W],
    twiddles: Twiddles<W>,
) {
    let simd = twiddles.simd;
    simd.run(
        #[inline(always)]
        move || {
            // Local copies stay in registers, whereas a closure's captures are read again after each store.
            let (source, twiddles) = (source, twiddles);
            let last = source.columns().checked_sub(W::LANES).expect("a row fills a vector");
            let (pairs, vectors) = (source.rows() / 2, source.columns().div_ceil(W::LANES));
            for index in 0..pairs {
                let (node, [i, j]) = pair(FORWARD, index, pairs);
                // Reversing the bits makes a pair of the bottom layer into one of the top.
                let [upper, lower] = if !FORWARD && is_reversed {
                    pair(true, reverse_bits(index, pairs.ilog2()), pairs).1
                } else {
                    [i, j]
                };
                let (upper, lower, t) =
                    (source.row(upper), source.row(lower), twiddles.shared(node));
                let (before, after) = tile.split_at_mut(j * vectors);
                let slots = before[i * vectors..][..vectors].iter_mut().zip(&mut after[..vectors]);
                for (k, (a, b)) in slots.enumerate() {
                    let start = last.min(k * W::LANES);
                    let x = W::new(simd, W::Vector::load(simd, &upper[start..]));
                    let y = W::new(simd, W::Vector::load(simd, &lower[start..]));
                    [*a, *b] = butterfly::<W, FORWARD>(x, y, t);
                }
            }
        },
    );
}

/// Writes out the tile, after the direction's last layer if `has_layer`.
pub(super) fn leave<W: Butterflies, const FORWARD: bool>(
    tile: &[W],
    has_layer: bool,
    target: GridMut<W::Field>,
    twiddles: Twiddles<W>,
) {
    twiddles.simd.run(
        #[inline(always)]
        move || {
            let (mut target, twiddles) = (target, twiddles);
            let (pairs, columns) = (target.shared().rows() / 2, target.shared().columns());
            let last = columns.checked_sub(W::LANES).expect("a row fills a vector");
            let vectors = columns.div_ceil(W::LANES);
            // Each pair is reduced and written one step late, so that the CPU has two short chains of
            // instructions to overlap. The first step writes a stand-in, which the second replaces.
            let mut late = ([tile[0]; 2], pair(!FORWARD, 0, pairs).1, 0);
            for index in 0..pairs {
                let (node, [i, j]) = pair(!FORWARD, index, pairs);
                let t = twiddles.shared(node);
                let inputs =
                    tile[i * vectors..][..vectors].iter().zip(&tile[j * vectors..][..vectors]);
                for (k, (&a, &b)) in inputs.enumerate() {
                    let results = if has_layer { butterfly::<W, FORWARD>(a, b, t) } else { [a, b] };
                    write(&mut target, late);
                    late = (results, [i, j], last.min(k * W::LANES));
                }
            }
            write(&mut target, late);
        },
    );
}

/// Writes two vectors to their rows, from the column `start` on.
#[inline(always)]
fn write<W: Butterflies>(
    target: &mut GridMut<W::Field>,
    ([a, b], [i, j], start): ([W; 2], [usize; 2], usize),
) {
    a.reduce().store(&mut target.row(i)[start..]);
    b.reduce().store(&mut target.row(j)[start..]);
}
