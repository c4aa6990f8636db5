//! Two AIRs as a user would write them, with everything that the recursive verifier must handle.

use std::borrow::Cow;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::dense::RowMajorMatrix;

use super::ProofField;

pub const LOG_HEIGHTS: [usize; 2] = [3, 5];

#[derive(Clone)]
pub enum Own {
    /// Counts up from a public value by steps of 1, 2, 1, 2, and has each count's fourth power.
    Counter,
    /// Lists 32 numbers from this one, how often each is counted, and the same numbers in another order.
    Range(u32),
    /// Sends so many parts, each up to so many times.
    Sender(usize, u32),
}

impl Own {
    pub fn traces<F: ProofField>(start: u32) -> [RowMajorMatrix<F>; 2] {
        let counts = (0..8).map(|row| start + row + row / 2);
        let counter = counts.clone().flat_map(|count| [count, count.pow(4)]);
        let range = (0..32).flat_map(|row| [counts.clone().any(|it| it == row).into(), 31 - row]);
        [counter.collect::<Vec<_>>(), range.collect()]
            .map(|values| RowMajorMatrix::new(values.into_iter().map(F::from_u32).collect(), 2))
    }
}

impl<F: ProofField> BaseAir<F> for Own {
    fn width(&self) -> usize {
        2
    }

    fn num_public_values(&self) -> usize {
        matches!(self, Self::Counter).into()
    }

    fn num_periodic_columns(&self) -> usize {
        matches!(self, Self::Counter).into()
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F>]> {
        vec![vec![F::ONE, F::TWO]; BaseAir::<F>::num_periodic_columns(self)].into()
    }

    fn preprocessed_width(&self) -> usize {
        matches!(self, Self::Range(_)).into()
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        let &Self::Range(first) = self else { return None };
        Some(RowMajorMatrix::new_col((first..first + 32).map(F::from_u32).collect()))
    }
}

impl<B: InteractionBuilder<F: ProofField>> Air<B> for Own {
    fn eval(&self, builder: &mut B) {
        let main = builder.main();
        let [x, y] = [0, 1].map(|column| -> B::Expr { main.current_slice()[column].into() });
        if let Self::Sender(parts, weight) = *self {
            return builder.push_interaction("range", vec![x; parts], Count::bounded(y, weight));
        }
        if let Self::Counter = self {
            let (start, step) = (builder.public_values()[0], builder.periodic_values()[0]);
            builder.when_first_row().assert_eq(x.clone(), start);
            builder.when_last_row().assert_eq(x.clone(), start.into() + B::F::from_u8(10));
            builder.when_transition().assert_eq(x.clone() + step.into(), main.next_slice()[0]);
            builder.assert_eq(x.exp_const_u64::<4>(), y);
            return builder.push_interaction("range", [x], 1);
        }
        let known = builder.preprocessed().clone();
        let (number, next) = (known.current_slice()[0], known.next_slice()[0]);
        builder.when_transition().assert_eq(number + B::F::ONE, next);
        builder.push_interaction("range", [number], Count::provided(-x));
        builder.push_local_interaction([(vec![number.into()], 1.into()), (vec![y], (-1).into())]);
    }
}
