//! Commitments and openings equal the stock tree's, on random shapes.

use std::sync::atomic::{AtomicUsize, Ordering};

use p3_baby_bear::{BabyBear, default_babybear_poseidon2_16, default_babybear_poseidon2_24};
use p3_blake3::Blake3;
use p3_commit::{BatchOpening, ExtensionMmcs, Mmcs as _};
use p3_field::extension::BinomialExtensionField;
use p3_field::{BasedVectorSpace, PrimeCharacteristicRing, PrimeField64};
use p3_goldilocks::{Goldilocks, default_goldilocks_poseidon2_8};
use p3_keccak::{Keccak256Hash, KeccakF};
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_matrix::horizontally_truncated::HorizontallyTruncated;
use p3_matrix::stack::HorizontalPair;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_mersenne_31::{Mersenne31, default_mersenne31_poseidon2_16};
use p3_monolith::{MonolithBarsGoldilocks, MonolithGoldilocks8, MonolithMdsMatrixGoldilocks};
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};
use proptest::prelude::*;
use seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3 as POSEIDON2;
use seastack_plonky3::{Backend, Hash, Mmcs};

use crate::{Batch, batches, cases, elements, matrix, on_threads, sent, serialised, stock};

/// Each side's commitment and openings are the other's bytes, and pass the other's verifier.
pub fn assert_alike<F, A, B>(ours: &A, theirs: &B, batch: &Batch)
where
    F: PrimeField64,
    A: p3_commit::Mmcs<F>,
    B: p3_commit::Mmcs<F>,
{
    let (dimensions, indices) = (batch.dimensions(), &batch.indices);
    let (commitment, tree) = ours.commit(batch.matrices::<F>());
    let (their_commitment, their_tree) = theirs.commit(batch.matrices::<F>());
    assert_eq!(serialised(&commitment), serialised(&their_commitment));
    assert_eq!(ours.get_matrices(&tree), theirs.get_matrices(&their_tree));

    let opening = ours.open_batch(indices[0], &tree);
    assert_eq!(serialised(&opening), serialised(&theirs.open_batch(indices[0], &their_tree)));
    ours.verify_batch(&commitment, &dimensions, indices[0], (&opening).into()).unwrap();
    let opening: BatchOpening<F, B> = sent(&opening);
    theirs.verify_batch(&their_commitment, &dimensions, indices[0], (&opening).into()).unwrap();

    let multi = ours.open_multi_batch(indices, &tree);
    assert_eq!(serialised(&multi), serialised(&theirs.open_multi_batch(indices, &their_tree)));
    let (rows, proof) = multi;
    ours.verify_multi_batch(&commitment, &dimensions, indices, &rows, &proof).unwrap();
    theirs
        .verify_multi_batch(&their_commitment, &dimensions, indices, &rows, &sent(&proof))
        .unwrap();
}

/// Builds both trees from the same arguments, as a user who changes the alias does.
macro_rules! like_stock {
    ($($name:ident: $field:ty, [$word:ty; $len:literal], $hasher:expr, $compression:expr;)*) => {
        proptest! {
            #![proptest_config(cases(40))]
            $(#[test]
            fn $name(batch in batches()) {
                let cap = batch.cap_height;
                let theirs = MerkleTreeMmcs::<$field, $word, _, _, 2, $len>::new($hasher, $compression, cap);
                let ours = Mmcs::<$field, [$word; $len]>::new($hasher, $compression, cap);
                for backend in Backend::available() {
                    assert_alike(&ours.with_backend(backend), &theirs, &batch);
                }
            })*
        }
    };
}

fn monolith() -> MonolithGoldilocks8<MonolithMdsMatrixGoldilocks, 8, 5> {
    MonolithGoldilocks8::new(MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks)
}

like_stock! {
    poseidon2_koalabear: KoalaBear, [KoalaBear; 8], stock::sponge(), stock::compression();
    poseidon2_babybear_with_wider_leaves: BabyBear, [BabyBear; 8],
        PaddingFreeSponge::<_, 24, 16, 8>::new(default_babybear_poseidon2_24()),
        TruncatedPermutation::<_, 2, 8, 16>::new(default_babybear_poseidon2_16());
    poseidon2_mersenne31: Mersenne31, [Mersenne31; 8],
        PaddingFreeSponge::<_, 16, 8, 8>::new(default_mersenne31_poseidon2_16()),
        TruncatedPermutation::<_, 2, 8, 16>::new(default_mersenne31_poseidon2_16());
    poseidon2_goldilocks: Goldilocks, [Goldilocks; 4],
        PaddingFreeSponge::<_, 8, 4, 4>::new(default_goldilocks_poseidon2_8()),
        TruncatedPermutation::<_, 2, 4, 8>::new(default_goldilocks_poseidon2_8());
    monolith_goldilocks: Goldilocks, [Goldilocks; 4],
        PaddingFreeSponge::<_, 8, 4, 4>::new(monolith()),
        TruncatedPermutation::<_, 2, 4, 8>::new(monolith());
    blake3_koalabear: KoalaBear, [u8; 32],
        SerializingHasher::new(Blake3), CompressionFunctionFromHasher::new(Blake3);
    blake3_goldilocks: Goldilocks, [u8; 32],
        SerializingHasher::new(Blake3), CompressionFunctionFromHasher::new(Blake3);
    keccak256_mersenne31: Mersenne31, [u8; 32],
        SerializingHasher::new(Keccak256Hash), CompressionFunctionFromHasher::new(Keccak256Hash);
    keccakf_babybear: BabyBear, [u64; 4],
        SerializingHasher::new(stock::KeccakSponge::new(KeccakF {})),
        CompressionFunctionFromHasher::new(stock::KeccakSponge::new(KeccakF {}));
}

#[test]
fn elements_in_any_form_are_hashed_as_their_values() {
    fn root<F: seastack_plonky3::SmallField>(value: F, place: usize) -> [[u8; 32]; 2] {
        let mut matrix = matrix::<F>(64, 5, 0);
        matrix.values[place] = value;
        let ours = Mmcs::with_hash(Hash::BLAKE3, 0).commit_matrix(matrix.clone()).0;
        [ours[0], stock::byte_mmcs::<F, _>(Blake3).commit_matrix(matrix).0[0]]
    }
    const P: u64 = Goldilocks::ORDER_U64;
    for place in [0, 1, 7, 200, 319] {
        for value in [0, (1 << 63) - 1, 1 << 63, P - 1, P, P + 1, u64::MAX] {
            assert_eq!(
                root(Goldilocks::new(value), place),
                [root(Goldilocks::new(value % P), place)[1]; 2]
            );
        }
        let zero_as_p = Mersenne31::new_checked((1 << 31) - 1).unwrap();
        assert_eq!(root(zero_as_p, place), [root(Mersenne31::ZERO, place)[1]; 2]);
    }
}

#[test]
fn every_view_is_read_as_the_stock_tree_reads_it() {
    let (ours, theirs) = (Mmcs::with_hash(POSEIDON2, 0), stock::poseidon2_mmcs(0));
    macro_rules! check {
        ($($view:expr),*) => {$(
            let (commitment, tree) = ours.commit_matrix($view);
            let (expected, their_tree) = theirs.commit_matrix($view);
            assert_eq!(commitment, expected, "{}", stringify!($view));
            assert_eq!(
                serialised(&ours.open_batch(77, &tree)),
                serialised(&theirs.open_batch(77, &their_tree))
            );
        )*};
    }
    let dense = matrix::<KoalaBear>(512, 19, 1);
    check!(
        dense.as_view(),
        dense.as_view().as_cow(),
        dense.as_view().bit_reverse_rows(),
        dense.as_view().vertically_strided(4, 1),
        HorizontalPair::new(dense.as_view(), dense.as_view().bit_reverse_rows()),
        HorizontallyTruncated::new(dense.as_view(), 7).unwrap(),
        HorizontallyTruncated::new(dense.as_view(), 0).unwrap()
    );
    assert_eq!(ours.commit_matrix(dense.clone().as_view_mut()).0, theirs.commit_matrix(dense).0);
}

#[test]
fn matrices_over_an_extension_are_flattened() {
    type Extension = BinomialExtensionField<KoalaBear, 4>;
    let values = Extension::reconstitute_from_base(elements::<KoalaBear>(4 * 256 * 3, 1));
    let view = || RowMajorMatrix::new(values.clone(), 3).bit_reverse_rows();
    let ours = ExtensionMmcs::new(Mmcs::with_hash(POSEIDON2, 2));
    let theirs = ExtensionMmcs::new(stock::poseidon2_mmcs(2));
    let ((commitment, tree), (expected, their_tree)) =
        (ours.commit_matrix(view()), theirs.commit_matrix(view()));
    assert_eq!(commitment, expected);
    let (rows, proof) = ours.open_multi_batch(&[9, 200], &tree);
    assert_eq!(
        serialised(&(&rows, &proof)),
        serialised(&theirs.open_multi_batch(&[9, 200], &their_tree))
    );
    ours.verify_multi_batch(&commitment, &[view().dimensions()], &[9, 200], &rows, &proof).unwrap();
}

/// A view that counts the rows that are asked of it, and that cannot be copied whole.
struct Counting<'a>(RowMajorMatrix<KoalaBear>, &'a AtomicUsize);

impl Matrix<KoalaBear> for Counting<'_> {
    fn width(&self) -> usize {
        self.0.width
    }

    fn height(&self) -> usize {
        self.0.height()
    }

    fn row(
        &self,
        index: usize,
    ) -> Option<
        impl IntoIterator<Item = KoalaBear, IntoIter = impl Iterator<Item = KoalaBear> + Send + Sync>,
    > {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.row(index)
    }

    #[allow(unsafe_code, reason = "the trait's other methods must end in one of this kind")]
    unsafe fn row_unchecked(
        &self,
        index: usize,
    ) -> impl IntoIterator<Item = KoalaBear, IntoIter = impl Iterator<Item = KoalaBear> + Send + Sync>
    {
        self.row(index).unwrap()
    }

    fn to_row_major_matrix(self) -> RowMajorMatrix<KoalaBear> {
        panic!("the view was copied whole")
    }
}

#[test]
fn each_row_of_a_view_is_read_once() {
    let (reads, dense) = (AtomicUsize::new(0), matrix(1000, 9, 0));
    let commitment = Mmcs::with_hash(POSEIDON2, 0).commit_matrix(Counting(dense.clone(), &reads)).0;
    assert_eq!(commitment, stock::poseidon2_mmcs(0).commit_matrix(dense).0);
    assert_eq!(reads.into_inner(), 1000);
}

#[test]
fn trees_of_many_tasks_do_not_depend_on_the_threads() {
    let shapes = [vec![(40_001, 2), (10_001, 300), (5, 1), (313, 3)], vec![(70, 5000), (35, 1)]];
    for sizes in shapes {
        let batch = Batch { indices: vec![sizes[0].0 - 1, 0, 33], sizes, cap_height: 0, seed: 0 };
        for threads in [1, 5] {
            let (ours, theirs) =
                (Mmcs::with_hash(Hash::BLAKE3, 0), stock::byte_mmcs::<KoalaBear, _>(Blake3));
            on_threads(threads, || assert_alike::<KoalaBear, _, _>(&ours, &theirs, &batch));
        }
    }
}

#[test]
fn a_cap_on_which_the_stock_tree_panics_is_filled_with_zeros() {
    let mmcs = Mmcs::with_hash(POSEIDON2, 3);
    let (commitment, tree) = mmcs.commit_matrix(matrix(11, 3, 0));
    assert_eq!(commitment.roots()[6..], [[KoalaBear::ZERO; 8]; 2]);
    let (dimensions, opening) =
        ([mmcs.get_matrices(&tree)[0].dimensions()], mmcs.open_batch(10, &tree));
    mmcs.verify_batch(&commitment, &dimensions, 10, (&opening).into()).unwrap();
    stock::poseidon2_mmcs(3)
        .verify_batch(&commitment, &dimensions, 10, (&sent::<BatchOpening<_, _>>(&opening)).into())
        .unwrap();
}
