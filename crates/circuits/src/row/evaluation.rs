//! A gadget, run on one row for its result alone.

use super::{Sealed, Wires};
use crate::{Lookup, ProofField, Table};

pub(crate) struct Evaluation;

impl Sealed for Evaluation {}

impl<F: ProofField> Wires<F> for Evaluation {
    type Value = F;

    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&F; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [F; N] {
        solve(from.map(F::as_canonical_u64)).map(F::from_u64)
    }

    fn commit(&mut self, value: F) -> F {
        value
    }

    fn assert_zero(&mut self, _: F) {}

    fn look_up(&mut self, _: Lookup, _: &[F]) {}

    fn call(&mut self, table: &Table<F>, input: &[F]) -> Vec<F> {
        let mut output = vec![F::ZERO; table.outputs()];
        table.answer(input, input.len(), &mut output);
        output
    }
}
