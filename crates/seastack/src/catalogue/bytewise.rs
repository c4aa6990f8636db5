//! The engine of BLAKE3, over plain bytes or over serialised field elements.

use std::io::Read;
use std::marker::PhantomData;

use seastack_core::mode::Domain;
use seastack_core::{Backend, Blake3, Blake3Hasher};

use super::engine::{Engine, Traits, drain};
use super::info::{FieldInfo, ModeInfo};
use crate::error::error;
use crate::matrix::{Element, decode, for_each_batch};
use crate::{Digest, Matrix, Result};

const FILE_LEAF: Blake3 = Blake3::keyed(b"seastack file commitment v1 leaf");
const FILE_ROOT: Blake3 = Blake3::keyed(b"seastack file commitment v1 root");

const SERIALIZING: &str = "Plonky3's SerializingHasher";

pub(super) struct Bytewise {
    /// How to hash field elements, if the entry takes any.
    pub elements: Option<&'static dyn Serializer>,
}

/// The part of [`Bytewise`] that depends on the field.
pub(super) trait Serializer: Sync {
    fn field(&self) -> FieldInfo;
    fn hash(&self, backend: Backend, input: &[u8]) -> Result<Digest>;
    fn hash_leaves(
        &self,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()>;
}

impl<F: Element> Serializer for PhantomData<F> {
    fn field(&self) -> FieldInfo {
        FieldInfo::of::<F>()
    }

    fn hash(&self, backend: Backend, input: &[u8]) -> Result<Digest> {
        let (mut scratch, mut digest) = (Vec::new(), [[0; 32]]);
        let elements = decode::<F>(backend, input, &mut scratch)?;
        Blake3::PLAIN.hash_rows(backend, elements, elements.len(), &mut digest)?;
        Ok(Digest::new(digest[0], None))
    }

    fn hash_leaves(
        &self,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        for_each_batch::<F>(backend, matrices, first, digests, 32, |rows, width, digests| {
            Ok(Blake3::PLAIN.hash_rows(backend, rows, width, digests.as_chunks_mut().0)?)
        })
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
            node_mode: "BLAKE3 of the two digests",
            byte_mode: "BLAKE3",
            pace: 4096,
        }
    }

    fn modes(&self) -> Vec<ModeInfo> {
        let mode = ModeInfo { name: "hash", description: SERIALIZING, inputs: 0..=usize::MAX };
        self.elements.and(Some(mode)).into_iter().collect()
    }

    fn permute(&self, _: Backend, _: &mut [u8]) -> Result<()> {
        Err(error!(InvalidInput, "this hash has no permutation of field elements"))
    }

    fn hash(&self, backend: Backend, _mode: usize, input: &[u8]) -> Result<Digest> {
        self.serializer()?.hash(backend, input)
    }

    fn hash_stream(&self, backend: Backend, input: &mut dyn Read) -> Result<Digest> {
        let mut hasher = Blake3Hasher::new(Blake3::PLAIN, backend);
        drain(input, |bytes| hasher.update(bytes))?;
        Ok(Digest::new(hasher.finish(), None))
    }

    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let hash = match domain {
            Domain::FileLeaf => FILE_LEAF,
            Domain::FileRoot => FILE_ROOT,
            _ => Blake3::PLAIN,
        };
        Ok(hash.hash_many(backend, strings, len, digests.as_chunks_mut().0)?)
    }

    fn hash_leaves(
        &self,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        self.serializer()?.hash_leaves(backend, matrices, first, digests)
    }

    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()> {
        Ok(Blake3::PLAIN.hash_many(backend, children, 64, parents.as_chunks_mut().0)?)
    }
}
