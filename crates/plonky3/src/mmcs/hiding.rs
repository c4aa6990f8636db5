//! Commitments whose rows are salted.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use p3_commit::{BatchOpening, BatchOpeningRef};
use p3_matrix::dense::RowMajorMatrix;
use p3_matrix::{Dimensions, Matrix};
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use rand::distr::{Distribution, StandardUniform};
use rand::{CryptoRng, SeedableRng};
use spin::mutex::SpinMutex;

#[cfg(since = "0.7")]
use super::slices;
use super::verify::Opened;
use super::{Mmcs, Tree};
use crate::line::{self, Commitment};
use crate::{Digest, Error, SmallField};

/// Plonky3's binary `MerkleTreeHidingMmcs`: an [`Mmcs`] that appends `SALT` random elements to each
/// row. From the same generator it gives the same commitments and proofs.
///
/// The salt should have as many bits as the target security, and the generator needs a secret seed.
/// A clone seeds its generator from this one's, so the two never share a salt.
pub struct HidingMmcs<F: SmallField, R, const SALT: usize, D: Digest<F> = <F as SmallField>::Digest>
{
    mmcs: Mmcs<F, D>,
    generator: SpinMutex<R>,
}

impl<F: SmallField, R, const SALT: usize, D: Digest<F>> HidingMmcs<F, R, SALT, D> {
    /// Salts the rows that `mmcs` commits to.
    pub const fn with_mmcs(mmcs: Mmcs<F, D>, generator: R) -> Self {
        const { assert!(SALT > 0, "without salt a commitment does not hide") };
        Self { mmcs, generator: SpinMutex::new(generator) }
    }

    /// Takes the arguments of `MerkleTreeHidingMmcs::new`, as [`Mmcs::new`] does.
    pub fn new(
        hasher: impl CryptographicHasher<F, D> + Sync + 'static,
        compression: impl PseudoCompressionFunction<D, 2> + Sync + 'static,
        #[cfg(since = "0.5")] cap_height: usize,
        generator: R,
    ) -> Self {
        #[cfg(since = "0.5")]
        let mmcs = Mmcs::new(hasher, compression, cap_height);
        #[cfg(not(since = "0.5"))]
        let mmcs = Mmcs::new(hasher, compression);
        Self::with_mmcs(mmcs, generator)
    }

    /// As [`Mmcs::cap_height`].
    pub const fn cap_height(&self) -> usize {
        self.mmcs.cap_height()
    }
}

impl<F: SmallField, R: CryptoRng + SeedableRng, const SALT: usize, D: Digest<F>> Clone
    for HidingMmcs<F, R, SALT, D>
{
    fn clone(&self) -> Self {
        Self::with_mmcs(self.mmcs, R::from_rng(&mut *self.generator.lock()))
    }
}

/// Omits the generator, whose state is secret.
impl<F: SmallField, R, const SALT: usize, D: Digest<F>> fmt::Debug for HidingMmcs<F, R, SALT, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HidingMmcs").field("mmcs", &self.mmcs).finish_non_exhaustive()
    }
}

impl<F, R, const SALT: usize, D> p3_commit::Mmcs<F> for HidingMmcs<F, R, SALT, D>
where
    F: SmallField,
    R: CryptoRng + SeedableRng + Send,
    D: Digest<F>,
    StandardUniform: Distribution<F>,
{
    type ProverData<M> = Tree<F, D, M>;
    type Commitment = Commitment<F, D>;
    type Proof = (Vec<Vec<F>>, Vec<D>);
    #[cfg(since = "0.7")]
    type MultiProof = (Vec<Vec<Vec<F>>>, D::Pruned);
    type Error = Error;

    fn commit<M: Matrix<F>>(&self, matrices: Vec<M>) -> (Commitment<F, D>, Tree<F, D, M>) {
        // Unlock before hashing: work stealing may run another `commit` on this thread, and deadlock.
        let salts = {
            let generator = &mut *self.generator.lock();
            matrices.iter().map(|it| RowMajorMatrix::rand(generator, it.height(), SALT)).collect()
        };
        self.mmcs.commit_salted(matrices, salts)
    }

    fn get_matrices<'a, M: Matrix<F>>(&self, tree: &'a Tree<F, D, M>) -> Vec<&'a M> {
        self.mmcs.get_matrices(tree)
    }

    fn open_batch<M: Matrix<F>>(
        &self,
        index: usize,
        tree: &Tree<F, D, M>,
    ) -> BatchOpening<F, Self> {
        let (rows, siblings) = self.mmcs.open_batch(index, tree).unpack();
        BatchOpening::new(rows, (tree.salts(index), siblings))
    }

    #[cfg(since = "0.7")]
    fn open_multi_batch<M: Matrix<F>>(
        &self,
        indices: &[usize],
        tree: &Tree<F, D, M>,
    ) -> (Vec<Vec<Vec<F>>>, Self::MultiProof) {
        let (rows, siblings) = self.mmcs.open_multi_batch(indices, tree);
        (rows, (indices.iter().map(|&index| tree.salts(index)).collect(), siblings))
    }

    fn verify_batch(
        &self,
        commitment: &Commitment<F, D>,
        dimensions: &[Dimensions],
        index: usize,
        opening: BatchOpeningRef<'_, F, Self>,
    ) -> Result<(), Error> {
        let (rows, (salts, siblings)) = opening.unpack();
        let opened = Opened { indices: &[index], rows: vec![rows], salts: vec![salts] };
        self.mmcs.verify(line::cap(commitment), dimensions, &opened, Some(SALT), siblings)
    }

    #[cfg(since = "0.7")]
    fn verify_multi_batch<Row: AsRef<[F]> + PartialEq>(
        &self,
        commitment: &Commitment<F, D>,
        dimensions: &[Dimensions],
        indices: &[usize],
        rows: &[Vec<Row>],
        (salts, siblings): &Self::MultiProof,
    ) -> Result<(), Error> {
        let opened = Opened { indices, rows: slices(rows), salts: slices(salts) };
        self.mmcs.verify(
            line::cap(commitment),
            dimensions,
            &opened,
            Some(SALT),
            D::siblings(siblings),
        )
    }
}
