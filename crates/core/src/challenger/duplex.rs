use core::fmt;
use core::ops::Range;

use super::{Challenge, mask, search};
use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::Columns;
use crate::lanes::drive::MAX_WIDTH;
use crate::permutation::{GroupBuffer, Permutation};
use crate::{Backend, LengthError};

/// Plonky3's `DuplexChallenger`, over any permutation.
///
/// Each block of input is filled with zeros and its length is added to the capacity, so observing
/// `[5, 7]` differs from observing `[5, 7, 0]`.
#[derive(Clone)]
pub struct DuplexChallenger<'a, F> {
    permutation: Permutation<'a, F>,
    backend: Backend,
    state: [F; MAX_WIDTH],
    /// How many inputs wait at the start of the rate. Below the rate.
    queued: usize,
    /// How many outputs are left there. Zero while any input waits.
    available: usize,
}

impl<'a, F: Field> DuplexChallenger<'a, F> {
    /// Starts with an empty transcript.
    pub fn new(permutation: Permutation<'a, F>, backend: Backend) -> Self {
        Self { permutation, backend, state: [F::ZERO; MAX_WIDTH], queued: 0, available: 0 }
    }

    /// The permutation, the state that it gets after a witness of zero, the witness's place in that
    /// state, and the place of the sample in the next.
    #[doc(hidden)]
    pub fn puzzle(&self) -> (Permutation<'a, F>, [F; MAX_WIDTH], usize, usize) {
        let (mut template, layout) = (self.clone(), self.permutation.layout);
        template.enqueue(F::ZERO);
        template.close_block();
        let sample = layout.rate_start + layout.rate - 1;
        (self.permutation, template.state, layout.rate_start + self.queued, sample)
    }

    fn enqueue(&mut self, element: F) {
        self.state[self.permutation.layout.rate_start + self.queued] = element;
        (self.queued, self.available) = (self.queued + 1, 0);
    }

    fn close_block(&mut self) {
        let layout = self.permutation.layout;
        if self.queued > 0 {
            self.state[layout.rate_start..][self.queued..layout.rate].fill(F::ZERO);
            self.state[layout.capacity_start] += F::reduce((self.queued as u64).into());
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
        self.state[self.permutation.layout.rate_start + self.available]
    }

    fn sample_bits(&mut self, bits: usize) -> Result<u64, LengthError> {
        Ok(mask::<F>(bits)? & self.sample().to_uint().to_limbs()[0])
    }

    fn check_witness(&mut self, bits: usize, witness: F) -> Result<bool, LengthError> {
        if mask::<F>(bits)? == 0 {
            return Ok(true);
        }
        self.observe(&[witness]);
        Ok(self.sample_bits(bits)? == 0)
    }

    /// A witness costs one permutation, whether or not it fills its block.
    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<F>, LengthError> {
        let (mask, (permutation, template, witness, sample)) = (mask::<F>(bits)?, self.puzzle());
        let width = permutation.width();
        let mut buffer = GroupBuffer::new();
        Ok(search::<F, GROUP>(candidates, |witnesses| {
            let mut states = buffer.states(self.backend, width, witnesses.len());
            (0..width).for_each(|i| states.element(i).fill(template[i]));
            states.element(witness)[..witnesses.len()].copy_from_slice(witnesses);
            permutation.apply(&mut states);
            let samples = &states.element(sample)[..witnesses.len()];
            samples.iter().position(|sample| sample.to_uint().to_limbs()[0] & mask == 0)
        }))
    }
}

impl<F: Field> fmt::Debug for DuplexChallenger<'_, F> {
    /// Leaves the state out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DuplexChallenger").field(&self.permutation).finish_non_exhaustive()
    }
}
