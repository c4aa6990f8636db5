//! Plonky3's symbolic expressions, as gates.

use std::collections::HashMap;
use std::sync::Arc;

use p3_air::symbolic::SymbolicExpr;
use p3_field::ExtensionField;

use super::{Builder, Value};
use crate::ProofField;

/// An operation and the addresses of its operands. A node that is used twice is copied, but its
/// operands are shared.
type Node = (u8, usize, usize);

/// The nodes that have gates already. It must not outlive their expressions.
pub(crate) struct Lowered<F>(HashMap<Node, Value<F>>);

fn operation<A>(expression: &SymbolicExpr<A>) -> Result<(Node, [&SymbolicExpr<A>; 2]), &A> {
    let (kind, x, y) = match expression {
        SymbolicExpr::Leaf(leaf) => return Err(leaf),
        SymbolicExpr::Add { x, y, .. } => (b'+', x, y),
        SymbolicExpr::Sub { x, y, .. } => (b'-', x, y),
        SymbolicExpr::Mul { x, y, .. } => (b'*', x, y),
        SymbolicExpr::Neg { x, .. } => (b'~', x, x),
    };
    Ok(((kind, Arc::as_ptr(x).addr(), Arc::as_ptr(y).addr()), [x, y]))
}

impl<F: ProofField> Lowered<F> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    /// Keeps its own stack, for a sum over a wide table is as deep as it is long.
    pub fn lower<E: ExtensionField<F>, A>(
        &mut self,
        builder: &mut Builder<F, E>,
        expression: &SymbolicExpr<A>,
        leaf: &mut impl FnMut(&mut Builder<F, E>, &A) -> Value<F>,
    ) -> Value<F> {
        let (mut tasks, mut results) = (vec![(expression, false)], Vec::new());
        while let Some((expression, has_operands)) = tasks.pop() {
            match operation(expression) {
                Err(variable) => results.push(leaf(builder, variable)),
                Ok((node, _)) if has_operands => {
                    let (y, x) = results.pop().zip(results.pop()).expect("the operands came first");
                    let value = match node.0 {
                        b'+' => builder.add(x, y),
                        b'-' => builder.sub(x, y),
                        b'*' => builder.mul(x, y),
                        _ => -x,
                    };
                    self.0.insert(node, value);
                    results.push(value);
                }
                Ok((node, [x, y])) => match self.0.get(&node) {
                    Some(&value) => results.push(value),
                    None => tasks.extend([(expression, true), (y, false), (x, false)]),
                },
            }
        }
        results[0]
    }
}
