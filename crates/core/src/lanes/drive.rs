//! Takes states from [`Columns`] into lanes, through a permutation, and back.

use core::marker::PhantomData;

use super::columns::Columns;
use super::{Kernel, Lanes, Load, Simd, WordField, WordLanes};
use crate::field::fp256::Prime256;
use crate::field::{Field, Fp256};

/// The widest state of any permutation.
pub(crate) const MAX_WIDTH: usize = 24;

/// The length of the scratch space that a [`Routine`] gets.
pub(crate) const SCRATCH: usize = 4 * MAX_WIDTH + 2;

/// A permutation over any field, which takes its width and constants as data.
pub(crate) trait Routine<F> {
    /// Must be `#[inline(always)]`.
    fn apply<L: Lanes<Field = F>>(&self, state: &mut [L], scratch: &mut [L::Multiplicand]);
}

/// A permutation over a small field, compiled for the width `T`.
pub(crate) trait WordRoutine<const T: usize> {
    type Field: WordField;
    /// Whether to work on [`Simd::Paired`] lanes.
    const PAIRED: bool = false;

    /// Must be `#[inline(always)]`.
    fn apply<L: WordLanes<Field = Self::Field>>(&self, state: &mut [L; T]);
}

/// A field that knows which lanes suit a back end.
pub(crate) trait Drive: Field {
    fn drive<R: Routine<Self>>(routine: &R, states: &mut Columns<'_, Self>);
}

impl<F: WordField> Drive for F {
    fn drive<R: Routine<F>>(routine: &R, states: &mut Columns<'_, F>) {
        states.backend.for_count(states.count).run(Job { routine, states });
    }
}

impl<P: Prime256> Drive for Fp256<P> {
    fn drive<R: Routine<Self>>(routine: &R, states: &mut Columns<'_, Self>) {
        states.backend.run_large(states.count, Job { routine, states });
    }
}

pub(crate) fn drive_words<R: WordRoutine<T>, const T: usize>(
    routine: &R,
    states: &mut Columns<'_, R::Field>,
) {
    states.backend.for_count(states.count).run(WordJob::<R, T>(Job { routine, states }));
}

pub(super) struct Job<'a, 'b, F, R> {
    routine: &'a R,
    states: &'a mut Columns<'b, F>,
}

impl<'a, 'b, F: Field, R: Routine<F>> Job<'a, 'b, F, R> {
    /// The job as a kernel that works on the lanes `L` whatever its instruction set.
    pub(super) fn on<S: Copy, L: Load<S, Field = F>>(self, simd: S) -> impl Kernel<Output = ()> {
        JobOn { job: self, simd, lanes: PhantomData::<L> }
    }

    #[inline(always)]
    fn run_on<S: Copy, L: Load<S, Field = F>>(self, simd: S) {
        let Self { routine, states } = self;
        let filler = L::load(simd, states.values);
        let state = &mut [filler; MAX_WIDTH][..states.width()];
        let scratch = &mut [filler.narrow(F::ZERO); SCRATCH];
        for lane in (0..states.count).step_by(L::COUNT) {
            load(simd, states, lane, state);
            routine.apply(state, scratch);
            store(state, states, lane);
        }
    }
}

impl<F: WordField, R: Routine<F>> Kernel for Job<'_, '_, F, R> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.run_on::<S, F::Lanes<S, S::Paired>>(simd);
    }
}

struct JobOn<'a, 'b, F, R, S, L> {
    job: Job<'a, 'b, F, R>,
    simd: S,
    lanes: PhantomData<L>,
}

impl<F: Field, R: Routine<F>, S: Copy, L: Load<S, Field = F>> Kernel for JobOn<'_, '_, F, R, S, L> {
    type Output = ();

    #[inline(always)]
    fn run<Enabled: Simd>(self, _: Enabled) {
        self.job.run_on::<S, L>(self.simd);
    }
}

struct WordJob<'a, 'b, R: WordRoutine<T>, const T: usize>(Job<'a, 'b, R::Field, R>);

impl<R: WordRoutine<T>, const T: usize> WordJob<'_, '_, R, T> {
    #[inline(always)]
    fn run_on<S: Copy, L: WordLanes<Field = R::Field> + Load<S>>(self, simd: S) {
        let Job { routine, states } = self.0;
        for lane in (0..states.count).step_by(L::COUNT) {
            let mut state = [L::load(simd, states.values); T];
            load(simd, states, lane, &mut state);
            routine.apply(&mut state);
            store(&state, states, lane);
        }
    }
}

impl<R: WordRoutine<T>, const T: usize> Kernel for WordJob<'_, '_, R, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        if const { R::PAIRED } {
            self.run_on::<S, <R::Field as WordField>::Lanes<S, S::Paired>>(simd);
        } else {
            self.run_on::<S, <R::Field as WordField>::Lanes<S, S::Single>>(simd);
        }
    }
}

#[inline(always)]
fn load<S: Copy, L: Load<S>>(
    simd: S,
    states: &Columns<'_, L::Field>,
    lane: usize,
    state: &mut [L],
) {
    for (i, element) in state.iter_mut().enumerate() {
        *element = L::load(simd, &states.values[i * states.stride + lane..]);
    }
}

#[inline(always)]
fn store<S, L: Load<S>>(state: &[L], states: &mut Columns<'_, L::Field>, lane: usize) {
    for (i, element) in state.iter().enumerate() {
        element.store(&mut states.values[i * states.stride + lane..]);
    }
}
