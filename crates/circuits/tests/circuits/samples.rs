//! AIRs with every kind of column, constraint and lookup, proved by Seastack and by Plonky3.

use p3_air::symbolic::SymbolicExpressionExt;
use p3_air::{Air, BaseAir, ExtensionBuilder, WindowAccess};
use p3_batch_stark::{StarkInstance, prove_batch, verify_batch};
use p3_field::{Algebra, BasedVectorSpace, ExtensionField, PrimeCharacteristicRing};
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use seastack::{Backend, Hash};
use seastack_circuits::recursion::Key;
use seastack_circuits::{ProofField, Prover};

use super::own_airs::Own;

const WIDE: usize = 37;

#[derive(Clone)]
pub enum Sample {
    Own(Own),
    /// Has no lookups, and a constraint in the extension between two others.
    Plain,
    /// Reads the next row, but does not say so.
    Sly,
    /// Column 0 is a bit, and the rest are free. It has two periodic columns.
    Wide,
}

impl Sample {
    fn air<F: ProofField>(&self) -> Option<&dyn BaseAir<F>> {
        if let Self::Own(own) = self { Some(own) } else { None }
    }
}

impl<F: ProofField> BaseAir<F> for Sample {
    fn width(&self) -> usize {
        if matches!(self, Self::Wide) { WIDE } else { 2 }
    }

    fn num_public_values(&self) -> usize {
        self.air::<F>().map_or(1, BaseAir::num_public_values)
    }

    fn num_periodic_columns(&self) -> usize {
        BaseAir::<F>::periodic_columns(self).len()
    }

    fn periodic_columns(&self) -> std::borrow::Cow<'_, [Vec<F>]> {
        if let Self::Wide = self {
            return vec![vec![F::TWO, F::NEG_ONE], vec![F::from_u8(9)]].into();
        }
        self.air().map(BaseAir::periodic_columns).unwrap_or_default()
    }

    fn preprocessed_width(&self) -> usize {
        self.air::<F>().map_or(0, BaseAir::preprocessed_width)
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        self.air()?.preprocessed_trace()
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        (0..if matches!(self, Self::Plain | Self::Sly) { 0 } else { BaseAir::<F>::width(self) })
            .collect()
    }
}

impl<B: InteractionBuilder<F: ProofField> + ExtensionBuilder> Air<B> for Sample {
    fn eval(&self, builder: &mut B) {
        if let Self::Own(own) = self {
            return own.eval(builder);
        }
        let (main, public) = (builder.main(), builder.public_values()[0].into());
        let x = |column: usize| -> B::Expr { main.current_slice()[column].into() };
        builder.assert_bool(x(0));
        if let Self::Sly = self {
            return builder.assert_zero(x(1) * main.next_slice()[1]);
        }
        if let Self::Plain = self {
            let root = B::EF::ith_basis_element(1).unwrap();
            let [a, b] = [0, 1].map(|column| B::ExprEF::from(x(column)) * root + root.square());
            builder.assert_zero_ext(
                a.clone() * b.clone()
                    + -a.square() * root.cube()
                    + b.square() * (root.cube() - B::EF::ONE),
            );
            return builder.assert_bool(x(1));
        }
        let [often, always] =
            [0, 1].map(|index| -> B::Expr { builder.periodic_values()[index].into() });
        builder.assert_zero(x(0).bool_check() * often * always);
        let mixed = || vec![-x(1) * B::F::TWO + public.clone(), x(2) - x(36), B::Expr::ONE];
        for count in [1, 1, -1, -1, 0] {
            builder.push_interaction("mixed", mixed(), count);
        }
        let all = |row: &[B::Var]| row.iter().map(|&cell| cell.into()).collect();
        let rows = [(all(main.current_slice()), 1.into()), (all(main.next_slice()), (-1).into())];
        builder.push_local_interaction(rows);
        let other = B::Expr::ONE - x(0);
        let branches = [(x(0), 1.into(), vec![x(20)]), (other.clone(), 1.into(), vec![x(21)])];
        builder.push_exclusive_interaction("either", branches);
        builder.push_interaction("either", [x(20)], Count::provided(-x(0)));
        builder.push_interaction("either", [x(21)], Count::provided(-other));
        let thrice = [1, 1, -2].map(|count| (vec![x(9)], count.into()));
        builder.push_local_interaction(thrice);
    }
}

pub fn plain_trace<F: ProofField>() -> RowMajorMatrix<F> {
    RowMajorMatrix::new([0, 0, 1, 1].map(F::from_u8).to_vec(), 2)
}

/// Some AIRs with valid traces, and each one's public values.
pub struct Samples<F> {
    pub airs: Vec<Sample>,
    pub traces: Vec<RowMajorMatrix<F>>,
    pub public: Vec<Vec<F>>,
}

impl<F: ProofField> Samples<F> {
    /// Over Goldilocks, some cells are not reduced.
    pub fn new(log_wide: usize) -> Self {
        let mut rng = SmallRng::seed_from_u64(1);
        let cell = |i| F::from_u64(if i % 5 == 0 { u64::MAX - i % 4 } else { rng.random() });
        let mut wide =
            RowMajorMatrix::new((0..(WIDE as u64) << log_wide).map(cell).collect(), WIDE);
        (0..).zip(wide.rows_mut()).for_each(|(row, cells)| cells[0] = F::from_bool(row % 3 == 0));
        let [counter, range] = Own::traces(2);
        Self {
            airs: vec![
                Sample::Wide,
                Sample::Own(Own::Counter),
                Sample::Plain,
                Sample::Own(Own::Range(0)),
            ],
            traces: vec![wide, counter, plain_trace(), range],
            public: vec![vec![F::from_u8(7)], vec![F::TWO], vec![F::ZERO], vec![]],
        }
    }

    pub fn key<E: ExtensionField<F>>(&self, prover: Prover) -> Key<F, E>
    where
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        let log_heights: Vec<_> =
            self.traces.iter().map(|trace| trace.height().ilog2() as usize).collect();
        Key::new(prover, &self.airs, &log_heights).unwrap()
    }

    /// Plonky3's verifier runs the AIRs themselves here, and not their programs.
    #[track_caller]
    fn compare<E: ExtensionField<F>>(&self, log_blowup: usize)
    where
        SymbolicExpressionExt<F, E>: Algebra<E>,
    {
        let (Self { airs, traces, public }, prover) =
            (self, Prover::new().queries(4).log_blowup(log_blowup));
        let (key, borrowed) = (self.key::<E>(prover), traces.iter().collect::<Vec<_>>());
        let instances = StarkInstance::new_multiple(airs, &borrowed, public);
        let theirs = prove_batch(key.config(), &instances, key.prover_data()).unwrap();
        verify_batch(key.config(), airs, &theirs, public, &key.prover_data().common).unwrap();
        key.verify(airs, &theirs, &public.concat()).unwrap();
        for backend in Backend::available() {
            let key = self
                .key::<E>(prover.commit_hash(Hash::named("blake3").unwrap().with_backend(backend)));
            let ours = key.prove(airs, traces, &public.concat()).unwrap();
            let [ours, theirs] = [&ours, &theirs].map(|it| postcard::to_allocvec(it).unwrap());
            assert!(ours == theirs, "{backend}, with {} rows", traces[0].height());
        }
    }
}

pub fn proves_as_plonky3_does<F: ProofField, E: ExtensionField<F>>()
where
    SymbolicExpressionExt<F, E>: Algebra<E>,
{
    for (log_wide, log_blowup) in [(1, 2), (2, 3), (5, 2), (6, 2), (7, 3), (11, 2)] {
        Samples::<F>::new(log_wide).compare::<E>(log_blowup);
    }
    Samples { airs: vec![Sample::Plain], traces: vec![plain_trace()], public: vec![vec![F::ZERO]] }
        .compare::<E>(1);
}
