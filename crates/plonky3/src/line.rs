//! What differs between the lines of Plonky3, apart from the methods of their traits.
//!
//! `build.rs` sets `line` to the one in use, and `since` to it and to each before it.

use alloc::vec::Vec;

use p3_field::{Field, PackedValue};
use p3_matrix::Matrix;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(all(since = "0.4", not(since = "0.7")))]
pub use p3_challenger::UniformSamplingField as UniformSampling;
#[cfg(since = "0.4")]
pub use p3_field::BasedVectorSpace as VectorSpace;
#[cfg(since = "0.7")]
pub use p3_field::UniformSamplingField as UniformSampling;
#[cfg(not(since = "0.4"))]
pub use p3_field::{AbstractExtensionField as VectorSpace, Field as UniformSampling};

/// Whether the duplex challenger fills a short block with zeros, and adds its length to the capacity.
pub const DUPLEX_BINDS_LENGTHS: bool = cfg!(since = "0.6");

/// Whether a byte challenger hashes its transcript before a proof of work.
#[cfg(since = "0.4")]
pub const BYTES_SHRINK: bool = cfg!(since = "0.8");

/// Whether verifiers know their matrices' widths. Earlier ones say 0.
pub const KNOWS_WIDTHS: bool = cfg!(since = "0.6");

/// SP1's fork pads a tree in its own way, observes a witness of no bits, and packs into BN254 in its own way.
pub const IS_SP1: bool = cfg!(line = "succinct");

/// A commitment to a tree of digests `D`.
#[cfg(since = "0.5")]
pub type Commitment<F, D> = p3_symmetric::MerkleCap<F, D>;

/// A commitment to a tree of digests `D`.
#[cfg(not(since = "0.5"))]
pub type Commitment<F, D> = <D as Words>::Root<F>;

#[cfg(since = "0.5")]
pub fn commitment<F, D: Words>(cap: Vec<D>) -> Commitment<F, D> {
    Commitment::new(cap)
}

#[cfg(not(since = "0.5"))]
pub fn commitment<F: Clone, D: Words>(cap: Vec<D>) -> Commitment<F, D> {
    cap[0].into()
}

#[cfg(since = "0.5")]
pub fn cap<F, D: Words>(commitment: &Commitment<F, D>) -> &[D] {
    commitment.roots()
}

#[cfg(not(since = "0.5"))]
pub fn cap<F: Clone, D: Words>(commitment: &Commitment<F, D>) -> &[D] {
    core::slice::from_ref(core::borrow::Borrow::borrow(commitment))
}

/// Maps a digest type `[W; N]` to those of Plonky3's types that take `W` and `N` apart.
pub trait Words: Copy + Send + Sync + 'static {
    #[cfg(not(since = "0.5"))]
    type Root<F: Clone>: Clone
        + From<Self>
        + core::borrow::Borrow<Self>
        + Serialize
        + DeserializeOwned;

    /// A multiproof's siblings.
    #[cfg(since = "0.7")]
    type Pruned: Clone + core::fmt::Debug + Send + Sync + Serialize + DeserializeOwned;

    #[cfg(since = "0.7")]
    fn pruned(siblings: Vec<Self>) -> Self::Pruned;

    #[cfg(since = "0.7")]
    fn siblings(pruned: &Self::Pruned) -> &[Self];
}

impl<W: Copy + core::fmt::Debug + Send + Sync + 'static, const N: usize> Words for [W; N]
where
    Self: Serialize + DeserializeOwned,
{
    #[cfg(not(since = "0.5"))]
    type Root<F: Clone> = p3_symmetric::Hash<F, W, N>;

    #[cfg(since = "0.7")]
    type Pruned = p3_merkle_tree::PrunedMerklePaths<W, N>;

    #[cfg(since = "0.7")]
    fn pruned(sibling_hashes: Vec<Self>) -> Self::Pruned {
        p3_merkle_tree::PrunedMerklePaths { sibling_hashes }
    }

    #[cfg(since = "0.7")]
    fn siblings(pruned: &Self::Pruned) -> &[Self] {
        &pruned.sibling_hashes
    }
}

/// A row, which must exist.
pub fn row<F: Field>(matrix: &impl Matrix<F>, index: usize) -> impl Iterator<Item = F> {
    #[cfg(since = "0.4")]
    return matrix.row(index).expect("the shape has checked the height").into_iter();
    #[cfg(not(since = "0.4"))]
    matrix.row(index)
}

/// Zeros, in untouched memory where Plonky3 can.
pub fn zeros<F: Field>(len: usize) -> Vec<F> {
    #[cfg(since = "0.4")]
    return F::zero_vec(len);
    #[cfg(not(since = "0.4"))]
    alloc::vec![F::default(); len]
}

pub fn vector<F: Field, E: VectorSpace<F>>(coefficient: impl FnMut(usize) -> F) -> E {
    #[cfg(since = "0.4")]
    return E::from_basis_coefficients_fn(coefficient);
    #[cfg(not(since = "0.4"))]
    E::from_base_fn(coefficient)
}

/// Packs arrays, one from each lane.
pub fn pack<P: PackedValue, const N: usize>(lanes: &[[P::Value; N]]) -> [P; N] {
    core::array::from_fn(|i| P::from_fn(|lane| lanes[lane][i]))
}

pub fn unpack<P: PackedValue, const N: usize>(packed: &[P; N], lane: usize) -> [P::Value; N] {
    packed.each_ref().map(|it| it.as_slice()[lane])
}

/// Plonky3's threads.
pub fn threads() -> usize {
    #[cfg(since = "0.4")]
    return p3_maybe_rayon::prelude::current_num_threads();
    #[cfg(all(not(since = "0.4"), feature = "parallel"))]
    return rayon::current_num_threads();
    #[cfg(all(not(since = "0.4"), not(feature = "parallel")))]
    1
}
