//! A straight-line circuit of gates over an extension field, which computes as it is built.
//!
//! Its shape must not depend on its values, for the shape alone makes the key.

mod bits;
mod hashing;
mod layout;
mod rows;
mod symbolic;
mod value;

use std::collections::HashMap;

use p3_field::ExtensionField;

pub(crate) use self::layout::{Assignment, empty_circuit};
pub(crate) use self::rows::GateRow;
pub use self::value::Value;

use crate::{Hasher, ProofField};

/// An index into a builder's values.
type Wire = u32;

/// Stands where a gate has no use for an operand. It is never on the bus.
const UNUSED: Wire = 0;

/// The element whose powers are the basis of the extension.
const BASIS: Wire = 1;

/// `d = q0 a b + q1 a + q2 b + q3 c + q4`, for the wires `[a, b, c, d]`.
struct Arithmetic<F> {
    wires: [Wire; 4],
    coefficients: [F; 5],
}

pub(crate) struct Builder<F: ProofField, E> {
    hasher: Hasher<F>,
    values: Vec<E>,
    /// A forest, in which the wires of one tree must be equal.
    parents: Vec<Wire>,
    constants: HashMap<F, Wire>,
    arithmetic: Vec<Arithmetic<F>>,
    /// For each call to the hash, its input and output.
    calls: Vec<Wire>,
    /// For each step up a path, its bit, its node and its parent.
    steps: Vec<Wire>,
    siblings: Vec<F>,
    xors: Vec<Wire>,
    public: Vec<Wire>,
    /// Without a proof only the shape matters, so nothing is hashed.
    computes: bool,
    is_satisfied: bool,
    #[cfg(test)]
    pub forgery: crate::tests::Forgery,
}

impl<F: ProofField, E: ExtensionField<F>> Builder<F, E> {
    pub fn new(hasher: Hasher<F>, computes: bool) -> Self {
        Self {
            hasher,
            values: vec![E::ZERO, E::ith_basis_element(1).expect("the extension is proper")],
            parents: vec![UNUSED, BASIS],
            constants: HashMap::new(),
            arithmetic: Vec::new(),
            calls: Vec::new(),
            steps: Vec::new(),
            siblings: Vec::new(),
            xors: Vec::new(),
            public: Vec::new(),
            computes,
            is_satisfied: true,
            #[cfg(test)]
            forgery: Default::default(),
        }
    }

    /// Whether every equality and XOR has held.
    pub fn is_satisfied(&self) -> bool {
        self.is_satisfied
    }

    pub fn get(&self, x: Value<F>) -> E {
        self.values[x.wire as usize] * x.scale + x.shift
    }

    /// The first coordinate, which is all that a value of the base field has.
    pub fn get_base(&self, x: Value<F>) -> F {
        self.get(x).as_basis_coefficients_slice()[0]
    }

    /// A value that the prover chooses. **Nothing constrains it yet**, not even to the base field.
    pub fn hint(&mut self, value: impl Into<E>) -> Value<F> {
        let value = value.into();
        #[cfg(test)]
        let value = self.forgery.apply(value, self.values[BASIS as usize]);
        Value::of(self.new_wire(value))
    }

    /// `x y + z`, in one gate at most.
    pub fn mul_add(&mut self, x: Value<F>, y: Value<F>, z: Value<F>) -> Value<F> {
        match (x.as_constant(), y.as_constant()) {
            (Some(x), _) => self.add(y * x, z),
            (_, Some(y)) => self.add(x * y, z),
            _ => {
                let (both, constant) = (x.scale * y.scale, x.shift * y.shift + z.shift);
                self.gate(
                    [x, y, z],
                    [both, x.scale * y.shift, y.scale * x.shift, z.scale, constant],
                )
            }
        }
    }

    pub fn mul(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.mul_add(x, y, Value::ZERO)
    }

    pub fn add(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.add_three([x, y, Value::ZERO])
    }

    pub fn sub(&mut self, x: Value<F>, y: Value<F>) -> Value<F> {
        self.add(x, -y)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Value<F>>) -> Value<F> {
        let mut terms = terms.into_iter();
        let mut sum = terms.next().unwrap_or(Value::ZERO);
        while let Some(term) = terms.next() {
            sum = self.add_three([sum, term, terms.next().unwrap_or(Value::ZERO)]);
        }
        sum
    }

    /// The polynomial with these coefficients, lowest first, at `x`.
    pub fn polynomial(&mut self, coefficients: &[Value<F>], x: Value<F>) -> Value<F> {
        coefficients
            .iter()
            .rfold(Value::ZERO, |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    /// The element with these coordinates. They may be in the extension themselves.
    pub fn compose(&mut self, coordinates: &[Value<F>]) -> Value<F> {
        self.polynomial(coordinates, Value::of(BASIS))
    }

    pub fn power(&mut self, x: Value<F>, exponent: usize) -> Value<F> {
        (0..usize::BITS - exponent.leading_zeros()).rev().fold(Value::ONE, |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, x) } else { square }
        })
    }

    /// Also proves that `x` is not zero.
    pub fn inverse(&mut self, x: Value<F>) -> Value<F> {
        let inverse = self.hint(self.get(x).try_inverse().unwrap_or(E::ZERO));
        let product = self.mul(x, inverse);
        self.assert_eq(product, Value::ONE);
        inverse
    }

    /// Costs no gate between plain wires: they get one address.
    pub fn assert_eq(&mut self, x: Value<F>, y: Value<F>) {
        self.is_satisfied &= self.get(x) == self.get(y);
        let [x, y] = [x, y].map(|value| self.wire(value));
        let [x, y] = [x, y].map(|wire| self.root(wire));
        self.parents[x.max(y) as usize] = x.min(y);
    }

    /// Makes values of the base field the proof's public values.
    pub fn publish(&mut self, values: &[Value<F>]) {
        self.public = values.iter().map(|&value| self.wire(value)).collect();
    }

    fn add_three(&mut self, terms: [Value<F>; 3]) -> Value<F> {
        let ([x, y, z], shift) = (terms, terms.iter().map(|term| term.shift).sum());
        let mut varying = terms.into_iter().filter(|term| term.as_constant().is_none());
        match (varying.next(), varying.next()) {
            (only, None) => Value { shift, ..only.unwrap_or(Value::ZERO) },
            _ => self.gate(terms, [F::ZERO, x.scale, y.scale, z.scale, shift]),
        }
    }

    fn gate(&mut self, operands: [Value<F>; 3], coefficients: [F; 5]) -> Value<F> {
        let ([a, b, c], [both, qa, qb, qc, constant]) = (operands.map(|it| it.wire), coefficients);
        let [x, y, z] = [a, b, c].map(|wire| self.values[wire as usize]);
        let output = self.new_wire(x * (y * both + qa) + y * qb + z * qc + constant);
        self.arithmetic.push(Arithmetic { wires: [a, b, c, output], coefficients });
        Value::of(output)
    }

    /// A wire that holds the value itself, and not a multiple of it.
    fn wire(&mut self, x: Value<F>) -> Wire {
        if x == Value::of(x.wire) {
            return x.wire;
        }
        let constant = x.as_constant();
        if let Some(&wire) = constant.and_then(|constant| self.constants.get(&constant)) {
            return wire;
        }
        let coefficients = [F::ZERO, x.scale, F::ZERO, F::ZERO, x.shift];
        let wire = self.gate([x, Value::ZERO, Value::ZERO], coefficients).wire;
        self.constants.extend(constant.map(|constant| (constant, wire)));
        wire
    }

    fn new_wire(&mut self, value: E) -> Wire {
        let wire = Wire::try_from(self.values.len()).expect("the size of a circuit is limited");
        self.values.push(value);
        self.parents.push(wire);
        wire
    }

    fn root(&mut self, mut wire: Wire) -> Wire {
        while self.parents[wire as usize] != wire {
            self.parents[wire as usize] = self.parents[self.parents[wire as usize] as usize];
            wire = self.parents[wire as usize];
        }
        wire
    }
}
