//! The number-theoretic transform of every column of a matrix, over KoalaBear, BabyBear and Goldilocks.
//!
//! Matrices are stored row by row. Coefficients are in their natural order, and evaluations come out in
//! bit-reversed order, as FRI commits to them. Goldilocks' inputs may be any residues, as Plonky3's are,
//! and every result is fully reduced.
//!
//! ```
//! use std::mem::MaybeUninit;
//!
//! use seastack_core::Backend;
//! use seastack_core::field::{Field, KoalaBear};
//! use seastack_core::ntt::{Ntt, Threads};
//!
//! struct OneThread;
//!
//! impl Threads for OneThread {
//!     fn with_scratch(&self, bytes: usize, work: &mut dyn FnMut(&mut [MaybeUninit<u8>])) {
//!         work(&mut Box::new_uninit_slice(bytes));
//!     }
//! }
//!
//! let [one, two, three, five] = [1, 2, 3, 5].map(|n| KoalaBear::new(n).unwrap());
//! let ntt = Ntt { backend: Backend::best(), threads: &OneThread, generator: -one };
//! // 3 + 2 X, at 1 and -1.
//! let mut values = [three, two];
//! ntt.evaluate(&mut values, 1, 0, one);
//! assert_eq!(values, [five, one]);
//! ```

// `plan` cuts the layers of butterflies into passes, usually two, and a `pass` reads and writes the matrix
// once. An extension's inverse transform ends with the layers that its forward transforms start with, so
// they share a pass, and the whole takes three.

mod edges;
mod layers;
mod pass;
mod plan;
mod prefetch;
mod task;
mod transposed;
mod twiddles;

use core::mem::MaybeUninit;

use crate::arch::Portable;
use crate::batch::{Backend, Kernel, Simd};
use crate::field::Goldilocks;
use crate::field::monty31::{Monty31, Prime31};
use crate::field::vector::HasFactor;

/// The caller's threads and memory. The provided methods use only the calling thread.
pub trait Threads: Sync {
    /// Calls `work` once, with at least `bytes` bytes. That is about half a megabyte, and up to eight for
    /// the tallest matrices.
    fn with_scratch(&self, bytes: usize, work: &mut dyn FnMut(&mut [MaybeUninit<u8>]));

    /// How many tasks can run at once.
    fn count(&self) -> usize {
        1
    }

    /// Calls each function once, perhaps at the same time.
    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        left();
        right();
    }
}

/// Where the evaluations that a transform reads are, and in which order.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a, F> {
    /// In another matrix, in natural order.
    Natural(&'a [F]),
    /// In the first rows of the output, in natural order. Without a blow-up, this costs one more pass, on
    /// one thread.
    NaturalInPlace,
    /// In the first rows of the output, in bit-reversed order.
    BitReversedInPlace,
}

/// The transforms whose output has one height.
///
/// # Panics
///
/// That height must be a power of two and the order of `generator`, and any separate input must have the
/// size that the blow-up implies.
#[derive(Clone, Copy)]
pub struct Ntt<'a, F> {
    /// The instruction set.
    pub backend: Backend,
    /// The threads to share the work among.
    pub threads: &'a dyn Threads,
    /// Generates the subgroup that has a point for each row of the output.
    pub generator: F,
}

impl<F: NttField> Ntt<'_, F> {
    /// Evaluates polynomials on `shift` times the subgroup. Their coefficients are the first
    /// `1 / 2^log_blowup` of the rows, and the other rows are not read.
    pub fn evaluate(self, values: &mut [F], width: usize, log_blowup: u32, shift: F) {
        self.run(values, width, log_blowup, None, Some(shift));
    }

    /// Finds the coefficients of polynomials, from their values on the subgroup divided by `inverse_shift`.
    pub fn interpolate(self, input: Input<F>, values: &mut [F], width: usize, inverse_shift: F) {
        self.run(values, width, 0, Some((input, inverse_shift)), None);
    }

    /// Evaluates polynomials on `shift` times the subgroup, from their values on the subgroup that is
    /// `2^log_blowup` times smaller.
    pub fn extend(
        self,
        input: Input<F>,
        values: &mut [F],
        width: usize,
        log_blowup: u32,
        shift: F,
    ) {
        self.run(values, width, log_blowup, Some((input, F::ONE)), Some(shift));
    }

    fn run(
        self,
        values: &mut [F],
        width: usize,
        log_blowup: u32,
        inverse: Option<(Input<F>, F)>,
        forward: Option<F>,
    ) {
        let rows = values.len().checked_div(width).unwrap_or(0);
        assert!(
            rows.is_power_of_two() && rows * width == values.len(),
            "the height is not a power of two"
        );
        let log_height =
            rows.ilog2().checked_sub(log_blowup).expect("the blow-up exceeds the height");
        let separate =
            if let Some((Input::Natural(input), _)) = inverse { Some(input) } else { None };
        assert!(
            separate.is_none_or(|input| input.len() == width << log_height),
            "the input has the wrong size"
        );
        if log_height > 0 {
            return F::run(Job {
                ntt: self,
                values,
                width,
                log_height,
                log_blowup,
                inverse,
                forward,
            });
        }
        // The polynomials are constants. Adding zero reduces any residue of Goldilocks.
        let (first, rest) = values.split_at_mut(width);
        if let Some(input) = separate {
            first.copy_from_slice(input);
        }
        first.iter_mut().for_each(|value| *value += F::ZERO);
        rest.chunks_exact_mut(width).for_each(|row| row.copy_from_slice(first));
    }
}

/// One call, whose input has at least two rows.
#[doc(hidden)]
pub struct Job<'a, F> {
    ntt: Ntt<'a, F>,
    values: &'a mut [F],
    width: usize,
    /// That of the input.
    log_height: u32,
    log_blowup: u32,
    /// What to interpolate, and the inverse of its coset's shift.
    inverse: Option<(Input<'a, F>, F)>,
    /// The shift of the coset to evaluate on.
    forward: Option<F>,
}

/// A field that has a transform: KoalaBear, BabyBear or Goldilocks.
///
/// The kernels are compiled in each crate that calls them, and not in this one.
pub trait NttField: HasFactor {
    #[doc(hidden)]
    fn run(job: Job<Self>);
}

impl<P: Prime31> NttField for Monty31<P> {
    fn run(job: Job<Self>) {
        job.ntt.backend.run(job);
    }
}

impl NttField for Goldilocks {
    #[inline]
    fn run(job: Job<Self>) {
        job.ntt.backend.run(job);
    }
}

impl<P: Prime31> Kernel for Job<'_, Monty31<P>> {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        plan::run::<S::Butterflies31<P>, <Portable as Simd>::Butterflies31<P>>(simd, self);
    }
}

impl Kernel for Job<'_, Goldilocks> {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        plan::run::<S::Butterflies64, <Portable as Simd>::Butterflies64>(simd, self);
    }
}

/// Reverses the lowest `bits` bits of an index below `2^bits`.
#[inline(always)]
fn reverse_bits(index: usize, bits: u32) -> usize {
    index.reverse_bits().wrapping_shr(usize::BITS - bits)
}
