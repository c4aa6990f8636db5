//! Visits Plonky3's symbolic expressions, each shared part once.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use hashbrown::HashMap;
use p3_air::symbolic::SymbolicExpr;

/// A leaf of type `A`, or an operation on the results for its operands.
#[allow(missing_docs, reason = "the names say it")]
pub enum Operation<'a, A, T> {
    Leaf(&'a A),
    Add(T, T),
    Sub(T, T),
    Mul(T, T),
    Neg(T),
}

/// An operator and the addresses of its operands. Plonky3 copies a node that is used twice, but the copies
/// share their operands.
type Identity = (u8, usize, usize);

/// The results for the operations visited so far. It knows them by address, so the expressions outlive it.
pub struct Walk<'a, T>(HashMap<Identity, T>, PhantomData<&'a ()>);

impl<T> Default for Walk<'_, T> {
    fn default() -> Self {
        Self(HashMap::new(), PhantomData)
    }
}

impl<'a, T: Clone> Walk<'a, T> {
    /// The result of `visit` for the whole expression. Operands are visited first, from the left.
    ///
    /// It keeps its own stack, because a sum over a wide table is as deep as it is long.
    pub fn result<A>(
        &mut self,
        expression: &'a SymbolicExpr<A>,
        visit: &mut dyn FnMut(Operation<'a, A, T>) -> T,
    ) -> T {
        let (mut tasks, mut results) = (vec![(expression, false)], Vec::new());
        while let Some((expression, has_operands)) = tasks.pop() {
            let (operator, x, y) = match expression {
                SymbolicExpr::Leaf(leaf) => {
                    results.push(visit(Operation::Leaf(leaf)));
                    continue;
                }
                SymbolicExpr::Add { x, y, .. } => (b'+', x, y),
                SymbolicExpr::Sub { x, y, .. } => (b'-', x, y),
                SymbolicExpr::Mul { x, y, .. } => (b'*', x, y),
                SymbolicExpr::Neg { x, .. } => (b'~', x, x),
            };
            let identity = (operator, Arc::as_ptr(x).addr(), Arc::as_ptr(y).addr());
            if has_operands {
                let (y, x) = results.pop().zip(results.pop()).expect("the operands came first");
                let result = visit(match operator {
                    b'+' => Operation::Add(x, y),
                    b'-' => Operation::Sub(x, y),
                    b'*' => Operation::Mul(x, y),
                    _ => Operation::Neg(x),
                });
                self.0.insert(identity, result.clone());
                results.push(result);
            } else if let Some(result) = self.0.get(&identity) {
                results.push(result.clone());
            } else {
                tasks.extend([(expression, true), (&**y, false), (&**x, false)]);
            }
        }
        results.pop().expect("an expression has a result")
    }
}
