//! Plonky3's `MultiField32Challenger` over BN254.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use seastack_core::challenger::{Challenge, mask};
use seastack_core::field::Field;
use seastack_core::{Backend, LengthError, Permutation, U256};

use super::{BATCH, DIGITS, WHOLE, Word, pack};
use crate::line::IS_SP1;

const MOST_WIDTH: usize = 3;

/// The challenges in a word: its lowest digits in base p, or for SP1 its 64-bit limbs modulo p.
const SAMPLES: usize = if IS_SP1 { 4 } else { 7 };

#[derive(Clone, Copy)]
pub struct Transcript<F> {
    permutation: &'static Permutation<'static, Word>,
    backend: Backend,
    rate: usize,
    state: [Word; MOST_WIDTH],
    /// The canonical values that are not yet absorbed: fewer than fill the rate.
    queue: [u32; DIGITS * (MOST_WIDTH - 1)],
    queued: usize,
    /// How many challenges the rate has left. Zero while any input is queued.
    available: usize,
    field: core::marker::PhantomData<F>,
}

fn prime<F: Field>() -> u64 {
    F::MODULUS.to_limbs()[0]
}

/// The canonical value of the challenge with this index in a word.
fn challenge<F: Field>(word: Word, index: usize) -> u64 {
    let (mut limbs, p) = (word.to_uint().to_limbs(), prime::<F>());
    if IS_SP1 {
        return limbs[index] % p;
    }
    let mut remainder = 0;
    for _ in 0..=index {
        remainder = 0;
        for limb in limbs.iter_mut().rev() {
            let high = remainder << 32 | *limb >> 32;
            let low = (high % p) << 32 | *limb & 0xffff_ffff;
            (*limb, remainder) = ((high / p) << 32 | (low / p), low % p);
        }
    }
    remainder
}

impl<F: Field> Transcript<F> {
    pub fn new(
        permutation: &'static Permutation<'static, Word>,
        rate: usize,
        backend: Backend,
    ) -> Self {
        let (state, queue, field) = Default::default();
        Self { permutation, backend, rate, state, queue, queued: 0, available: 0, field }
    }

    pub fn observe_digest(&mut self, digest: Word) {
        if IS_SP1 {
            return (0..SAMPLES).for_each(|index| self.push(challenge::<F>(digest, index)));
        }
        if self.queued > 0 {
            self.duplex();
        }
        self.state[0] = digest;
        self.close_block(1, 1);
        self.duplex();
    }

    /// Permutes once more and returns the rate.
    pub fn finish(mut self) -> impl Iterator<Item = Word> {
        self.duplex();
        self.state.into_iter().take(self.rate)
    }

    fn push(&mut self, value: u64) {
        self.enqueue(value);
        if self.queued == DIGITS * self.rate {
            self.duplex();
        }
    }

    fn enqueue(&mut self, value: u64) {
        self.queue[self.queued] = value as u32;
        (self.queued, self.available) = (self.queued + 1, 0);
    }

    /// Moves the queue into the state.
    fn absorb(&mut self) {
        let count = core::mem::take(&mut self.queued);
        for (word, digits) in self.state.iter_mut().zip(self.queue[..count].chunks(DIGITS)) {
            *word = Word::reduce(U256::from_le_bytes(pack(digits.iter().copied())));
        }
        if count > 0 && !IS_SP1 {
            self.close_block(count.div_ceil(DIGITS), count);
        }
    }

    fn close_block(&mut self, words: usize, length: usize) {
        self.state[words..self.rate].fill(Word::ZERO);
        self.state[self.rate] += Word::reduce((length as u64).into());
    }

    fn duplex(&mut self) {
        self.absorb();
        let state = &mut self.state[..self.permutation.width()];
        self.permutation.permute_many(self.backend, state).expect(WHOLE);
        self.available = SAMPLES * self.rate;
    }

    fn sample_value(&mut self) -> u64 {
        if self.available == 0 {
            self.duplex();
        }
        self.available -= 1;
        challenge::<F>(self.state[self.available / SAMPLES], self.available % SAMPLES)
    }
}

impl<F: Field> Challenge<F> for Transcript<F> {
    fn observe(&mut self, elements: &[F]) {
        elements.iter().for_each(|it| self.push(it.to_uint().to_limbs()[0]));
    }

    fn sample(&mut self) -> F {
        F::reduce(self.sample_value().into())
    }

    fn sample_bits(&mut self, bits: usize) -> Result<u64, LengthError> {
        Ok(mask::<F>(bits)? & self.sample_value())
    }

    /// A witness costs one permutation, whether or not it fills its block.
    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<F>, LengthError> {
        let (mask, width) = (mask::<F>(bits)?, self.permutation.width());
        let (end, mut states) = (candidates.end.min(prime::<F>()), Vec::new());
        Ok((candidates.start..end).step_by(BATCH).find_map(|first| {
            states.clear();
            for candidate in first..end.min(first + BATCH as u64) {
                let mut trial = *self;
                trial.enqueue(candidate);
                trial.absorb();
                states.extend_from_slice(&trial.state[..width]);
            }
            self.permutation.permute_many(self.backend, &mut states).expect(WHOLE);
            let passes =
                |state: &[Word]| challenge::<F>(state[self.rate - 1], SAMPLES - 1) & mask == 0;
            F::new(first + states.chunks(width).position(passes)? as u64)
        }))
    }
}

impl<F> fmt::Debug for Transcript<F> {
    /// Omits the state, which may be secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transcript").field(self.permutation).finish_non_exhaustive()
    }
}
