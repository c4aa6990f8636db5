//! Merkle commitments to Plonky3's matrices.

mod build;
#[cfg(feature = "cuda")]
mod card;
mod function;
#[cfg(since = "0.4")]
mod hiding;
#[cfg(since = "0.4")]
mod packed;
mod shape;
mod source;
mod tree;
mod verify;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::convert::Infallible;

#[cfg(since = "0.4")]
use p3_commit::{BatchOpening, BatchOpeningRef};
use p3_matrix::dense::RowMajorMatrix;
use p3_matrix::{Dimensions, Matrix};
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use seastack_core::Backend;

#[cfg(since = "0.4")]
pub use self::hiding::HidingMmcs;
pub use self::tree::Tree;

use self::build::Builder;
use self::function::{HashPairs, HashRows, Leaves, Nodes, pairs_singly, rows_singly};
use self::shape::Shape;
use self::verify::Opened;
use crate::hash::LANES;
use crate::hash::recognise::probe;
use crate::line::{self, Commitment};
use crate::{Digest, Error, Hash, SmallField};

/// Plonky3's binary `MerkleTreeMmcs`, with the same commitments and proofs.
///
/// It reads dense matrices in place, and copies other views a few rows at a time. Its verifier is
/// stricter than Plonky3's: it rejects a matrix that is shorter than the cap, which the commitment
/// would not bind, and a commitment with the wrong number of digests.
///
/// # Panics
///
/// Plonky3's trait cannot return a prover's error. So, as in Plonky3's tree, `commit` panics on
/// heights that do not fit one tree, and opening panics on an index out of range. See
/// [`try_commit`](Self::try_commit). Verifying never panics.
#[derive(Clone, Copy, Debug)]
pub struct Mmcs<F: SmallField, D: Digest<F> = <F as SmallField>::Digest> {
    leaves: Leaves<F, D>,
    nodes: Nodes<F, D>,
    #[cfg(feature = "cuda")]
    device: crate::cuda::Device,
    cap_height: usize,
    /// A bit set of powers of two. The verifier accepts only heights that round up to one of them.
    pub(crate) planned_heights: usize,
}

impl<F: SmallField, D: Digest<F>> Mmcs<F, D> {
    /// Commits to the level that is `cap_height` below the root.
    #[cfg(since = "0.5")]
    pub const fn with_hash(hash: Hash<F, D>, cap_height: usize) -> Self {
        Self::with_hashes(hash, hash, cap_height)
    }

    /// Commits to the root.
    #[cfg(not(since = "0.5"))]
    pub const fn with_hash(hash: Hash<F, D>) -> Self {
        Self::with_hashes(hash, hash)
    }

    /// As `with_hash`, with one hash for the rows and another for the nodes, such as widths 24 and 16.
    pub const fn with_hashes(
        leaves: Hash<F, D>,
        nodes: Hash<F, D>,
        #[cfg(since = "0.5")] cap_height: usize,
    ) -> Self {
        Self {
            #[cfg(since = "0.5")]
            cap_height,
            #[cfg(feature = "cuda")]
            device: leaves.device,
            ..Self::of(Leaves::Own(leaves), Nodes::Own(nodes))
        }
    }

    const fn of(leaves: Leaves<F, D>, nodes: Nodes<F, D>) -> Self {
        Self {
            leaves,
            nodes,
            #[cfg(feature = "cuda")]
            device: crate::cuda::Device::Cpu,
            cap_height: 0,
            planned_heights: usize::MAX,
        }
    }

    /// Takes the arguments of `MerkleTreeMmcs::new`, so that only a type alias has to change.
    ///
    /// A function that [`try_new`](Self::try_new) would refuse is called itself: on packed elements
    /// if it is Plonky3's Poseidon2 at a usual width and rate, and otherwise one input at a time,
    /// which `new_packed` avoids.
    /// It is then kept for good, and the first time a warning goes to `tracing`.
    pub fn new(
        hasher: impl CryptographicHasher<F, D> + Sync + 'static,
        compression: impl PseudoCompressionFunction<D, 2> + Sync + 'static,
        #[cfg(since = "0.5")] cap_height: usize,
    ) -> Self {
        Self {
            #[cfg(since = "0.5")]
            cap_height,
            ..Self::recognising((hasher, rows_singly), (compression, pairs_singly))
        }
    }

    /// Each function comes with the way to batch it, in case it is not recognised.
    fn recognising<H, C>(
        (hasher, rows): (H, impl FnOnce(H) -> Box<HashRows<F, D>>),
        (compression, pairs): (C, impl FnOnce(C) -> Box<HashPairs<D>>),
    ) -> Self
    where
        H: CryptographicHasher<F, D> + 'static,
        C: PseudoCompressionFunction<D, 2> + 'static,
    {
        let (own, probes) = (Hash::like_hasher(&hasher).ok(), probe(|row| hasher.hash_slice(row)));
        let leaves = own.map_or_else(|| Leaves::stock(hasher, &probes, rows), Leaves::Own);
        let [left, right, _] = probes;
        let own = Hash::like_compression(&compression, own, [left, right]);
        let probes = [left, right, compression.compress([left, right])];
        Self::of(leaves, own.map_or_else(|_| Nodes::stock(compression, &probes, pairs), Nodes::Own))
    }

    /// As `new`, but fails unless Seastack has hashes [like](Hash::like_hasher) both functions.
    pub fn try_new(
        hasher: impl CryptographicHasher<F, D>,
        compression: impl PseudoCompressionFunction<D, 2>,
        #[cfg(since = "0.5")] cap_height: usize,
    ) -> Result<Self, Error> {
        let leaves = Hash::like_hasher(&hasher)?;
        let [pair @ .., _] = leaves.probes();
        let nodes = Hash::like_compression(&compression, Some(leaves), pair)?;
        Ok(Self {
            #[cfg(since = "0.5")]
            cap_height,
            ..Self::of(Leaves::Own(leaves), Nodes::Own(nodes))
        })
    }

    /// The same MMCS on the given back end, instead of the fastest one.
    #[must_use]
    pub const fn with_backend(self, backend: Backend) -> Self {
        let (leaves, nodes) = (self.leaves.with_backend(backend), self.nodes.with_backend(backend));
        Self { leaves, nodes, ..self }
    }

    /// The same MMCS on another device. If the GPU fails, `try_commit` returns the error, whereas
    /// `commit` logs a warning through `tracing` and falls back to the CPU.
    #[cfg(feature = "cuda")]
    #[must_use]
    pub const fn with_device(self, device: crate::cuda::Device) -> Self {
        Self { device, ..self }
    }

    /// How many levels below the root the commitment is. A shallower tree commits to its leaf digests.
    pub const fn cap_height(&self) -> usize {
        self.cap_height
    }

    /// `commit`, with an error for heights that do not fit one tree or that a verifier would refuse.
    #[allow(clippy::type_complexity, reason = "it is what `commit` returns")]
    pub fn try_commit<M: Matrix<F>>(
        &self,
        matrices: Vec<M>,
    ) -> Result<(Commitment<F, D>, Tree<F, D, M>), Error> {
        let shape = self.shape_of(&matrices)?;
        shape.check_binding()?;
        self.build(matrices, Vec::new(), shape, Err).map(|tree| (tree.cap(), tree))
    }

    fn shape_of(&self, matrices: &[impl Matrix<F>]) -> Result<Shape, Error> {
        Shape::new(&matrices.iter().map(Matrix::height).collect::<Vec<_>>(), self.cap_height)
    }

    fn commit_salted<M: Matrix<F>>(
        &self,
        matrices: Vec<M>,
        salts: Vec<RowMajorMatrix<F>>,
    ) -> (Commitment<F, D>, Tree<F, D, M>) {
        let shape = self.shape_of(&matrices).unwrap_or_else(|error| panic!("{error}"));
        let Ok(tree) = self.build::<_, Infallible>(matrices, salts, shape, |error| {
            tracing::warn!("the CPU builds a tree instead: {error}");
            Ok(())
        });
        (tree.cap(), tree)
    }

    /// Computes the levels. If the GPU fails, `_failed` returns the error, or `Ok` to fall back to the CPU.
    fn build<M: Matrix<F>, E>(
        &self,
        matrices: Vec<M>,
        salts: Vec<RowMajorMatrix<F>>,
        shape: Shape,
        _failed: impl FnOnce(Error) -> Result<(), E>,
    ) -> Result<Tree<F, D, M>, E> {
        let _span = tracing::debug_span!("build merkle tree", leaves = shape.leaves()).entered();
        let tree = Tree {
            matrices,
            salts,
            shape,
            digests: Vec::new(),
            #[cfg(feature = "cuda")]
            on_card: None,
        };
        let builder = Builder::new(self, &tree);
        #[cfg(feature = "cuda")]
        match builder.build_on_card() {
            Ok(Some((digests, on_card))) => return Ok(Tree { digests, on_card, ..tree }),
            Ok(None) => {}
            Err(error) => _failed(error.into())?,
        }
        Ok(Tree { digests: builder.build(), ..tree })
    }
}

impl<F: SmallField, D: Digest<F>> p3_commit::Mmcs<F> for Mmcs<F, D> {
    type ProverData<M> = Tree<F, D, M>;
    type Commitment = Commitment<F, D>;
    type Proof = Vec<D>;
    #[cfg(since = "0.7")]
    type MultiProof = D::Pruned;
    type Error = Error;

    fn commit<M: Matrix<F>>(&self, matrices: Vec<M>) -> (Commitment<F, D>, Tree<F, D, M>) {
        self.commit_salted(matrices, Vec::new())
    }

    fn get_matrices<'a, M: Matrix<F>>(&self, tree: &'a Tree<F, D, M>) -> Vec<&'a M> {
        tree.matrices.iter().collect()
    }

    #[cfg(since = "0.4")]
    fn open_batch<M: Matrix<F>>(
        &self,
        index: usize,
        tree: &Tree<F, D, M>,
    ) -> BatchOpening<F, Self> {
        BatchOpening::new(tree.rows(index), tree.siblings(self, &[index]))
    }

    #[cfg(not(since = "0.4"))]
    fn open_batch<M: Matrix<F>>(
        &self,
        index: usize,
        tree: &Tree<F, D, M>,
    ) -> (Vec<Vec<F>>, Vec<D>) {
        (tree.rows(index), tree.siblings(self, &[index]))
    }

    #[cfg(since = "0.7")]
    fn open_multi_batch<M: Matrix<F>>(
        &self,
        indices: &[usize],
        tree: &Tree<F, D, M>,
    ) -> (Vec<Vec<Vec<F>>>, D::Pruned) {
        let rows = indices.iter().map(|&index| tree.rows(index)).collect();
        (rows, D::pruned(tree.siblings(self, indices)))
    }

    #[cfg(since = "0.4")]
    fn verify_batch(
        &self,
        commitment: &Commitment<F, D>,
        dimensions: &[Dimensions],
        index: usize,
        opening: BatchOpeningRef<'_, F, Self>,
    ) -> Result<(), Error> {
        let opened = Opened { indices: &[index], rows: vec![opening.opened_values], salts: vec![] };
        self.verify(line::cap(commitment), dimensions, &opened, None, opening.opening_proof)
    }

    #[cfg(not(since = "0.4"))]
    fn verify_batch(
        &self,
        commitment: &Commitment<F, D>,
        dimensions: &[Dimensions],
        index: usize,
        rows: &[Vec<F>],
        siblings: &Vec<D>,
    ) -> Result<(), Error> {
        let opened = Opened { indices: &[index], rows: vec![rows], salts: vec![] };
        self.verify(line::cap(commitment), dimensions, &opened, None, siblings)
    }

    #[cfg(since = "0.7")]
    fn verify_multi_batch<R: AsRef<[F]> + PartialEq>(
        &self,
        commitment: &Commitment<F, D>,
        dimensions: &[Dimensions],
        indices: &[usize],
        rows: &[Vec<R>],
        proof: &D::Pruned,
    ) -> Result<(), Error> {
        let opened = Opened { indices, rows: slices(rows), salts: vec![] };
        self.verify(line::cap(commitment), dimensions, &opened, None, D::siblings(proof))
    }
}

#[cfg(since = "0.7")]
fn slices<T>(lists: &[Vec<T>]) -> Vec<&[T]> {
    lists.iter().map(Vec::as_slice).collect()
}
