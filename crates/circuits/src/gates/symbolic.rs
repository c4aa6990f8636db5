//! Expressions as gates.

use p3_field::ExtensionField;
use seastack_air::Operation;

use super::{Builder, Value};
use crate::ProofField;

impl<F: ProofField, E: ExtensionField<F>> Builder<F, E> {
    /// One step of a [`Walk`](seastack_air::Walk).
    pub fn apply<'a, A>(
        &mut self,
        operation: Operation<'a, A, Value<F>>,
        leaf: impl FnOnce(&mut Self, &'a A) -> Value<F>,
    ) -> Value<F> {
        match operation {
            Operation::Leaf(it) => leaf(self, it),
            Operation::Add(x, y) => self.add(x, y),
            Operation::Sub(x, y) => self.sub(x, y),
            Operation::Mul(x, y) => self.mul(x, y),
            Operation::Neg(x) => -x,
        }
    }
}
