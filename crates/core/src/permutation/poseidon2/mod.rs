//! Poseidon2.

mod any_diagonal;
#[cfg(feature = "constants")]
pub(super) mod constants;
#[cfg(cpu32)]
pub(super) mod cpu32;
mod diagonals;
mod external;
#[cfg(x86_vectors)]
mod fused;
mod large;
mod partial;
mod roles;
mod single;

pub(super) use self::external::add_sum;

use self::diagonals::Diagonals;
use super::{CLOSING, ExternalMatrix, OPENING, PARTIAL, POSEIDON_PHASES, PreparedTable, Table};
use crate::batch::{AnyWidthRounds, Backend, FixedWidthRounds, Phases, RunRounds, run_single64};
use crate::field::Goldilocks;
use crate::field::lanes::{Lanes, WordLanes};
use crate::field::sbox_lanes::{Prepared, WordSboxLanes};
use crate::field::simd::WordField;

// The indices of the table's lists after the round constants.
/// A partial round maps `x[i]` to `diagonal[i] * x[i] + sum(x)`.
const DIAGONAL: usize = 3;
/// A factor for that sum, which only SP1 has.
const SUM_FACTOR: usize = 4;

/// Runs the phases in order. It is a macro because vector code takes no closures.
macro_rules! rounds {
    ($external:expr, $table:expr, $state:ident, $phases:ident, $partial_rounds:expr) => {
        for half in [OPENING, CLOSING] {
            if half == CLOSING && $phases.has(PARTIAL) {
                $partial_rounds;
            }
            if $phases.has(half) {
                $external.full_rounds($state, $table[half], half == OPENING);
            }
        }
    };
}

/// The generic kernel, for any instance.
pub(super) struct Poseidon2<'a, F>(pub Table<'a, F>, pub ExternalMatrix, pub PreparedTable<'a>);

impl<F: RunRounds> AnyWidthRounds<F> for Poseidon2<'_, F> {
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, F>,
        prepared: PreparedTable<'static>,
    ) -> Option<Self> {
        Some(Self(table, self.1, prepared))
    }

    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        let Self(table, external, _) = *self;
        if F::BYTES == 32 {
            let table = large::table::<L>(table);
            return rounds!(
                external,
                table,
                state,
                phases,
                large::partial_rounds(table, state, scratch)
            );
        }
        rounds!(external, table, state, phases, any_diagonal::partial_rounds(table, state));
    }

    fn apply_single(&self, backend: Backend, state: &mut [F]) -> bool {
        state.len().is_multiple_of(8) && F::run_single31(backend, self, state)
    }

    const HAS_PREPARED: bool = true;

    #[inline(always)]
    fn apply_prepared<L: WordSboxLanes<Field = F, Constant = Prepared>>(
        &self,
        state: &mut [L],
        phases: Phases,
    ) {
        rounds!(self.1, self.2, state, phases, any_diagonal::partial_rounds(self.2, state));
    }
}

/// One of Plonky3's instances, compiled with its diagonal as constants.
pub(super) struct Plonky3<F: 'static>(pub Table<'static, F>, pub PreparedTable<'static>);

/// A field for which Plonky3 has an instance of width `T`.
pub(super) trait Plonky3Field<const T: usize>: Diagonals + WordField + RunRounds {
    #[inline]
    fn apply_single(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
        Self::run_single31(backend, &Poseidon2(instance.0, ExternalMatrix::Plonky3, &[]), state)
    }
}

impl<const T: usize> Plonky3Field<T> for crate::field::KoalaBear {}
impl<const T: usize> Plonky3Field<T> for crate::field::BabyBear {}
impl<const T: usize> Plonky3Field<T> for crate::field::Mersenne31 {}

impl<const T: usize> Plonky3Field<T> for Goldilocks {
    fn apply_single(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
        match const { T / 4 } {
            2 => single::permute_eight(instance, backend, state),
            3 => run_single64::<_, 3>(backend, instance, state),
            _ => run_single64::<_, 4>(backend, instance, state),
        }
    }
}

impl<F: Plonky3Field<T>, const T: usize> FixedWidthRounds<T> for Plonky3<F> {
    type Field = F;
    const PHASES: &'static [&'static str] = POSEIDON_PHASES;

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, F>,
        prepared: PreparedTable<'static>,
    ) -> Option<Self> {
        Some(Self(table, prepared))
    }

    #[inline(always)]
    fn apply<L: WordLanes<Field = F>>(&self, state: &mut [L; T], phases: Phases) {
        plonky3_rounds(self.0, state, phases);
    }

    fn apply_single(&self, backend: Backend, state: &mut [F]) -> bool {
        F::apply_single(self, backend, state)
    }

    const HAS_PREPARED: bool = true;

    #[inline(always)]
    fn apply_prepared<L: WordSboxLanes<Field = F, Constant = Prepared>>(
        &self,
        state: &mut [L; T],
        phases: Phases,
    ) {
        plonky3_rounds(self.1, state, phases);
    }
}

#[inline(always)]
fn plonky3_rounds<L: WordSboxLanes<Field: Diagonals>, const T: usize>(
    table: Table<'_, L::Constant>,
    state: &mut [L; T],
    phases: Phases,
) {
    let table = [&table[OPENING][..4 * T], table[PARTIAL], &table[CLOSING][..4 * T]];
    rounds!(
        ExternalMatrix::Plonky3,
        table,
        state,
        phases,
        partial::partial_rounds(state, table[PARTIAL])
    );
}
