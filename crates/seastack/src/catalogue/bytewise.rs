//! The engine of the hashes of bytes, over plain bytes or over serialised field elements.

use std::marker::PhantomData;

use seastack_core::challenger::ByteChallenger;
use seastack_core::mode::Domain;
use seastack_core::permutation::Constants;
use seastack_core::{Backend, Blake3, Blake3Hasher, Keccak, KeccakHasher, U256};
use sha2::{Digest as _, Sha256};

use super::engine::{Absorber, Engine, Input, Traits};
use super::info::{ByteModeInfo, FieldInfo, ModeInfo};
use super::workload::{self, Seeded, Task, Workload};
#[cfg(feature = "cuda")]
use crate::cuda::offload::{Kernel, Role};
use crate::error::error;
use crate::matrix::{Element, batch_rows, decode, for_each_batch};
use crate::transcript::Transcript;
use crate::{Digest, Hash, Matrix, Result, Value};

fn label(domain: Domain) -> Option<&'static [u8; 32]> {
    match domain {
        Domain::FileLeaf => Some(b"seastack file commitment v1 leaf"),
        Domain::FileRoot => Some(b"seastack file commitment v1 root"),
        _ => None,
    }
}

/// A hash without a key takes the label, filled up with zeros, in front: longer than any node.
const PREFIX_LEN: usize = 128;

const SERIALIZING: &str = "Plonky3's SerializingHasher";

#[derive(Clone, Copy)]
pub(super) enum ByteHash {
    Blake3,
    Keccak256,
    Sha3,
    Sha256,
    /// Plonky3's sponge over Keccak-f for rows and nodes. It has no padding, so strings of bytes
    /// get Keccak-256.
    KeccakF,
}

impl ByteHash {
    fn for_strings(self) -> Self {
        if matches!(self, Self::KeccakF) { Self::Keccak256 } else { self }
    }

    fn keccak(self) -> Keccak {
        match self {
            Self::Sha3 => Keccak::SHA3_256,
            Self::KeccakF => Keccak::PADDING_FREE,
            _ => Keccak::KECCAK_256,
        }
    }

    /// The name, and what a node is.
    fn descriptions(self) -> (&'static str, &'static str) {
        match self {
            Self::Blake3 => ("BLAKE3", "BLAKE3 of the two digests"),
            Self::Keccak256 => ("Keccak-256", "Keccak-256 of the two digests"),
            Self::Sha3 => ("SHA3-256", "SHA3-256 of the two digests"),
            Self::Sha256 => ("SHA-256", "SHA-256 of the two digests"),
            Self::KeccakF => ("Keccak-256", "Plonky3's PaddingFreeSponge over Keccak-f"),
        }
    }

    fn hash_many(
        self,
        backend: Backend,
        inputs: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let digests = digests.as_chunks_mut().0;
        match self {
            Self::Blake3 => Blake3::PLAIN.hash_many(backend, inputs, len, digests)?,
            Self::Sha256 => {
                for (index, digest) in digests.iter_mut().enumerate() {
                    *digest = Sha256::digest(&inputs[index * len..][..len]).into();
                }
            }
            _ => self.keccak().hash_many(backend, inputs, len, digests)?,
        }
        Ok(())
    }

    /// No entry serialises elements for SHA-256.
    fn hash_rows<F: Element>(
        self,
        backend: Backend,
        rows: &[F],
        width: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let digests = digests.as_chunks_mut().0;
        Ok(match self {
            Self::Blake3 => Blake3::PLAIN.hash_rows(backend, rows, width, digests),
            _ => self.keccak().hash_rows(backend, rows, width, digests),
        }?)
    }
}

pub(super) struct Bytewise {
    pub hash: ByteHash,
    /// How to hash field elements, if the entry takes any.
    pub elements: Option<&'static dyn Serializer>,
}

/// The part of [`Bytewise`] that depends on the field.
pub(super) trait Serializer: Sync {
    fn field(&self) -> FieldInfo;
    #[cfg(feature = "cuda")]
    fn blake3_kernel(&self, name: String) -> Kernel;
    fn transcript(&self, hash: ByteHash, backend: Backend) -> Box<dyn Transcript>;
    fn hash(&self, hash: ByteHash, backend: Backend, input: &[u8]) -> Result<Digest>;
    fn hash_rows(
        &self,
        hash: ByteHash,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()>;
    fn commitment(
        &self,
        hash: Hash,
        leaves: usize,
        leaf_bytes: usize,
        data: Seeded,
    ) -> Result<Workload>;
}

impl<F: Element + Value> Serializer for PhantomData<F> {
    fn field(&self) -> FieldInfo {
        FieldInfo::of::<F>()
    }

    #[cfg(feature = "cuda")]
    fn blake3_kernel(&self, name: String) -> Kernel {
        Kernel::blake3_rows::<F>(name)
    }

    fn transcript(&self, hash: ByteHash, backend: Backend) -> Box<dyn Transcript> {
        Box::new(match hash {
            ByteHash::Blake3 => ByteChallenger::<F>::blake3(backend),
            _ => ByteChallenger::keccak256(backend),
        })
    }

    fn hash(&self, hash: ByteHash, backend: Backend, input: &[u8]) -> Result<Digest> {
        let (mut scratch, mut digest) = (Vec::new(), [0; 32]);
        let elements = decode::<F>(backend, input, &mut scratch)?;
        hash.hash_rows(backend, elements, elements.len(), &mut digest)?;
        Ok(Digest::new(digest, None))
    }

    fn hash_rows(
        &self,
        hash: ByteHash,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        for_each_batch::<F>(backend, matrices, first, digests, 32, |rows, width, digests| {
            hash.hash_rows(backend, rows, width, digests)
        })
    }

    fn commitment(
        &self,
        hash: Hash,
        leaves: usize,
        leaf_bytes: usize,
        data: Seeded,
    ) -> Result<Workload> {
        workload::matrix_commitment::<F>(hash, leaves, leaf_bytes, data)
    }
}

impl Bytewise {
    fn serializer(&self) -> Result<&dyn Serializer> {
        self.elements
            .ok_or_else(|| error!(InvalidInput, "this hash takes bytes, not field elements"))
    }
}

impl Engine for Bytewise {
    fn traits(&self) -> Traits {
        Traits {
            field: self.elements.map(Serializer::field),
            permutation: None,
            digest_bytes: 32,
            leaf_mode: self.elements.and(Some(SERIALIZING)),
            node_mode: self.hash.descriptions().1,
            pace: if matches!(self.hash, ByteHash::Blake3) { 4096 } else { 1024 },
        }
    }

    fn modes(&self) -> Vec<ModeInfo> {
        let mode = ModeInfo {
            name: "hash",
            description: SERIALIZING,
            inputs: 0..=usize::MAX,
            input_step: 1,
            digest_bytes: 32,
            weak: false,
        };
        self.elements.and(Some(mode)).into_iter().collect()
    }

    fn byte_modes(&self) -> Vec<ByteModeInfo> {
        vec![ByteModeInfo {
            name: "hash_bytes",
            description: self.hash.descriptions().0,
            streams: true,
        }]
    }

    fn constants(&self) -> Option<Constants<U256>> {
        None
    }

    fn permute(&self, _: Backend, _: &mut [u8]) -> Result<()> {
        Err(error!(InvalidInput, "this hash has no permutation of field elements"))
    }

    fn hash(&self, backend: Backend, _mode: usize, input: &[u8]) -> Result<Digest> {
        self.serializer()?.hash(self.hash, backend, input)
    }

    fn hash_parts(&self, _: Backend, _: usize, _: &[&[u8]]) -> Result<Digest> {
        Err(error!(InvalidInput, "this hash's only byte mode streams"))
    }

    fn absorber(&self, backend: Backend, _: Input, _: Option<&[u8]>) -> Box<dyn Absorber> {
        match self.hash.for_strings() {
            ByteHash::Blake3 => Box::new(Blake3Hasher::new(Blake3::PLAIN, backend)),
            ByteHash::Sha256 => Box::new(Sha256::new()),
            other => Box::new(KeccakHasher::new(other.keccak())),
        }
    }

    fn transcript(&self, backend: Backend) -> Result<Box<dyn Transcript>> {
        Ok(self.serializer()?.transcript(self.hash, backend))
    }

    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let hash = self.hash.for_strings();
        let Some(label) = label(domain) else {
            return hash.hash_many(backend, strings, len, digests);
        };
        if matches!(hash, ByteHash::Blake3) {
            return Ok(Blake3::keyed(label).hash_many(
                backend,
                strings,
                len,
                digests.as_chunks_mut().0,
            )?);
        }
        let (mut prefixed, batch) = (Vec::new(), batch_rows(PREFIX_LEN + len));
        for (index, digests) in digests.chunks_mut(32 * batch).enumerate() {
            prefixed.clear();
            for string in (index * batch..).take(digests.len() / 32) {
                prefixed.extend_from_slice(label);
                prefixed.extend_from_slice(&[0; PREFIX_LEN - 32]);
                prefixed.extend_from_slice(&strings[string * len..][..len]);
            }
            hash.hash_many(backend, &prefixed, PREFIX_LEN + len, digests)?;
        }
        Ok(())
    }

    fn hash_rows(
        &self,
        backend: Backend,
        _mode: Option<usize>,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        self.serializer()?.hash_rows(self.hash, backend, matrices, first, digests)
    }

    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()> {
        self.hash.hash_many(backend, children, 64, parents)
    }

    #[cfg(feature = "cuda")]
    fn kernel(&self, name: String, role: Role) -> Kernel {
        match (self.hash, role, self.elements) {
            (ByteHash::Blake3, Role::Leaves | Role::Mode(_), Some(it)) => it.blake3_kernel(name),
            (ByteHash::Blake3, Role::Nodes, _) => Kernel::blake3_nodes(),
            (ByteHash::Blake3, Role::Strings(domain), _) => {
                Kernel::blake3_words(name, label(domain))
            }
            _ => Kernel::missing(name),
        }
    }

    fn workload(&self, hash: Hash, task: Task<'_>, data: Seeded) -> Result<Workload> {
        match task {
            Task::Chain => workload::block_chain(hash, data),
            Task::Batch => workload::block_batch(hash, data),
            Task::Commit { leaves, leaf_bytes } => match self.elements {
                Some(serializer) => serializer.commitment(hash, leaves, leaf_bytes, data),
                None => workload::file_commitment(hash, leaves, data),
            },
            Task::Phase(_) | Task::Rows { .. } => {
                Err(error!(InvalidInput, "{hash} has no permutation of field elements"))
            }
        }
    }
}

macro_rules! absorbers {
    ($($hasher:ty: $update:path, $finish:expr;)*) => {$(
        impl Absorber for $hasher {
            fn update(&mut self, input: &[u8]) -> Result<()> {
                $update(self, input);
                Ok(())
            }

            fn output(&self, _: usize) -> Vec<u8> {
                $finish(self).to_vec()
            }

            fn boxed_clone(&self) -> Box<dyn Absorber> {
                Box::new(self.clone())
            }
        }
    )*};
}

absorbers! {
    Blake3Hasher: Blake3Hasher::update, Blake3Hasher::finish;
    KeccakHasher: KeccakHasher::update, KeccakHasher::finish;
    Sha256: sha2::Digest::update, |hasher: &Sha256| hasher.clone().finalize();
}
