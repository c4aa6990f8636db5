//! Several rounds of a sumcheck from one pass over its tables.
//!
//! The product of two multilinear polynomials is fixed by its values on the grid of 0, 1 and infinity, where a line's
//! value at infinity is its slope. In characteristic 2 the slope is the sum of its two values, so the grid takes only
//! exclusive ors, and bits stay bits.

use std::vec;
use std::vec::Vec;

use super::field::Unreduced;
use super::{Gf128, Kernels, Line, dispatch};
use crate::arch::carryless::{Carryless, Unit};
use crate::arch::{inlined, unroll};

const MAX_VARIABLES: usize = 9;
/// The slopes in the last variables are summed as they are loaded, while the multiplier is busy, and are never stored.
const INNER_VARIABLES: usize = 3;

/// A running sum of products for each point of a grid.
///
/// Its methods take two tables. The second half of each has a row for each corner of the cube, with the first variable
/// as the highest bit of the row's number. The first half is scratch space.
#[derive(Clone, Debug)]
pub struct Grid {
    kernels: Kernels,
    variables: usize,
    /// Room for three vectors at each point.
    sums: Vec<Line>,
}

impl Grid {
    /// Zeros, for 3 to 9 variables.
    pub fn new(kernels: Kernels, variables: usize) -> Self {
        assert!((INNER_VARIABLES..=MAX_VARIABLES).contains(&variables));
        Self { kernels, variables, sums: vec![Line::ZERO; 3 * 3usize.pow(variables as u32)] }
    }

    /// The rows hold bits, and are as long as `weights`. Each lane of their product is read as an element, and added
    /// with the weight in that place.
    pub fn add_bits(&mut self, a: &mut [Line], b: &mut [Line], weights: &[Line]) {
        assert_eq!(a.len(), (2 * weights.len()) << self.variables);
        dispatch!(self.kernels, |unit| self.add(unit, a, b, Bits(unit, unit.view(weights))))
    }

    /// The rows hold elements. Their products are added with one weight.
    pub fn add_elements(&mut self, a: &mut [Line], b: &mut [Line], weight: Gf128) {
        assert!(a.len().is_multiple_of(2 << self.variables));
        dispatch!(self.kernels, |unit| self.add(unit, a, b, Elements(unit, unit.splat(weight.0))))
    }

    /// The sums. A point's number in base 3 has the first variable as its highest digit, and 2 for infinity.
    pub fn sums(&self) -> Vec<Gf128> {
        let mut totals = vec![Gf128::ZERO; self.sums.len() / 3];
        dispatch!(self.kernels, |unit| {
            for (total, &sum) in totals.iter_mut().zip(unit.view(&self.sums).as_chunks().0) {
                *total = Unreduced(sum).total(unit);
            }
        });
        totals
    }

    /// Visits the grid depth first, as far as the inner variables.
    #[inline(always)]
    fn add<V: Carryless>(
        &mut self,
        unit: Unit<V>,
        a: &mut [Line],
        b: &mut [Line],
        products: impl Products<V>,
    ) {
        assert_eq!(a.len(), b.len());
        let (depth, count) = (self.variables - INNER_VARIABLES, self.sums.len() / 81);
        let (a, b) = (unit.view_mut(a), unit.view_mut(b));
        let len = a.len() / 2;
        // Once so many variables have their digits, the rows that are left start here.
        let mut starts = [len; MAX_VARIABLES];
        let (mut digits, mut changed) = ([0; MAX_VARIABLES], 0);
        for sums in &mut unit.view_mut(&mut self.sums).as_chunks_mut::<81>().0[..count] {
            for variable in changed..depth {
                let (start, half) = (starts[variable], len >> (variable + 1));
                starts[variable + 1] = start + digits[variable] * half;
                if digits[variable] == 2 {
                    write_slopes(a, start, half);
                    write_slopes(b, start, half);
                    starts[variable + 1] = half;
                }
            }
            let (start, pair) = (starts[depth], len >> (self.variables - 1));
            let (a, b) = (&a[start..][..4 * pair], &b[start..][..4 * pair]);
            // The corners of the first two inner variables, whose pairs of rows sum to each point of their grid.
            for (point, sums) in sums.as_chunks_mut::<9>().0.iter_mut().enumerate() {
                let (high, low) = (point / 3, point % 3);
                match (high, low) {
                    (2, 2) => add_pairs(&products, sums, [a, b], [0, 1, 2, 3]),
                    (2, _) | (_, 2) => {
                        let first = 2 * (high % 2) + low % 2;
                        add_pairs(&products, sums, [a, b], [first, first + 1 + high / 2]);
                    }
                    _ => add_pairs(&products, sums, [a, b], [2 * high + low]),
                }
            }
            for variable in (0..depth).rev() {
                (changed, digits[variable]) = (variable, (digits[variable] + 1) % 3);
                if digits[variable] != 0 {
                    break;
                }
            }
        }
    }
}

/// Writes the sum of the two halves at `start` to `half..2 * half`, which lies below every longer table.
#[inline(always)]
fn write_slopes<V: Carryless>(table: &mut [V], start: usize, half: usize) {
    let (below, rows) = table.split_at_mut(start);
    let (slopes, low, high) = (&mut below[half..][..half], &rows[..half], &rows[half..][..half]);
    for i in 0..half {
        slopes[i] = low[i] ^ high[i];
    }
}

/// Each table has four pairs of rows. This sums some of them, and adds the products at 0, 1 and infinity in the last
/// variable.
#[inline(always)]
fn add_pairs<V: Carryless, P: Products<V>, const N: usize>(
    products: &P,
    sums: &mut [V; 9],
    [a, b]: [&[V]; 2],
    corners: [usize; N],
) {
    let len = a.len() / 8;
    let mut rows = [[&a[..0]; 4]; N];
    for (rows, corner) in rows.iter_mut().zip(corners) {
        let (a, b) = (&a[2 * corner * len..], &b[2 * corner * len..]);
        *rows = [&a[..len], &a[len..][..len], &b[..len], &b[len..][..len]];
    }
    let (mut own, products) = ([products.zero(); 3], products.for_rows(len));
    for i in 0..len {
        let mut values = [rows[0][0][i], rows[0][1][i], rows[0][2][i], rows[0][3][i]];
        for rows in &rows[1..] {
            unroll!(row < 4 => values[row] = values[row] ^ rows[row][i]);
        }
        let [a0, a1, b0, b1] = values;
        products.add(&mut own[0], a0, b0, i);
        products.add(&mut own[1], a1, b1, i);
        products.add(&mut own[2], a0 ^ a1, b0 ^ b1, i);
    }
    for (sums, own) in sums.as_chunks_mut::<3>().0.iter_mut().zip(own) {
        let weighted = products.finish(own).0;
        unroll!(part < 3 => sums[part] = sums[part] ^ weighted[part]);
    }
}

/// How two rows are multiplied and weighed.
trait Products<V> {
    fn zero(&self) -> Unreduced<V>;
    /// The same, in a form that shows the compiler that every place is in bounds.
    fn for_rows(&self, len: usize) -> Self;
    fn add(&self, sum: &mut Unreduced<V>, a: V, b: V, place: usize);
    fn finish(&self, sum: Unreduced<V>) -> Unreduced<V>;
}

struct Bits<'a, V>(Unit<V>, &'a [V]);

impl<V: Carryless> Products<V> for Bits<'_, V> {
    inlined! {
        fn zero(&self) -> Unreduced<V> { Unreduced::zero(self.0) }
        fn for_rows(&self, len: usize) -> Self { Self(self.0, &self.1[..len]) }
        fn add(&self, sum: &mut Unreduced<V>, a: V, b: V, place: usize) { sum.add_product(a & b, self.1[place]) }
        fn finish(&self, sum: Unreduced<V>) -> Unreduced<V> { sum }
    }
}

struct Elements<V>(Unit<V>, V);

impl<V: Carryless> Products<V> for Elements<V> {
    inlined! {
        fn zero(&self) -> Unreduced<V> { Unreduced::zero(self.0) }
        fn for_rows(&self, _: usize) -> Self { Self(self.0, self.1) }
        fn add(&self, sum: &mut Unreduced<V>, a: V, b: V, _: usize) { sum.add_product(a, b) }
        fn finish(&self, sum: Unreduced<V>) -> Unreduced<V> {
            let mut weighted = self.zero();
            weighted.add_product(sum.reduce(self.0), self.1);
            weighted
        }
    }
}
