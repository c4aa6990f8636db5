//! The hashes over Plonky3's small fields, under the names of Seastack's catalogue.
//!
//! A program links only those that it names, unless it searches with [`Hash::named`],
//! [`Hash::all`] or [`Mmcs::new`](crate::Mmcs::new).

mod constants;
#[cfg(feature = "own-constants")]
pub(crate) mod own;
mod permutation;
#[cfg(all(since = "0.4", feature = "own-constants"))]
mod read;
pub(crate) mod recognise;
mod symmetric;

use core::fmt;

use seastack_core::Backend;
use seastack_core::catalogue::Algebraic;
#[cfg(since = "0.4")]
use seastack_core::catalogue::{self, ByteHash};

#[allow(unused_imports, reason = "with no family of hashes there are none")]
pub use self::constants::*;
pub use self::permutation::Permutation;

use crate::digest::Output;
use crate::line::Words;
use crate::{Digest, Error, SmallField};

/// The most lanes of any back end.
pub(crate) const LANES: usize = 16;

/// A hash of rows of `F` and of pairs of digests `D`: an entry of the [`catalogue`] in Plonky3's types.
/// `seastack::Hash` is the same entry with its field erased; pass its `name` to [`named`](Self::named).
///
/// The hash is a value, not a type, so one compiled prover serves every hash with the same digest
/// type. It also implements `CryptographicHasher` and `PseudoCompressionFunction`, with batching,
/// for use in Plonky3's own tree:
///
/// ```
/// use p3_koala_bear::KoalaBear;
/// use p3_merkle_tree::MerkleTreeMmcs;
/// use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as HASH;
///
/// let mmcs = MerkleTreeMmcs::<KoalaBear, KoalaBear, _, _, 2, 8>::new(HASH, HASH, 0);
/// ```
#[derive(Clone, Copy)]
pub struct Hash<F: SmallField, D: Output<F> = <F as SmallField>::Digest> {
    name: &'static str,
    pub(crate) function: D::Function,
    backend: Option<Backend>,
    #[cfg(feature = "cuda")]
    pub(crate) device: crate::cuda::Device,
}

impl<F: SmallField, D: Output<F>> Hash<F, D> {
    pub(crate) const fn define(name: &'static str, function: D::Function) -> Self {
        Self {
            name,
            function,
            backend: None,
            #[cfg(feature = "cuda")]
            device: crate::cuda::Device::Cpu,
        }
    }

    /// Another function on the same back end and device.
    #[cfg(feature = "own-constants")]
    pub(crate) const fn redefine(self, name: &'static str, function: D::Function) -> Self {
        Self { name, function, ..self }
    }

    /// The name in the catalogue, followed by a digest of any round constants of your own.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The same hash on the given back end, instead of the fastest one.
    #[must_use]
    pub const fn with_backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The same hash, with its trees and proofs of work on another device.
    #[cfg(feature = "cuda")]
    #[must_use]
    pub const fn with_device(self, device: crate::cuda::Device) -> Self {
        Self { device, ..self }
    }

    /// The back end that it runs on.
    pub fn backend(&self) -> Backend {
        self.backend.unwrap_or_else(Backend::best)
    }
}

impl<F: SmallField, D: Digest<F>> Hash<F, D> {
    /// Every hash with this field and type of digest.
    pub fn all() -> impl Iterator<Item = Self> {
        D::catalogue()
    }

    /// The hash with this full name, in any letter case.
    pub fn named(name: &str) -> Result<Self, Error> {
        let found = Self::all().find(|hash| hash.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownName(name.into()))
    }

    /// Half the bits of a digest, rounded down.
    pub fn collision_bits(&self) -> usize {
        D::COLLISION_BITS
    }

    /// Hashes rows of `width` elements into leaves, in SIMD batches on this thread.
    ///
    /// # Panics
    ///
    /// Unless there is a digest for each row.
    pub fn hash_rows(&self, rows: &[F], width: usize, digests: &mut [D]) {
        assert_eq!(
            Some(rows.len()),
            width.checked_mul(digests.len()),
            "there must be a digest for each row"
        );
        D::hash_rows(self, &F::to_core_slice(rows), width, digests);
    }

    /// Compresses pairs of digests into their parents, in SIMD batches on this thread.
    ///
    /// # Panics
    ///
    /// Unless there is a parent for each pair.
    pub fn hash_pairs(&self, pairs: &[[D; 2]], parents: &mut [D]) {
        assert_eq!(pairs.len(), parents.len(), "there must be a parent for each pair");
        D::hash_groups(self, pairs.as_flattened(), 2, parents);
    }
}

impl<F: SmallField, const N: usize> Hash<F, [F; N]>
where
    [F; N]: Words,
{
    /// Wraps a permutation-based hash of `seastack-core`, if its digests have `N` elements.
    pub const fn from_algebraic(hash: &'static Algebraic<F::Core>) -> Option<Self> {
        let fits = hash.leaf.digest_len() == N && hash.node.digest_len() == N;
        if fits { Some(Self::define(hash.name, hash)) } else { None }
    }

    /// The same Poseidon or Poseidon2, as fast, with other round constants in the order of their use.
    /// A partial round of Poseidon2 has one. Each distinct list keeps a few kilobytes for good.
    #[cfg(feature = "own-constants")]
    pub fn with_round_constants(self, constants: &[F]) -> Result<Self, Error> {
        let hash = own::with_round_constants(self.function, &F::to_core_slice(constants))?;
        Ok(self.redefine(hash.name, hash))
    }

    /// The same Poseidon2 with the round constants that Plonky3's `new_from_rng_128` would draw, if `draw`
    /// is `|| rng.random()`.
    #[cfg(feature = "own-constants")]
    pub fn with_drawn_constants(self, draw: impl FnMut() -> F) -> Result<Self, Error> {
        let info = self.function.permutation.info();
        let seastack_core::permutation::Design::Poseidon2(_) = info.design else {
            return Err(Error::FixedConstants(self.name));
        };
        let full = info.full_rounds * info.width;
        let mut constants: alloc::vec::Vec<F> =
            core::iter::repeat_with(draw).take(full + info.partial_rounds).collect();
        // Plonky3 draws those of the partial rounds last.
        constants[full / 2..].rotate_right(info.partial_rounds);
        self.with_round_constants(&constants)
    }
}

#[cfg(since = "0.4")]
impl<F: SmallField, D: Output<F, Function = ByteHash>> Hash<F, D> {
    /// The catalogue has each byte-oriented hash that this crate uses over every small field.
    pub(crate) const fn of_bytes(hash: ByteHash) -> Self {
        Self::define(catalogue::name_over::<F::Core>(hash).expect("the catalogue has it"), hash)
    }
}

#[cfg(since = "0.4")]
impl<F: SmallField> Hash<F, [u8; 32]> {
    /// Plonky3's `SerializingHasher<Blake3>`, and BLAKE3 of two digests.
    pub const BLAKE3: Self = Self::of_bytes(ByteHash::Blake3);

    /// Plonky3's `SerializingHasher<Keccak256Hash>`, and Keccak-256 of two digests.
    pub const KECCAK256: Self = Self::of_bytes(ByteHash::Keccak256);
}

#[cfg(since = "0.4")]
impl<F: SmallField> Hash<F, [u64; 4]> {
    /// Plonky3's `PaddingFreeSponge<KeccakF, 25, 17, 4>`, of a serialised row or of two digests.
    pub const KECCAKF: Self = Self::of_bytes(ByteHash::KeccakF);
}

impl<F: SmallField, D: Output<F>> fmt::Display for Hash<F, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl<F: SmallField, D: Output<F>> fmt::Debug for Hash<F, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hash({})", self.name)
    }
}
