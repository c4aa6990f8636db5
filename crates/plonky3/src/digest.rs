//! The three kinds of digest, and the functions that make each.

#[cfg(feature = "cuda")]
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use bytemuck::{cast_slice, cast_slice_mut};
use p3_merkle_tree::PrunedMerklePaths;
use seastack_core::catalogue::{Algebraic, ByteHash};
use seastack_core::challenger::{ByteChallenger, Challenge, DuplexChallenger};
use seastack_core::field::{Field, stored_bytes};
use seastack_core::{Backend, Blake3};
#[cfg(feature = "cuda")]
use seastack_cuda::offload::Kernel;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Hash, SmallField};

const WHOLE_ROWS: &str = "there is a digest for each row";

/// The digest type of a hash over `F`: `[F; N]` for a permutation, `[u8; 32]` for BLAKE3 and
/// Keccak-256, and `[u64; 4]` for Plonky3's sponge over Keccak-f.
pub trait Digest<F: SmallField>:
    Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

impl<F: SmallField, D> Digest<F> for D where
    D: Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

/// The sealed part of [`Digest`].
pub trait Output<F: SmallField>: Siblings {
    type Function: Copy + Send + Sync;
    type Transcript: Challenge<F::Core> + Clone + Debug + Send + Sync;

    /// Half the digest's size. No permutation of the catalogue has a smaller capacity.
    const COLLISION_BITS: usize = 128;

    /// Whether the challenger samples bits from bytes, and so has no modulo bias.
    const UNIFORM_BITS: bool = true;

    /// The speed of hashing, to an order of magnitude.
    fn bytes_per_microsecond(hash: &Hash<F, Self>) -> usize;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>>;

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Core], width: usize, digests: &mut [Self]);

    fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]);

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript;

    fn append_to(&self, transcript: &mut Self::Transcript);

    /// The kernels for rows and for nodes, under these names.
    #[cfg(feature = "cuda")]
    fn kernels(hash: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel);

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel;
}

/// Maps a digest type `[W; N]` to `PrunedMerklePaths<W, N>`, Plonky3's type for a multiproof's siblings.
pub trait Siblings: Copy + Send + Sync + 'static {
    type Pruned: Clone + Debug + Send + Sync + Serialize + DeserializeOwned;

    fn pruned(siblings: Vec<Self>) -> Self::Pruned;

    fn siblings(pruned: &Self::Pruned) -> &[Self];
}

impl<W: Copy + Debug + Send + Sync + 'static, const N: usize> Siblings for [W; N]
where
    Self: Serialize + DeserializeOwned,
{
    type Pruned = PrunedMerklePaths<W, N>;

    fn pruned(sibling_hashes: Vec<Self>) -> Self::Pruned {
        PrunedMerklePaths { sibling_hashes }
    }

    fn siblings(pruned: &Self::Pruned) -> &[Self] {
        &pruned.sibling_hashes
    }
}

impl<F: SmallField, const N: usize> Output<F> for [F; N]
where
    Self: Siblings,
{
    type Function = &'static Algebraic<F::Core>;
    type Transcript = DuplexChallenger<'static, F::Core>;

    const COLLISION_BITS: usize = N * F::MILLIBITS / 2000;
    const UNIFORM_BITS: bool = false;

    fn bytes_per_microsecond(hash: &Hash<F, Self>) -> usize {
        hash.function.bytes_per_microsecond()
    }

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
        F::HASHES.iter().flatten().filter_map(|hash| Hash::from_algebraic(hash))
    }

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Core], width: usize, digests: &mut [Self]) {
        let mode = &hash.function.leaf;
        let (count, digests) = (digests.len(), F::as_core_mut(digests.as_flattened_mut()));
        // leanMultisig's mode accepts only whole blocks, so rows are zero-padded.
        let taken = width.next_multiple_of(mode.input_step()).max(*mode.inputs().start());
        if taken == width {
            return mode.hash_rows(hash.backend(), rows, width, digests).expect(WHOLE_ROWS);
        }
        let mut filled = alloc::vec![Field::ZERO; count * taken];
        for (index, row) in filled.chunks_exact_mut(taken).enumerate() {
            row[..width].copy_from_slice(&rows[index * width..][..width]);
        }
        mode.hash_rows(hash.backend(), &filled, taken, digests).expect(WHOLE_ROWS);
    }

    fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]) {
        let mode = &hash.function.node;
        let pairs = F::to_core_slice(pairs.as_flattened().as_flattened());
        let parents = F::as_core_mut(parents.as_flattened_mut());
        mode.hash_rows(hash.backend(), &pairs, 2 * N, parents).expect(WHOLE_ROWS);
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        DuplexChallenger::new(hash.function.permutation, hash.backend())
    }

    fn append_to(&self, transcript: &mut Self::Transcript) {
        transcript.observe(&F::to_core_slice(self));
    }

    #[cfg(feature = "cuda")]
    fn kernels(hash: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
        (Kernel::rows(rows, hash.function.leaf), Kernel::nodes(nodes, hash.function.node))
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel {
        Kernel::duplex_search(name, transcript)
    }
}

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

            fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]) {
                let (pairs, parents) = (cast_slice(pairs), cast_slice_mut(parents));
                hash_many(hash.function, hash.backend(), pairs, 64, parents);
            }

            /// Keccak-f's sponge has no padding, so its challenger uses Keccak-256, as in Plonky3's examples.
            fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
                match hash.function {
                    ByteHash::Blake3 => ByteChallenger::blake3(hash.backend()),
                    _ => ByteChallenger::keccak256(hash.backend()),
                }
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
