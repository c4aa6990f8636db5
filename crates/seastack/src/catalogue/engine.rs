//! What a catalogue entry must do, with its field and permutation erased.

use seastack_core::mode::Domain;
use seastack_core::permutation::Constants;
use seastack_core::{Backend, U256};

use super::info::{ByteModeInfo, FieldInfo, ModeInfo, PermutationInfo};
use super::workload::{Seeded, Task, Workload};
#[cfg(feature = "cuda")]
use crate::cuda::offload::{Kernel, Role};
use crate::transcript::Transcript;
use crate::{Digest, Hash, Matrix, Result};

/// Elements and digests cross this boundary as canonical little-endian bytes, so trees, files and
/// proofs are the same code for every hash. Callers check lengths and ranges first.
pub(crate) trait Engine: Sync {
    fn traits(&self) -> Traits;

    fn modes(&self) -> Vec<ModeInfo>;

    fn byte_modes(&self) -> Vec<ByteModeInfo>;

    fn constants(&self) -> Option<Constants<U256>>;

    fn permute(&self, backend: Backend, states: &mut [u8]) -> Result<()>;

    /// Hashes elements in the mode with this index.
    fn hash(&self, backend: Backend, mode: usize, input: &[u8]) -> Result<Digest>;

    /// Hashes strings in the byte mode with this index, which is not one that streams.
    fn hash_parts(&self, backend: Backend, mode: usize, parts: &[&[u8]]) -> Result<Digest>;

    /// Starts on an input that comes in pieces. Only a permutation takes elements or a separator.
    fn absorber(
        &self,
        backend: Backend,
        input: Input,
        separator: Option<&[u8]>,
    ) -> Box<dyn Absorber>;

    fn transcript(&self, backend: Backend) -> Result<Box<dyn Transcript>>;

    /// Hashes strings of `len` bytes, one for each digest.
    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()>;

    /// Hashes rows from `first` on, one for each digest: as leaves, or in the mode with the given
    /// index. The matrices stand side by side.
    fn hash_rows(
        &self,
        backend: Backend,
        mode: Option<usize>,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()>;

    /// Joins each pair of digests.
    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()>;

    /// The same work for a card.
    #[cfg(feature = "cuda")]
    fn kernel(&self, name: String, role: Role) -> Kernel;

    /// The parts of the permutation that can be timed alone.
    fn phases(&self) -> &'static [&'static str] {
        &[]
    }

    /// Work to time, on typed elements. `hash` is this engine's own.
    fn workload(&self, hash: Hash, task: Task<'_>, data: Seeded) -> Result<Workload>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    Bytes,
    Elements,
}

/// A hash in progress.
pub(crate) trait Absorber: Send + Sync {
    fn update(&mut self, input: &[u8]) -> Result<()>;

    /// `len` bytes of output. Only a permutation gives more or less than a digest.
    fn output(&self, len: usize) -> Vec<u8>;

    fn boxed_clone(&self) -> Box<dyn Absorber>;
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
    /// Bytes hashed in a microsecond, to an order of magnitude. It only sizes parallel tasks.
    pub pace: usize,
}

impl Traits {
    /// The field of a digest's elements.
    pub fn digest_field(&self) -> Option<FieldInfo> {
        self.permutation.and(self.field)
    }
}
