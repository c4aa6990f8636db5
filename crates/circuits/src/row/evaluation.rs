//! A gadget, run for its result alone.

use std::marker::PhantomData;

use p3_field::PackedField;

use super::{Sealed, Wires};
use crate::{Lookup, ProofField, Table};

/// `P` is the field, or a vector of it.
pub(crate) struct Evaluation<P>(PhantomData<P>);

impl<P> Evaluation<P> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<P> Sealed for Evaluation<P> {}

impl<F: ProofField, P: PackedField<Scalar = F>> Wires<F> for Evaluation<P> {
    type Value = P;

    #[inline]
    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&P; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [P; N] {
        let mut columns = [P::ZERO; N];
        for lane in 0..P::WIDTH {
            let solved = solve(from.map(|value| value.as_slice()[lane].as_canonical_u64()));
            for (column, value) in columns.iter_mut().zip(solved) {
                column.as_slice_mut()[lane] = F::from_u64(value);
            }
        }
        columns
    }

    #[inline]
    fn commit(&mut self, value: P) -> P {
        value
    }

    #[inline]
    fn assert_zero(&mut self, _: P) {}

    #[inline]
    fn look_up(&mut self, _: Lookup, _: &[P]) {}

    fn call(&mut self, table: &Table<F>, input: &[P]) -> Vec<P> {
        assert_eq!(input.len(), table.inputs(), "a call to {} has the wrong length", table.bus());
        table.evaluate(self, input)
    }
}
