//! One state of a small field, with its elements side by side in the lanes.
//!
//! Challengers and verifiers hash one state at a time, so they wait on each instruction. Laying the
//! state across a few registers shortens that chain as far as it goes.

use core::marker::PhantomData;

use super::packed::{PackedGoldilocks, PackedMersenne31, PackedMonty31, Register};
use super::vector::Bits;
use super::{Backend, Kernel, Lanes, Load, Simd, WordLanes};
use crate::field::fp256::Prime256;
use crate::field::monty31::Prime31;
use crate::field::{Field, Fp256, Goldilocks, Mersenne31, Monty31};

/// A register of eight words.
pub(crate) trait Octet: Register {
    /// Whether one Goldilocks state is quicker in such registers than in scalar ones.
    const SUITS_GOLDILOCKS: bool = false;

    /// Each long takes the one before it, and the first the last of `before`.
    #[inline(always)]
    fn previous_long(self, before: Self) -> Self {
        let mut bytes = [0; 64];
        before.store(&mut bytes);
        self.store(&mut bytes[32..]);
        Self::load(self.simd(), &bytes[24..])
    }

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

    /// `element` in every lane.
    fn spread(self, element: Self::Field) -> Self;

    /// For a value that is the same in every lane, which halves the work of its products.
    fn uniform(a: Self::Multiplicand) -> Self::Multiplicand;

    /// [`narrow`](Lanes::narrow) with a constant for each lane.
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

            #[inline(always)]
            fn spread(self, element: $field) -> Self {
                self.with_words(self.0.broadcast(element.0))
            }

            #[inline(always)]
            fn uniform(mut a: Self::Multiplicand) -> Self::Multiplicand {
                a.0.1 = a.0.0;
                a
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

/// Four elements of one Goldilocks state.
pub(crate) type Quad<R> = PackedGoldilocks<R>;

/// A permutation of one Goldilocks state, of `4 N` elements.
pub(crate) trait QuadRoutine<const N: usize> {
    /// Must be `#[inline(always)]`.
    fn apply_quads<R: Octet>(&self, simd: R::Simd, state: &mut [Quad<R>; N]);
}

/// Returns whether the back end suits the routine. If not, nothing is done.
pub(crate) fn run_quads<A: QuadRoutine<N>, const N: usize>(
    backend: Backend,
    routine: &A,
    state: &mut [Goldilocks],
) -> bool {
    struct Choice<'a, A, const N: usize>(&'a A, &'a mut [Goldilocks], &'a mut bool);
    struct QuadJob<'a, A, R: Bits, const N: usize>(Choice<'a, A, N>, R::Simd);

    impl<A: QuadRoutine<N>, const N: usize> OctetKernel for Choice<'_, A, N> {
        fn on<R: Octet>(self, simd: R::Simd) -> impl Kernel<Output = ()> {
            QuadJob::<A, R, N>(self, simd)
        }
    }

    impl<A: QuadRoutine<N>, R: Octet, const N: usize> Kernel for QuadJob<'_, A, R, N> {
        type Output = ();

        #[inline(always)]
        fn run<S: Simd>(self, _: S) {
            let Self(Choice(routine, elements, done), simd) = self;
            if const { R::SUITS_GOLDILOCKS } {
                let mut state = load(simd, elements);
                routine.apply_quads::<R>(simd, &mut state);
                for i in 0..N {
                    state[i].store(&mut elements[4 * i..]);
                }
                *done = true;
            }
        }
    }

    let mut done = false;
    backend.run_octets(Choice::<A, N>(routine, state, &mut done));
    done
}

/// Consecutive elements, in `N` registers.
#[inline(always)]
pub(crate) fn load<S: Copy, L: Load<S>, const N: usize>(simd: S, elements: &[L::Field]) -> [L; N] {
    let mut registers = [L::load(simd, elements); N];
    for i in 1..N {
        registers[i] = L::load(simd, &elements[L::COUNT * i..]);
    }
    registers
}

/// Each element less its constant, ready to be multiplied.
#[inline(always)]
pub(crate) fn narrow_quads<R: Octet, const N: usize>(
    simd: R::Simd,
    state: &[Quad<R>; N],
    constants: &[Goldilocks],
) -> [<Quad<R> as Lanes>::Multiplicand; N] {
    let constants: [Quad<R>; N] = load(simd, constants);
    let mut narrowed = [(state[0] - constants[0]).narrow(Field::ZERO); N];
    for i in 1..N {
        narrowed[i] = (state[i] - constants[i]).narrow(Field::ZERO);
    }
    narrowed
}

/// Work that waits to be told its register.
pub(super) trait OctetKernel {
    fn on<R: Octet>(self, simd: R::Simd) -> impl Kernel<Output = ()>;
}

struct Job<'a, A, R: Bits, L: Lanes> {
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
