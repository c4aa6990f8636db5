//! Takes states from [`Columns`] into lanes, through a permutation, and back.

use core::marker::PhantomData;

use super::across::AcrossField;
use super::columns::Columns;
use super::{Backend, GROUP, Kernel, Lanes, Load, Multiplicand, Simd, WordField, WordLanes};
use crate::field::fp256::Prime256;
use crate::field::{Field, Fp256};

/// The widest state of any permutation.
pub(crate) const MAX_WIDTH: usize = 24;

/// The length of the scratch space that a [`Routine`] gets.
pub(crate) const SCRATCH: usize = 4 * MAX_WIDTH + 2;

/// A permutation over any field, which takes its width and constants as data.
pub(crate) trait Routine<F> {
    /// The parts that can be left out, to time the others.
    const PHASES: &'static [&'static str] = &[];

    /// Must be `#[inline(always)]`.
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    );

    /// Permutes a lone state in a quicker way, and returns whether there is one.
    fn apply_alone(&self, _: Backend, _: &mut [F]) -> bool {
        false
    }
}

/// A permutation over a small field, compiled for the width `T`.
pub(crate) trait WordRoutine<const T: usize> {
    type Field: WordField;
    /// As in [`Routine`].
    const PHASES: &'static [&'static str] = &[];

    /// Must be `#[inline(always)]`.
    fn apply<L: WordLanes<Field = Self::Field>>(&self, state: &mut [L; T], phases: Phases);

    /// As in [`Routine`].
    fn apply_alone(&self, _: Backend, _: &mut [Self::Field]) -> bool {
        false
    }

    /// Permutes with a kernel made for this very CPU, and returns whether there is one.
    #[inline(always)]
    fn apply_specially(&self, _: &mut Columns<'_, Self::Field>) -> bool {
        false
    }
}

/// Which of a routine's phases to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Phases(pub u8);

impl Phases {
    pub const ALL: Self = Self(u8::MAX);

    #[inline(always)]
    pub fn has(self, phase: usize) -> bool {
        self.0 >> phase & 1 == 1
    }
}

/// A field that knows which lanes suit a back end.
pub(crate) trait Drive: AcrossField {
    fn drive<R: Routine<Self>>(routine: &R, states: &mut Columns<'_, Self>);
}

impl<F: WordField + AcrossField> Drive for F {
    fn drive<R: Routine<F>>(routine: &R, states: &mut Columns<'_, F>) {
        if !states.each_alone(|backend, state| routine.apply_alone(backend, state)) {
            states.backend.for_count(states.count).run(Job { routine, states });
        }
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
    if !routine.apply_specially(states)
        && !states.each_alone(|backend, state| routine.apply_alone(backend, state))
    {
        states.backend.for_count(states.count).run(WordJob::<R, T>(Job { routine, states }));
    }
}

/// With the width fixed, the compiler leaves out the code and the stack for wider states.
#[cfg(narrow_cpu)]
pub(crate) fn drive_slim<
    P: Prime256,
    R: Routine<Fp256<P>>,
    const T: usize,
    const SCRATCH: usize,
>(
    routine: &R,
    states: &mut Columns<'_, Fp256<P>>,
) {
    use super::integer::Portable;
    for lane in 0..states.count {
        let mut state = [super::scalar::Fp256Sum::load(Portable, states.values); T];
        load(Portable, states, lane, &mut state);
        routine.apply(
            &mut state,
            &mut [super::scalar::Residue::zero(Portable); SCRATCH],
            states.phases,
        );
        store(&state, states, lane);
    }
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
        let scratch = &mut [filler.narrow(F::ZERO).settle(); SCRATCH];
        for lane in (0..states.count).step_by(L::COUNT) {
            load(simd, states, lane, state);
            routine.apply(state, scratch, states.phases);
            store(state, states, lane);
        }
    }
}

impl<F: WordField, R: Routine<F>> Kernel for Job<'_, '_, F, R> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.run_on::<S, F::Lanes<S>>(simd);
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

impl<R: WordRoutine<T>, const T: usize> Kernel for WordJob<'_, '_, R, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        type L<F, S> = <F as WordField>::Lanes<S>;
        let Job { routine, states } = self.0;
        for lane in (0..states.count).step_by(L::<R::Field, S>::COUNT) {
            let mut state = [L::<R::Field, S>::load(simd, states.values); T];
            load(simd, states, lane, &mut state);
            routine.apply(&mut state, states.phases);
            store(&state, states, lane);
        }
    }
}

/// The distance between a state's elements. Only groups reach vectors, and a constant spares them
/// a check of bounds for each element.
#[inline(always)]
fn stride<S, L: Load<S>>(states: &Columns<'_, L::Field>) -> usize {
    if L::COUNT == 1 { states.stride } else { GROUP }
}

#[inline(always)]
fn load<S: Copy, L: Load<S>>(
    simd: S,
    states: &Columns<'_, L::Field>,
    lane: usize,
    state: &mut [L],
) {
    let stride = stride::<S, L>(states);
    let values = &states.values[lane..][..(state.len() - 1) * stride + L::COUNT];
    for (i, element) in state.iter_mut().enumerate() {
        *element = L::load(simd, &values[i * stride..]);
    }
}

#[inline(always)]
fn store<S, L: Load<S>>(state: &[L], states: &mut Columns<'_, L::Field>, lane: usize) {
    let stride = stride::<S, L>(states);
    let values = &mut states.values[lane..][..(state.len() - 1) * stride + L::COUNT];
    for (i, element) in state.iter().enumerate() {
        element.store(&mut values[i * stride..]);
    }
}
