//! The layers of butterflies within a tile.
//!
//! Each layer loads and stores every vector. Keeping vectors in registers for two or three layers is
//! slower: the chains of dependent instructions grow too long for the CPU to overlap.

use core::ops::Range;

use super::prefetch::Prefetcher;
use super::twiddles::Twiddles;
use crate::arch::InstructionSet;
use crate::field::butterfly::Butterflies;
use crate::field::vector::Vector;

/// Rows that fit the first-level cache with room to spare.
const LEAF_BYTES: usize = 16 << 10;

#[inline(always)]
pub(super) fn butterfly<W: Butterflies, const FORWARD: bool>(a: W, b: W, t: W::Twiddle) -> [W; 2] {
    if FORWARD { W::forward(a, b, t) } else { W::inverse(a, b, t) }
}

/// Runs the layers at these depths in the tree of twiddles: downwards if `FORWARD`, otherwise upwards.
pub(super) fn run<W: Butterflies, const FORWARD: bool>(
    tile: &mut [W],
    depths: Range<u32>,
    twiddles: Twiddles<W>,
    mut ahead: Prefetcher,
) {
    ahead.spread_over(tile.len() / 2 * depths.len());
    subtree::<W, FORWARD>(tile, 1, depths, &twiddles, &mut ahead);
}

/// Works on the rows of one node, counting depths from there. It goes depth first down to [`LEAF_BYTES`].
fn subtree<W: Butterflies, const FORWARD: bool>(
    rows: &mut [W],
    node: usize,
    depths: Range<u32>,
    twiddles: &Twiddles<W>,
    ahead: &mut Prefetcher,
) {
    let half = rows.len() / 2;
    if size_of_val(rows) <= LEAF_BYTES || depths.end <= 1 {
        for index in 0..depths.len() as u32 {
            let depth = if FORWARD { depths.start + index } else { depths.end - 1 - index };
            layer::<W, FORWARD>(rows, node << depth, half >> depth, twiddles, ahead);
        }
        return;
    }
    if FORWARD && depths.start == 0 {
        layer::<W, FORWARD>(rows, node, half, twiddles, ahead);
    }
    let below = depths.start.saturating_sub(1)..depths.end - 1;
    subtree::<W, FORWARD>(&mut rows[..half], 2 * node, below.clone(), twiddles, ahead);
    subtree::<W, FORWARD>(&mut rows[half..], 2 * node + 1, below, twiddles, ahead);
    if !FORWARD && depths.start == 0 {
        layer::<W, FORWARD>(rows, node, half, twiddles, ahead);
    }
}

/// The butterflies of the nodes from `node` on, each of which has `2 half` vectors.
fn layer<W: Butterflies, const FORWARD: bool>(
    mut rows: &mut [W],
    mut node: usize,
    half: usize,
    twiddles: &Twiddles<W>,
    ahead: &mut Prefetcher,
) {
    let simd = twiddles.simd;
    simd.run(
        #[inline(always)]
        move || {
            let (twiddles, mut prefetcher) = (*twiddles, *ahead);
            while let Some((upper, rest)) = rows.split_at_mut_checked(half)
                && let Some((lower, rest)) = rest.split_at_mut_checked(half)
            {
                let t = twiddles.get(node);
                for (a, b) in upper.iter_mut().zip(lower) {
                    prefetcher.tick(simd);
                    [*a, *b] = butterfly::<W, FORWARD>(*a, *b, t);
                }
                (rows, node) = (rest, node + 1);
            }
            *ahead = prefetcher;
        },
    );
}

/// Multiplies the tile by `factor`, and also writes the products to as much of `copy` as there is.
pub(super) fn scale<W: Butterflies>(
    simd: W::Simd,
    tile: &mut [W],
    factor: W::Field,
    copy: &mut [W],
) {
    simd.run(
        #[inline(always)]
        move || {
            let factor = W::twiddle(W::prepare(W::Vector::splat(simd, factor)));
            let mut copies = copy.iter_mut();
            for vector in tile {
                *vector = vector.scale(factor);
                if let Some(copy) = copies.next() {
                    *copy = *vector;
                }
            }
        },
    );
}
