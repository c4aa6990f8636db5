//! Hash functions made from a [`Permutation`].
//!
//! ```
//! use seastack_core::field::{Bn254, Field};
//! use seastack_core::{Mode, permutation::POSEIDON_BN254_T3_CIRCOM};
//!
//! let mut digest = [Bn254::ZERO];
//! Mode::circom(POSEIDON_BN254_T3_CIRCOM).hash(&[Bn254::ONE, Bn254::ONE + Bn254::ONE], &mut digest)?;
//! assert!(digest[0].to_string().starts_with("7853200120776062878"));
//! # Ok::<(), seastack_core::LengthError>(())
//! ```

mod packing;
mod sponge;
mod upstream;

use core::ops::{Range, RangeInclusive};

pub use packing::{pack_bytes, packed_len};
pub use sponge::{ByteSponge, Domain};

use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::{GroupBuffer, MAX_WIDTH, Permutation};
use crate::{Backend, LengthError};

/// A hash function from field elements to field elements: a permutation and a way to use it.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a, F: Field> {
    permutation: Permutation<'a, F>,
    /// Takes states of zeros to the states that hold the digests of the rows. Written for a batch,
    /// it serves a single input too.
    absorb: fn(&Mode<'_, F>, &mut Columns<'_, F>, Rows<'_, F>),
    /// What the first element of the capacity starts as, in the modes that set it.
    tag: u32,
    min_inputs: usize,
    max_inputs: usize,
    digest_start: usize,
    digest_len: usize,
}

impl<'a, F: Field> Mode<'a, F> {
    /// A mode for any number of inputs, whose digest is the start of the rate.
    const fn new(
        permutation: Permutation<'a, F>,
        absorb: fn(&Mode<'_, F>, &mut Columns<'_, F>, Rows<'_, F>),
    ) -> Self {
        let (digest_start, digest_len) = (permutation.layout.rate_start, permutation.digest_len());
        Self {
            permutation,
            absorb,
            tag: 0,
            min_inputs: 0,
            max_inputs: usize::MAX,
            digest_start,
            digest_len,
        }
    }

    const fn with_inputs(self, count: usize) -> Self {
        Self { min_inputs: count, max_inputs: count, ..self }
    }

    const fn with_digest(self, digest: Range<usize>) -> Self {
        Self { digest_start: digest.start, digest_len: digest.end - digest.start, ..self }
    }

    /// The numbers of input elements that the mode takes.
    pub const fn inputs(&self) -> RangeInclusive<usize> {
        self.min_inputs..=self.max_inputs
    }

    /// The number of elements in a digest.
    pub const fn digest_len(&self) -> usize {
        self.digest_len
    }

    /// Hashes one input.
    pub fn hash(&self, input: &[F], digest: &mut [F]) -> Result<(), LengthError> {
        LengthError::check_range("inputs", input.len(), self.min_inputs, self.max_inputs)?;
        LengthError::check("digest elements", digest.len(), self.digest_len)?;
        let state = &mut [F::ZERO; MAX_WIDTH][..self.permutation.width()];
        let input = Rows { values: input, stride: input.len(), width: input.len() };
        (self.absorb)(self, &mut Columns::single(state), input);
        digest.copy_from_slice(&state[self.digest_start..][..self.digest_len]);
        Ok(())
    }

    /// Hashes rows of `width` elements that lie one after another, into digests that do too.
    pub fn hash_rows(
        &self,
        backend: Backend,
        rows: &[F],
        width: usize,
        digests: &mut [F],
    ) -> Result<(), LengthError> {
        LengthError::check_range("inputs", width, self.min_inputs, self.max_inputs)?;
        let count = LengthError::pieces("digest elements", digests.len(), self.digest_len)?;
        LengthError::check("row elements", rows.len(), count.saturating_mul(width))?;
        let mut buffer = GroupBuffer::new();
        for (group, digests) in digests.chunks_mut(GROUP * self.digest_len).enumerate() {
            let count = digests.len() / self.digest_len;
            let mut states = buffer.states(backend, self.permutation.width(), count);
            states.values.fill(F::ZERO);
            let values = &rows[group * GROUP * width..];
            (self.absorb)(self, &mut states, Rows { values, stride: width, width });
            states.write(self.digest_start, self.digest_len, digests);
        }
        Ok(())
    }
}
