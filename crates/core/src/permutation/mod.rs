//! Permutations of a state of field elements.
//!
//! A program links only the constants and code of those that it names.

mod circulants;
#[cfg(feature = "constants")]
mod custom;
#[cfg(feature = "constants")]
mod generate;
pub(crate) mod grain;
mod griffin;
mod info;
mod instances;
pub(crate) mod mimc;
mod monolith;
#[cfg(feature = "constants")]
mod own;
mod poseidon;
mod poseidon2;
#[cfg(all(test, x86_vectors))]
mod ranges;
pub(crate) mod reinforced_concrete;
mod rescue;
mod sbox;
mod sbox_lanes;
mod tip5;
#[cfg(test)]
mod weights;

use core::fmt;

#[cfg(feature = "constants")]
pub use self::custom::Custom;
#[cfg(feature = "constants")]
pub use self::generate::{Constants, ParameterError};
pub use self::info::{Design, ExternalMatrix, PermutationInfo};
#[allow(unused_imports, reason = "with no family of hashes there are none")]
pub use self::instances::*;

use crate::batch::{
    AnyWidthRounds, Backend, Columns, FixedWidthRounds, GROUP, GroupBuffer, Phases, Rows,
    RunRounds, run_fixed_width,
};
use crate::error::LengthError;
use crate::field::Field;
use crate::field::sbox_lanes::Prepared;

/// A permutation, with its origin's split of the state into rate and capacity.
#[derive(Clone, Copy)]
pub struct Permutation<'a, F> {
    rounds: &'a dyn Permute<F>,
    pub(crate) info: PermutationInfo,
    #[cfg(feature = "constants")]
    source: custom::Source<'a, F>,
}

/// A generator's constants in the form that a kernel reads: some lists of elements. Kernels subtract
/// their round constants, so those are negated.
type Table<'a, F> = &'a [&'a [F]];

/// The constants that AVX-512's own lanes read. It is empty on other targets and for large fields.
type PreparedTable<'a> = &'a [&'a [Prepared]];

// The three phases of Poseidon and Poseidon2. These also index each phase's round constants in a table.
const OPENING: usize = 0;
const PARTIAL: usize = 1;
const CLOSING: usize = 2;
const POSEIDON_PHASES: &[&str] = &["first full rounds", "partial rounds", "last full rounds"];

/// A permutation's rounds, with their type erased. A mode reaches them through this one indirect
/// call, and so is not compiled again for each permutation and instruction set.
pub(crate) trait Permute<F>: Sync {
    fn permute(&self, states: &mut Columns<'_, F>);

    fn phases(&self) -> &'static [&'static str] {
        &[]
    }

    /// The same kernel over other constants, if it can take them.
    #[cfg(feature = "constants")]
    fn with_tables(&self, _: Table<'static, F>, _: PreparedTable<'static>) -> Option<Boxed<F>> {
        None
    }
}

#[cfg(feature = "constants")]
type Boxed<F> = alloc::boxed::Box<dyn Permute<F>>;

struct AnyWidth<R>(R);

impl<F: RunRounds, R: AnyWidthRounds<F> + Sync + 'static> Permute<F> for AnyWidth<R> {
    fn permute(&self, states: &mut Columns<'_, F>) {
        F::run_any_width(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        R::PHASES
    }

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, F>,
        prepared: PreparedTable<'static>,
    ) -> Option<Boxed<F>> {
        Some(alloc::boxed::Box::new(Self(self.0.with_tables(table, prepared)?)))
    }
}

struct FixedWidth<const T: usize, R>(R);

impl<R: FixedWidthRounds<T> + Sync + 'static, const T: usize> Permute<R::Field>
    for FixedWidth<T, R>
{
    fn permute(&self, states: &mut Columns<'_, R::Field>) {
        run_fixed_width(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        R::PHASES
    }

    #[cfg(feature = "constants")]
    fn with_tables(
        &self,
        table: Table<'static, R::Field>,
        prepared: PreparedTable<'static>,
    ) -> Option<Boxed<R::Field>> {
        Some(alloc::boxed::Box::new(Self(self.0.with_tables(table, prepared)?)))
    }
}

impl<F: Field> Permutation<'_, F> {
    /// The design, width, rate and numbers of rounds.
    pub const fn info(&self) -> PermutationInfo {
        self.info
    }

    /// The number of elements in a state.
    pub const fn width(&self) -> usize {
        self.info.width
    }

    /// The number of elements that a sponge absorbs for each call.
    pub const fn rate(&self) -> usize {
        self.info.rate
    }

    /// The number of elements in a digest.
    pub const fn digest_len(&self) -> usize {
        self.info.digest_len
    }

    /// Permutes one state, which must have [`width`](Self::width) elements.
    pub fn permute(&self, state: &mut [F]) -> Result<(), LengthError> {
        LengthError::check("state elements", state.len(), self.width())?;
        self.apply(&mut Columns::single(Backend::best(), state));
        Ok(())
    }

    /// Permutes each of the consecutive states in `states`, whose length must be a multiple of the width.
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
