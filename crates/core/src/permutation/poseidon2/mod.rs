//! Poseidon2. A table holds the opening, the partial and the closing constants, the diagonal of the
//! internal matrix and, for SP1, a factor for the sum in that matrix.

mod across;
mod external;
mod internal;
mod roles;
#[cfg(narrow_cpu)]
pub(super) mod slim;

pub(super) use self::external::{External, add_sum};

use self::across::FullRounds;
use self::roles::Role;
use super::power::Power;
use super::{HADES_PHASES, Table};
use crate::Backend;
use crate::field::{BabyBear, Field, Goldilocks, KoalaBear, Mersenne31};
use crate::lanes::across::{AcrossField, run_quads};
use crate::lanes::columns::Columns;
use crate::lanes::drive::{MAX_WIDTH, Phases, Routine, WordRoutine, drive_words};
use crate::lanes::{Lanes, WordField, WordLanes};
use crate::published::diagonals::{self, Entry};

/// Any instance.
pub(super) struct Poseidon2<'a, F>(pub Table<'a, F>, pub External);

impl<F: AcrossField> Routine<F> for Poseidon2<'_, F> {
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        _: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        let Self(table, external) = *self;
        for half in [0, 2] {
            if half == 0 && phases.has(0) {
                external.apply(state);
            } else if half == 2 && phases.has(1) {
                self.partial_rounds(state);
            }
            if phases.has(half) {
                external.full_rounds(state, table[half]);
            }
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [F]) -> bool {
        state.len().is_multiple_of(8) && F::run_across(backend, self, state)
    }
}

impl<F: Field> Poseidon2<'_, F> {
    #[inline(always)]
    fn partial_rounds<L: Lanes<Field = F>>(&self, state: &mut [L]) {
        let (constants, diagonal, sum_factor) = (self.0[1], self.0[3], self.0.get(4));
        let Some((first, rest)) = state.split_first_mut() else { return };
        for (round, &constant) in constants.iter().enumerate() {
            // The narrow states' weights grow fourfold a round; the others' only as they come in.
            if if rest.len() < 3 { round % 3 == 2 } else { round == 0 } {
                for element in &mut *rest {
                    *element = element.lighten();
                }
            }
            let power = Power::start(*first, constant).advance();
            let mut sum = rest[0];
            for &element in &rest[1..] {
                sum = sum + element;
            }
            if rest.len() < 3 {
                // The diagonal is all ones but for a 2 at its end.
                let (power, last) = (power.finish(), rest.len() - 1);
                sum = sum + power;
                *first = power + sum;
                rest[last] = rest[last] + rest[last];
            } else {
                for (element, &entry) in rest.iter_mut().zip(&diagonal[1..]) {
                    *element = element.rescale(entry);
                }
                let power = power.multiplicand();
                sum = sum + L::widen(power);
                if let Some(factor) = sum_factor {
                    sum = L::scale(sum.narrow(F::ZERO), factor[0]);
                }
                sum = sum.lighten();
                *first = L::scale(power, diagonal[0]) + sum;
            }
            for element in &mut *rest {
                *element = *element + sum;
            }
        }
    }
}

/// One of Plonky3's instances, each of which compiles to its own code.
pub(super) struct Plonky3<F: 'static>(pub Table<'static, F>);

/// A field for which Plonky3 has a diagonal of width `T`.
pub(super) trait Diagonal<const T: usize>: WordField + AcrossField {
    const ENTRIES: [Entry; T];
    const ROLES: [Role; MAX_WIDTH] = roles::roles(&Self::ENTRIES);

    fn apply_alone(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
        Self::run_across(backend, &Poseidon2(instance.0, External::Plonky3), state)
    }
}

macro_rules! diagonals {
    ($($field:ident $width:literal $entries:ident $(in $quads:literal)?),*) => {$(
        impl Diagonal<$width> for $field {
            const ENTRIES: [Entry; $width] = diagonals::$entries;

            $(fn apply_alone(instance: &Plonky3<Self>, backend: Backend, state: &mut [Self]) -> bool {
                let half = |half| FullRounds { constants: instance.0[half], is_first: half == 0 };
                run_quads::<_, $quads>(backend, &half(0), state) && {
                    let alone = Columns::single(Backend::PORTABLE, state);
                    drive_words::<_, $width>(instance, &mut Columns { phases: Phases(1 << 1), ..alone });
                    run_quads::<_, $quads>(backend, &half(2), state)
                }
            })?
        }
    )*};
}

diagonals! {
    KoalaBear 16 KOALABEAR_T16, KoalaBear 24 KOALABEAR_T24,
    BabyBear 16 BABYBEAR_T16, BabyBear 24 BABYBEAR_T24,
    Mersenne31 16 MERSENNE31_T16, Mersenne31 24 MERSENNE31_T24,
    Goldilocks 8 GOLDILOCKS_T8 in 2, Goldilocks 12 GOLDILOCKS_T12 in 3, Goldilocks 16 GOLDILOCKS_T16 in 4
}

impl<F: Diagonal<T>, const T: usize> WordRoutine<T> for Plonky3<F> {
    type Field = F;
    const PHASES: &'static [&'static str] = HADES_PHASES;

    #[inline(always)]
    fn apply<L: WordLanes<Field = F>>(&self, state: &mut [L; T], phases: Phases) {
        for half in [0, 2] {
            if half == 0 && phases.has(0) {
                External::Plonky3.apply(state);
            } else if half == 2 && phases.has(1) {
                internal::partial_rounds(state, self.0[1]);
            }
            if phases.has(half) {
                External::Plonky3.full_rounds(state, &self.0[half][..4 * T]);
            }
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [F]) -> bool {
        F::apply_alone(self, backend, state)
    }
}
