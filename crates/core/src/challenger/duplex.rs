use core::fmt;
use core::ops::Range;

use super::{Challenge, mask, search};
use crate::batch::{Backend, Columns, GROUP, GroupBuffer, MAX_WIDTH};
use crate::error::LengthError;
use crate::field::Field;
use crate::permutation::Permutation;

/// Plonky3's `DuplexChallenger`, over any permutation.
///
/// Each block of input is filled with zeros and its length is added to the capacity, so observing
/// `[5, 7]` differs from observing `[5, 7, 0]`.
#[derive(Clone)]
pub struct DuplexChallenger<'a, F> {
    permutation: Permutation<'a, F>,
    backend: Backend,
    state: [F; MAX_WIDTH],
    /// How many observed elements are at the start of the rate, not yet permuted. Less than the rate.
    queued: usize,
    /// How many elements of the rate are not yet sampled. Zero while any input is queued.
    available: usize,
    binds_length: bool,
}

/// A proof of work for a [`DuplexChallenger`], in a form that another device can search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DuplexPuzzle<'a, F: Field> {
    /// The permutation, which is applied once for each candidate witness.
    pub permutation: Permutation<'a, F>,
    /// The permutation's input, with zero in place of the witness. Elements beyond the width are zero.
    pub state: [F; MAX_WIDTH],
    /// The index of the witness in `state`.
    pub witness_index: usize,
    /// The index of the output element whose low bits must be zero.
    pub sample_index: usize,
}

impl<'a, F: Field> DuplexChallenger<'a, F> {
    /// Starts with an empty transcript.
    pub fn new(permutation: Permutation<'a, F>, backend: Backend) -> Self {
        let state = [F::ZERO; MAX_WIDTH];
        Self { permutation, backend, state, queued: 0, available: 0, binds_length: true }
    }

    /// The challenger of Plonky3 before 0.6, where a short block keeps the rest of the rate and adds no length.
    /// At the start, observing `[5, 7]` then equals observing `[5, 7, 0]`.
    #[must_use]
    pub fn without_lengths(self) -> Self {
        Self { binds_length: false, ..self }
    }

    /// Starts again from this state, as a protocol does that puts its name into the capacity.
    pub fn restart_from(&mut self, state: &[F]) -> Result<(), LengthError> {
        LengthError::check("state elements", state.len(), self.permutation.width())?;
        self.state[..state.len()].copy_from_slice(state);
        (self.queued, self.available) = (0, 0);
        Ok(())
    }

    /// Permutes once more and returns the rate, which binds the whole transcript.
    pub fn finish(&mut self) -> &[F] {
        self.duplex();
        &self.state[self.permutation.info.rate_start..][..self.permutation.rate()]
    }

    /// The proof-of-work problem for the current transcript.
    pub fn puzzle(&self) -> DuplexPuzzle<'a, F> {
        let (mut template, info) = (self.clone(), self.permutation.info);
        template.enqueue(F::ZERO);
        template.close_block();
        DuplexPuzzle {
            permutation: self.permutation,
            state: template.state,
            witness_index: info.rate_start + self.queued,
            sample_index: info.rate_start + info.rate - 1,
        }
    }

    fn enqueue(&mut self, element: F) {
        self.state[self.permutation.info.rate_start + self.queued] = element;
        (self.queued, self.available) = (self.queued + 1, 0);
    }

    fn close_block(&mut self) {
        let info = self.permutation.info;
        if self.queued > 0 && self.binds_length {
            self.state[info.rate_start..][self.queued..info.rate].fill(F::ZERO);
            self.state[info.capacity_start()] += F::reduce((self.queued as u64).into());
        }
    }

    fn duplex(&mut self) {
        self.close_block();
        let state = &mut self.state[..self.permutation.width()];
        self.permutation.apply(&mut Columns::single(self.backend, state));
        (self.queued, self.available) = (0, self.permutation.rate());
    }
}

impl<F: Field> Challenge<F> for DuplexChallenger<'_, F> {
    fn observe(&mut self, elements: &[F]) {
        for &element in elements {
            self.enqueue(element);
            if self.queued == self.permutation.rate() {
                self.duplex();
            }
        }
    }

    fn sample(&mut self) -> F {
        if self.available == 0 {
            self.duplex();
        }
        self.available -= 1;
        self.state[self.permutation.info.rate_start + self.available]
    }

    fn sample_bits(&mut self, bits: usize) -> Result<u64, LengthError> {
        Ok(mask::<F>(bits)? & self.sample().to_uint().to_limbs()[0])
    }

    /// A witness costs one permutation, whether or not it fills its block.
    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<F>, LengthError> {
        let mask = mask::<F>(bits)?;
        let DuplexPuzzle { permutation, state, witness_index, sample_index } = self.puzzle();
        let width = permutation.width();
        let mut buffer = GroupBuffer::new();
        Ok(search::<F, GROUP>(candidates, |witnesses| {
            let mut states = buffer.states(self.backend, width, witnesses.len());
            for (lanes, element) in states.values.as_chunks_mut().0.iter_mut().zip(&state) {
                *lanes = [*element; GROUP];
            }
            states.element(witness_index)[..witnesses.len()].copy_from_slice(witnesses);
            permutation.apply(&mut states);
            let samples = &states.element(sample_index)[..witnesses.len()];
            samples.iter().position(|sample| sample.to_uint().to_limbs()[0] & mask == 0)
        }))
    }
}

impl<F: Field> fmt::Debug for DuplexChallenger<'_, F> {
    /// Omits the state, which may be secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DuplexChallenger").field(&self.permutation).finish_non_exhaustive()
    }
}
