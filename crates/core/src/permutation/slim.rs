//! The narrow instances of the large fields, where memory is scarce.

use super::poseidon::Poseidon;
use super::poseidon2::Poseidon2;
use super::power::Power;
use super::{HADES_PHASES, Rounds, Table};
use crate::field::fp256::Prime256;
use crate::field::{Field, Fp256};
use crate::lanes::Lanes;
use crate::lanes::columns::Columns;
use crate::lanes::drive::{Phases, Routine, drive_slim};

/// A routine that is compiled for the width `T`, and needs so many places of scratch space.
pub(super) struct Slim<const T: usize, const SCRATCH: usize, R>(pub R);

impl<P: Prime256, const T: usize, const SCRATCH: usize> Rounds<Fp256<P>>
    for Slim<T, SCRATCH, Poseidon<'_, Fp256<P>>>
{
    fn permute(&self, states: &mut Columns<'_, Fp256<P>>) {
        drive_slim::<P, _, T, SCRATCH>(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        HADES_PHASES
    }
}

impl<P: Prime256, const T: usize> Rounds<Fp256<P>> for Slim<T, 0, Poseidon2<'_, Fp256<P>>> {
    fn permute(&self, states: &mut Columns<'_, Fp256<P>>) {
        if T < 4 {
            drive_slim::<P, _, T, 0>(&Outlined(self.0.0), states);
        } else {
            drive_slim::<P, _, T, 0>(&self.0, states);
        }
    }

    fn phases(&self) -> &'static [&'static str] {
        HADES_PHASES
    }
}

/// [`Poseidon2`] at width 2 or 3, with the same sums and so the same weights. Each kind of step has one
/// copy and works in place, for a sum alone takes 300 bytes of code.
struct Outlined<'a, F>(Table<'a, F>);

impl<F: Field> Routine<F> for Outlined<'_, F> {
    #[inline(always)]
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        _: &mut [L::Multiplicand],
        phases: Phases,
    ) {
        if phases.has(0) {
            mix(state, false);
            full_rounds(state, self.0[0]);
        }
        if phases.has(1) {
            for (round, constant) in self.0[1].iter().enumerate() {
                if round % 3 == 2 {
                    state[1..].iter_mut().for_each(lighten);
                }
                sbox(&mut state[0], constant);
                mix(state, true);
            }
        }
        if phases.has(2) {
            full_rounds(state, self.0[2]);
        }
    }
}

#[inline(never)]
fn full_rounds<L: Lanes>(state: &mut [L], constants: &[L::Field]) {
    for constants in constants.chunks_exact(state.len()) {
        state.iter_mut().zip(constants).for_each(|(x, constant)| sbox(x, constant));
        mix(state, false);
    }
}

/// Adds the state's sum to each element. The internal matrix also doubles the last.
#[inline(never)]
fn mix<L: Lanes>(state: &mut [L], is_internal: bool) {
    let [first, second, rest @ ..] = state else { return };
    let mut sum = *first + *second;
    for x in &*rest {
        sum = sum + *x;
    }
    if is_internal {
        let last = rest.last_mut().unwrap_or(second);
        *last = *last + *last;
    }
    for x in state {
        *x = *x + sum;
    }
}

#[inline(never)]
fn sbox<L: Lanes>(x: &mut L, constant: &L::Field) {
    *x = Power::start(*x, *constant).advance().finish();
}

#[inline(never)]
fn lighten<L: Lanes>(x: &mut L) {
    *x = x.lighten();
}
