//! Checks proofs of statements.

use seastack::Result;

use crate::system::{self, MAX_LEVELS};
use crate::{DEFAULT_SECURITY, Statement};

/// What a verifier demands of a proof, and how much it will do for one.
///
/// It derives a key for each level that a proof claims, before it can know the proof to be false. Limit
/// the levels and the memory for proofs from strangers.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verifier {
    pub(crate) security: usize,
    pub(crate) max_levels: usize,
    pub(crate) memory_limit: Option<u64>,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Verifier {
    /// With [`DEFAULT_SECURITY`], any levels, and the memory that the system has available.
    pub fn new() -> Self {
        Self { security: DEFAULT_SECURITY, max_levels: MAX_LEVELS, memory_limit: None }
    }

    /// Refuses a proof with fewer proven bits.
    pub fn security(self, security: usize) -> Self {
        Self { security, ..self }
    }

    /// Refuses a proof with more levels. With 1 it takes no recursive proof.
    pub fn max_levels(self, max_levels: usize) -> Self {
        Self { max_levels, ..self }
    }

    /// Refuses a proof whose key is estimated to need more bytes.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Verifies a proof, and returns the bits of security that its parameters prove: for a recursive
    /// one, those of its weakest level.
    ///
    /// The error's kind is [`InvalidProof`](seastack::ErrorKind::InvalidProof), unless the bytes are
    /// some other kind of file or the key is too large.
    pub fn check(&self, statement: &Statement, proof: &[u8]) -> Result<usize> {
        system::check(statement, proof, self)
    }
}
