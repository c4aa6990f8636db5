use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use p3_koala_bear::KoalaBear;
use p3_matrix::Dimensions;
use p3_symmetric::{CryptographicHasher, PaddingFreeSponge, TruncatedPermutation};
use seastack_plonky3::{Error, Mmcs};
use tracing::span;

use crate::stock::{self, Bn254, Compression, Packing, Sponge, Tree, tree};
use crate::{bytes, element, matrix};

/// Heights and widths. SP1's fork has only powers of two.
const SHAPES: &[&[(usize, usize)]] = &[
    &[(2, 1)],
    &[(256, 16)],
    &[(8, 3), (128, 21), (32, 8), (128, 14)],
    #[cfg(since = "0.4")]
    &[(31, 5), (123, 17), (62, 9)],
];

#[cfg(since = "0.4")]
fn open<F: Clone + Send + Sync, T: p3_commit::Mmcs<F>, M: p3_matrix::Matrix<F>>(
    mmcs: &T,
    index: usize,
    tree: &T::ProverData<M>,
) -> (Vec<Vec<F>>, T::Proof) {
    mmcs.open_batch(index, tree).unpack()
}

/// Both give the same commitments and openings, and ours verifies those and no altered one.
fn compare<F: p3_field::PrimeField64, A: p3_commit::Mmcs<F>, B: p3_commit::Mmcs<F>>(
    ours: A,
    theirs: B,
) {
    for shape in SHAPES {
        let matrices = || shape.iter().map(|&(height, width)| matrix::<F>(height, width)).collect();
        let ((commitment, tree), expected) = (ours.commit(matrices()), theirs.commit(matrices()));
        assert_eq!(bytes!(commitment), bytes!(expected.0), "{shape:?}");

        let tallest = shape.iter().max().unwrap().0;
        for index in [0, tallest / 3, tallest - 1] {
            #[cfg(since = "0.4")]
            let (opening, expected) =
                (open(&ours, index, &tree), open(&theirs, index, &expected.1));
            #[cfg(not(since = "0.4"))]
            let (opening, expected) =
                (ours.open_batch(index, &tree), theirs.open_batch(index, &expected.1));
            assert_eq!(bytes!(opening), bytes!(expected), "{shape:?}");

            let (mut rows, proof) = opening;
            let passes = |rows: &[Vec<F>], index, knows_widths: bool| {
                let size = |&(height, width)| Dimensions {
                    height,
                    width: width * usize::from(knows_widths),
                };
                let sizes: Vec<_> = shape.iter().map(size).collect();
                #[cfg(since = "0.4")]
                let verdict = ours.verify_batch(
                    &commitment,
                    &sizes,
                    index,
                    p3_commit::BatchOpeningRef::new(rows, &proof),
                );
                #[cfg(not(since = "0.4"))]
                let verdict = ours.verify_batch(&commitment, &sizes, index, rows, &proof);
                verdict.is_ok()
            };
            assert!(passes(&rows, index, true) && !passes(&rows, index ^ 1, true));
            // FRI's verifier once gave no widths.
            assert_eq!(passes(&rows, index, false), cfg!(not(since = "0.6")));
            rows[shape.len() - 1][0] += element::<F>(1);
            assert!(!passes(&rows, index, true) && !passes(&rows, index, false));
        }
    }
}

/// Compares two functions' tree with the stock one, packed as given. Seastack must recognise both.
macro_rules! recognised {
    ($field:ty, $digest:ty, ($p:ty, $w:ty, $n:literal), $hasher:expr, $compression:expr) => {
        let ours = tree!(Mmcs::<$field, $digest>::try_new, $hasher, $compression).unwrap();
        compare(ours, tree!(Tree::<$p, $w, _, _, $n>::new, $hasher, $compression));
    };
}

#[test]
fn poseidon2_is_recognised_with_the_constants_that_it_holds() {
    type P = Packing<KoalaBear>;
    let (sponge, compression) =
        (Sponge::new(stock::poseidon2(20)), Compression::new(stock::poseidon2(20)));
    recognised!(KoalaBear, [KoalaBear; 8], (P, P, 8), sponge, compression);
}

#[test]
#[cfg(since = "0.4")]
fn they_are_read_in_the_other_fields_and_widths() {
    macro_rules! check {
        ($field:ty, $permutation:ty, $width:literal, $rate:literal, $n:literal) => {
            let permutation = <$permutation>::new_from_rng_128(&mut crate::generator(3));
            let sponge = PaddingFreeSponge::<_, $width, $rate, $n>::new(permutation.clone());
            let compression = TruncatedPermutation::<_, 2, $n, $width>::new(permutation);
            recognised!(
                $field,
                [$field; $n],
                (Packing<$field>, Packing<$field>, $n),
                sponge,
                compression
            );
        };
    }
    check!(KoalaBear, p3_koala_bear::Poseidon2KoalaBear<24>, 24, 16, 8);
    check!(p3_baby_bear::BabyBear, p3_baby_bear::Poseidon2BabyBear<16>, 16, 8, 8);
    check!(p3_baby_bear::BabyBear, p3_baby_bear::Poseidon2BabyBear<24>, 24, 16, 8);
}

#[test]
#[cfg(since = "0.4")]
fn constants_that_cannot_be_read_still_work_and_can_be_drawn_again() {
    #[cfg(not(since = "0.5"))]
    use rand::Rng;
    #[cfg(since = "0.5")]
    use rand::RngExt;
    type M = p3_mersenne_31::Mersenne31;
    let permutation =
        p3_mersenne_31::Poseidon2Mersenne31::<16>::new_from_rng_128(&mut crate::generator(3));
    let sponge = PaddingFreeSponge::<_, 16, 8, 8>::new(permutation.clone());
    let compression = TruncatedPermutation::<_, 2, 8, 16>::new(permutation);
    let theirs = tree!(Tree::<Packing<M>, Packing<M>, _, _, 8>::new, sponge, compression);

    compare(tree!(Mmcs::<M>::new, sponge, compression), theirs.clone());

    let mut generator = crate::generator(3);
    let hash = seastack_plonky3::hash::POSEIDON2_MERSENNE31_T16_PLONKY3;
    compare(
        tree!(Mmcs::with_hash, hash.with_drawn_constants(|| generator.random()).unwrap()),
        theirs,
    );
}

#[test]
#[cfg(since = "0.4")]
fn hashes_of_bytes_are_recognised() {
    use p3_symmetric::{CompressionFunctionFromHasher, SerializingHasher};
    let hasher = SerializingHasher::new(p3_blake3::Blake3);
    let compression = CompressionFunctionFromHasher::<_, 2, 32>::new(p3_blake3::Blake3);
    recognised!(KoalaBear, [u8; 32], (KoalaBear, u8, 32), hasher, compression);

    type G = p3_goldilocks::Goldilocks;
    let sponge = PaddingFreeSponge::<_, 25, 17, 4>::new(p3_keccak::KeccakF);
    let compression = CompressionFunctionFromHasher::<_, 2, 4>::new(sponge);
    recognised!(G, [u64; 4], (G, u64, 4), SerializingHasher::new(sponge), compression);
}

#[test]
fn trees_over_bn254_are_recognised() {
    let compression = TruncatedPermutation::<_, 2, 1, 3>::new(stock::wide());
    let sponge = stock::wide_sponge::<{ stock::WIDE_RATE }>();
    recognised!(KoalaBear, [Bn254; 1], (KoalaBear, Bn254, 1), sponge, compression);

    let unread = stock::wide_sponge::<{ stock::WIDE_RATE / 2 }>();
    let theirs = tree!(Tree::<KoalaBear, Bn254, _, _, 1>::new, unread, compression);
    compare(tree!(Mmcs::<KoalaBear, [Bn254; 1]>::new, unread, compression), theirs);
}

#[test]
fn the_permutation_over_bn254_is_the_stock_one() {
    use p3_symmetric::Permutation;
    let sponge = stock::wide_sponge::<{ stock::WIDE_RATE }>();
    let hash = seastack_plonky3::Hash::<KoalaBear, [Bn254; 1]>::like_hasher(&sponge).unwrap();
    let word = |len| -> [Bn254; 1] { sponge.hash_slice(&crate::elements(len)) };
    let mut states: Vec<_> = (0..9).map(|it| [it, 1, 2].map(|len| word(len)[0])).collect();
    let expected: Vec<_> = states.iter().map(|&it| stock::wide().permute(it)).collect();
    hash.permute_many(&mut states).unwrap();
    assert_eq!(states, expected);
    assert!(hash.permute_many::<2>(&mut []).is_err());
}

/// A hash of the catalogue, except that a row which fits a digest is its own. It takes no packed elements.
#[derive(Clone)]
struct PassesShortRows;

impl CryptographicHasher<KoalaBear, [KoalaBear; 8]> for PassesShortRows {
    fn hash_iter<I: IntoIterator<Item = KoalaBear>>(&self, row: I) -> [KoalaBear; 8] {
        let row: Vec<_> = row.into_iter().collect();
        let padded = |index| row.get(index).copied().unwrap_or_default();
        let hash = seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_PLONKY3;
        if row.len() <= 8 { std::array::from_fn(padded) } else { hash.hash_iter(row) }
    }
}

#[test]
fn a_hasher_that_differs_only_on_short_rows_is_not_taken_for_another() {
    let compression = Compression::new(stock::poseidon2(20));
    let theirs = tree!(Tree::<KoalaBear, KoalaBear, _, _, 8>::new, PassesShortRows, compression);
    compare(tree!(Mmcs::<KoalaBear>::new, PassesShortRows, compression), theirs);
}

struct Warnings(Arc<AtomicUsize>);

impl tracing::Subscriber for Warnings {
    fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
        *metadata.level() == tracing::Level::WARN
    }

    fn event(&self, _: &tracing::Event<'_>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn an_unknown_function_still_works_and_is_reported_once() {
    type Ours = Mmcs<KoalaBear>;
    type P = Packing<KoalaBear>;
    let warnings = Arc::new(AtomicUsize::new(0));
    let _guard = tracing::subscriber::set_default(Warnings(warnings.clone()));

    let other_rate = PaddingFreeSponge::<_, 16, 11, 8>::new(stock::poseidon2(20));
    let [known, longer] = [20, 21].map(|rounds| Compression::new(stock::poseidon2(rounds)));
    let refusal = tree!(Ours::try_new, other_rate, known).unwrap_err();
    assert_eq!(refusal, Error::UnknownFunction("hasher"));
    let refusal = tree!(Ours::try_new, Sponge::new(stock::poseidon2(20)), longer).unwrap_err();
    assert_eq!(refusal, Error::UnknownFunction("compression function"));

    for (compression, count) in [(&known, 1), (&longer, 2), (&longer, 2)] {
        let theirs = tree!(Tree::<P, P, _, _, 8>::new, other_rate, compression);
        compare(tree!(Ours::new, other_rate, compression), theirs);
        assert_eq!(warnings.load(Ordering::Relaxed), count);
    }
    #[cfg(since = "0.4")]
    compare(
        tree!(Ours::new_packed, other_rate, longer),
        tree!(Tree::<P, P, _, _, 8>::new, other_rate, longer),
    );
}

#[test]
#[cfg(since = "0.4")]
fn a_hiding_tree_takes_the_same_salts() {
    type P = Packing<KoalaBear>;
    #[cfg(since = "0.5")]
    type Theirs<R> = p3_merkle_tree::MerkleTreeHidingMmcs<P, P, Sponge, Compression, R, 2, 8, 4>;
    #[cfg(not(since = "0.5"))]
    type Theirs<R> = p3_merkle_tree::MerkleTreeHidingMmcs<P, P, Sponge, Compression, R, 8, 4>;
    let (sponge, compression) =
        (Sponge::new(stock::poseidon2(20)), Compression::new(stock::poseidon2(20)));
    compare(
        tree!(seastack_plonky3::HidingMmcs::<KoalaBear, _, 4>::new, sponge, compression; crate::generator(4)),
        tree!(Theirs::new, sponge, compression; stock::salts(4)),
    );
}

#[test]
#[cfg(line = "succinct")]
fn a_height_that_is_no_power_of_two_is_refused() {
    let mmcs = Mmcs::with_hash(seastack_plonky3::hash::POSEIDON2_KOALABEAR_T16_SP1);
    assert_eq!(mmcs.try_commit(vec![matrix(6, 2)]).unwrap_err(), Error::UnevenHeight(6));
}
