//! The kinds of digest, and the functions that make each.

// SP1's fork serialises elements in another way, and SP1 does not use it.
#[cfg(since = "0.4")]
mod bytes;

#[cfg(feature = "cuda")]
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use seastack_core::U256;
use seastack_core::catalogue::Algebraic;
use seastack_core::challenger::{Challenge, DuplexChallenger};
use seastack_core::field::Field;
#[cfg(feature = "cuda")]
use seastack_cuda::offload::Kernel;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(feature = "own-constants")]
use crate::hash::own;
use crate::line::{self, Words};
use crate::{Hash, SmallField};

const WHOLE_ROWS: &str = "there is a digest for each row";

/// The digest type of a hash over `F`: `[F; N]` for a permutation, `[u8; 32]` for BLAKE3 and
/// Keccak-256, `[u64; 4]` for Plonky3's sponge over Keccak-f, and `[Bn254; 1]` with the feature `bn254`.
pub trait Digest<F: SmallField>:
    Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

impl<F: SmallField, D> Digest<F> for D where
    D: Output<F> + Default + Eq + Debug + Serialize + DeserializeOwned
{
}

/// The sealed part of [`Digest`].
pub trait Output<F: SmallField>: Words {
    type Function: Copy + Send + Sync;
    type Transcript: Challenge<F::Core> + Clone + Debug + Send + Sync;
    /// What binds a whole transcript.
    type Finished;

    /// Half the digest's size. No permutation of the catalogue has a smaller capacity.
    const COLLISION_BITS: usize = 128;

    /// Whether the challenger samples bits from bytes, and so has no modulo bias.
    const UNIFORM_BITS: bool = true;

    /// The speed of hashing, to an order of magnitude.
    fn bytes_per_microsecond(hash: &Hash<F, Self>) -> usize;

    fn catalogue() -> impl Iterator<Item = Hash<F, Self>>;

    fn hash_rows(hash: &Hash<F, Self>, rows: &[F::Core], width: usize, digests: &mut [Self]);

    fn hash_groups(hash: &Hash<F, Self>, children: &[Self], arity: usize, parents: &mut [Self]);

    /// The hash, and the other ways in which stock hashers use its permutation.
    fn variants(hash: Hash<F, Self>) -> impl Iterator<Item = Hash<F, Self>> {
        [hash].into_iter()
    }

    /// The same hash with these round constants, if it can have them.
    fn with_constants(_: &Hash<F, Self>, _: &[U256]) -> Option<Hash<F, Self>> {
        None
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript;

    fn append_to(&self, transcript: &mut Self::Transcript);

    fn finish(transcript: Self::Transcript) -> Self::Finished;

    /// The kernels for rows and for nodes, under these names. The default ones are missing, and are renamed
    /// because a card keeps its kernels by name, and `seastack` has real ones for the same permutation.
    #[cfg(feature = "cuda")]
    fn kernels(_: &Hash<F, Self>, rows: String, nodes: String) -> (Kernel, Kernel) {
        (
            Kernel::missing(rows + " for a small field"),
            Kernel::missing(nodes + " for a small field"),
        )
    }

    #[cfg(feature = "cuda")]
    fn search(name: String, _: &Self::Transcript) -> Kernel {
        Kernel::missing(name + " for a small field")
    }
}

impl<F: SmallField, const N: usize> Output<F> for [F; N]
where
    Self: Words,
{
    type Function = &'static Algebraic<F::Core>;
    type Transcript = DuplexChallenger<'static, F::Core>;
    type Finished = Vec<F>;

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

    fn hash_groups(hash: &Hash<F, Self>, children: &[Self], arity: usize, parents: &mut [Self]) {
        let (children, len) = (F::to_core_slice(children.as_flattened()), arity * N);
        let (permutation, backend) = (&hash.function.permutation, hash.backend());
        if arity == 2 {
            let parents = F::as_core_mut(parents.as_flattened_mut());
            return hash
                .function
                .node
                .hash_rows(backend, &children, len, parents)
                .expect(WHOLE_ROWS);
        }
        if len > permutation.width() {
            return Self::hash_rows(hash, &children, len, parents);
        }
        let mut states = alloc::vec![Field::ZERO; parents.len() * permutation.width()];
        for (state, children) in states.chunks_mut(permutation.width()).zip(children.chunks(len)) {
            state[..len].copy_from_slice(children);
        }
        permutation.permute_many(backend, &mut states).expect(WHOLE_ROWS);
        for (parent, state) in parents.iter_mut().zip(states.chunks(permutation.width())) {
            *parent = core::array::from_fn(|i| F::from_core(state[i]));
        }
    }

    #[cfg(feature = "own-constants")]
    fn with_constants(hash: &Hash<F, Self>, constants: &[U256]) -> Option<Hash<F, Self>> {
        let own = own::with_round_constants(hash.function, &own::elements(constants)?).ok()?;
        Some(hash.redefine(own.name, own))
    }

    fn transcript(hash: &Hash<F, Self>) -> Self::Transcript {
        let transcript = DuplexChallenger::new(hash.function.permutation, hash.backend());
        if line::DUPLEX_BINDS_LENGTHS { transcript } else { transcript.without_lengths() }
    }

    fn finish(mut transcript: Self::Transcript) -> Vec<F> {
        transcript.finish().iter().map(|&it| F::from_core(it)).collect()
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
