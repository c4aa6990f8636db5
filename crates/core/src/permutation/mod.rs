//! Permutations of a state of field elements.
//!
//! A program links only the constants and code of those that it names.

#[cfg(feature = "generate")]
mod custom;
mod griffin;
mod instances;
mod matrices;
mod monolith;
mod poseidon;
mod poseidon2;
mod power;
pub(crate) mod reinforced_concrete;
mod rescue;
#[cfg(narrow_cpu)]
mod slim;
mod tip5;
#[cfg(test)]
mod weights;

use core::fmt;

#[cfg(feature = "generate")]
pub use self::custom::Custom;
pub use self::instances::*;
#[cfg(feature = "generate")]
pub use crate::generate::{Constants, ParameterError};

use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::lanes::drive::{Drive, MAX_WIDTH, Phases, Routine, WordRoutine, drive_words};
use crate::{Backend, LengthError};

/// A permutation, and the way that its origin divides the state for a sponge.
#[derive(Clone, Copy)]
pub struct Permutation<'a, F> {
    rounds: &'a dyn Rounds<F>,
    pub(crate) layout: Layout,
    /// The numbers of full and of partial rounds.
    counts: (usize, usize),
    #[cfg(feature = "generate")]
    source: custom::Source<'a, F>,
}

/// The phases of Poseidon and Poseidon2, which number their lists of constants too.
const HADES_PHASES: &[&str] = &["first full rounds", "partial rounds", "last full rounds"];

/// A generator's constants in the form that a kernel reads: some lists of elements.
type Table<'a, F> = &'a [&'a [F]];

/// The function itself.
pub(crate) trait Rounds<F>: Sync {
    fn permute(&self, states: &mut Columns<'_, F>);

    fn phases(&self) -> &'static [&'static str] {
        &[]
    }
}

/// The [`Rounds`] of a [`Routine`].
struct AnyWidth<R>(R);

impl<F: Drive, R: Routine<F> + Sync> Rounds<F> for AnyWidth<R> {
    fn permute(&self, states: &mut Columns<'_, F>) {
        F::drive(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        R::PHASES
    }
}

/// The [`Rounds`] of a [`WordRoutine`].
struct Width<const T: usize, R>(R);

impl<R: WordRoutine<T> + Sync, const T: usize> Rounds<R::Field> for Width<T, R> {
    fn permute(&self, states: &mut Columns<'_, R::Field>) {
        drive_words(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        R::PHASES
    }
}

/// The parts of a state.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub width: usize,
    /// How many elements a sponge absorbs at once.
    pub rate: usize,
    /// The first of those.
    pub rate_start: usize,
    /// The first of the others.
    pub capacity_start: usize,
    pub digest_len: usize,
}

impl Layout {
    /// The rate, then a capacity as large as a digest: the elements of 32 bytes.
    const fn usual<F: Field>(width: usize) -> Self {
        let (rate, digest_len) = (width - 32 / F::BYTES, 32 / F::BYTES);
        Self { width, rate, rate_start: 0, capacity_start: rate, digest_len }
    }

    const fn capacity_first(self) -> Self {
        Self { rate_start: self.width - self.rate, capacity_start: 0, ..self }
    }
}

/// Room for a group of states, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub(crate) struct GroupBuffer<F>([F; MAX_WIDTH * GROUP]);

impl<F: Field> GroupBuffer<F> {
    pub fn new() -> Self {
        Self([F::ZERO; MAX_WIDTH * GROUP])
    }

    /// `count` states of `width` elements, holding whatever the buffer held.
    pub fn states(&mut self, backend: Backend, width: usize, count: usize) -> Columns<'_, F> {
        Columns {
            values: &mut self.0[..width * GROUP],
            stride: GROUP,
            count,
            backend,
            phases: Phases::ALL,
        }
    }
}

impl<F: Field> Permutation<'_, F> {
    /// The number of elements in a state.
    pub const fn width(&self) -> usize {
        self.layout.width
    }

    /// The number of elements that a sponge absorbs for each call.
    pub const fn rate(&self) -> usize {
        self.layout.rate
    }

    /// The number of elements in a digest.
    pub const fn digest_len(&self) -> usize {
        self.layout.digest_len
    }

    /// The number of rounds whose non-linear layer covers the whole state.
    pub const fn full_rounds(&self) -> usize {
        self.counts.0
    }

    /// The number of rounds whose non-linear layer covers one element.
    pub const fn partial_rounds(&self) -> usize {
        self.counts.1
    }

    /// Permutes one state, which must have [`width`](Self::width) elements.
    pub fn permute(&self, state: &mut [F]) -> Result<(), LengthError> {
        LengthError::check("state elements", state.len(), self.width())?;
        self.apply(&mut Columns::single(Backend::best(), state));
        Ok(())
    }

    /// Permutes any whole number of states that lie one after another.
    pub fn permute_many(&self, backend: Backend, states: &mut [F]) -> Result<(), LengthError> {
        self.run(backend, states, Phases::ALL)
    }

    pub(crate) fn phases(&self) -> &'static [&'static str] {
        self.rounds.phases()
    }

    pub(crate) fn run(
        &self,
        backend: Backend,
        states: &mut [F],
        phases: Phases,
    ) -> Result<(), LengthError> {
        let width = self.width();
        LengthError::pieces("state elements", states.len(), width)?;
        if states.len() == width {
            self.apply(&mut Columns { phases, ..Columns::single(backend, states) });
            return Ok(());
        }
        let mut buffer = GroupBuffer::new();
        for group in states.chunks_mut(GROUP * width) {
            let mut columns =
                Columns { phases, ..buffer.states(backend, width, group.len() / width) };
            columns.read(0, Rows { values: group, stride: width, width });
            self.apply(&mut columns);
            columns.write(0, width, group);
        }
        Ok(())
    }

    pub(crate) fn apply(&self, states: &mut Columns<'_, F>) {
        self.rounds.permute(states);
    }
}

impl<F: Field> fmt::Debug for Permutation<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Permutation({}, width {})", F::NAME, self.width())
    }
}
