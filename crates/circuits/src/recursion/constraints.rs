//! A table's constraints at the out-of-domain point, against its quotient there.

use p3_air::symbolic::{BaseEntry, BaseLeaf, ExtEntry, ExtLeaf};
use p3_dft::{Radix2Dit, TwoAdicSubgroupDft};
use p3_field::ExtensionField;

use crate::ProofField;
use crate::gates::{Builder, Lowered, Value};
use crate::system::TableKey;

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
    table: &TableKey<F, E>,
    at: &Evaluations<F>,
    zeta: Value<F>,
    alpha: Value<F>,
) {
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
    let periodic = table.periodic.iter().map(|column| {
        let coefficients =
            Radix2Dit::default().idft(column.clone()).into_iter().map(Value::constant);
        let point = builder.power(zeta, height / column.len());
        builder.polynomial(&coefficients.collect::<Vec<_>>(), point)
    });
    let periodic: Vec<_> = periodic.collect();
    let compose = |row: &Vec<_>| row.chunks(E::DIMENSION).map(|it| builder.compose(it)).collect();
    let lookups: Vec<Vec<_>> = lookups.iter().map(compose).collect();

    // As in Plonky3, a next row that the AIR did not declare reads as zeros.
    let cell = |rows: &[Vec<Value<F>>], row: usize, column: usize| {
        rows.get(row).map_or(Value::ZERO, |row| row[column])
    };
    let mut base_leaf = |_: &mut Builder<F, E>, leaf: &BaseLeaf<F>| match *leaf {
        BaseLeaf::Constant(constant) => Value::constant(constant),
        BaseLeaf::IsFirstRow => is_first,
        BaseLeaf::IsLastRow => is_last,
        BaseLeaf::IsTransition => is_transition,
        BaseLeaf::Variable(variable) => match variable.entry {
            BaseEntry::Main { offset } => cell(main, offset, variable.index),
            BaseEntry::Preprocessed { offset } => cell(known, offset, variable.index),
            BaseEntry::Periodic => periodic[variable.index],
            BaseEntry::Public => at.public[variable.index],
        },
    };
    let (mut base, mut extension) = (Lowered::new(), Lowered::new());
    let mut leaf = |builder: &mut Builder<F, E>, leaf: &ExtLeaf<F, E>| match leaf {
        ExtLeaf::Base(expression) => base.lower(builder, expression, &mut base_leaf),
        ExtLeaf::ExtConstant(constant) => {
            let coordinates = constant.as_basis_coefficients_slice().iter();
            builder.compose(&coordinates.copied().map(Value::constant).collect::<Vec<_>>())
        }
        ExtLeaf::ExtVariable(variable) => match variable.entry {
            ExtEntry::Permutation { offset } => lookups[offset][variable.index],
            ExtEntry::Challenge => at.challenges[variable.index],
            ExtEntry::PermutationValue => at.total,
        },
    };
    let folded = table.constraints.iter().fold(Value::ZERO, |folded, constraint| {
        let value = extension.lower(builder, constraint, &mut leaf);
        builder.mul_add(folded, alpha, value)
    });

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
    let nodes =
        root.shifted_powers(F::GENERATOR.exp_power_of_2(log_height)).collect_n(chunks.len());
    chunks.iter().zip(&nodes).fold(Value::ZERO, |sum, (chunk, &own)| {
        let others = nodes.iter().filter(|&&other| other != own);
        let weight = others.fold(Value::ONE, |weight, &other| {
            builder.mul(weight, (zeta_to_height + -other) * (own - other).inverse())
        });
        let chunk = builder.compose(chunk);
        builder.mul_add(weight, chunk, sum)
    })
}
