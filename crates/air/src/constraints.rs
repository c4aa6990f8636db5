//! The polynomials that must be zero in every row.

use alloc::vec;
use alloc::vec::Vec;

use p3_air::symbolic::{ExtLeaf, SymbolicExpression, SymbolicExpressionExt};
use p3_field::{ExtensionField, PrimeCharacteristicRing, PrimeField64};
use p3_lookup::InteractionSymbolicBuilder;
use serde::{Deserialize, Serialize};

use crate::expressions::Importer;
use crate::{Error, Expressions, Operation, Walk, ensure};

/// A table's constraints, without those that the lookup argument adds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound = "F: PrimeField64")]
pub struct Constraints<F> {
    /// What they are computed by.
    pub expressions: Expressions<F>,
    /// Each constraint's node. One over an extension field has a node for each of its coordinates.
    pub list: Vec<Vec<usize>>,
}

type Coordinates<F> = Vec<SymbolicExpression<F>>;

impl<F: PrimeField64> Constraints<F> {
    pub(crate) fn of<E: ExtensionField<F>>(
        builder: &InteractionSymbolicBuilder<F, E>,
    ) -> Result<Self, Error> {
        let (order, extended) = (builder.constraint_layout(), builder.extension_constraints());
        let mut all = vec![Vec::new(); order.total_constraints()];
        for (&place, constraint) in order.base_indices.iter().zip(builder.base_constraints()) {
            all[place] = vec![constraint];
        }
        for (&place, coordinates) in order.ext_indices.iter().zip(coordinates::<F, E>(&extended)?) {
            all[place] = coordinates;
        }
        let mut importer = Importer::default();
        let list = all.iter().map(|coordinates| importer.import_all(coordinates)).collect();
        Ok(Self { expressions: importer.finish(), list })
    }
}

/// Multiplies out the extension's arithmetic.
fn coordinates<F: PrimeField64, E: ExtensionField<F>>(
    constraints: &[SymbolicExpressionExt<F, E>],
) -> Result<Vec<Coordinates<F>>, Error> {
    let zero = || vec![SymbolicExpression::<F>::ZERO; E::DIMENSION];
    let basis = |i| E::ith_basis_element(i).expect("the index is below the degree");
    let (mut walk, mut reads_lookups) = (Walk::<'_, Coordinates<F>>::default(), false);
    let mut visit = |operation: Operation<'_, ExtLeaf<F, E>, Coordinates<F>>| match operation {
        Operation::Leaf(ExtLeaf::Base(x)) => [core::slice::from_ref(x), &zero()[1..]].concat(),
        Operation::Leaf(ExtLeaf::ExtConstant(constant)) => {
            constant.as_basis_coefficients_slice().iter().map(|&part| part.into()).collect()
        }
        Operation::Leaf(ExtLeaf::ExtVariable(_)) => {
            reads_lookups = true;
            zero()
        }
        Operation::Add(x, y) => x.into_iter().zip(y).map(|(x, y)| x + y).collect(),
        Operation::Sub(x, y) => x.into_iter().zip(y).map(|(x, y)| x - y).collect(),
        Operation::Neg(x) => x.into_iter().map(|x| -x).collect(),
        Operation::Mul(x, y) => {
            let mut product = zero();
            for (i, j) in (0..E::DIMENSION).flat_map(|i| (0..E::DIMENSION).map(move |j| (i, j))) {
                let (term, weights) = (x[i].clone() * y[j].clone(), basis(i) * basis(j));
                let sums = product.iter_mut().zip(weights.as_basis_coefficients_slice());
                sums.for_each(|(sum, &weight): (_, &F)| *sum += term.clone() * weight);
            }
            product
        }
    };
    let all = constraints.iter().map(|constraint| walk.result(constraint, &mut visit)).collect();
    ensure!(!reads_lookups, "its constraints read the lookup argument's own columns or challenges");
    Ok(all)
}
