//! Loads states from [`Columns`] into SIMD lanes, runs a permutation's rounds, and stores them back.

use super::multiplier::Permuting;
use super::{Backend, Columns, GROUP, Kernel, MAX_WIDTH, Phases, Simd, SingleState31};
use crate::field::fp256::Prime256;
use crate::field::lanes::{Lanes, Load, Multiplicand, WordLanes};
use crate::field::monty31::Prime31;
use crate::field::sbox_lanes::{Prepared, PreparedLanes, WordSboxLanes};
use crate::field::simd::WordField;
use crate::field::{Field, Fp256, Goldilocks, Mersenne31, Monty31};

/// The length of the scratch space that [`AnyWidthRounds`] get.
pub(crate) const SCRATCH: usize = 4 * MAX_WIDTH + 2;

/// A permutation whose width and constants are run-time data, so one copy of its code serves every
/// instance over a field. This suits the 256-bit fields, where multiplication dwarfs the loop
/// overhead, and dense matrices with full-size entries.
pub(crate) trait AnyWidthRounds<F> {
    /// The names of the phases that a benchmark can time separately.
    const PHASES: &'static [&'static str] = &[];

    /// Whether the rounds call [`Lanes::dot`]. If not, its special code for one state is not compiled.
    #[cfg_attr(not(adx), allow(dead_code, reason = "there is no such code"))]
    const HAS_DOT_PRODUCTS: bool = true;

    /// Permutes a state in each lane. Must be `#[inline(always)]`.
    fn apply<L: Lanes<Field = F>>(
        &self,
        state: &mut [L],
        scratch: &mut [L::Multiplicand],
        phases: Phases,
    );

    /// Permutes one state with a dedicated kernel. Returns false, having done nothing, if there is none.
    fn apply_single(&self, _: Backend, _: &mut [F]) -> bool {
        false
    }

    /// The same rounds over other constants, if they can take them.
    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        _: &'static [&'static [F]],
        _: &'static [&'static [Prepared]],
    ) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// Whether [`apply_prepared`](Self::apply_prepared) is implemented.
    const HAS_PREPARED: bool = false;

    /// As [`apply`](Self::apply), in the lanes that AVX-512 has for the small fields' S-boxes.
    fn apply_prepared<L: WordSboxLanes<Field = F, Constant = Prepared>>(
        &self,
        _: &mut [L],
        _: Phases,
    ) {
        unreachable!("these rounds have no prepared constants");
    }
}

/// A permutation over a small field, compiled for the width `T` with its matrix as constants.
pub(crate) trait FixedWidthRounds<const T: usize> {
    type Field: WordField;
    /// As in [`AnyWidthRounds`].
    const PHASES: &'static [&'static str] = &[];

    /// Permutes a state in each lane. Must be `#[inline(always)]`.
    fn apply<L: WordLanes<Field = Self::Field>>(&self, state: &mut [L; T], phases: Phases);

    /// As in [`AnyWidthRounds`].
    fn apply_single(&self, _: Backend, _: &mut [Self::Field]) -> bool {
        false
    }

    /// As in [`AnyWidthRounds`].
    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        _: &'static [&'static [Self::Field]],
        _: &'static [&'static [Prepared]],
    ) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// As in [`AnyWidthRounds`].
    const HAS_PREPARED: bool = false;

    /// As in [`AnyWidthRounds`].
    fn apply_prepared<L: WordSboxLanes<Field = Self::Field, Constant = Prepared>>(
        &self,
        _: &mut [L; T],
        _: Phases,
    ) {
        unreachable!("these rounds have no prepared constants");
    }

    /// Permutes with a kernel written for one instruction set. Returns false if there is none for this CPU.
    #[inline(always)]
    fn apply_special_kernel(&self, _: &mut Columns<'_, Self::Field>) -> bool {
        false
    }
}

/// Runs rounds over this field, in the lane type that suits the back end.
pub(crate) trait RunRounds: Field {
    fn run_any_width<R: AnyWidthRounds<Self>>(rounds: &R, states: &mut Columns<'_, Self>);

    /// Runs a single-state kernel. Returns false unless the field has 31 bits and the back end has SIMD.
    fn run_single31<R: SingleState31<Self>>(_: Backend, _: &R, _: &mut [Self]) -> bool {
        false
    }
}

macro_rules! word_fields {
    ($([$($generics:tt)*] $field:ty $(, $packed:ty)?;)*) => {$(
        impl<$($generics)*> RunRounds for $field {
            fn run_any_width<R: AnyWidthRounds<Self>>(rounds: &R, states: &mut Columns<'_, Self>) {
                if !states.one_by_one(|backend, state| rounds.apply_single(backend, state)) {
                    run_job(states.backend.for_count(states.count), AnyWidthJob { rounds, states });
                }
            }

            $(
                #[cfg(vectors)]
                fn run_single31<R: SingleState31<Self>>(backend: Backend, rounds: &R, state: &mut [Self]) -> bool {
                    super::single::run_single31::<$packed, R>(backend, rounds, state)
                }
            )?
        }
    )*};
}

word_fields! {
    [P: Prime31] Monty31<P>, crate::field::monty31::PackedMonty31<super::backend::Vector256, P>;
    [] Mersenne31, crate::field::mersenne31::PackedMersenne31<super::backend::Vector256>;
    [] Goldilocks;
}

impl<P: Prime256> RunRounds for Fp256<P> {
    fn run_any_width<R: AnyWidthRounds<Self>>(rounds: &R, states: &mut Columns<'_, Self>) {
        states.backend.run_large(states.count, Permuting(rounds, states));
    }
}

pub(crate) fn run_fixed_width<R: FixedWidthRounds<T>, const T: usize>(
    rounds: &R,
    states: &mut Columns<'_, R::Field>,
) {
    if !rounds.apply_special_kernel(states)
        && !states.one_by_one(|backend, state| rounds.apply_single(backend, state))
    {
        run_job(states.backend.for_count(states.count), FixedWidthJob::<R, T> { rounds, states });
    }
}

/// For a microcontroller. With the width fixed, the compiler leaves out the code and the stack that
/// wider states would need.
#[cfg(cpu32)]
pub(crate) fn run_in_least_stack<P: Prime256, const T: usize, const SCRATCH: usize>(
    rounds: &impl AnyWidthRounds<Fp256<P>>,
    states: &mut Columns<'_, Fp256<P>>,
) {
    use crate::arch::Portable;
    use crate::field::fp256::scalar::{Fp256Sum, Residue};
    for lane in 0..states.count {
        let mut state = [Fp256Sum::load(Portable, states.values); T];
        load(Portable, states, lane, &mut state);
        rounds.apply(&mut state, &mut [Residue::zero(Portable); SCRATCH], states.phases);
        store(&state, states, lane);
    }
}

/// Permutes the states, as many at a time as `L` has lanes.
#[inline(always)]
pub(super) fn permute_in<S: Copy, L: Load<S>>(
    simd: S,
    rounds: &impl AnyWidthRounds<L::Field>,
    states: &mut Columns<'_, L::Field>,
) {
    let filler = L::load(simd, states.values);
    let (term, width) = (filler.narrow(Field::ZERO).make_non_negative(), states.width());
    // In the lanes of a large field, the whole buffers would take more than the first-level cache.
    const NARROW: usize = 5;
    let (mut narrow, mut wide);
    let (state, scratch) = if L::Field::BYTES > 8 && width <= NARROW {
        narrow = ([filler; NARROW], [term; 6 * NARROW]);
        (&mut narrow.0[..width], &mut narrow.1[..])
    } else {
        wide = ([filler; MAX_WIDTH], [term; SCRATCH]);
        (&mut wide.0[..width], &mut wide.1[..])
    };
    for lane in (0..states.count).step_by(L::COUNT) {
        load(simd, states, lane, state);
        rounds.apply(state, scratch, states.phases);
        store(state, states, lane);
    }
}

/// Rounds over a small field, with the states to permute.
trait Job: Kernel<Output = ()> + Sized {
    type Field: WordField;
    const HAS_PREPARED: bool;

    /// Whether AVX-512F alone has the prepared lanes, so that no other 512-bit code is needed.
    const IS_FUSED: bool = Self::HAS_PREPARED && Self::Field::BYTES == 8;

    fn run_prepared<L: PreparedLanes<Field = Self::Field>>(self, token: L::Token);
}

#[inline(always)]
fn run_job<J: Job>(backend: Backend, job: J) {
    #[cfg(x86_vectors)]
    if const { J::HAS_PREPARED }
        && let Some(simd) = backend.avx512()
    {
        type L<J> = <<J as Job>::Field as WordField>::PreparedLanes;
        if let Some(token) = L::<J>::token(simd) {
            return L::<J>::enter(
                token,
                #[inline(always)]
                move || job.run_prepared::<L<J>>(token),
            );
        }
    }
    backend.run(job);
}

struct AnyWidthJob<'a, 'b, F, R> {
    rounds: &'a R,
    states: &'a mut Columns<'b, F>,
}

impl<F: WordField, R: AnyWidthRounds<F>> Kernel for AnyWidthJob<'_, '_, F, R> {
    type Output = ();
    const WIDE: bool = !Self::IS_FUSED;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        permute_in::<S, F::Lanes<S>>(simd, self.rounds, self.states);
    }
}

impl<F: WordField, R: AnyWidthRounds<F>> Job for AnyWidthJob<'_, '_, F, R> {
    type Field = F;
    const HAS_PREPARED: bool = R::HAS_PREPARED;

    #[inline(always)]
    fn run_prepared<L: PreparedLanes<Field = F>>(self, token: L::Token) {
        let columns = self.states.values.as_chunks_mut().0;
        let state = &mut [L::load(token, &columns[0]); MAX_WIDTH][..columns.len()];
        load_group(token, columns, state);
        self.rounds.apply_prepared(state, self.states.phases);
        store_group(state, columns);
    }
}

struct FixedWidthJob<'a, 'b, R: FixedWidthRounds<T>, const T: usize> {
    rounds: &'a R,
    states: &'a mut Columns<'b, R::Field>,
}

impl<R: FixedWidthRounds<T>, const T: usize> Kernel for FixedWidthJob<'_, '_, R, T> {
    type Output = ();
    const WIDE: bool = !Self::IS_FUSED;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        type L<F, S> = <F as WordField>::Lanes<S>;
        let Self { rounds, states } = self;
        for lane in (0..states.count).step_by(L::<R::Field, S>::COUNT) {
            let mut state = [L::<R::Field, S>::load(simd, states.values); T];
            load(simd, states, lane, &mut state);
            rounds.apply(&mut state, states.phases);
            store(&state, states, lane);
        }
    }
}

impl<R: FixedWidthRounds<T>, const T: usize> Job for FixedWidthJob<'_, '_, R, T> {
    type Field = R::Field;
    const HAS_PREPARED: bool = R::HAS_PREPARED;

    #[inline(always)]
    fn run_prepared<L: PreparedLanes<Field = R::Field>>(self, token: L::Token) {
        let columns = &mut self.states.values.as_chunks_mut().0[..T];
        let mut state = [L::load(token, &columns[0]); T];
        load_group(token, columns, &mut state);
        self.rounds.apply_prepared(&mut state, self.states.phases);
        store_group(&state, columns);
    }
}

/// The first element must be loaded already.
#[inline(always)]
fn load_group<L: PreparedLanes>(token: L::Token, columns: &[[L::Field; GROUP]], state: &mut [L]) {
    for i in 1..state.len() {
        state[i] = L::load(token, &columns[i]);
    }
}

#[inline(always)]
fn store_group<L: PreparedLanes>(state: &[L], columns: &mut [[L::Field; GROUP]]) {
    for i in 0..state.len() {
        state[i].store(&mut columns[i]);
    }
}

/// The distance between a state's elements. For vectors it is always [`GROUP`], and as a
/// constant it saves a bounds check for each element.
#[inline(always)]
fn stride<S, L: Load<S>>(states: &Columns<'_, L::Field>) -> usize {
    if L::COUNT == 1 { states.stride } else { GROUP }
}

#[inline(always)]
pub(super) fn load<S: Copy, L: Load<S>>(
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
pub(super) fn store<S, L: Load<S>>(state: &[L], states: &mut Columns<'_, L::Field>, lane: usize) {
    let stride = stride::<S, L>(states);
    let values = &mut states.values[lane..][..(state.len() - 1) * stride + L::COUNT];
    for (i, element) in state.iter().enumerate() {
        element.store(&mut values[i * stride..]);
    }
}
