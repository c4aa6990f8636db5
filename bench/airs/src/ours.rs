//! Seastack's tables with their whole state on the bus, and their fixed tables.
//!
//! Plonky3's AIRs have no caller, so these get none. Each input comes twice instead, with counts that
//! cancel: the prover does all the work of the bus, and the bus balances.

use std::sync::Arc;

use bench_harness::{Case, Job, Work, job, values};
use p3_air::{Air, BaseAir};
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_lookup::InteractionBuilder;
use p3_matrix::dense::RowMajorMatrix;
use seastack_circuits::recursion::Key;
use seastack_circuits::{FixedTable, Output, ProofField, Prover, Table};
use seastack_plonky3::SmallField;

#[derive(Clone)]
enum Part<F: ProofField> {
    Calls(Table<F>),
    Fixed(FixedTable),
}

impl<F: ProofField> Part<F> {
    fn air(&self) -> &dyn BaseAir<F> {
        match self {
            Self::Calls(table) => table,
            Self::Fixed(table) => table,
        }
    }
}

impl<F: ProofField> BaseAir<F> for Part<F> {
    fn width(&self) -> usize {
        self.air().width()
    }

    fn preprocessed_width(&self) -> usize {
        self.air().preprocessed_width()
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        self.air().preprocessed_trace()
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        self.air().main_next_row_columns()
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        self.air().preprocessed_next_row_columns()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        self.air().max_constraint_degree()
    }
}

impl<F: ProofField, B: InteractionBuilder<F = F>> Air<B> for Part<F> {
    fn eval(&self, builder: &mut B) {
        match self {
            Self::Calls(table) => table.eval(builder),
            Self::Fixed(table) => table.eval(builder),
        }
    }
}

fn traces<F: ProofField>(table: &Table<F>, bound: u64, count: usize) -> Vec<RowMajorMatrix<F>> {
    let inputs: Vec<F> = values(count / 2 * table.inputs(), bound).map(F::from_u64).collect();
    let mut traces = table.traces(&inputs.repeat(2)).expect("the inputs are whole");
    let repeated = traces[0].rows_mut().skip(count / 2);
    repeated.for_each(|row| *row.last_mut().expect("the count is last") = F::NEG_ONE);
    traces
}

fn main() -> anyhow::Result<()> {
    bench_airs::serve(prepare)
}

fn prepare(case: &Case) -> Option<Job> {
    let Work::Calls { log_count } = case.work else { return None };
    let hash = seastack::Hash::named(&case.hash).ok()?;
    let (field, is_algebraic) = (hash.info().field?, hash.info().permutation.is_some());
    let bound = if is_algebraic { field.modulus.to_u64()? } else { 1 << 16 };
    let blake3 = format!("blake3-{}", field.name);

    macro_rules! proving {
        ($field:ty) => {{
            let table = Table::<$field>::new(hash, Output::State).ok()?;
            let fixed = table.fixed_table().map(Part::Fixed);
            let airs: Vec<_> = [Part::Calls(table.clone())].into_iter().chain(fixed).collect();
            let log_heights = [log_count as usize, 16][..airs.len()].to_vec();
            let prover = Prover::new().commit_hash(seastack::Hash::named(&blake3).ok()?);
            let key =
                Key::<$field, <$field as SmallField>::Extension>::new(prover, &airs, &log_heights);
            let setup = Arc::new((key.expect("the default security can be reached"), airs));
            let prove = move || {
                let (key, airs) = &*setup;
                let proof = key.prove(airs, &traces(&table, bound, 1 << log_count), &[]);
                (proof.expect("the traces fit"), setup.clone())
            };
            job(prove, |(proof, setup)| {
                setup.0.verify(&setup.1, &proof, &[]).expect("the proof is valid");
                vec![proof.degree_bits[0] as u8]
            })
        }};
    }
    Some(if field.name == KoalaBear::NAME { proving!(KoalaBear) } else { proving!(Goldilocks) })
}
