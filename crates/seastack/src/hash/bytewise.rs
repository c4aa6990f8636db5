//! The operations of a hash of bytes, over plain bytes or over serialised field elements.

use seastack_core::catalogue::{ByteHash, Entry, Function};
use seastack_core::challenger::ByteChallenger;
use seastack_core::field::{Field, stored_bytes};
use seastack_core::mode::Domain;
use seastack_core::permutation::Constants;
use seastack_core::{Backend, Blake3, Blake3Hasher, KeccakHasher, U256};
use sha2::{Digest as _, Sha256};

use super::info::{ByteModeInfo, ModeInfo};
#[cfg(feature = "cuda")]
use super::offload::{Kernel, Role};
use super::operations::{Absorber, Input, Operations};
use super::sha256;
use super::transcript::Transcript;
use crate::error::error;
use crate::matrix::{batch_rows, decode, for_each_batch};
use crate::{Digest, Matrix, Result};

/// An unkeyed hash gets the domain's label as a prefix, zero-padded to be longer than a node's input.
const PREFIX_LEN: usize = 128;

pub(super) const SERIALIZING: &str = "Plonky3's SerializingHasher";

/// Evaluates `$body` with `$alias` bound to the entry's field type. Byte hashes are offered only
/// over the small fields, so no code is compiled for the others.
macro_rules! with_small_field {
    ($entry:expr, $alias:ident => $body:expr) => {{
        let no_field = || error!(InvalidInput, "this hash takes bytes, not field elements");
        crate::with_field!($entry.field.ok_or_else(no_field)?, $alias => {
            if const { $alias::BYTES <= 8 } { $body } else { Err(no_field()) }
        })
    }};
}

fn byte_hash(entry: &Entry) -> ByteHash {
    let Function::Bytes(hash) = entry.function else { unreachable!("{} is algebraic", entry.name) };
    hash
}

/// Hashes inputs of `len` bytes, one for each digest.
fn hash_many(
    hash: ByteHash,
    backend: Backend,
    inputs: &[u8],
    len: usize,
    digests: &mut [u8],
) -> Result<()> {
    let digests = digests.as_chunks_mut().0;
    match hash.keccak() {
        Some(keccak) => keccak.hash_many(backend, inputs, len, digests)?,
        None if hash == ByteHash::Blake3 => {
            Blake3::PLAIN.hash_many(backend, inputs, len, digests)?
        }
        None => sha256::hash_many(backend, inputs, len, digests)?,
    }
    Ok(())
}

impl Operations for Entry {
    fn mode_info(&self, index: usize) -> Option<ModeInfo> {
        let mode = ModeInfo {
            name: "hash",
            description: SERIALIZING,
            inputs: 0..=usize::MAX,
            input_step: 1,
            digest_bytes: 32,
            weak: false,
        };
        (self.field.is_some() && index == 0).then_some(mode)
    }

    fn byte_modes(&self) -> Vec<ByteModeInfo> {
        let description = byte_hash(self).descriptions().0;
        vec![ByteModeInfo { name: "hash_bytes", description, streams: true }]
    }

    fn constants(&self) -> Option<Constants<U256>> {
        None
    }

    fn permute(&self, _: Backend, _: &mut [u8]) -> Result<()> {
        Err(error!(InvalidInput, "this hash has no permutation of field elements"))
    }

    fn hash(&self, backend: Backend, _mode: usize, input: &[u8]) -> Result<Digest> {
        let mut digest = [0; 32];
        with_small_field!(self, F => {
            let mut elements = Vec::new();
            let bytes = stored_bytes(decode::<F>(backend, input, &mut elements)?);
            hash_many(byte_hash(self), backend, bytes, bytes.len(), &mut digest)
        })?;
        Ok(Digest::new(digest, None))
    }

    fn hash_joined(&self, _: Backend, _: usize, _: &[&[u8]]) -> Result<Digest> {
        Err(error!(InvalidInput, "this hash's only byte mode streams"))
    }

    fn absorber(&self, backend: Backend, _: Input, _: Option<&[u8]>) -> Box<dyn Absorber> {
        let hash = byte_hash(self).for_strings();
        match hash.keccak() {
            Some(keccak) => Box::new(KeccakHasher::new(keccak)),
            None if hash == ByteHash::Blake3 => Box::new(Blake3Hasher::new(Blake3::PLAIN, backend)),
            None => Box::new(Sha256::new()),
        }
    }

    fn transcript(&self, backend: Backend) -> Result<Box<dyn Transcript>> {
        with_small_field!(self, F => Ok(Box::new(match byte_hash(self) {
            ByteHash::Blake3 => ByteChallenger::<F>::blake3(backend),
            _ => ByteChallenger::keccak256(backend),
        })))
    }

    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let hash = byte_hash(self).for_strings();
        let Some(label) = domain.label() else {
            return hash_many(hash, backend, strings, len, digests);
        };
        if matches!(hash, ByteHash::Blake3) {
            let digests = digests.as_chunks_mut().0;
            return Ok(Blake3::keyed(label).hash_many(backend, strings, len, digests)?);
        }
        let (mut prefixed, batch) = (Vec::new(), batch_rows(PREFIX_LEN + len));
        for (index, digests) in digests.chunks_mut(32 * batch).enumerate() {
            prefixed.clear();
            for string in (index * batch..).take(digests.len() / 32) {
                prefixed.extend_from_slice(label);
                prefixed.extend_from_slice(&[0; PREFIX_LEN - 32]);
                prefixed.extend_from_slice(&strings[string * len..][..len]);
            }
            hash_many(hash, backend, &prefixed, PREFIX_LEN + len, digests)?;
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
        with_small_field!(self, F => {
            for_each_batch::<F>(backend, matrices, first, digests, 32, &mut |rows, width, digests| {
                hash_many(byte_hash(self), backend, stored_bytes(rows), width * F::BYTES, digests)
            })
        })
    }

    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()> {
        hash_many(byte_hash(self), backend, children, 64, parents)
    }

    #[cfg(feature = "cuda")]
    fn kernel(&self, name: String, role: Role) -> Kernel {
        match (byte_hash(self), role, self.field) {
            (ByteHash::Blake3, Role::Leaves | Role::Mode(_), Some(field)) => {
                crate::with_field!(field, F => Kernel::blake3_rows::<F>(name))
            }
            (ByteHash::Blake3, Role::Nodes, _) => Kernel::blake3_nodes(),
            (ByteHash::Blake3, Role::Strings(domain), _) => {
                Kernel::blake3_words(name, domain.label())
            }
            _ => Kernel::missing(name),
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
