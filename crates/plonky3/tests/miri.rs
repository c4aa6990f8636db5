//! Runs each `unsafe` block that needs neither vectors nor a card, on inputs small enough for Miri.
//!
//! Those blocks view Plonky3's elements as the core's and the core's as bytes, recognise dense
//! matrices, fill a tree's memory without clearing it first, and share a matrix's columns among a
//! transform's threads. `.ci/miri` runs this file.

use p3_baby_bear::BabyBear;
use p3_blake3::Blake3;
use p3_challenger::{CanObserve, CanSample, DuplexChallenger};
use p3_commit::Mmcs as _;
use p3_dft::{NaiveDft, TwoAdicSubgroupDft};
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_mersenne_31::Mersenne31;
use p3_symmetric::{CompressionFunctionFromHasher, SerializingHasher};
use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack_plonky3::{Backend, Challenger, Dft, Hash, Mmcs, SmallField};

fn counting<F: SmallField>(height: usize, width: usize) -> RowMajorMatrix<F> {
    RowMajorMatrix::new((0..height * width).map(F::from_usize).collect(), width)
}

/// Commits to each kind of dense matrix, whose first value is `first`.
fn check_dense_matrices<F: SmallField>(first: F) {
    let mut matrix = counting::<F>(3, 2);
    matrix.values[0] = first;
    let (leaves, nodes) =
        (SerializingHasher::new(Blake3), CompressionFunctionFromHasher::new(Blake3));
    let stock = MerkleTreeMmcs::<F, u8, _, CompressionFunctionFromHasher<_, 2, 32>, 2, 32>::new(
        leaves, nodes, 0,
    );
    let (ours, expected) =
        (Mmcs::with_hash(Hash::BLAKE3, 0), stock.commit_matrix(matrix.clone()).0);
    assert_eq!(ours.commit_matrix(matrix.as_view()).0, expected);
    assert_eq!(ours.commit_matrix(matrix.as_view().as_cow()).0, expected);
    assert_eq!(ours.commit_matrix(matrix.as_view_mut()).0, expected);
    assert_eq!(ours.commit_matrix(matrix).0, expected);
}

#[test]
fn elements_of_every_field_are_viewed_in_place_or_reduced() {
    check_dense_matrices(KoalaBear::NEG_ONE);
    check_dense_matrices(BabyBear::NEG_ONE);
    check_dense_matrices(Mersenne31::NEG_ONE);
    check_dense_matrices(Goldilocks::NEG_ONE);
    check_dense_matrices(Mersenne31::new_checked((1 << 31) - 1).unwrap());
    check_dense_matrices(Goldilocks::new(u64::MAX));
}

#[test]
fn a_challenger_gives_the_stock_ones_elements() {
    let permutation = default_koalabear_poseidon2_16();
    let mut stock = DuplexChallenger::<KoalaBear, _, 16, 8>::new(permutation);
    let mut ours = Challenger::new(POSEIDON2);
    let values = counting::<KoalaBear>(1, 9).values;
    stock.observe_slice(&values);
    ours.observe_slice(&values);
    let found: [KoalaBear; 2] = [ours.sample(), ours.sample()];
    let expected: [KoalaBear; 2] = [stock.sample(), stock.sample()];
    assert_eq!(found, expected);
}

/// Rows of this width come 256 to a task, so the tree has two tasks and a second stage above them.
#[test]
fn a_tree_of_several_tasks_has_every_node_written() {
    let mmcs = Mmcs::with_hash(POSEIDON2, 0);
    let matrices = vec![counting::<KoalaBear>(257, 10), counting(3, 1)];
    let dimensions: Vec<_> = matrices.iter().map(Matrix::dimensions).collect();
    let (commitment, tree) = mmcs.commit(matrices);
    for index in [0, 256] {
        let opening = mmcs.open_batch(index, &tree);
        mmcs.verify_batch(&commitment, &dimensions, index, (&opening).into()).unwrap();
    }
}

#[test]
fn an_extension_grows_its_matrix() {
    let (dft, matrix) =
        (Dft::default().with_backend(Backend::PORTABLE), counting::<KoalaBear>(16, 3));
    let expected = NaiveDft.lde_batch(matrix.clone(), 1);
    assert_eq!(dft.lde_batch(matrix, 1).to_row_major_matrix(), expected);
}

/// This is the smallest matrix that is cut into two tasks.
#[test]
fn two_threads_transform_different_columns() {
    let (dft, width) = (Dft::default().with_backend(Backend::PORTABLE), 1 << 14);
    let found = dft.dft_batch(RowMajorMatrix::new(vec![Goldilocks::ONE; 2 * width], width)).inner;
    let corners = [0, width - 1, width, 2 * width - 1].map(|index| found.values[index]);
    assert_eq!(corners, [2, 2, 0, 0].map(Goldilocks::new));
}
