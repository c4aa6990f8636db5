//! The peers' side: each published crate, set up as its own examples do.

use bench_harness::{Case, Job, Work, serve, values};
use p3_baby_bear::{BabyBear, default_babybear_poseidon2_16};
use p3_blake3::Blake3;
use p3_commit::Mmcs;
use p3_field::{Field, PrimeField64};
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_8, default_goldilocks_poseidon2_12};
use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16};
use p3_matrix::dense::RowMajorMatrixView;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_mersenne_31::{Mersenne31, default_mersenne31_poseidon2_16};
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};

fn main() -> anyhow::Result<()> {
    serve(prepare)
}

/// A tree of packed sponges and truncated permutations.
macro_rules! algebraic {
    ($work:expr, $field:ty, $permutation:expr, width $width:literal, digest $digest:literal) => {{
        type Packed = <$field as Field>::Packing;
        let leaf = PaddingFreeSponge::<_, $width, { $width - $digest }, $digest>::new($permutation);
        let node = TruncatedPermutation::<_, 2, $digest, $width>::new($permutation);
        let mmcs = MerkleTreeMmcs::<Packed, Packed, _, _, 2, $digest>::new(leaf, node, 0);
        commit::<$field, _>($work, mmcs, |cap| canonical(&cap[0]))
    }};
}

/// A tree of a byte hash over serialised rows.
macro_rules! bytewise {
    ($work:expr, $field:ty, $hash:expr) => {{
        let node = CompressionFunctionFromHasher::<_, 2, 32>::new($hash);
        let mmcs =
            MerkleTreeMmcs::<$field, u8, _, _, 2, 32>::new(SerializingHasher::new($hash), node, 0);
        commit::<$field, _>($work, mmcs, |cap| cap[0].to_vec())
    }};
}

fn prepare(case: &Case) -> Option<Job> {
    let work = case.work;
    Some(match case.hash.as_str() {
        "poseidon2-koalabear-t16-plonky3" => {
            algebraic!(work, KoalaBear, default_koalabear_poseidon2_16(), width 16, digest 8)
        }
        "poseidon2-babybear-t16-plonky3" => {
            algebraic!(work, BabyBear, default_babybear_poseidon2_16(), width 16, digest 8)
        }
        "poseidon2-mersenne31-t16-plonky3" => {
            algebraic!(work, Mersenne31, default_mersenne31_poseidon2_16(), width 16, digest 8)
        }
        "poseidon2-goldilocks-t8-plonky3" => {
            algebraic!(work, Goldilocks, default_goldilocks_poseidon2_8(), width 8, digest 4)
        }
        "poseidon2-goldilocks-t12-plonky3" => {
            algebraic!(work, Goldilocks, default_goldilocks_poseidon2_12(), width 12, digest 4)
        }
        "blake3-koalabear" => bytewise!(work, KoalaBear, Blake3),
        "blake3-goldilocks" => bytewise!(work, Goldilocks, Blake3),
        _ => return None,
    })
}

/// The matrix is lent as a view, so that no copy of it is timed.
fn commit<F: PrimeField64, M: Mmcs<F> + Send + 'static>(
    work: Work,
    mmcs: M,
    root: fn(M::Commitment) -> Vec<u8>,
) -> Job {
    let Work::Commit { log_rows, width } = work;
    let elements: Vec<F> = values(width << log_rows, F::ORDER_U64).map(F::from_u64).collect();
    Box::new(move || root(mmcs.commit_matrix(RowMajorMatrixView::new(&elements, width)).0))
}

fn canonical<F: PrimeField64>(elements: &[F]) -> Vec<u8> {
    let bytes =
        |element: &F| element.as_canonical_u64().to_le_bytes().into_iter().take(size_of::<F>());
    elements.iter().flat_map(bytes).collect()
}
