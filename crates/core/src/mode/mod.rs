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

mod absorber;
mod bn254;
mod compression;
mod outline;
mod packing;
mod sponge;
mod upstream;

use core::ops::{Range, RangeInclusive};

pub use self::bn254::Codex;
pub(crate) use self::compression::permute_and_add;
#[cfg(feature = "generate")]
#[doc(hidden)]
pub use self::outline::Outline;
#[doc(hidden)]
pub use self::outline::Rule;
pub use self::packing::{pack_bytes, packed_len};
pub use self::sponge::{ByteSponge, Domain, Sponge, Squeezer};

use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::lanes::drive::MAX_WIDTH;
use crate::permutation::{GroupBuffer, Permutation};
use crate::{Backend, LengthError};

/// Takes states of zeros to the states that hold the digests of the rows. Written for a batch, it
/// serves a single input too.
pub(crate) type Absorb<F> = fn(&Mode<'_, F>, &mut Columns<'_, F>, Rows<'_, F>);

/// A hash function from field elements to field elements: a permutation and a way to use it.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a, F: Field> {
    pub(crate) permutation: Permutation<'a, F>,
    absorb: Absorb<F>,
    #[cfg(feature = "generate")]
    rule: Rule,
    /// A number for `absorb`, mostly what the capacity starts as.
    tag: u32,
    /// A digest for `absorb` to go on from, in the mode that takes one.
    resumed: &'a [F],
    min_inputs: usize,
    max_inputs: usize,
    /// The number of inputs must be a multiple of this.
    input_step: usize,
    digest_start: usize,
    digest_len: usize,
}

impl<'a, F: Field> Mode<'a, F> {
    /// A mode for any number of inputs, whose digest is the start of the rate.
    pub(crate) const fn new(permutation: Permutation<'a, F>, absorb: Absorb<F>) -> Self {
        Self {
            permutation,
            absorb,
            #[cfg(feature = "generate")]
            rule: Rule::Other,
            tag: 0,
            resumed: &[],
            min_inputs: 0,
            max_inputs: usize::MAX,
            input_step: 1,
            digest_start: permutation.layout.rate_start,
            digest_len: permutation.digest_len(),
        }
    }

    const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    const fn with_inputs(self, count: usize) -> Self {
        Self { min_inputs: count, max_inputs: count, ..self }
    }

    pub(crate) const fn with_some_input(self) -> Self {
        Self { min_inputs: 1, ..self }
    }

    const fn with_digest(self, digest: Range<usize>) -> Self {
        Self { digest_start: digest.start, digest_len: digest.end - digest.start, ..self }
    }

    /// The numbers of input elements that the mode takes.
    pub const fn inputs(&self) -> RangeInclusive<usize> {
        self.min_inputs..=self.max_inputs
    }

    /// What the number of input elements must be a multiple of: nearly always 1.
    pub const fn input_step(&self) -> usize {
        self.input_step
    }

    /// The number of elements in a digest.
    pub const fn digest_len(&self) -> usize {
        self.digest_len
    }

    /// Hashes one input.
    pub fn hash(&self, input: &[F], digest: &mut [F]) -> Result<(), LengthError> {
        LengthError::check("digest elements", digest.len(), self.digest_len)?;
        self.hash_rows(Backend::best(), input, input.len(), digest)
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
        LengthError::pieces("inputs", width, self.input_step)?;
        let count = LengthError::pieces("digest elements", digests.len(), self.digest_len)?;
        LengthError::check("row elements", rows.len(), count.saturating_mul(width))?;
        if count == 1 {
            let state = &mut [F::ZERO; MAX_WIDTH][..self.permutation.width()];
            let input = Rows { values: rows, stride: width, width };
            (self.absorb)(self, &mut Columns::single(backend, state), input);
            digests.copy_from_slice(&state[self.digest_start..][..self.digest_len]);
        } else {
            self.hash_groups(backend, rows, width, digests);
        }
        Ok(())
    }

    /// Out of line, so that one input does not pay for the buffer.
    #[inline(never)]
    fn hash_groups(&self, backend: Backend, rows: &[F], width: usize, digests: &mut [F]) {
        let mut buffer = GroupBuffer::new();
        for (group, digests) in digests.chunks_mut(GROUP * self.digest_len).enumerate() {
            let count = digests.len() / self.digest_len;
            let mut states = buffer.states(backend, self.permutation.width(), count);
            states.values.fill(F::ZERO);
            let values = &rows[group * GROUP * width..];
            (self.absorb)(self, &mut states, Rows { values, stride: width, width });
            states.write(self.digest_start, self.digest_len, digests);
        }
    }
}
