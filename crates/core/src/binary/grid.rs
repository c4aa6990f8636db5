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

const MAX_VARIABLES: usize = 9;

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
    /// Zeros, for 1 to 9 variables.
    pub fn new(kernels: Kernels, variables: usize) -> Self {
        assert!((1..=MAX_VARIABLES).contains(&variables));
        Self { kernels, variables, sums: vec![Line::ZERO; 3 * 3usize.pow(variables as u32)] }
    }

    /// The rows hold bits, and are as long as `weights`. Each lane of their product is read as an element, and added
    /// with the weight in that place.
    pub fn add_bits(&mut self, a: &mut [Line], b: &mut [Line], weights: &[Line]) {
        assert_eq!(a.len(), (2 * weights.len()) << self.variables);
        dispatch!(self.kernels, |unit| self.add(unit, a, b, Bits(unit.view(weights))))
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

    /// Visits the grid depth first, as far as the last variable, which `products` takes in registers.
    #[inline(always)]
    fn add<V: Carryless>(
        &mut self,
        unit: Unit<V>,
        a: &mut [Line],
        b: &mut [Line],
        products: impl Products<V>,
    ) {
        assert_eq!(a.len(), b.len());
        let (depth, count) = (self.variables - 1, self.sums.len() / 9);
        let (a, b) = (unit.view_mut(a), unit.view_mut(b));
        let len = a.len() / 2;
        // Once so many variables have their digits, the rows that are left start here.
        let mut starts = [len; MAX_VARIABLES];
        let (mut digits, mut changed) = ([0; MAX_VARIABLES], 0);
        for sums in &mut unit.view_mut(&mut self.sums).as_chunks_mut::<9>().0[..count] {
            for variable in changed..depth {
                let (start, half) = (starts[variable], len >> (variable + 1));
                starts[variable + 1] = start + digits[variable] * half;
                if digits[variable] == 2 {
                    write_slopes(a, start, half);
                    write_slopes(b, start, half);
                    starts[variable + 1] = half;
                }
            }
            let (start, row) = (starts[depth], len >> self.variables);
            let (a, b) = (&a[start..], &b[start..]);
            let mut three = [Unreduced::zero(unit); 3];
            for point in 0..3 {
                three[point].0 = [sums[3 * point], sums[3 * point + 1], sums[3 * point + 2]];
            }
            products.add(&mut three, [&a[..row], &a[row..][..row]], [&b[..row], &b[row..][..row]]);
            for point in 0..3 {
                [sums[3 * point], sums[3 * point + 1], sums[3 * point + 2]] = three[point].0;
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

/// Adds the products of two pairs of rows at 0, 1 and infinity.
trait Products<V> {
    fn add(&self, sums: &mut [Unreduced<V>; 3], a: [&[V]; 2], b: [&[V]; 2]);
}

struct Bits<'a, V>(&'a [V]);

impl<V: Carryless> Products<V> for Bits<'_, V> {
    #[inline(always)]
    fn add(&self, sums: &mut [Unreduced<V>; 3], [a0, a1]: [&[V]; 2], [b0, b1]: [&[V]; 2]) {
        let weights = &self.0[..a0.len()];
        for i in 0..a0.len() {
            sums[0].add_product(a0[i] & b0[i], weights[i]);
            sums[1].add_product(a1[i] & b1[i], weights[i]);
            sums[2].add_product((a0[i] ^ a1[i]) & (b0[i] ^ b1[i]), weights[i]);
        }
    }
}

struct Elements<V>(Unit<V>, V);

impl<V: Carryless> Products<V> for Elements<V> {
    #[inline(always)]
    fn add(&self, sums: &mut [Unreduced<V>; 3], [a0, a1]: [&[V]; 2], [b0, b1]: [&[V]; 2]) {
        let Self(unit, weight) = *self;
        let mut own = [Unreduced::zero(unit); 3];
        for i in 0..a0.len() {
            own[0].add_product(a0[i], b0[i]);
            own[1].add_product(a1[i], b1[i]);
            own[2].add_product(a0[i] ^ a1[i], b0[i] ^ b1[i]);
        }
        for point in 0..3 {
            sums[point].add_product(own[point].reduce(unit), weight);
        }
    }
}
