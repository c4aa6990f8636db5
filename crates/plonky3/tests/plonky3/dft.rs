//! The transform against Plonky3's, on every back end.

use std::sync::Mutex;

use p3_baby_bear::BabyBear;
use p3_dft::{Layout, Radix2Dit, TwoAdicSubgroupDft};
use p3_field::PrimeCharacteristicRing;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView, RowMajorMatrixViewMut};
use seastack_plonky3::{Backend, Dft, DftField, zeroed};

use crate::{matrix, on_threads};

/// Either side of each vector's length, and of the widths at which a matrix is transposed.
const WIDTHS: [usize; 14] = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 26, 33, 70];

macro_rules! for_each_field {
    ($check:ident) => {{
        $check::<KoalaBear>();
        $check::<BabyBear>();
        $check::<Goldilocks>();
    }};
}

fn dfts<F: DftField>() -> impl Iterator<Item = Dft<F>> {
    Backend::available().map(|backend| Dft::default().with_backend(backend))
}

fn bit_reversed<F: DftField>(matrix: impl BitReversibleMatrix<F>) -> RowMajorMatrix<F> {
    matrix.bit_reverse_rows().to_row_major_matrix()
}

/// Plonky3's equality reduces both sides, so this also checks how the result is stored.
#[track_caller]
fn assert_same<F: DftField>(found: &RowMajorMatrix<F>, expected: &RowMajorMatrix<F>, dft: &Dft<F>) {
    assert!(found == expected, "{} on {dft:?}", expected.dimensions());
    assert!(F::all_reduced(&found.values), "{} is unreduced on {dft:?}", expected.dimensions());
}

fn check_transforms<F: DftField>(input: &RowMajorMatrix<F>, shift: F) {
    let stock = Radix2Dit::default();
    let evaluations = bit_reversed(stock.coset_dft_batch(input.clone(), shift));
    let coefficients = stock.coset_idft_batch(input.clone(), shift);
    for dft in dfts() {
        assert_same(&bit_reversed(dft.coset_dft_batch(input.clone(), shift)), &evaluations, &dft);
        assert_same(&dft.coset_idft_batch(input.clone(), shift), &coefficients, &dft);
    }
}

fn check_extensions<F: DftField>(input: &RowMajorMatrix<F>, log_blowup: usize, shift: F) {
    let expected =
        bit_reversed(Radix2Dit::default().coset_lde_batch(input.clone(), log_blowup, shift));
    let layouts = [(Layout::Natural, input), (Layout::BitReversed, &bit_reversed(input.clone()))];
    for dft in dfts() {
        assert_same(&dft.extend(input.as_view(), log_blowup, shift), &expected, &dft);
        assert_same(
            &bit_reversed(dft.coset_lde_batch(input.clone(), log_blowup, shift)),
            &expected,
            &dft,
        );
        for (layout, rows) in layouts {
            // Whatever follows the input must be ignored.
            let mut matrix = rows.clone();
            matrix.values.resize(expected.values.len(), F::NEG_ONE);
            dft.extend_in_place(&mut matrix, layout, log_blowup, shift);
            assert_same(&matrix, &expected, &dft);
        }
    }
}

#[test]
fn every_small_shape_gives_the_stock_values() {
    fn check<F: DftField>() {
        for log_height in 0..=10 {
            for (index, width) in WIDTHS.into_iter().enumerate() {
                let input = matrix::<F>(1 << log_height, width, 2 * index as u64 + 1);
                let shift = [F::GENERATOR, F::ONE, F::NEG_ONE.halve()][(index + log_height) % 3];
                check_transforms(&input, shift);
                check_extensions(&input, 1, shift);
                check_extensions(&input, [0, 2, 3][(index / 3 + log_height) % 3], shift);
            }
        }
    }
    for_each_field!(check);
}

/// These have several tiles in each task, and rows that are longer than a tile's.
#[test]
fn larger_shapes_give_the_stock_values_on_any_threads() {
    fn check<F: DftField>() {
        let shapes = [(17, 1), (14, 5), (13, 19), (12, 45), (7, 2417), (2, 20011), (1, 40009)];
        for (index, (log_height, width)) in shapes.into_iter().enumerate() {
            let input = matrix::<F>(1 << log_height, width, 1);
            for threads in [1, 2 + 5 * (index % 2)] {
                on_threads(threads, || {
                    check_transforms(&input, F::GENERATOR);
                    check_extensions(&input, 1, F::GENERATOR);
                });
            }
        }
    }
    for_each_field!(check);
}

/// A constant column makes the unreduced sums as large as they can be.
fn extreme_columns<F: DftField>(edges: &[F], height: usize) -> RowMajorMatrix<F> {
    let alternating = |row: usize| [edges[row % edges.len()], edges[row.count_ones() as usize % 2]];
    let rows = (0..height).flat_map(|row| edges.iter().copied().chain(alternating(row)));
    RowMajorMatrix::new(rows.collect(), edges.len() + 2)
}

fn goldilocks_edges() -> [Goldilocks; 7] {
    let p = 0xffff_ffff_0000_0001;
    [0, u64::MAX, p - 1, p, p + 1, (1 << 32) - 1, 1 << 63].map(Goldilocks::new)
}

#[test]
fn extreme_values_give_the_stock_values() {
    fn check<F: DftField>(edges: &[F]) {
        for log_height in [0, 1, 5, 13] {
            let input = extreme_columns(edges, 1 << log_height);
            check_transforms(&input, F::ONE);
            check_extensions(&input, 1, F::GENERATOR);
        }
    }
    // The last has the largest Montgomery form.
    fn edges<F: DftField>() -> [F; 4] {
        [F::ZERO, F::NEG_ONE, F::ONE, F::NEG_ONE.div_2exp_u64(32)]
    }
    check(&edges::<KoalaBear>());
    check(&edges::<BabyBear>());
    check(&goldilocks_edges());
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[test]
fn results_ignore_the_rounding_mode() {
    let inputs = [extreme_columns(&goldilocks_edges(), 1 << 13), matrix(1 << 13, 8, 1)];
    on_threads(1, || {
        crate::rounding::in_each_mode(|_| {
            inputs.iter().for_each(|input| check_extensions(input, 1, Goldilocks::new(7)));
        });
    });
}

/// On AVX-512 the first has a pass of the most layers, and the second has three passes each way. The stock
/// transform would be slow here, so each column is a polynomial of two terms.
#[test]
fn the_tallest_plans_evaluate_a_sparse_polynomial() {
    fn check<F: DftField>(log_height: usize, width: usize) {
        let (height, degree) = (1 << log_height, (1 << log_height) - 3);
        let on_coset = |log_height: usize, shift: F| {
            let step = F::two_adic_generator(log_height).exp_u64(degree);
            let powers = step.shifted_powers(shift.exp_u64(degree)).take(1 << log_height);
            powers.flat_map(|power| (0..width).map(move |column| power - F::from_usize(column)))
        };
        let input = RowMajorMatrix::new(on_coset(log_height, F::ONE).collect(), width);
        let found = Dft::default().coset_lde_batch(input, 1, F::GENERATOR);
        assert_eq!(found.height(), 2 * height);
        assert!(found.rows().flatten().eq(on_coset(log_height + 1, F::GENERATOR)));
    }
    check::<Goldilocks>(19, 19);
    check::<KoalaBear>(19, 51);
}

#[test]
fn the_other_methods_give_the_stock_values() {
    fn check<F: DftField>() {
        let (stock, dft) = (Radix2Dit::<F>::default(), Dft::<F>::default());
        for (height, width) in [(1, 3), (4, 20), (512, 3), (512, 40)] {
            let input = matrix::<F>(height, width, 1);
            let evaluations = bit_reversed(stock.dft_batch(input.clone()));
            assert_same(&bit_reversed(dft.dft_batch(input.clone())), &evaluations, &dft);
            assert_same(&dft.idft_batch(input.clone()), &stock.idft_batch(input.clone()), &dft);

            let transform = |coefficients: &mut RowMajorMatrixViewMut<F>, layout| {
                assert_eq!(layout, Layout::Natural);
                coefficients.row_mut(height / 2)[1] += F::TWO;
            };
            let expected =
                stock.coset_lde_batch_with_transform(input.clone(), 2, F::TWO, transform);
            let expected = bit_reversed(expected);
            let seen = Mutex::new(zeroed::<F>(expected.values.len()));
            let found = dft.coset_lde_batch_with_blocks(input, 2, F::TWO, transform, |_| {
                |first: usize, block: RowMajorMatrixView<F>| {
                    seen.lock().unwrap()[first * width..][..block.values.len()]
                        .copy_from_slice(block.values);
                }
            });
            assert_same(&bit_reversed(found), &expected, &dft);
            assert_eq!(*seen.lock().unwrap(), expected.values);
        }
    }
    for_each_field!(check);
}

#[test]
fn an_empty_matrix_stays_empty() {
    for width in [0, 3] {
        let empty = RowMajorMatrix::<KoalaBear>::new(Vec::new(), width);
        assert_eq!(Dft::default().extend(empty.as_view(), 1, KoalaBear::ONE), empty);
    }
}

#[test]
#[should_panic = "the height is not a power of two"]
fn another_height_is_refused() {
    Dft::default().dft_batch(matrix::<KoalaBear>(12, 2, 0));
}
