//! The number-theoretic transform, under Plonky3's trait.

use p3_baby_bear::BabyBear;
use p3_dft::{Layout, Radix2DitParallel, TwoAdicSubgroupDft};
use p3_field::TwoAdicField;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use p3_matrix::bitrev::{BitReversedMatrixView, BitReversibleMatrix};
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView};
use p3_matrix::util::reverse_matrix_index_bits;

use crate::{Backend, SmallField};

/// Plonky3's `KoalaBear`, `BabyBear` or `Goldilocks`.
pub trait DftField: SmallField + TwoAdicField {}

impl DftField for KoalaBear {}
impl DftField for BabyBear {}
impl DftField for Goldilocks {}

/// A replacement for Plonky3's `Radix2DitParallel`, with the same results.
#[derive(Clone, Debug, Default)]
pub struct Dft<F: DftField>(Radix2DitParallel<F>);

impl<F: DftField> Dft<F> {
    /// Uses `backend` in place of the fastest that the CPU has.
    pub fn with_backend(self, _backend: Backend) -> Self {
        self
    }

    /// `values` are natural-order rows of evaluations on the subgroup. Returns the evaluations on
    /// `shift` times the subgroup of `height << log_blowup` points, rows in bit-reversed order.
    pub fn extend(
        &self,
        values: RowMajorMatrixView<'_, F>,
        log_blowup: usize,
        shift: F,
    ) -> RowMajorMatrix<F> {
        let values = RowMajorMatrix::new(values.values.to_vec(), values.width);
        let mut extended = self.0.coset_lde_batch(values, log_blowup, shift).bit_reverse_rows();
        F::as_core_mut(&mut extended.values);
        extended
    }

    /// As [`extend`](Self::extend), in place. `matrix` already has `height << log_blowup` rows, of
    /// which the first `height` hold the input, in the order that `layout` gives.
    pub fn extend_in_place(
        &self,
        matrix: &mut RowMajorMatrix<F>,
        layout: Layout,
        log_blowup: usize,
        shift: F,
    ) {
        let input = &matrix.values[..matrix.values.len() >> log_blowup];
        let mut input = RowMajorMatrix::new(input.to_vec(), matrix.width);
        if layout == Layout::BitReversed {
            reverse_matrix_index_bits(&mut input);
        }
        *matrix = self.extend(input.as_view(), log_blowup, shift);
    }
}

impl<F: DftField> TwoAdicSubgroupDft<F> for Dft<F> {
    type Evaluations = BitReversedMatrixView<RowMajorMatrix<F>>;

    fn dft_batch(&self, matrix: RowMajorMatrix<F>) -> Self::Evaluations {
        self.0.dft_batch(matrix)
    }

    fn coset_lde_batch(
        &self,
        matrix: RowMajorMatrix<F>,
        added_bits: usize,
        shift: F,
    ) -> Self::Evaluations {
        self.0.coset_lde_batch(matrix, added_bits, shift)
    }
}
