//! Checks proofs of statements.

use seastack::Result;

use crate::statement::binary;
use crate::statement::header::{MAX_LEVELS, binary_header};
use crate::statement::proofs::File;
use crate::{DEFAULT_MAX_WORK, DEFAULT_SECURITY, Statement};

/// What a verifier demands of a proof, and how much it will do for one.
///
/// It parses the whole file, and checks its sizes and the work that it asks for, before it derives any key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verifier {
    pub(crate) security: usize,
    pub(crate) max_levels: usize,
    pub(crate) max_work: usize,
    pub(crate) memory_limit: Option<u64>,
}

/// Where a verifier gets its key, for a program whose user chooses that.
#[derive(Clone, Debug)]
pub enum KeySource {
    /// It derives the key from the statement.
    Derived,
    /// It derives the key, and returns it as the contents of a file.
    DerivedAndKept,
    /// The contents of a key's file, which it returns again. **Whoever made it decides what passes.**
    Trusted(Vec<u8>),
}

impl KeySource {
    /// The trusted key if there is one, and otherwise a derived one, kept or not.
    pub fn new(trusted: Option<Vec<u8>>, keep: bool) -> Self {
        trusted.map_or(if keep { Self::DerivedAndKept } else { Self::Derived }, Self::Trusted)
    }
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Verifier {
    /// With [`DEFAULT_SECURITY`], [`DEFAULT_MAX_WORK`], and the memory that the system has available.
    pub fn new() -> Self {
        Self {
            security: DEFAULT_SECURITY,
            max_levels: MAX_LEVELS,
            max_work: DEFAULT_MAX_WORK,
            memory_limit: None,
        }
    }

    /// Refuses a proof with fewer proven bits.
    pub fn security(self, security: usize) -> Self {
        Self { security, ..self }
    }

    /// Refuses a proof with more levels. With 1 it takes no recursive proof.
    pub fn max_levels(self, max_levels: usize) -> Self {
        Self { max_levels, ..self }
    }

    /// Refuses a recursive proof whose keys are estimated to take more units of work. The refusal says
    /// how many they take.
    pub fn max_work(self, max_work: usize) -> Self {
        Self { max_work, ..self }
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
        if let Some(body) = proof.strip_prefix(&binary_header()[..]) {
            return binary::check(statement, body, self.security);
        }
        Ok(File::read(statement, proof, self)?.check(false)?.0)
    }

    /// As [`check`](Self::check), but it also returns the key that it has derived, as the contents of a file.
    ///
    /// The key serves every proof with the same settings whose statement differs only in its public values: the
    /// start and end of a chain, or a factorial's numbers within one power of two. A proof over binary fields has no
    /// key, and is refused.
    pub fn check_and_keep_key(
        &self,
        statement: &Statement,
        proof: &[u8],
    ) -> Result<(usize, Vec<u8>)> {
        File::read(statement, proof, self)?.check(true)
    }

    /// As [`check`](Self::check), in milliseconds however many levels the proof has, because it derives no key. It
    /// refuses a key that was made for another statement. If the file holds a proof of version 1, that takes deriving one.
    ///
    /// **Whoever makes the key decides what passes**, so it must come from your own
    /// [`check_and_keep_key`](Self::check_and_keep_key), or from someone whom you trust.
    pub fn check_with_key(&self, statement: &Statement, proof: &[u8], key: &[u8]) -> Result<usize> {
        File::read(statement, proof, self)?.check_with_key(key)
    }

    /// Whichever of the three checks `source` calls for. It returns the bits of security, and any key's file.
    pub fn check_with(
        &self,
        statement: &Statement,
        proof: &[u8],
        source: KeySource,
    ) -> Result<(usize, Option<Vec<u8>>)> {
        Ok(match source {
            KeySource::Derived => (self.check(statement, proof)?, None),
            KeySource::DerivedAndKept => {
                let (bits, key) = self.check_and_keep_key(statement, proof)?;
                (bits, Some(key))
            }
            KeySource::Trusted(key) => (self.check_with_key(statement, proof, &key)?, Some(key)),
        })
    }
}
