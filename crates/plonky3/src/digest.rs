//! The three kinds of digest, and the functions that make each.

#[cfg(feature = "cuda")]
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use p3_merkle_tree::PrunedMerklePaths;
use seastack_core::challenger::{ByteChallenger, Challenge, DuplexChallenger};
use seastack_core::field::Field;
use seastack_core::{Blake3, Keccak, Mode, Permutation};
#[cfg(feature = "cuda")]
use seastack_cuda::internal::Kernel;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Hash, SmallField};

const WHOLE_ROWS: &str = "there is a digest for each row";

/// What a hash over `F` gives: `[F; N]` for a permutation, `[u8; 32]` for BLAKE3 and Keccak-256,
/// and `[u64; 4]` for Plonky3's sponge over Keccak-f.
pub trait Digest<F: SmallField>:
    Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

impl<F: SmallField, D> Digest<F> for D where
    D: Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

/// The closed part of [`Digest`].
pub trait Output<F: SmallField>: Siblings {
    type Function: Copy + Send + Sync;
    type Transcript: Challenge<F::Twin> + Clone + Debug + Send + Sync;

    /// Half the digest's size. No permutation of the catalogue has a smaller capacity.
    const COLLISION_BITS: usize = 128;

    /// Whether the transcript takes its bits from bytes, and so without bias.
    const UNIFORM_BITS: bool = true;

    /// Bytes hashed in a microsecond, to an order of magnitude. It only sizes parallel tasks.
    const PACE: usize;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>>;

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Twin], width: usize, digests: &mut [Self]);

    fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]);

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript;

    fn append_to(&self, transcript: &mut Self::Transcript);

    /// The kernels for rows and for nodes, under these names.
    #[cfg(feature = "cuda")]
    fn kernels(_: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
        (Kernel::missing(rows), Kernel::missing(nodes))
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel;
}

/// Names Plonky3's type for the siblings of several paths, which takes a digest's type apart.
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

type Make<F> = fn(Permutation<'static, F>) -> Mode<'static, F>;

/// A permutation, and its origin's modes for a tree.
#[derive(Clone, Copy)]
pub struct Algebraic<F: Field> {
    pub(crate) permutation: &'static Permutation<'static, F>,
    pub(crate) leaf: Make<F>,
    pub(crate) node: Make<F>,
}

impl<F: SmallField, const N: usize> Output<F> for [F; N]
where
    Self: Siblings,
{
    type Function = Algebraic<F::Twin>;
    type Transcript = DuplexChallenger<'static, F::Twin>;

    const COLLISION_BITS: usize = N * F::MILLIBITS / 2000;
    const UNIFORM_BITS: bool = false;
    const PACE: usize = 256;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
        let fitting = F::ALGEBRAIC.iter().filter(|(_, it)| it.permutation.digest_len() == N);
        fitting.map(|&(name, function)| Hash::define(name, function))
    }

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Twin], width: usize, digests: &mut [Self]) {
        let mode = (hash.function.leaf)(*hash.function.permutation);
        let (count, digests) = (digests.len(), F::as_twins(digests.as_flattened_mut()));
        // leanMultisig's mode takes only whole blocks, so zeros fill its rows.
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
        let mode = (hash.function.node)(*hash.function.permutation);
        let pairs = F::twins(pairs.as_flattened().as_flattened());
        let parents = F::as_twins(parents.as_flattened_mut());
        mode.hash_rows(hash.backend(), &pairs, 2 * N, parents).expect(WHOLE_ROWS);
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        DuplexChallenger::new(*hash.function.permutation, hash.backend())
    }

    fn append_to(&self, transcript: &mut Self::Transcript) {
        transcript.observe(&F::twins(self));
    }

    #[cfg(feature = "cuda")]
    fn kernels(hash: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
        let Algebraic { permutation, leaf, node } = hash.function;
        (Kernel::rows(rows, leaf(*permutation)), Kernel::nodes(nodes, node(*permutation)))
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel {
        Kernel::duplex_search(name, transcript)
    }
}

#[derive(Clone, Copy)]
pub enum Bytewise {
    Blake3,
    Keccak256,
}

impl<F: SmallField> Output<F> for [u8; 32] {
    type Function = Bytewise;
    type Transcript = ByteChallenger<F::Twin>;

    const PACE: usize = 4096;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
        [Hash::BLAKE3, Hash::KECCAK256].into_iter()
    }

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Twin], width: usize, digests: &mut [Self]) {
        let backend = hash.backend();
        match hash.function {
            Bytewise::Blake3 => Blake3::PLAIN.hash_rows(backend, rows, width, digests),
            Bytewise::Keccak256 => Keccak::KECCAK_256.hash_rows(backend, rows, width, digests),
        }
        .expect(WHOLE_ROWS);
    }

    fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]) {
        let (backend, pairs) = (hash.backend(), pairs.as_flattened().as_flattened());
        match hash.function {
            Bytewise::Blake3 => Blake3::PLAIN.hash_many(backend, pairs, 64, parents),
            Bytewise::Keccak256 => Keccak::KECCAK_256.hash_many(backend, pairs, 64, parents),
        }
        .expect(WHOLE_ROWS);
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        match hash.function {
            Bytewise::Blake3 => ByteChallenger::blake3(hash.backend()),
            Bytewise::Keccak256 => ByteChallenger::keccak256(hash.backend()),
        }
    }

    fn append_to(&self, transcript: &mut Self::Transcript) {
        transcript.observe_bytes(self);
    }

    #[cfg(feature = "cuda")]
    fn kernels(hash: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
        match hash.function {
            Bytewise::Blake3 => (Kernel::blake3_rows::<F::Twin>(rows), Kernel::blake3_nodes()),
            Bytewise::Keccak256 => (Kernel::missing(rows), Kernel::missing(nodes)),
        }
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel {
        Kernel::byte_search(name, transcript)
    }
}

/// The core builds only for little-endian targets, where these words are their own bytes.
impl<F: SmallField> Output<F> for [u64; 4] {
    type Function = ();
    type Transcript = ByteChallenger<F::Twin>;

    const PACE: usize = 1024;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>> {
        [Hash::KECCAKF].into_iter()
    }

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Twin], width: usize, digests: &mut [Self]) {
        let digests = bytemuck::cast_slice_mut(digests);
        Keccak::PADDING_FREE.hash_rows(hash.backend(), rows, width, digests).expect(WHOLE_ROWS);
    }

    fn hash_pairs(hash: &Hash<F, Self>, pairs: &[[Self; 2]], parents: &mut [Self]) {
        let (pairs, parents) = (bytemuck::cast_slice(pairs), bytemuck::cast_slice_mut(parents));
        Keccak::PADDING_FREE.hash_many(hash.backend(), pairs, 64, parents).expect(WHOLE_ROWS);
    }

    /// The sponge has no padding, so a transcript gets Keccak-256, as in Plonky3's examples.
    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        ByteChallenger::keccak256(hash.backend())
    }

    fn append_to(&self, transcript: &mut Self::Transcript) {
        transcript.observe_bytes(bytemuck::bytes_of(self));
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, transcript: &Self::Transcript) -> Kernel {
        Kernel::byte_search(name, transcript)
    }
}
