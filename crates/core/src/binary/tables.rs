//! Arithmetic on tables of elements, place by place. The slices of one call have one length.

use super::field::{Unreduced, multiply};
use super::{Gf128, Kernels, Line, dispatch};
use crate::arch::carryless::{Carryless, Unit};

impl Kernels {
    /// `sums += terms`.
    pub fn add(self, sums: &mut [Line], terms: &[Line]) {
        assert_eq!(sums.len(), terms.len());
        dispatch!(self, |unit| {
            for (sum, &term) in unit.view_mut(sums).iter_mut().zip(unit.view(terms)) {
                *sum = *sum ^ term;
            }
        })
    }

    /// `sums += factor * terms`.
    pub fn add_scaled(self, sums: &mut [Line], terms: &[Line], factor: Gf128) {
        assert_eq!(sums.len(), terms.len());
        dispatch!(self, |unit| {
            let factor = unit.splat(factor.0);
            for (sum, &term) in unit.view_mut(sums).iter_mut().zip(unit.view(terms)) {
                *sum = *sum ^ multiply(unit, term, factor);
            }
        })
    }

    /// `values *= factors`.
    pub fn multiply(self, values: &mut [Line], factors: &[Line]) {
        assert_eq!(values.len(), factors.len());
        dispatch!(self, |unit| {
            for (value, &factor) in unit.view_mut(values).iter_mut().zip(unit.view(factors)) {
                *value = multiply(unit, *value, factor);
            }
        })
    }

    /// Replaces `low` with the value at `at` of the line through `low` at 0 and `high` at 1.
    pub fn interpolate(self, low: &mut [Line], high: &[Line], at: Gf128) {
        assert_eq!(low.len(), high.len());
        dispatch!(self, |unit| {
            let at = unit.splat(at.0);
            for (low, &high) in unit.view_mut(low).iter_mut().zip(unit.view(high)) {
                *low = *low ^ multiply(unit, *low ^ high, at);
            }
        })
    }

    /// The sum of the products.
    pub fn dot(self, a: &[Line], b: &[Line]) -> Gf128 {
        assert_eq!(a.len(), b.len());
        dispatch!(self, |unit| {
            let mut sum = Unreduced::zero(unit);
            for (&a, &b) in unit.view(a).iter().zip(unit.view(b)) {
                sum.add_product(a, b);
            }
            sum.total(unit)
        })
    }

    /// A round of a sumcheck. Each of `a` and `b` has the values of a line at 0 and at 1, and so their product is
    /// quadratic. This gives its weighted sum's value at 1, and its leading coefficient.
    pub fn round(self, a: [&[Line]; 2], b: [&[Line]; 2], weights: Option<&[Line]>) -> [Gf128; 2] {
        dispatch!(self, |unit| round(unit, a, b, weights))
    }

    /// Deals the elements of `table` to `even` and `odd` in turn. It is twice as long as either.
    pub fn unzip(self, table: &[Line], even: &mut [Line], odd: &mut [Line]) {
        assert!(table.len() == 2 * even.len() && even.len() == odd.len());
        dispatch!(self, |unit| {
            let halves = unit.view_mut(even).iter_mut().zip(unit.view_mut(odd));
            for ((even, odd), &[first, second]) in halves.zip(unit.view(table).as_chunks().0) {
                [*even, *odd] = first.unzip(second);
            }
        })
    }
}

#[inline(always)]
fn round<V: Carryless>(
    unit: Unit<V>,
    a: [&[Line]; 2],
    b: [&[Line]; 2],
    weights: Option<&[Line]>,
) -> [Gf128; 2] {
    let (a0, a1, b0, b1) = (unit.view(a[0]), unit.view(a[1]), unit.view(b[0]), unit.view(b[1]));
    assert!(a0.len() == a1.len() && a0.len() == b0.len() && a0.len() == b1.len());
    assert!(weights.is_none_or(|weights| weights.len() == a[0].len()));
    let (mut at_one, mut leading) = (Unreduced::zero(unit), Unreduced::zero(unit));
    for i in 0..a0.len() {
        let (mut value, mut slope) = (a1[i], a0[i] ^ a1[i]);
        if let Some(weights) = weights {
            let weight = unit.view(weights)[i];
            (value, slope) = (multiply(unit, value, weight), multiply(unit, slope, weight));
        }
        at_one.add_product(value, b1[i]);
        leading.add_product(slope, b0[i] ^ b1[i]);
    }
    [at_one.total(unit), leading.total(unit)]
}
