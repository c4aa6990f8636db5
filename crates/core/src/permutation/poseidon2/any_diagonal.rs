//! The partial rounds of an instance whose diagonal is data, from width 4.

use super::{DIAGONAL, SUM_FACTOR};
use crate::field::Field;
use crate::field::sbox_lanes::SboxLanes;
use crate::permutation::{PARTIAL, Table};

#[inline(always)]
pub(super) fn partial_rounds<L: SboxLanes>(table: Table<'_, L::Constant>, state: &mut [L]) {
    let Some((first, rest)) = state.split_first_mut() else { return };
    // The sum is not reduced before its factor, which only the 31-bit fields' `rescale` allows.
    let (diagonal, sum_factor) =
        (&table[DIAGONAL][..=rest.len()], table.get(SUM_FACTOR).filter(|_| L::Field::BYTES == 4));
    for element in &mut *rest {
        *element = element.partially_reduce();
    }
    let mut total = rest[0];
    for &element in &rest[1..] {
        total = total + element;
    }
    // Each S-box starts a round ahead, and so overlaps with the previous round's products.
    let mut constants = table[PARTIAL].iter();
    let Some(constant) = constants.next() else { return };
    let mut next = Some(L::advance(first.start(constant)));
    while let Some(power) = next {
        let power = L::finish(power);
        let sum = total + power;
        let sum = if let Some([factor]) = sum_factor {
            sum.rescale(factor)
        } else {
            sum.partially_reduce()
        };
        *first = power.rescale_plus(&diagonal[0], sum);
        next = None;
        if let Some(constant) = constants.next() {
            next = Some(L::advance(first.start(constant)));
        }
        rest[0] = rest[0].rescale_plus(&diagonal[1], sum);
        total = rest[0];
        for (element, entry) in rest[1..].iter_mut().zip(&diagonal[2..]) {
            *element = element.rescale_plus(entry, sum);
            total = total + *element;
        }
    }
}
