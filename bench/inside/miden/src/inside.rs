//! All that Miden needs in order to use Seastack. Its `Felt` wraps Plonky3's `Goldilocks`, so the
//! permutation and the transform are wrapped too.

use miden_crypto::Felt;
use miden_crypto::stark::hasher::StatefulSponge;
use miden_crypto::stark::lmcs::Lmcs;
use miden_crypto::stark::lmcs::config::LmcsConfig;
use miden_crypto::stark::{GenericStarkConfig, StarkConfig};
use miden_prover::field::QuadFelt;
use p3_dft::TwoAdicSubgroupDft;
use p3_goldilocks::Goldilocks;
use p3_matrix::bitrev::{BitReversalPerm, BitReversedMatrixView};
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::{CryptographicPermutation, Permutation, TruncatedPermutation};
use seastack_plonky3::Hash;

/// Miden's tree hashes as many rows at once as its packed type has lanes, and an array is such a type.
type Lanes = [Felt; 16];

#[derive(Clone, Copy)]
pub struct Batched(seastack_plonky3::Permutation<Goldilocks, 12>);

impl Permutation<[Felt; 12]> for Batched {
    fn permute_mut(&self, state: &mut [Felt; 12]) {
        *state = self.0.permute(state.map(Goldilocks::from)).map(Felt::from);
    }
}

impl Permutation<[Lanes; 12]> for Batched {
    fn permute_mut(&self, state: &mut [Lanes; 12]) {
        *state =
            self.0.permute(state.map(|it| it.map(Goldilocks::from))).map(|it| it.map(Felt::from));
    }
}

impl CryptographicPermutation<[Felt; 12]> for Batched {}
impl CryptographicPermutation<[Lanes; 12]> for Batched {}

pub type Tree = LmcsConfig<
    Lanes,
    Lanes,
    StatefulSponge<Batched, 12, 8, 4>,
    TruncatedPermutation<Batched, 2, 4, 12>,
    12,
    4,
>;

pub fn tree(hash: Hash<Goldilocks>) -> Tree {
    let permutation = Batched(hash.permutation().expect("Miden's hashes have width 12"));
    LmcsConfig::new(StatefulSponge::new(permutation), TruncatedPermutation::new(permutation))
}

#[derive(Clone, Default)]
pub struct Dft(seastack_plonky3::Dft<Goldilocks>);

/// Either of the two types, of which one is a transparent wrapper of the other.
trait Element: Clone + Send + Sync {}

impl Element for Felt {}
impl Element for Goldilocks {}

fn cast<A: Element, B: Element>(matrix: RowMajorMatrix<A>) -> RowMajorMatrix<B> {
    let (start, len, capacity) = matrix.values.into_raw_parts();
    // SAFETY: the two have one layout, and the same valid values.
    RowMajorMatrix::new(unsafe { Vec::from_raw_parts(start.cast(), len, capacity) }, matrix.width)
}

impl TwoAdicSubgroupDft<Felt> for Dft {
    type Evaluations = BitReversedMatrixView<RowMajorMatrix<Felt>>;

    fn dft_batch(&self, matrix: RowMajorMatrix<Felt>) -> Self::Evaluations {
        BitReversalPerm::new_view(cast(self.0.dft_batch(cast(matrix)).inner))
    }

    fn idft_batch(&self, matrix: RowMajorMatrix<Felt>) -> RowMajorMatrix<Felt> {
        cast(self.0.idft_batch(cast(matrix)))
    }

    fn coset_lde_batch(
        &self,
        matrix: RowMajorMatrix<Felt>,
        bits: usize,
        shift: Felt,
    ) -> Self::Evaluations {
        BitReversalPerm::new_view(cast(
            self.0.coset_lde_batch(cast(matrix), bits, shift.into()).inner,
        ))
    }
}

/// A stock configuration with Seastack's transform, and this tree.
pub fn config<C: StarkConfig<Felt, QuadFelt>, L: Lmcs<F = Felt>>(
    stock: &C,
    tree: L,
) -> GenericStarkConfig<Felt, QuadFelt, L, Dft, C::Challenger> {
    GenericStarkConfig::new(*stock.pcs(), tree, Dft::default(), stock.challenger())
}
