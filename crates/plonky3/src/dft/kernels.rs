//! Compiles the core's transform once for each field, and lends it Plonky3's threads.

use alloc::boxed::Box;
use core::mem::MaybeUninit;

use p3_baby_bear::BabyBear;
use p3_field::TwoAdicField;
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_maybe_rayon::prelude::join;
use seastack_core::ntt::{Input, Ntt, NttField, Threads};

use super::DftField;
use crate::Backend;
use crate::field::HasCoreField;

/// A method of [`Ntt`], with its arguments.
pub enum Work<'a, F> {
    Evaluate { log_blowup: usize, shift: F },
    Interpolate { input: Input<'a, F>, inverse_shift: F },
    Extend { input: Input<'a, F>, log_blowup: usize, shift: F },
}

/// The implementations are not generic, so no crate that depends on this one compiles the kernels again.
pub trait HasTransform: Sized {
    fn transform(backend: Backend, work: Work<Self>, matrix: &mut RowMajorMatrix<Self>);
}

macro_rules! dft_fields {
    ($($field:ty),*) => {$(
        impl DftField for $field {}

        impl HasTransform for $field {
            #[inline(never)]
            fn transform(backend: Backend, work: Work<Self>, matrix: &mut RowMajorMatrix<Self>) {
                transform(backend, work, matrix);
            }
        }
    )*};
}

dft_fields!(KoalaBear, BabyBear);
#[cfg(since = "0.4")]
dft_fields!(p3_goldilocks::Goldilocks);

fn transform<F>(backend: Backend, work: Work<F>, matrix: &mut RowMajorMatrix<F>)
where
    F: TwoAdicField + HasCoreField<Core: NttField>,
{
    // A matrix without rows or columns stays as it is.
    let Some(log_height) = matrix.height().checked_ilog2() else { return };
    let generator = F::two_adic_generator(log_height as usize).to_core();
    let ntt = Ntt { backend, threads: &Rayon, generator };
    let (width, values) = (matrix.width, F::as_residues_mut(&mut matrix.values));
    let cast = |input| match input {
        Input::Natural(values) => Input::Natural(F::as_residues(values)),
        Input::NaturalInPlace => Input::NaturalInPlace,
        Input::BitReversedInPlace => Input::BitReversedInPlace,
    };
    let narrow = |log_blowup| u32::try_from(log_blowup).unwrap_or(u32::MAX);
    match work {
        Work::Evaluate { log_blowup, shift } => {
            ntt.evaluate(values, width, narrow(log_blowup), shift.to_core())
        }
        Work::Interpolate { input, inverse_shift } => {
            ntt.interpolate(cast(input), values, width, inverse_shift.to_core())
        }
        Work::Extend { input, log_blowup, shift } => {
            ntt.extend(cast(input), values, width, narrow(log_blowup), shift.to_core())
        }
    }
}

/// Plonky3's threads, if it has any.
struct Rayon;

impl Threads for Rayon {
    fn count(&self) -> usize {
        crate::line::threads()
    }

    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        join(left, right);
    }

    fn with_scratch(&self, bytes: usize, work: &mut dyn FnMut(&mut [MaybeUninit<u8>])) {
        work(&mut Box::new_uninit_slice(bytes));
    }
}
