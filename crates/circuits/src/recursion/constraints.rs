//! A table's constraints at the out-of-domain point, against its quotient there.

use p3_air::symbolic::{AirLayout, ExtEntry, ExtLeaf, SymbolicExpressionExt};
use p3_batch_stark::symbolic::get_symbolic_constraints;
use p3_dft::TwoAdicSubgroupDft;
use p3_field::{Algebra, ExtensionField};
use p3_lookup::LogUpGadget;
use seastack_air::{Leaf, Node, Walk};
use seastack_plonky3::Dft;
use seastack_prover::key::TableKey;

use crate::ProofField;
use crate::gates::{Builder, Value};

/// What the constraints of one table read.
pub(super) struct Evaluations<F> {
    public: Vec<Value<F>>,
    /// The main rows, the quotient's chunks, the preprocessed rows and the lookups' rows.
    pub opened: [Vec<Vec<Value<F>>>; 4],
    pub challenges: Vec<Value<F>>,
    /// The sum of the table's lookups.
    pub total: Value<F>,
}

impl<F: ProofField> Evaluations<F> {
    pub fn new(public: &[Value<F>]) -> Self {
        let (opened, challenges) = Default::default();
        Self { public: public.to_vec(), opened, challenges, total: Value::ZERO }
    }
}

pub(super) fn check<F: ProofField, E: ExtensionField<F>>(
    builder: &mut Builder<F, E>,
    table: &TableKey<F>,
    at: &Evaluations<F>,
    zeta: Value<F>,
    alpha: Value<F>,
) where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    let [main, chunks, known, lookups] = &at.opened;
    let height = 1 << table.log_height;
    let zeta_to_height = builder.power(zeta, height);
    let vanishing = zeta_to_height + F::NEG_ONE;
    // On the domain itself the identity would say nothing.
    builder.inverse(vanishing);
    let is_transition = zeta + -F::two_adic_generator(table.log_height).inverse();
    let [is_first, is_last] = [zeta + F::NEG_ONE, is_transition].map(|factor| {
        let inverse = builder.inverse(factor);
        builder.mul(vanishing, inverse)
    });
    let periodic = table.program.shape.periodic.iter().map(|column| {
        let coefficients = Dft::default().idft(column.clone()).into_iter().map(Value::constant);
        let point = builder.power(zeta, height / column.len());
        builder.polynomial(&coefficients.collect::<Vec<_>>(), point)
    });
    let periodic: Vec<_> = periodic.collect();
    let compose = |row: &Vec<_>| row.chunks(E::DIMENSION).map(|it| builder.compose(it)).collect();
    let lookups: Vec<Vec<_>> = lookups.iter().map(compose).collect();

    let terminal = |node: Node<F>| match node {
        Node::Constant(constant) => Value::constant(constant),
        Node::Leaf(Leaf::Main { next, column }) => main[usize::from(next)][column],
        Node::Leaf(Leaf::Known { next, column }) => known[usize::from(next)][column],
        Node::Leaf(Leaf::Periodic(index)) => periodic[index],
        Node::Leaf(Leaf::Public(index)) => at.public[index],
        Node::Leaf(Leaf::FirstRow) => is_first,
        Node::Leaf(Leaf::LastRow) => is_last,
        Node::Leaf(Leaf::Transition) => is_transition,
        _ => unreachable!("it has operands"),
    };

    // Each constraint is folded in as soon as it is computed.
    let (own, mut values, mut folded) = (&table.program.constraints, Vec::new(), Value::ZERO);
    for coordinates in &own.list {
        let end = coordinates.iter().map(|node| node + 1).fold(values.len(), usize::max);
        for &node in &own.expressions[values.len()..end] {
            values.push(match node {
                Node::Add(x, y) => builder.add(values[x], values[y]),
                Node::Sub(x, y) => builder.sub(values[x], values[y]),
                Node::Mul(x, y) => builder.mul(values[x], values[y]),
                Node::Neg(x) => -values[x],
                Node::Constant(_) | Node::Leaf(_) => terminal(node),
            });
        }
        let constraint = match coordinates[..] {
            [only] => values[only],
            _ => builder.compose(&coordinates.iter().map(|&node| values[node]).collect::<Vec<_>>()),
        };
        folded = builder.mul_add(folded, alpha, constraint);
    }

    // Plonky3 defines those of the lookups.
    let air = table.air();
    let (_, added) = get_symbolic_constraints::<F, E, _, _>(
        &air,
        AirLayout::from_air(&air),
        &table.lookups,
        &LogUpGadget,
    );
    let (mut base, mut extension) = (Walk::default(), Walk::default());
    for constraint in &added {
        let constraint = extension.result(constraint, &mut |operation| {
            builder.apply(operation, |builder, leaf| match leaf {
                ExtLeaf::Base(it) => {
                    base.result(it, &mut |it| builder.apply(it, |_, leaf| terminal(leaf.into())))
                }
                ExtLeaf::ExtConstant(_) => unreachable!("messages are in the base field"),
                ExtLeaf::ExtVariable(variable) => match variable.entry {
                    ExtEntry::Permutation { offset } => lookups[offset][variable.index],
                    ExtEntry::Challenge => at.challenges[variable.index],
                    ExtEntry::PermutationValue => at.total,
                },
            })
        });
        folded = builder.mul_add(folded, alpha, constraint);
    }

    let quotient = recompose(builder, chunks, table.log_height, zeta_to_height);
    let expected = builder.mul(quotient, vanishing);
    builder.assert_eq(folded, expected);
}

/// Chunk `i` agrees with the quotient on a coset where `x^height` is `nodes[i]`. So the quotient
/// interpolates the chunks, in that power.
fn recompose<F: ProofField, E: ExtensionField<F>>(
    builder: &mut Builder<F, E>,
    chunks: &[Vec<Value<F>>],
    log_height: usize,
    zeta_to_height: Value<F>,
) -> Value<F> {
    let root = F::two_adic_generator(chunks.len().ilog2() as usize);
    let nodes: Vec<F> = Iterator::collect(
        root.shifted_powers(F::GENERATOR.exp_power_of_2(log_height)).take(chunks.len()),
    );
    chunks.iter().zip(&nodes).fold(Value::ZERO, |sum, (chunk, &own)| {
        let others = nodes.iter().filter(|&&other| other != own);
        let weight = others.fold(Value::ONE, |weight, &other| {
            builder.mul(weight, (zeta_to_height + -other) * (own - other).inverse())
        });
        let chunk = builder.compose(chunk);
        builder.mul_add(weight, chunk, sum)
    })
}
