//! Turns a program's expressions into operations.
//!
//! An AIR adds and scales one pair at a time. A linear expression that is used only once is kept back, so
//! that the whole of a long sum or of a matrix's row becomes one instruction.

use seastack_air::{Expressions, Leaf, Node};

use super::code::Place;
use super::{Assembler, Value};
use crate::ProofField;

/// A constant, plus each operation's result times its coefficient.
#[derive(Clone, Default)]
struct Linear<F> {
    terms: Vec<(Place, F)>,
    constant: F,
}

impl<F: ProofField> From<Value<F>> for Linear<F> {
    fn from(value: Value<F>) -> Self {
        match value {
            Value::Constant(constant) => Self { terms: Vec::new(), constant },
            Value::Computed(place) => Self { terms: vec![(place, F::ONE)], constant: F::ZERO },
        }
    }
}

impl<F: ProofField> Linear<F> {
    fn compute(self, assembler: &mut Assembler<'_, F>) -> Value<F> {
        assembler.combination(self.terms, self.constant)
    }

    fn plus(self, other: Self) -> Self {
        let (mut long, short) =
            if self.terms.len() < other.terms.len() { (other, self) } else { (self, other) };
        long.terms.extend(short.terms);
        Self { terms: long.terms, constant: long.constant + short.constant }
    }

    fn scaled(mut self, factor: F) -> Self {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient *= factor);
        Self { terms: self.terms, constant: self.constant * factor }
    }

    fn times(self, other: Self, assembler: &mut Assembler<'_, F>) -> Self {
        let (x, y) = if self.terms.is_empty() { (other, self) } else { (self, other) };
        // Scaling each term of a longer sum would take more products than scaling its result.
        if x.terms.len() <= 1 && y.terms.is_empty() {
            return x.scaled(y.constant);
        }
        let x = x.compute(assembler);
        match y.compute(assembler) {
            Value::Constant(factor) => Self::from(x).scaled(factor),
            y => assembler.mul(x, y).into(),
        }
    }
}

pub(crate) struct Lowering<'a, F> {
    nodes: &'a [Node<F>],
    uses: Vec<usize>,
    /// For each node so far. One that has a single use is taken out by it.
    forms: Vec<Linear<F>>,
}

impl<'a, F: ProofField> Lowering<'a, F> {
    /// `results` are the nodes that will be asked for, each as often as it will be.
    pub fn new(nodes: &'a Expressions<F>, results: impl Iterator<Item = usize>) -> Self {
        let mut uses = vec![0; nodes.len()];
        nodes.iter().flat_map(Node::operands).chain(results).for_each(|node| uses[node] += 1);
        Self { nodes, uses, forms: Vec::new() }
    }

    /// The value of a node. It lowers all those before it too.
    pub fn value(
        &mut self,
        assembler: &mut Assembler<'_, F>,
        node: usize,
        leaf: &dyn Fn(&mut Assembler<'_, F>, Leaf) -> Value<F>,
    ) -> Value<F> {
        for index in self.forms.len()..=node {
            let form = match self.nodes[index] {
                Node::Leaf(it) => leaf(assembler, it).into(),
                Node::Constant(constant) => Value::Constant(constant).into(),
                Node::Add(x, y) => self.take(x).plus(self.take(y)),
                Node::Sub(x, y) => self.take(x).plus(self.take(y).scaled(F::NEG_ONE)),
                Node::Neg(x) => self.take(x).scaled(F::NEG_ONE),
                Node::Mul(x, y) => self.take(x).times(self.take(y), assembler),
            };
            self.forms.push(if self.uses[index] > 1 {
                form.compute(assembler).into()
            } else {
                form
            });
        }
        self.take(node).compute(assembler)
    }

    fn take(&mut self, node: usize) -> Linear<F> {
        if self.uses[node] > 1 {
            self.forms[node].clone()
        } else {
            std::mem::take(&mut self.forms[node])
        }
    }
}
