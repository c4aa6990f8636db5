//! The gates that a user's own logic is made of.

use p3_field::ExtensionField;
use seastack::{Result, error};

use crate::ProofField;
use crate::gates::{Builder, Value};

/// Computes with the inner proofs' public values, inside a [`Recursion`](super::Recursion).
///
/// Every [`Value`] is an element of the base field that those values determine, so nothing here can leave a prover a
/// choice. Adding a constant to a value, or multiplying it by one, takes no gate: write `x * c + d`.
pub struct Gates<'a, F: ProofField, E> {
    builder: &'a mut Builder<F, E>,
    assertions: usize,
    /// The number of the first that has failed.
    failed: Option<usize>,
}

impl<'a, F: ProofField, E: ExtensionField<F>> Gates<'a, F, E> {
    pub(super) fn new(builder: &'a mut Builder<F, E>) -> Self {
        Self { builder, assertions: 0, failed: None }
    }

    /// `x + y`.
    pub fn add(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.builder.add(x, y)
    }

    /// `x - y`.
    pub fn sub(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.builder.sub(x, y)
    }

    /// `x y`.
    pub fn mul(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.builder.mul(x, y)
    }

    /// The digest that the recursion's hash gives these values as the row of a matrix: elements, or limbs of two
    /// bytes. Like any such leaf, **it need not bind their number**.
    pub fn hash(&mut self, values: &[Value<F>]) -> Vec<Value<F>> {
        self.builder.hash_row(values)
    }

    /// Requires `x` to equal `y`.
    pub fn assert_eq(&mut self, x: Value<F>, y: Value<F>) {
        self.builder.assert_eq(x, y);
        self.note_assertion();
    }

    /// Requires `x` to differ from `y`.
    pub fn assert_ne(&mut self, x: Value<F>, y: Value<F>) {
        let gap = self.builder.sub(x, y);
        self.builder.inverse(gap);
        self.note_assertion();
    }

    /// Requires `x` to be below `2^count`, and returns its bits, lowest first.
    ///
    /// # Panics
    ///
    /// If so many bits could also spell `x + p`: from 31 over KoalaBear and BabyBear, and 64 over Goldilocks.
    pub fn bits(&mut self, x: Value<F>, count: usize) -> Vec<Value<F>> {
        assert!(count < F::bits(), "{count} bits do not fit the field {}", F::NAME);
        let bits = self.builder.bits(x, count);
        self.note_assertion();
        bits
    }

    fn note_assertion(&mut self) {
        self.assertions += 1;
        self.failed = self.failed.or((!self.builder.is_satisfied()).then_some(self.assertions));
    }

    pub(super) fn check(self) -> Result<()> {
        let Self { assertions, failed: Some(number), .. } = self else { return Ok(()) };
        Err(error!(
            InvalidProof,
            "the public values fail requirement {number} of the recursion's {assertions}"
        ))
    }
}
