//! Calls a hash's table from an AIR that is written by hand, and proves both.

use p3_air::{Air, BaseAir, WindowAccess};
use p3_field::{PrimeCharacteristicRing, PrimeField64};
use p3_koala_bear::KoalaBear as F;
use p3_lookup::InteractionBuilder;
use p3_matrix::{Matrix, dense::RowMajorMatrix};
use seastack::Hash;
use seastack_circuits::recursion::Key;
use seastack_circuits::{Output, Prover, Table};

type Extension = <F as seastack_plonky3::SmallField>::Extension;

const STATE: usize = 16;
const DIGEST: usize = 8;

/// Plonky3 wants all the AIRs of a proof to have one type.
enum Airs {
    Preimages(Table<F>),
    Hash(Table<F>),
}

impl BaseAir<F> for Airs {
    fn width(&self) -> usize {
        match self {
            Self::Preimages(_) => STATE + 1,
            Self::Hash(table) => table.width(),
        }
    }

    fn num_public_values(&self) -> usize {
        if matches!(self, Self::Preimages(_)) { DIGEST } else { 0 }
    }

    /// Neither reads the next row, and saying so makes the proof smaller. Keccak's table does.
    fn main_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }
}

impl<B: InteractionBuilder<F = F>> Air<B> for Airs {
    fn eval(&self, builder: &mut B) {
        match self {
            Self::Hash(table) => table.eval(builder),
            Self::Preimages(table) => {
                let row: Vec<B::Expr> =
                    builder.main().current_slice().iter().map(|&it| it.into()).collect();
                let digest: Vec<B::Expr> =
                    builder.public_values().iter().map(|&it| it.into()).collect();
                let (state, is_active) = (&row[..STATE], &row[STATE]);
                builder.assert_bool(is_active.clone());
                // Otherwise a prover could make no call at all.
                builder.assert_zero(builder.is_first_row() * (is_active.clone() - F::ONE));
                table.call(builder, state, &digest, is_active.clone());
            }
        }
    }
}

fn main() -> seastack::Result<()> {
    let hash = Hash::named("poseidon2-koalabear-t16-plonky3")?;
    let table = Table::<F>::new(hash, Output::Digest)?;
    let state: Vec<F> = (1..=16).map(F::new).collect();
    let permuted = hash.permute(&state.iter().map(F::as_canonical_u64).collect::<Vec<_>>())?;
    let digest: Vec<F> =
        permuted[..DIGEST].iter().filter_map(|it| it.to_u64()).map(F::from_u64).collect();

    // The first of eight rows makes a call. The table gets the inputs of the active calls, in any order.
    let mut rows = [&state[..], &[F::ONE]].concat();
    rows.resize(8 * (STATE + 1), F::ZERO);
    let mut traces = vec![RowMajorMatrix::new(rows, STATE + 1)];
    traces.extend(table.traces(&state)?);

    let airs = [Airs::Preimages(table.clone()), Airs::Hash(table)];
    let log_heights: Vec<_> = traces.iter().map(|trace| trace.height().ilog2() as usize).collect();
    let key = Key::<F, Extension>::new(Prover::new(), &airs, &log_heights)?;
    let proof = key.prove(&airs, &traces, &digest)?;
    key.verify(&airs, &proof, &digest)?;
    assert!(key.verify(&airs, &proof, &[F::ZERO; DIGEST]).is_err());
    Ok(())
}
