//! Fiat-Shamir challengers that give the same challenges as those of Plonky3 0.8, or on request of earlier versions.

mod bytes;
mod duplex;
#[cfg(target_has_atomic = "ptr")]
mod threads;

use core::ops::Range;

pub use self::bytes::ByteChallenger;
pub use self::duplex::{DuplexChallenger, DuplexPuzzle};
#[cfg(target_has_atomic = "ptr")]
pub use self::threads::find_lowest;

use crate::error::LengthError;
use crate::field::Field;

/// Turns a transcript into challenges.
///
/// Every `bits` argument must be below 64 and below the bit length of p.
pub trait Challenge<F: Field> {
    /// Appends elements to the transcript.
    fn observe(&mut self, elements: &[F]);

    /// The next challenge.
    fn sample(&mut self) -> F;

    /// The next challenge, of `bits` bits.
    fn sample_bits(&mut self, bits: usize) -> Result<u64, LengthError>;

    /// Observes a proof-of-work witness, and returns whether it is valid for `bits` bits. If `bits`
    /// is 0, every witness is valid and nothing is observed.
    fn check_witness(&mut self, bits: usize, witness: F) -> Result<bool, LengthError> {
        if mask::<F>(bits)? == 0 {
            return Ok(true);
        }
        self.observe(&[witness]);
        Ok(self.sample_bits(bits)? == 0)
    }

    /// The lowest of the candidates that [`check_witness`](Self::check_witness) would accept now.
    /// Candidates are tried in SIMD batches.
    fn find_witness(&self, bits: usize, candidates: Range<u64>) -> Result<Option<F>, LengthError>;
}

/// A mask of the lowest `bits` bits, if a challenge over `F` can have so many.
pub fn mask<F: Field>(bits: usize) -> Result<u64, LengthError> {
    LengthError::check_range("bits", bits, 0, F::MODULUS.bits().min(64) as usize - 1)?;
    Ok((1 << bits) - 1)
}

/// Passes the candidates below p to `test`, `N` at a time, until it returns the index of a valid one.
fn search<F: Field, const N: usize>(
    candidates: Range<u64>,
    mut test: impl FnMut(&[F]) -> Option<usize>,
) -> Option<F> {
    let end = candidates.end.min(F::MODULUS.to_u64().unwrap_or(u64::MAX));
    let mut next = F::new(candidates.start)?;
    (candidates.start..end).step_by(N).find_map(|start| {
        let batch = &mut [F::ZERO; N][..(end - start).min(N as u64) as usize];
        for candidate in &mut *batch {
            (*candidate, next) = (next, next + F::ONE);
        }
        test(batch).map(|place| batch[place])
    })
}
