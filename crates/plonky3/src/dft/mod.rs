//! The core's number-theoretic transform, under Plonky3's trait.

mod kernels;

use core::marker::PhantomData;

#[cfg(since = "0.6")]
use p3_dft::Layout;
use p3_dft::TwoAdicSubgroupDft;
use p3_field::TwoAdicField;
use p3_matrix::bitrev::{BitReversalPerm, BitReversedMatrixView};
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView};
use seastack_core::ntt::Input;

use self::kernels::{HasTransform, Work};
use crate::memory::{grow, zeroed};
use crate::{Backend, SmallField};

/// Plonky3's `KoalaBear`, `BabyBear` or `Goldilocks`.
pub trait DftField: SmallField + TwoAdicField + HasTransform {}

/// A replacement for Plonky3's `Radix2DitParallel`, with the same values in the same order.
///
/// It keeps no tables, so a new one is as fast as an old one. Every result is fully reduced.
///
/// ```
/// use p3_dft::TwoAdicSubgroupDft;
/// use p3_koala_bear::KoalaBear;
/// use seastack_plonky3::Dft;
///
/// let coefficients: Vec<_> = (0..64).map(KoalaBear::new).collect();
/// let dft = Dft::default();
/// assert_eq!(dft.idft(dft.dft(coefficients.clone())), coefficients);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dft<F> {
    backend: Backend,
    field: PhantomData<F>,
}

impl<F: DftField> Dft<F> {
    /// The same transform on another instruction set.
    #[must_use]
    pub const fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The low-degree extension of `values`, which are evaluations on a subgroup in natural order.
    /// Returns those on `shift` times the subgroup of `height << log_blowup` points, in bit-reversed order.
    ///
    /// # Panics
    ///
    /// Like every method, it panics unless the field has a subgroup of each height.
    pub fn extend(
        &self,
        values: RowMajorMatrixView<'_, F>,
        log_blowup: usize,
        shift: F,
    ) -> RowMajorMatrix<F> {
        let mut matrix =
            RowMajorMatrix::new(zeroed(blown_up(values.values.len(), log_blowup)), values.width);
        let input = Input::Natural(values.values);
        F::transform(self.backend, Work::Extend { input, log_blowup, shift }, &mut matrix);
        matrix
    }

    /// As [`extend`](Self::extend), in place. `matrix` already has `height << log_blowup` rows, of
    /// which the first `height` hold the input, in the order that `layout` gives.
    #[cfg(since = "0.6")]
    pub fn extend_in_place(
        &self,
        matrix: &mut RowMajorMatrix<F>,
        layout: Layout,
        log_blowup: usize,
        shift: F,
    ) {
        let input = match layout {
            Layout::Natural => Input::NaturalInPlace,
            Layout::BitReversed => Input::BitReversedInPlace,
        };
        F::transform(self.backend, Work::Extend { input, log_blowup, shift }, matrix);
    }

    /// Evaluates polynomials on a subgroup, in bit-reversed order. `matrix` has a row for each point, of which the first
    /// `1 / 2^log_blowup` hold the coefficients.
    pub fn evaluate_in_place(&self, matrix: &mut RowMajorMatrix<F>, log_blowup: usize) {
        F::transform(self.backend, Work::Evaluate { log_blowup, shift: one() }, matrix);
    }

    /// The polynomials' values on a coset that is `2^log_blowup` times as high as their coefficients.
    fn evaluate(
        &self,
        mut matrix: RowMajorMatrix<F>,
        log_blowup: usize,
        shift: F,
    ) -> Evaluations<F> {
        blow_up(&mut matrix, log_blowup);
        F::transform(self.backend, Work::Evaluate { log_blowup, shift }, &mut matrix);
        BitReversalPerm::new_view(matrix)
    }

    fn interpolate(&self, values: RowMajorMatrix<F>, inverse_shift: F) -> RowMajorMatrix<F> {
        let mut matrix = RowMajorMatrix::new(zeroed(values.values.len()), values.width);
        let input = Input::Natural(&values.values);
        F::transform(self.backend, Work::Interpolate { input, inverse_shift }, &mut matrix);
        matrix
    }
}

fn one<F: SmallField>() -> F {
    F::from_core(seastack_core::field::Field::ONE)
}

fn blown_up(len: usize, log_blowup: usize) -> usize {
    assert!(log_blowup < len.leading_zeros() as usize, "the extended matrix is too large");
    len << log_blowup
}

fn blow_up<F: SmallField>(matrix: &mut RowMajorMatrix<F>, log_blowup: usize) {
    let len = blown_up(matrix.values.len(), log_blowup);
    grow(&mut matrix.values, len);
}

type Evaluations<F> = BitReversedMatrixView<RowMajorMatrix<F>>;

impl<F: DftField> TwoAdicSubgroupDft<F> for Dft<F> {
    type Evaluations = Evaluations<F>;

    fn dft_batch(&self, matrix: RowMajorMatrix<F>) -> Evaluations<F> {
        self.evaluate(matrix, 0, one())
    }

    fn coset_dft_batch(&self, matrix: RowMajorMatrix<F>, shift: F) -> Evaluations<F> {
        self.evaluate(matrix, 0, shift)
    }

    fn idft_batch(&self, matrix: RowMajorMatrix<F>) -> RowMajorMatrix<F> {
        self.interpolate(matrix, one())
    }

    fn coset_idft_batch(&self, matrix: RowMajorMatrix<F>, shift: F) -> RowMajorMatrix<F> {
        self.interpolate(matrix, shift.inverse())
    }

    fn coset_lde_batch(
        &self,
        mut matrix: RowMajorMatrix<F>,
        added_bits: usize,
        shift: F,
    ) -> Evaluations<F> {
        // In place, the rows are reversed on their way to the second coset.
        if added_bits == 0 {
            return BitReversalPerm::new_view(self.extend(matrix.as_view(), 0, shift));
        }
        blow_up(&mut matrix, added_bits);
        let work = Work::Extend { input: Input::NaturalInPlace, log_blowup: added_bits, shift };
        F::transform(self.backend, work, &mut matrix);
        BitReversalPerm::new_view(matrix)
    }

    #[cfg(since = "0.6")]
    fn coset_lde_batch_with_transform<T>(
        &self,
        matrix: RowMajorMatrix<F>,
        added_bits: usize,
        shift: F,
        transform: T,
    ) -> Evaluations<F>
    where
        T: FnOnce(&mut p3_matrix::dense::RowMajorMatrixViewMut<'_, F>, Layout),
    {
        let mut coefficients = self.idft_batch(matrix);
        transform(&mut coefficients.as_view_mut(), Layout::Natural);
        self.evaluate(coefficients, added_bits, shift)
    }
}
