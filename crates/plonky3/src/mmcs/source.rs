//! Reads any of Plonky3's matrices, with its type erased.
#![allow(unsafe_code)]

use p3_matrix::Matrix;
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView, RowMajorMatrixViewMut};

use crate::{SmallField, line};

pub(super) trait Source<F>: Sync {
    fn columns(&self) -> usize;

    /// All the rows, if they lie one after another in memory.
    fn dense(&self) -> Option<&[F]>;

    /// Copies rows, starting at `first`, into the `stride`-wide buffer `rows`, at column offset `column`.
    fn copy(&self, first: usize, rows: &mut [F], stride: usize, column: usize);
}

impl<F: SmallField, M: Matrix<F>> Source<F> for M {
    fn columns(&self) -> usize {
        self.width()
    }

    /// `Matrix` exposes only one row at a time, so the dense types are recognised by their type id.
    fn dense(&self) -> Option<&[F]> {
        macro_rules! recognise {
            ($($dense:ty),*) => {$(
                if typeid::of::<M>() == typeid::of::<$dense>() {
                    // SAFETY: the two types are equal but for the lifetime of the borrowed values,
                    // which outlives `self`, and the slice is lent for no longer than `self` is.
                    return Some(&unsafe { &*core::ptr::from_ref(self).cast::<$dense>() }.values[..]);
                }
            )*};
        }
        recognise!(RowMajorMatrix<F>, RowMajorMatrixView<'_, F>, RowMajorMatrixViewMut<'_, F>);
        #[cfg(since = "0.4")]
        recognise!(p3_matrix::dense::RowMajorMatrixCow<'_, F>);
        None
    }

    fn copy(&self, first: usize, rows: &mut [F], stride: usize, column: usize) {
        for (index, target) in (first..).zip(rows.chunks_exact_mut(stride)) {
            let row = line::row(self, index);
            let target = target[column..][..self.width()].iter_mut();
            target.zip(row).for_each(|(target, element)| *target = element);
        }
    }
}
