//! What a catalogue entry must do, with its field and permutation erased.

use std::io::Read;

use seastack_core::Backend;
use seastack_core::mode::Domain;

use super::info::{FieldInfo, ModeInfo, PermutationInfo};
use crate::{Digest, Matrix, Result};

/// Elements and digests cross this boundary as canonical little-endian bytes, so trees, files and
/// proofs are the same code for every hash. Callers check lengths and ranges first.
pub(crate) trait Engine: Sync {
    fn traits(&self) -> Traits;

    fn modes(&self) -> Vec<ModeInfo>;

    fn permute(&self, backend: Backend, states: &mut [u8]) -> Result<()>;

    /// Hashes elements in the mode with this index.
    fn hash(&self, backend: Backend, mode: usize, input: &[u8]) -> Result<Digest>;

    /// Hashes bytes until the input ends.
    fn hash_stream(&self, backend: Backend, input: &mut dyn Read) -> Result<Digest>;

    /// Hashes strings of `len` bytes, one for each digest.
    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()>;

    /// Hashes rows from `first` on, one for each digest. The matrices stand side by side.
    fn hash_leaves(
        &self,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()>;

    /// Joins each pair of digests.
    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()>;
}

/// The facts about an [`Engine`].
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub field: Option<FieldInfo>,
    /// With a permutation, digests are elements of the field; without one, bytes.
    pub permutation: Option<PermutationInfo>,
    pub digest_bytes: usize,
    pub leaf_mode: Option<&'static str>,
    pub node_mode: &'static str,
    pub byte_mode: &'static str,
    /// Bytes hashed in a microsecond, to an order of magnitude. It only sizes parallel tasks.
    pub pace: usize,
}

impl Traits {
    /// The field of a digest's elements.
    pub fn digest_field(&self) -> Option<FieldInfo> {
        self.permutation.and(self.field)
    }
}

/// Feeds all of `input` to `update`.
pub(super) fn drain(input: &mut dyn Read, mut update: impl FnMut(&[u8])) -> Result<()> {
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        if input.take(1 << 17).read_to_end(&mut buffer)? == 0 {
            return Ok(());
        }
        update(&buffer);
    }
}
