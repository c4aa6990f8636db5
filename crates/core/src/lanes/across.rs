//! One state of a 31-bit field, with its elements side by side in the lanes.
//!
//! Challengers and verifiers hash one state at a time, so they wait on each instruction. Laying the
//! state across a few registers shortens that chain as far as it goes.

use core::marker::PhantomData;

use super::packed::{PackedMersenne31, PackedMonty31, Register};
use super::vector::Bits;
use super::{Backend, Kernel, Load, Simd, WordLanes};
use crate::field::fp256::Prime256;
use crate::field::monty31::Prime31;
use crate::field::{Field, Fp256, Goldilocks, Mersenne31, Monty31};

/// A register of eight words.
pub(crate) trait Octet: Register {
    /// Within each four, word `i` takes word `i + 1`, and the last the first.
    fn next_in_four(self) -> Self;
    /// Word `i` takes word `i ^ 2`.
    fn swap_pairs(self) -> Self;
    /// Word `i` takes word `i ^ 4`.
    fn swap_fours(self) -> Self;
}

/// Lanes that are one fully reduced word each, so that moving words moves elements.
pub(crate) trait Across<R: Octet>: WordLanes + Load<R::Simd> {
    fn words(self) -> R;
    fn with_words(self, words: R) -> Self;

    /// [`narrow`](super::Lanes::narrow) with a constant for each lane.
    #[inline(always)]
    fn narrow_by(self, constants: Self) -> Self::Multiplicand {
        self.with_words(self.words().sub(constants.words())).narrow(Field::ZERO)
    }
}

macro_rules! across {
    ([$($generics:tt)*] $field:ty, $lanes:ty) => {
        impl<R: Octet, $($generics)*> Across<R> for $lanes {
            #[inline(always)]
            fn words(self) -> R {
                self.0
            }

            #[inline(always)]
            fn with_words(mut self, words: R) -> Self {
                self.0 = words;
                self
            }
        }

        impl<$($generics)*> AcrossField for $field {
            fn run_across<A: AcrossRoutine<Self>>(backend: Backend, routine: &A, state: &mut [Self]) -> bool {
                struct Choice<'a, A, F>(&'a A, &'a mut [F]);

                impl<'a, A: AcrossRoutine<$field>, $($generics)*> OctetKernel for Choice<'a, A, $field> {
                    fn on<R: Octet>(self, simd: R::Simd) -> impl Kernel<Output = ()> {
                        Job::<_, R, $lanes> { routine: self.0, state: self.1, simd, lanes: PhantomData }
                    }
                }

                backend.run_octets(Choice(routine, state))
            }
        }
    };
}

across!([P: Prime31] Monty31<P>, PackedMonty31<R, P>);
across!([] Mersenne31, PackedMersenne31<R>);

/// A permutation of one state, of 16 or 24 elements.
pub(crate) trait AcrossRoutine<F> {
    /// Must be `#[inline(always)]`.
    fn apply<R: Octet, L: Across<R, Field = F>>(&self, simd: R::Simd, state: &mut [F]);
}

pub(crate) trait AcrossField: Field {
    /// Returns whether the field and the back end have such lanes. If not, nothing is done.
    fn run_across<A: AcrossRoutine<Self>>(_: Backend, _: &A, _: &mut [Self]) -> bool {
        false
    }
}

impl AcrossField for Goldilocks {}

impl<P: Prime256> AcrossField for Fp256<P> {}

/// Work that waits to be told its register.
pub(super) trait OctetKernel {
    fn on<R: Octet>(self, simd: R::Simd) -> impl Kernel<Output = ()>;
}

struct Job<'a, A, R: Bits, L: super::Lanes> {
    routine: &'a A,
    state: &'a mut [L::Field],
    simd: R::Simd,
    lanes: PhantomData<L>,
}

impl<A: AcrossRoutine<L::Field>, R: Octet, L: Across<R>> Kernel for Job<'_, A, R, L> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        self.routine.apply::<R, L>(self.simd, self.state);
    }
}
