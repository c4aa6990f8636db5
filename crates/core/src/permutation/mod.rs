//! Permutations of a state of field elements.
//!
//! A program links only the constants and code of those that it names.

use core::fmt;

use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::{Backend, LengthError};

/// A table that the build script derived, as a reference to an array of `$field`.
macro_rules! table {
    ($field:ty, $name:expr) => {{
        type Element = $field;
        &include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    }};
}

mod poseidon;
mod poseidon2;
mod power;

pub use poseidon::circom::*;
pub use poseidon2::plonky3::*;

/// The widest state of any permutation.
pub(crate) const MAX_WIDTH: usize = 24;

/// A permutation, and the way that its origin divides the state for a sponge.
#[derive(Clone, Copy)]
pub struct Permutation<'a, F> {
    rounds: &'a dyn Rounds<F>,
    pub(crate) layout: Layout,
}

/// The function itself.
pub(crate) trait Rounds<F>: Sync {
    fn permute(&self, states: &mut Columns<'_, F>);

    /// The numbers of full and of partial rounds.
    fn counts(&self) -> (usize, usize);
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
    /// The rate, then a capacity as large as a digest.
    const fn capacity_last(width: usize, capacity: usize) -> Self {
        let rate = width - capacity;
        Self { width, rate, rate_start: 0, capacity_start: rate, digest_len: capacity }
    }

    /// A capacity as large as a digest, then the rate.
    const fn capacity_first(width: usize, capacity: usize) -> Self {
        Self { rate_start: capacity, capacity_start: 0, ..Self::capacity_last(width, capacity) }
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
        let backend = backend.for_count(count);
        Columns { values: &mut self.0[..width * GROUP], stride: GROUP, count, backend }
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
    pub fn full_rounds(&self) -> usize {
        self.rounds.counts().0
    }

    /// The number of rounds whose non-linear layer covers one element.
    pub fn partial_rounds(&self) -> usize {
        self.rounds.counts().1
    }

    /// Permutes one state, which must have [`width`](Self::width) elements.
    pub fn permute(&self, state: &mut [F]) -> Result<(), LengthError> {
        LengthError::check("state elements", state.len(), self.width())?;
        self.apply(&mut Columns::single(state));
        Ok(())
    }

    /// Permutes any whole number of states that lie one after another.
    pub fn permute_many(&self, backend: Backend, states: &mut [F]) -> Result<(), LengthError> {
        let width = self.width();
        LengthError::pieces("state elements", states.len(), width)?;
        let mut buffer = GroupBuffer::new();
        for group in states.chunks_mut(GROUP * width) {
            let mut columns = buffer.states(backend, width, group.len() / width);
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
