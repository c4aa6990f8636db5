//! Arithmetic on tables of elements, place by place. Unless it says otherwise, the slices of one call have one length.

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
    pub fn round(
        self,
        [a0, a1]: [&[Line]; 2],
        [b0, b1]: [&[Line]; 2],
        weights: &[Line],
    ) -> [Gf128; 2] {
        assert!([a0, a1, b0, b1].iter().all(|it| it.len() == weights.len()));
        dispatch!(self, |unit| {
            let (a0, a1, b0, b1) = (unit.view(a0), unit.view(a1), unit.view(b0), unit.view(b1));
            let mut round = Round::new(unit);
            for (i, &weight) in unit.view(weights).iter().enumerate() {
                round.add([a0[i], a1[i]], [b0[i], b1[i]], Some(weight));
            }
            round.totals()
        })
    }

    /// As [`round`](Self::round), where each even element and the next are a line's two values. The weights, if there
    /// are any, are half as many.
    pub fn round_of_neighbours(
        self,
        a: &[Line],
        b: &[Line],
        weights: Option<&[Line]>,
    ) -> [Gf128; 2] {
        assert!(a.len() == b.len() && a.len() == 2 * weights.map_or(a.len() / 2, <[_]>::len));
        dispatch!(self, |unit| {
            let (a, b) = (unit.view(a).as_chunks().0, unit.view(b).as_chunks().0);
            let (weights, mut round) = (unit.view(weights.unwrap_or_default()), Round::new(unit));
            for (i, (&[a0, a1], &[b0, b1])) in a.iter().zip(b).enumerate() {
                round.add(a0.unzip(a1), b0.unzip(b1), weights.get(i).copied());
            }
            round.totals()
        })
    }

    /// As [`interpolate`](Self::interpolate), between each even element and the next. `folded` is half as long.
    pub fn fold_neighbours(self, table: &[Line], folded: &mut [Line], at: Gf128) {
        assert_eq!(table.len(), 2 * folded.len());
        dispatch!(self, |unit| {
            let (at, pairs) = (unit.splat(at.0), unit.view(table).as_chunks().0);
            for (value, &[first, second]) in unit.view_mut(folded).iter_mut().zip(pairs) {
                let [low, high] = first.unzip(second);
                *value = low ^ multiply(unit, low ^ high, at);
            }
        })
    }
}

/// The running sums of a round.
struct Round<V> {
    unit: Unit<V>,
    at_one: Unreduced<V>,
    leading: Unreduced<V>,
}

impl<V: Carryless> Round<V> {
    #[inline(always)]
    fn new(unit: Unit<V>) -> Self {
        Self { unit, at_one: Unreduced::zero(unit), leading: Unreduced::zero(unit) }
    }

    #[inline(always)]
    fn add(&mut self, [a0, a1]: [V; 2], [b0, b1]: [V; 2], weight: Option<V>) {
        let (mut value, mut slope) = (a1, a0 ^ a1);
        if let Some(weight) = weight {
            (value, slope) =
                (multiply(self.unit, value, weight), multiply(self.unit, slope, weight));
        }
        self.at_one.add_product(value, b1);
        self.leading.add_product(slope, b0 ^ b1);
    }

    #[inline(always)]
    fn totals(self) -> [Gf128; 2] {
        [self.at_one.total(self.unit), self.leading.total(self.unit)]
    }
}
