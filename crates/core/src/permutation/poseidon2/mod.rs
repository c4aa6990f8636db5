//! Poseidon2 over the small fields.

mod diagonal;
mod external;
mod internal;
pub(super) mod plonky3;
#[cfg(test)]
mod tests;

use core::marker::PhantomData;

use self::diagonal::{Entry, Role};
use super::{MAX_WIDTH, Rounds};
use crate::lanes::columns::Columns;
use crate::lanes::{Kernel, LaneField, Lanes, Load, Simd};

const HALF_FULL_ROUNDS: usize = 4;

/// The parameters of width `T`. They are a type, so that each instance compiles to its own code.
trait Instance<const T: usize>: Sync {
    type Field: LaneField;
    /// The negatives of the round constants, in order of use.
    const CONSTANTS: &'static [Self::Field];
    /// A partial round maps `x[i]` to `DIAGONAL[i] * x[i] + sum(x)`.
    const DIAGONAL: [Entry; T];
    const ROLES: [Role; MAX_WIDTH] = diagonal::roles(&Self::DIAGONAL);
}

#[inline(always)]
fn permute<I: Instance<T>, L: Lanes<Field = I::Field>, const T: usize>(state: &mut [L; T]) {
    let (opening, rest) = I::CONSTANTS.split_at(HALF_FULL_ROUNDS * T);
    let (partial, closing) = rest.split_at(rest.len() - HALF_FULL_ROUNDS * T);
    external::matrix(state);
    external::full_rounds(state, opening);
    internal::partial_rounds::<I, L, T>(state, partial);
    external::full_rounds(state, closing);
}

struct Poseidon2<I, const T: usize>(PhantomData<I>);

impl<I: Instance<T>, const T: usize> Rounds<I::Field> for Poseidon2<I, T> {
    fn permute(&self, states: &mut Columns<'_, I::Field>) {
        states.backend.run(Permute::<I, T>(states));
    }

    fn counts(&self) -> (usize, usize) {
        (2 * HALF_FULL_ROUNDS, I::CONSTANTS.len() - 2 * HALF_FULL_ROUNDS * T)
    }
}

struct Permute<'a, 'b, I: Instance<T>, const T: usize>(&'a mut Columns<'b, I::Field>);

impl<I: Instance<T>, const T: usize> Kernel for Permute<'_, '_, I, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        type L<F, S> = <F as LaneField>::Lanes<S>;
        let Columns { ref mut values, stride, count, .. } = *self.0;
        for lane in (0..count).step_by(L::<I::Field, S>::COUNT) {
            let mut state = [L::<I::Field, S>::load(simd, &values[lane..]); T];
            for i in 1..T {
                state[i] = Load::load(simd, &values[i * stride + lane..]);
            }
            permute::<I, _, T>(&mut state);
            for i in 0..T {
                state[i].store(&mut values[i * stride + lane..]);
            }
        }
    }
}
