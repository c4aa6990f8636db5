//! Monolith, with Bars computed bitwise so that no address depends on the data. A table holds the
//! round constants and the matrix.

#[cfg(feature = "constants")]
pub(super) mod constants;
#[cfg(x86_vectors)]
mod ifma;

use core::marker::PhantomData;

use super::Table;
use super::poseidon::multiply;
use crate::arch::{Longs, Register256};
use crate::batch::{
    Backend, FixedWidthRounds, Four, Phases, SingleState64, narrow_fours, run_single64,
};
use crate::field::circulant::Fixed;
use crate::field::lanes::{Lanes, Multiplicand, WordLanes};
use crate::field::simd::WordField;
use crate::field::{Field, Goldilocks, Mersenne31};

const ROUNDS: usize = 6;

// The phases: the S-box on bytes, the Feistel layer of squares, and the matrix.
const BARS: usize = 0;
const BRICKS: usize = 1;
const CONCRETE: usize = 2;

pub(super) struct Monolith<F: 'static, C>(pub Table<'static, F>, pub C);

/// An implementation of Concrete, Monolith's MDS layer.
pub(super) trait Concrete<F> {
    fn apply<L: WordLanes<Field = F>, const T: usize>(&self, state: &mut [L; T], rows: &[F]);

    /// Permutes one state with a dedicated kernel. Returns false, having done nothing, if there is none.
    fn apply_single(&self, _constants: &[F], _: Backend, _: &mut [F]) -> bool {
        false
    }
}

/// For a circulant matrix of small integers.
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

    fn apply_single(
        &self,
        constants: &[Goldilocks],
        backend: Backend,
        state: &mut [Goldilocks],
    ) -> bool {
        // Width 8 has only one matrix, which the IFMA kernel has built in.
        #[cfg(x86_vectors)]
        if 4 * Q == 8
            && let Some(ifma) = backend.ifma()
        {
            const {
                assert!(Q != 2 || M::MATRIX.row_sum == super::circulants::Monolith8::MATRIX.row_sum)
            };
            ifma.run(
                #[inline(always)]
                move || ifma::permute(ifma, constants, state),
            );
            return true;
        }
        run_single64(backend, &Single::<M>(constants, PhantomData), state)
    }
}

/// A single state of Monolith-64. Bars covers exactly its first register.
struct Single<'a, M>(&'a [Goldilocks], PhantomData<M>);

impl<M: Fixed<Q>, const Q: usize> SingleState64<Q> for Single<'_, M> {
    #[inline(always)]
    fn apply_single64<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; Q]) {
        let zeros = [[Goldilocks::ZERO; 4]; Q];
        Four::circulant_single(state, M::MATRIX);
        for constants in [zeros.as_flattened()].into_iter().chain(self.0.chunks_exact(4 * Q)) {
            let mut inputs = narrow_fours(simd, state, constants);
            inputs[0] = Four::from_stored(bar64(Four::to_stored(inputs[0])));
            let mut before = Four::from_stored(R::splat64(simd, 0));
            for i in 0..Q {
                let previous = inputs[i].previous(before);
                (state[i], before) = (Four::widen(inputs[i]) + Four::square(previous), inputs[i]);
            }
            Four::circulant_single(state, M::MATRIX);
        }
    }
}

/// For a matrix of full-size entries.
pub(super) struct Dense;

impl<F: Field> Concrete<F> for Dense {
    #[inline(always)]
    fn apply<L: WordLanes, const T: usize>(&self, state: &mut [L; T], rows: &[L::Field]) {
        let mut terms = [state[0].narrow(Field::ZERO).make_non_negative(); T];
        for i in 1..T {
            terms[i] = state[i].narrow(Field::ZERO).make_non_negative();
        }
        multiply(rows, &terms, state);
    }
}

impl<F: WordField, C: Concrete<F>, const T: usize> FixedWidthRounds<T> for Monolith<F, C> {
    type Field = F;
    const PHASES: &'static [&'static str] = &["Bars", "Bricks", "Concrete"];

    #[inline(always)]
    fn apply<L: WordLanes<Field = F>>(&self, state: &mut [L; T], phases: Phases) {
        let Self(table, concrete) = self;
        let zeros = [F::ZERO; T];
        let mut inputs = [state[0].narrow(F::ZERO); T];
        for round in 0..=ROUNDS {
            if phases.has(CONCRETE) {
                concrete.apply(state, table[1]);
            }
            if round == ROUNDS {
                break;
            }
            if phases.has(CONCRETE) {
                // Each round's constants are added at the start of the next round.
                let constants =
                    if round == 0 { &zeros } else { &table[0].as_chunks().0[round - 1] };
                for i in 0..T {
                    inputs[i] = state[i].narrow(constants[i]);
                }
            }
            if phases.has(BARS) {
                for input in &mut inputs[..32 / F::BYTES] {
                    let stored = L::to_stored(*input);
                    *input =
                        L::from_stored(if F::BYTES == 8 { bar64(stored) } else { bar31(stored) });
                }
            }
            state[0] = L::widen(inputs[0]);
            if phases.has(BRICKS) {
                for i in 1..T {
                    state[i] = L::widen(inputs[i]) + L::square(inputs[i - 1]);
                }
            } else if phases.has(CONCRETE) {
                for i in 1..T {
                    state[i] = L::widen(inputs[i]);
                }
            }
        }
    }

    fn apply_single(&self, backend: Backend, state: &mut [F]) -> bool {
        self.1.apply_single(self.0[0], backend, state)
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

/// Monolith-64's S-box on each byte. Its final rotation is moved inside, where it merges with the others.
#[inline(always)]
fn bar64<W: Longs>(y: W) -> W {
    let once = rotate(y, 1);
    once.xor(rotate(y.not_and(once).and(rotate(y, 2)), 2))
}

/// Monolith-31's S-box on each limb. That of the 7-bit top limb lacks the third factor.
#[inline(always)]
fn bar31<W: Longs>(y: W) -> W {
    let once = rotate31(y, 1);
    let third_is_zero = rotate(y, 2).not_and(y.constant(0x00ffffff));
    once.xor(rotate31(third_is_zero.not_and(y.not_and(once)), 2))
}
