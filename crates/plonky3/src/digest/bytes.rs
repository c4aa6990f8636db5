//! The digests of BLAKE3 and Keccak.

#[cfg(feature = "cuda")]
use alloc::string::String;

use bytemuck::{cast_slice, cast_slice_mut};
use seastack_core::catalogue::ByteHash;
use seastack_core::challenger::ByteChallenger;
use seastack_core::field::stored_bytes;
use seastack_core::{Backend, Blake3};
#[cfg(feature = "cuda")]
use seastack_cuda::offload::Kernel;

use super::{Output, WHOLE_ROWS};
use crate::{Hash, SmallField, line};

fn hash_many(hash: ByteHash, backend: Backend, inputs: &[u8], len: usize, out: &mut [[u8; 32]]) {
    match hash.keccak() {
        Some(keccak) => keccak.hash_many(backend, inputs, len, out),
        None => Blake3::PLAIN.hash_many(backend, inputs, len, out),
    }
    .expect(WHOLE_ROWS);
}

/// `seastack-core` builds only for little-endian targets, so any words can be cast to bytes.
macro_rules! byte_digest {
    ($digest:ty: $($hash:ident),*) => {
        impl<F: SmallField> Output<F> for $digest {
            type Function = ByteHash;
            type Transcript = ByteChallenger<F::Core>;
            type Finished = [u8; 32];

            fn bytes_per_microsecond(hash: &Hash<F, Self>) -> usize {
                hash.function.bytes_per_microsecond()
            }

            fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
                [$(ByteHash::$hash),*].into_iter().map(Hash::of_bytes)
            }

            fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Core], width: usize, digests: &mut [Self]) {
                let (rows, len) = (stored_bytes(rows), width * size_of::<F>());
                hash_many(hash.function, hash.backend(), rows, len, cast_slice_mut(digests));
            }

            fn hash_groups(hash: &Hash<F, Self>, children: &[Self], arity: usize, parents: &mut [Self]) {
                let (children, parents) = (cast_slice(children), cast_slice_mut(parents));
                hash_many(hash.function, hash.backend(), children, 32 * arity, parents);
            }

            /// Keccak-f's sponge has no padding, so its challenger uses Keccak-256, as in Plonky3's examples.
            fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
                let transcript = match hash.function {
                    ByteHash::Blake3 => ByteChallenger::blake3(hash.backend()),
                    _ => ByteChallenger::keccak256(hash.backend()),
                };
                if line::BYTES_SHRINK { transcript } else { transcript.without_shrinking() }
            }

            fn finish(mut transcript: Self::Transcript) -> [u8; 32] {
                transcript.finish()
            }

            fn append_to(&self, transcript: &mut Self::Transcript) {
                transcript.observe_bytes(bytemuck::bytes_of(self));
            }

            #[cfg(feature = "cuda")]
            fn kernels(hash: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
                match hash.function {
                    ByteHash::Blake3 => {
                        (Kernel::blake3_rows::<F::Core>(rows), Kernel::blake3_nodes())
                    }
                    _ => (Kernel::missing(rows), Kernel::missing(nodes)),
                }
            }

            #[cfg(feature = "cuda")]
            fn search(name: String, transcript: &Self::Transcript) -> Kernel {
                Kernel::byte_search(name, transcript)
            }
        }
    };
}

byte_digest!([u8; 32]: Blake3, Keccak256);
byte_digest!([u64; 4]: KeccakF);
