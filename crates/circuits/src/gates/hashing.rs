//! The hash in a circuit of gates. It runs the same gadgets as a row does, on expressions in its wires.

use p3_air::symbolic::{BaseEntry, BaseLeaf, SymbolicExpression, SymbolicVariable};
use p3_field::ExtensionField;
use seastack_air::Walk;

use super::{Builder, Value, Wire};
use crate::row::{Evaluation, Sealed};
use crate::{Hasher, Lookup, ProofField, Table, Wires};

type Expression<F> = SymbolicExpression<F>;

impl<F: ProofField, E: ExtensionField<F>> Builder<F, E> {
    pub fn hasher(&self) -> &Hasher<F> {
        &self.hasher
    }

    /// The values that the hash takes for these elements. It proves them to be in the base field.
    pub fn encode(&mut self, elements: &[Value<F>]) -> Vec<Value<F>> {
        if !self.hasher.takes_limbs() {
            return elements.to_vec();
        }
        elements.iter().flat_map(|&element| self.serialise(element)).collect()
    }

    /// The digest of a row of a matrix.
    pub fn hash_row(&mut self, row: &[Value<F>]) -> Vec<Value<F>> {
        let mut input = self.encode(row);
        input.resize(self.hasher.filled_len(input.len()), Value::ZERO);
        self.gadget(&input, |hasher, wires, input| hasher.hash(wires, input))
    }

    /// The digest of a byte challenger's limbs.
    pub fn hash_transcript(&mut self, limbs: &[Value<F>]) -> Vec<Value<F>> {
        self.gadget(limbs, |hasher, wires, input| hasher.hash_transcript(wires, input))
    }

    pub fn compress(&mut self, left: &[Value<F>], right: &[Value<F>]) -> Vec<Value<F>> {
        self.gadget(&[left, right].concat(), |hasher, wires, both| {
            hasher.compress(wires, &both[..left.len()], &both[left.len()..])
        })
    }

    /// One call to the hash's table, or none if the input is constant.
    pub fn permute(&mut self, input: &[Value<F>]) -> Vec<Value<F>> {
        let table = self.hasher.table().clone();
        let is_constant = input.iter().all(|value| value.as_constant().is_some());
        let mut output = vec![F::ZERO; table.outputs()];
        if self.computes || is_constant {
            let input: Vec<F> = input.iter().map(|&value| self.get_base(value)).collect();
            output = Evaluation.call(&table, &input);
        }
        if is_constant {
            return output.into_iter().map(Value::constant).collect();
        }
        let (input, output) = (self.wires(input), self.new_wires(output));
        self.calls.extend(input.iter().chain(&output));
        output.into_iter().map(Value::of).collect()
    }

    /// The parent of a node, which is the right child if the bit is 1. **The bit must be proved to be
    /// one.** The sibling never becomes a wire.
    pub fn step_up(&mut self, node: &[Value<F>], bit: Value<F>, sibling: &[F]) -> Vec<Value<F>> {
        #[cfg(test)]
        let sibling =
            &sibling.iter().map(|&it| self.forgery.apply(it, F::ZERO)).collect::<Vec<_>>()[..];
        let mut parent = vec![F::ZERO; node.len()];
        if self.computes {
            let (own, bit): (Vec<F>, _) =
                (node.iter().map(|&it| self.get_base(it)).collect(), self.get_base(bit));
            parent = self.hasher.parent(&mut Evaluation, own, sibling.to_vec(), &bit);
        }
        let (bit, node, parent) = (self.wire(bit), self.wires(node), self.new_wires(parent));
        self.steps.extend([bit].iter().chain(&node).chain(&parent));
        self.siblings.extend(sibling);
        parent.into_iter().map(Value::of).collect()
    }

    fn wires(&mut self, values: &[Value<F>]) -> Vec<Wire> {
        values.iter().map(|&value| self.wire(value)).collect()
    }

    fn new_wires(&mut self, values: Vec<F>) -> Vec<Wire> {
        values.into_iter().map(|value| self.new_wire(value.into())).collect()
    }

    fn gadget(
        &mut self,
        input: &[Value<F>],
        gadget: impl FnOnce(&Hasher<F>, &mut Self, &[Expression<F>]) -> Vec<Expression<F>>,
    ) -> Vec<Value<F>> {
        let input: Vec<_> = input.iter().copied().map(expression).collect();
        let output = gadget(&self.hasher.clone(), self, &input);
        output.iter().map(|output| self.lower(output)).collect()
    }

    /// Adds no gate. A gadget's expressions are shallow.
    fn evaluate(&self, expression: &Expression<F>) -> F {
        match expression {
            Expression::Leaf(leaf) => self.get_base(value_of(leaf)),
            Expression::Add { x, y, .. } => self.evaluate(x) + self.evaluate(y),
            Expression::Sub { x, y, .. } => self.evaluate(x) - self.evaluate(y),
            Expression::Mul { x, y, .. } => self.evaluate(x) * self.evaluate(y),
            Expression::Neg { x, .. } => -self.evaluate(x),
        }
    }

    fn lower(&mut self, expression: &Expression<F>) -> Value<F> {
        match expression {
            Expression::Leaf(leaf) => value_of(leaf),
            _ => Walk::default()
                .result(expression, &mut |it| self.apply(it, |_, leaf| value_of(leaf))),
        }
    }
}

fn value_of<F: ProofField>(leaf: &BaseLeaf<F>) -> Value<F> {
    match *leaf {
        BaseLeaf::Variable(variable) => Value::of(variable.index as Wire),
        BaseLeaf::Constant(constant) => Value::constant(constant),
        _ => unreachable!("a gadget has no selectors"),
    }
}

fn expression<F: ProofField>(value: Value<F>) -> Expression<F> {
    let wire = || -> Expression<F> {
        SymbolicVariable::<F>::new(BaseEntry::Public, value.wire as usize).into()
    };
    match value.as_constant() {
        Some(constant) => constant.into(),
        None if value == Value::of(value.wire) => wire(),
        None => Expression::from(value.scale) * wire() + value.shift,
    }
}

impl<F: ProofField, E> Sealed for Builder<F, E> {}

impl<F: ProofField, E: ExtensionField<F>> Wires<F> for Builder<F, E> {
    type Value = Expression<F>;

    fn hint<const I: usize, const N: usize>(
        &mut self,
        from: [&Expression<F>; I],
        solve: impl Fn([u64; I]) -> [u64; N],
    ) -> [Expression<F>; N] {
        let from = from.map(|it| self.evaluate(it).as_canonical_u64());
        solve(from).map(|value| expression(Builder::hint(self, F::from_u64(value))))
    }

    fn commit(&mut self, value: Expression<F>) -> Expression<F> {
        expression(self.lower(&value))
    }

    fn assert_zero(&mut self, value: Expression<F>) {
        let value = self.lower(&value);
        self.assert_eq(value, Value::ZERO);
    }

    fn look_up(&mut self, lookup: Lookup, message: &[Expression<F>]) {
        assert_eq!(lookup, Lookup::Xor, "no other lookup has a gate");
        let bytes = std::array::from_fn(|i| self.lower(&message[i]));
        self.assert_xor(bytes);
    }

    fn call(&mut self, _: &Table<F>, input: &[Expression<F>]) -> Vec<Expression<F>> {
        let input: Vec<_> = input.iter().map(|it| self.lower(it)).collect();
        self.permute(&input).into_iter().map(expression).collect()
    }
}
