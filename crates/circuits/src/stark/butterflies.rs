//! A Fourier transform of every column of a few rows, in place.

use p3_field::{Field, PackedValue};

use super::lanes::{Vector, lanes};

/// A coset, as a tree of twiddles. Node `i` halves its rows between the nodes `2 i` and `2 i + 1`.
pub(super) struct Twiddles<F>(Vec<F>);

impl<F: Field> Twiddles<F> {
    /// `roots` starts with half of the subgroup, in bit-reversed order.
    pub fn new(log_rows: usize, roots: &[F], mut shift: F) -> Self {
        let mut twiddles = F::zero_vec(1 << log_rows);
        for layer in (0..log_rows).rev() {
            let nodes = twiddles[1 << layer..2 << layer].iter_mut();
            nodes.zip(roots).for_each(|(twiddle, &root)| *twiddle = root * shift);
            shift = shift.square();
        }
        Self(twiddles)
    }

    /// From coefficients to values in bit-reversed order. Going depth first suits every cache.
    pub fn split(&self, rows: &mut [F], node: usize) {
        let Some(&twiddle) = self.0.get(node) else { return };
        let (low, high) = rows.split_at_mut(rows.len() / 2);
        if twiddle == F::ONE {
            pairwise(low, high, |x, y| [x + y, x - y]);
        } else {
            pairwise(low, high, |x, y| {
                let y = y * twiddle;
                [x + y, x - y]
            });
        }
        if 2 * node < self.0.len() {
            self.split(low, 2 * node);
            self.split(high, 2 * node + 1);
        }
    }

    /// With the inverse roots and shift this undoes [`Self::split`], but for a factor of the height.
    pub fn join(&self, rows: &mut [F], node: usize) {
        let Some(&twiddle) = self.0.get(node) else { return };
        let (low, high) = rows.split_at_mut(rows.len() / 2);
        if 2 * node < self.0.len() {
            self.join(low, 2 * node);
            self.join(high, 2 * node + 1);
        }
        if twiddle == F::ONE {
            pairwise(low, high, |x, y| [x + y, x - y]);
        } else {
            pairwise(low, high, |x, y| [x + y, (x - y) * twiddle]);
        }
    }
}

#[inline(always)]
fn pairwise<F: Field>(
    low: &mut [F],
    high: &mut [F],
    butterfly: impl Fn(Vector<F>, Vector<F>) -> [Vector<F>; 2],
) {
    let (length, high) = (low.len(), &mut high[..low.len()]);
    let Some(last) = length.checked_sub(lanes::<F>()) else {
        let padded = |part: &[F]| Vector::<F>::from_fn(|lane| part[lane.min(length - 1)]);
        let [x, y] = butterfly(padded(low), padded(high));
        low.copy_from_slice(&x.as_slice()[..length]);
        return high.copy_from_slice(&y.as_slice()[..length]);
    };
    // The last vector may overlap the one before, so it is read first and written last.
    let [x, y] = [&low[last..], &high[last..]].map(|part| *Vector::<F>::from_slice(part));
    let ends = butterfly(x, y);
    let whole = last.next_multiple_of(lanes::<F>());
    let [lows, highs] = [&mut low[..whole], &mut high[..whole]].map(Vector::<F>::pack_slice_mut);
    lows.iter_mut().zip(highs).for_each(|(x, y)| [*x, *y] = butterfly(*x, *y));
    low[last..].copy_from_slice(ends[0].as_slice());
    high[last..].copy_from_slice(ends[1].as_slice());
}
