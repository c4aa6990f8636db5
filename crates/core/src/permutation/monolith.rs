//! Monolith, with Bars computed bitwise so that no address depends on the data. A table holds the
//! round constants and the matrix.

use core::marker::PhantomData;

use super::Table;
use super::poseidon::multiply;
use crate::Backend;
use crate::field::{Field, Goldilocks, Mersenne31};
use crate::lanes::across::{Octet, Quad, QuadRoutine, narrow_quads, run_quads};
use crate::lanes::circulant::Fixed;
use crate::lanes::drive::{Phases, WordRoutine};
use crate::lanes::vector::Longs;
use crate::lanes::{Lanes, Multiplicand, WordField, WordLanes};

const ROUNDS: usize = 6;

pub(super) struct Monolith<F: 'static, C>(pub Table<'static, F>, pub C);

/// A way to apply the matrix.
pub(super) trait Concrete<F> {
    fn apply<L: WordLanes<Field = F>, const T: usize>(&self, state: &mut [L; T], rows: &[F]);

    /// The whole permutation of a lone state, if there is a quicker way.
    fn apply_alone(&self, _constants: &[F], _: Backend, _: &mut [F]) -> bool {
        false
    }
}

pub(super) struct Small<M, const Q: usize>(pub M);

impl<M: Fixed<Q>, const Q: usize> Concrete<Mersenne31> for Small<M, Q> {
    #[inline(always)]
    fn apply<L: WordLanes, const T: usize>(&self, state: &mut [L; T], _: &[L::Field]) {
        L::circulant(state, M::MATRIX);
    }
}

impl<M: Fixed<Q>, const Q: usize> Concrete<Goldilocks> for Small<M, Q> {
    #[inline(always)]
    fn apply<L: WordLanes, const T: usize>(&self, state: &mut [L; T], _: &[L::Field]) {
        L::circulant(state, M::MATRIX);
    }

    fn apply_alone(
        &self,
        constants: &[Goldilocks],
        backend: Backend,
        state: &mut [Goldilocks],
    ) -> bool {
        run_quads(backend, &Alone::<M>(constants, PhantomData), state)
    }
}

/// Monolith-64 across registers, where Bars is on exactly the first.
struct Alone<'a, M>(&'a [Goldilocks], PhantomData<M>);

impl<M: Fixed<Q>, const Q: usize> QuadRoutine<Q> for Alone<'_, M> {
    #[inline(always)]
    fn apply_quads<R: Octet>(&self, simd: R::Simd, state: &mut [Quad<R>; Q]) {
        let zeros = [[Goldilocks::ZERO; 4]; Q];
        Quad::circulant_across(state, M::MATRIX);
        for constants in [zeros.as_flattened()].into_iter().chain(self.0.chunks_exact(4 * Q)) {
            let mut inputs = narrow_quads(simd, state, constants);
            inputs[0] = Quad::from_stored(bar64(Quad::to_stored(inputs[0])));
            let mut before = Quad::from_stored(R::splat64(simd, 0));
            for i in 0..Q {
                let previous = inputs[i].previous(before);
                (state[i], before) = (Quad::widen(inputs[i]) + Quad::square(previous), inputs[i]);
            }
            Quad::circulant_across(state, M::MATRIX);
        }
    }
}

/// For a matrix of full-size entries.
pub(super) struct Dense;

impl<F: Field> Concrete<F> for Dense {
    #[inline(always)]
    fn apply<L: WordLanes, const T: usize>(&self, state: &mut [L; T], rows: &[L::Field]) {
        let mut terms = [state[0].narrow(Field::ZERO).settle(); T];
        for i in 1..T {
            terms[i] = state[i].narrow(Field::ZERO).settle();
        }
        multiply(rows, &terms, state);
    }
}

impl<F: WordField, C: Concrete<F>, const T: usize> WordRoutine<T> for Monolith<F, C> {
    type Field = F;
    const PHASES: &'static [&'static str] = &["Bars", "Bricks", "Concrete"];

    #[inline(always)]
    fn apply<L: WordLanes<Field = F>>(&self, state: &mut [L; T], phases: Phases) {
        let Self(table, concrete) = self;
        let zeros = [F::ZERO; T];
        let mut inputs = [state[0].narrow(F::ZERO); T];
        for round in 0..=ROUNDS {
            if phases.has(2) {
                concrete.apply(state, table[1]);
            }
            if round == ROUNDS {
                break;
            }
            if phases.has(2) {
                // Each round's constants go in as the next one starts.
                let constants =
                    if round == 0 { &zeros } else { &table[0].as_chunks().0[round - 1] };
                for i in 0..T {
                    inputs[i] = state[i].narrow(constants[i]);
                }
            }
            if phases.has(0) {
                for input in &mut inputs[..32 / F::BYTES] {
                    let stored = L::to_stored(*input);
                    *input =
                        L::from_stored(if F::BYTES == 8 { bar64(stored) } else { bar31(stored) });
                }
            }
            state[0] = L::widen(inputs[0]);
            if phases.has(1) {
                for i in 1..T {
                    state[i] = L::widen(inputs[i]) + L::square(inputs[i - 1]);
                }
            } else if phases.has(2) {
                for i in 1..T {
                    state[i] = L::widen(inputs[i]);
                }
            }
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [F]) -> bool {
        self.1.apply_alone(self.0[0], backend, state)
    }
}

/// Rotates each byte left.
#[inline(always)]
fn rotate<W: Longs>(y: W, bits: u32) -> W {
    let wrapped = y.constant(0x01010101 * ((1 << bits) - 1));
    wrapped.not_and(y.shift_left64(bits)).xor(y.shift_right64(8 - bits).and(wrapped))
}

/// The same for a word whose top limb has seven bits.
#[inline(always)]
fn rotate31<W: Longs>(y: W, bits: u32) -> W {
    let mask = (1 << bits) - 1;
    let kept = y.shift_left64(bits).and(y.constant(0x7fffffff & !(0x01010101 * mask)));
    let wrapped = y.shift_right64(8 - bits).and(y.constant(0x010101 * mask));
    kept.xor(wrapped).xor(y.shift_right64(7 - bits).and(y.constant(mask << 24)))
}

/// The S-box, with its last rotation moved inside, where it merges with the others.
#[inline(always)]
fn bar64<W: Longs>(y: W) -> W {
    let once = rotate(y, 1);
    once.xor(rotate(y.not_and(once).and(rotate(y, 2)), 2))
}

/// The top limb's S-box lacks the third factor.
#[inline(always)]
fn bar31<W: Longs>(y: W) -> W {
    let once = rotate31(y, 1);
    let third_is_zero = rotate(y, 2).not_and(y.constant(0x00ffffff));
    once.xor(rotate31(third_is_zero.not_and(y.not_and(once)), 2))
}
