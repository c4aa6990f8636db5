//! Turns a hint's slots into integers, and its results back into elements.

use seastack_core::field::Field;
use seastack_core::vector::{HasFactor, Vector, VectorKernel};

use super::ROWS;
use super::code::Place;
use super::interpreter::Slot;

/// A column of a block, as canonical values.
pub type Integers = [u64; ROWS];

/// Copies between the slots at `places` and as many columns. It is a kernel so that its plain loops are compiled for
/// each instruction set.
pub struct Convert<'a, C> {
    pub(crate) slots: &'a mut [Slot<C>],
    pub(crate) places: &'a [Place],
    pub(crate) columns: &'a mut [Integers],
    /// Otherwise the slots are written, with the columns modulo p.
    pub(crate) reads_slots: bool,
}

impl<C: HasFactor> VectorKernel<C> for Convert<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Field = C>>(self, _: V::Token) {
        let modulus = const { C::MODULUS.to_u64().unwrap() };
        for (column, &place) in self.columns.iter_mut().zip(self.places) {
            let slot = &mut self.slots[place as usize];
            if self.reads_slots {
                for row in 0..ROWS {
                    column[row] = slot[row].to_uint().to_u64().unwrap_or(0);
                }
                continue;
            }
            // Most hints are small, and this test is far quicker than dividing.
            if column.iter().fold(0, |bits, value| bits | value) >= modulus {
                column.iter_mut().for_each(|value| *value %= modulus);
            }
            for row in 0..ROWS {
                slot[row] = C::new(column[row]).unwrap_or(Field::ZERO);
            }
        }
    }
}
