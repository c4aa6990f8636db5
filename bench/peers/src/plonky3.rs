//! Plonky3's trees and permutations.

use bench_harness::{Case, Job, Work, job, values};
use p3_baby_bear::{BabyBear, default_babybear_poseidon2_16, default_babybear_poseidon2_24};
use p3_blake3::Blake3;
use p3_commit::Mmcs;
use p3_field::{Field, PrimeField64};
use p3_goldilocks::poseidon1::default_goldilocks_poseidon1_12;
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_8, default_goldilocks_poseidon2_12};
use p3_keccak::Keccak256Hash;
use p3_koala_bear::{
    KoalaBear, default_koalabear_poseidon1_16, default_koalabear_poseidon1_24,
    default_koalabear_poseidon2_16, default_koalabear_poseidon2_24,
};
use p3_matrix::dense::RowMajorMatrixView;
use p3_mersenne_31::{
    Mersenne31, default_mersenne31_poseidon2_16, default_mersenne31_poseidon2_24,
};
use p3_monolith::{
    MonolithBarsGoldilocks, MonolithBarsM31, MonolithGoldilocks8, MonolithMdsMatrixGoldilocks,
    MonolithMdsMatrixMersenne31, MonolithMersenne31,
};
use p3_symmetric::Permutation;

use crate::{array, permutations};

/// A tree of a permutation's sponge and its truncation.
macro_rules! sponge_mmcs {
    ($field:ty, $width:literal, $permutation:ident, $lanes:ty) => {{
        use p3_symmetric::{PaddingFreeSponge, TruncatedPermutation};
        const DIGEST: usize = 32 / size_of::<$field>();
        let leaf =
            PaddingFreeSponge::<_, $width, { $width - DIGEST }, DIGEST>::new($permutation.clone());
        let node = TruncatedPermutation::<_, 2, DIGEST, $width>::new($permutation);
        p3_merkle_tree::MerkleTreeMmcs::<$lanes, $lanes, _, _, 2, DIGEST>::new(leaf, node, 0)
    }};
}

/// A tree of a byte hash over serialised rows.
macro_rules! byte_mmcs {
    ($field:ty, $hash:expr) => {{
        let leaf = p3_symmetric::SerializingHasher::new($hash);
        let node = p3_symmetric::CompressionFunctionFromHasher::<_, 2, 32>::new($hash);
        p3_merkle_tree::MerkleTreeMmcs::<$field, u8, _, _, 2, 32>::new(leaf, node, 0)
    }};
}

pub(crate) use {byte_mmcs, sponge_mmcs};

/// A permutation, or a commitment with it, over the lanes that it has code for.
macro_rules! algebraic {
    ($work:expr, $field:ty, $width:literal, $permutation:expr) => {
        algebraic!($work, $field, $width, $permutation, <$field as Field>::Packing)
    };
    ($work:expr, $field:ty, $width:literal, $permutation:expr, $lanes:ty) => {{
        let permutation = $permutation;
        if let Work::Commit { log_rows, width } = $work {
            let mmcs = sponge_mmcs!($field, $width, permutation, $lanes);
            commit::<$field, _>(log_rows, width, mmcs, |cap| canonical(cap[0].to_vec()))
        } else {
            let permute =
                move |state: &mut [$field]| permutation.permute_mut(array::<_, $width>(state));
            permutations($work, $width, elements, permute, canonical)
        }
    }};
}

/// A commitment with a byte hash.
macro_rules! bytewise {
    ($work:expr, $field:ty, $hash:expr) => {{
        let Work::Commit { log_rows, width } = $work else { return None };
        let mmcs = byte_mmcs!($field, $hash);
        commit::<$field, _>(log_rows, width, mmcs, |cap| cap[0].to_vec())
    }};
}

fn monolith64<const WIDTH: usize>() -> MonolithGoldilocks8<MonolithMdsMatrixGoldilocks, WIDTH, 5>
where
    MonolithMdsMatrixGoldilocks: p3_mds::MdsPermutation<Goldilocks, WIDTH>,
{
    MonolithGoldilocks8::new(MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks)
}

#[rustfmt::skip]
pub fn prepare(case: &Case) -> Option<Job> {
    let work = case.work;
    Some(match case.hash.as_str() {
        "poseidon2-koalabear-t16-plonky3" => algebraic!(work, KoalaBear, 16, default_koalabear_poseidon2_16()),
        "poseidon2-koalabear-t24-plonky3" => algebraic!(work, KoalaBear, 24, default_koalabear_poseidon2_24()),
        "poseidon2-babybear-t16-plonky3" => algebraic!(work, BabyBear, 16, default_babybear_poseidon2_16()),
        "poseidon2-babybear-t24-plonky3" => algebraic!(work, BabyBear, 24, default_babybear_poseidon2_24()),
        "poseidon2-mersenne31-t16-plonky3" => algebraic!(work, Mersenne31, 16, default_mersenne31_poseidon2_16()),
        "poseidon2-mersenne31-t24-plonky3" => algebraic!(work, Mersenne31, 24, default_mersenne31_poseidon2_24()),
        "poseidon2-goldilocks-t8-plonky3" => algebraic!(work, Goldilocks, 8, default_goldilocks_poseidon2_8()),
        "poseidon2-goldilocks-t12-plonky3" => algebraic!(work, Goldilocks, 12, default_goldilocks_poseidon2_12()),
        "poseidon-koalabear-t16-plonky3" => algebraic!(work, KoalaBear, 16, default_koalabear_poseidon1_16()),
        "poseidon-koalabear-t24-plonky3" => algebraic!(work, KoalaBear, 24, default_koalabear_poseidon1_24()),
        "poseidon-goldilocks-t12-plonky3" => algebraic!(work, Goldilocks, 12, default_goldilocks_poseidon1_12()),
        "monolith-goldilocks-t8-plonky3" => algebraic!(work, Goldilocks, 8, monolith64::<8>(), Goldilocks),
        "monolith-goldilocks-t12-plonky3" => algebraic!(work, Goldilocks, 12, monolith64::<12>(), Goldilocks),
        "monolith-mersenne31-t16-plonky3" => {
            let monolith = MonolithMersenne31::<_, 16, 5>::new(MonolithBarsM31, MonolithMdsMatrixMersenne31::<16, 5>::new());
            algebraic!(work, Mersenne31, 16, monolith, Mersenne31)
        }
        "blake3-koalabear" => bytewise!(work, KoalaBear, Blake3),
        "blake3-goldilocks" => bytewise!(work, Goldilocks, Blake3),
        "keccak256-koalabear" => bytewise!(work, KoalaBear, Keccak256Hash),
        "keccak256-goldilocks" => bytewise!(work, Goldilocks, Keccak256Hash),
        _ => return None,
    })
}

/// The matrix is lent as a view, so that no copy of it is timed.
fn commit<F: PrimeField64, M: Mmcs<F, Commitment: 'static> + Send + 'static>(
    log_rows: u32,
    width: usize,
    mmcs: M,
    root: fn(M::Commitment) -> Vec<u8>,
) -> Job {
    let elements = elements::<F>(width << log_rows);
    job(move || mmcs.commit_matrix(RowMajorMatrixView::new(&elements, width)).0, root)
}

fn elements<F: PrimeField64>(count: usize) -> Vec<F> {
    values(count, F::ORDER_U64).map(F::from_u64).collect()
}

fn canonical<F: PrimeField64>(elements: Vec<F>) -> Vec<u8> {
    let bytes =
        |element: &F| element.as_canonical_u64().to_le_bytes().into_iter().take(size_of::<F>());
    elements.iter().flat_map(bytes).collect()
}
