//! Trees, challengers and the transform against the stock ones, under whichever line of Plonky3 builds this.

mod arity;
mod challengers;
mod stock;
mod transform;
mod trees;

use p3_field::PrimeField64;
use p3_matrix::dense::RowMajorMatrix;

#[cfg(since = "0.4")]
fn generator(seed: u64) -> rand::rngs::StdRng {
    rand::SeedableRng::seed_from_u64(seed)
}

fn element<F: PrimeField64>(value: u64) -> F {
    #[cfg(since = "0.4")]
    return F::from_u64(value);
    #[cfg(not(since = "0.4"))]
    F::from_wrapped_u64(value)
}

/// Pseudo-random, among zeros and p - 1.
fn elements<F: PrimeField64>(count: usize) -> Vec<F> {
    let value = |index: u64| match index % 7 {
        2 => 0,
        5 => F::ORDER_U64 - 1,
        _ => (index + count as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15),
    };
    (0..count as u64).map(value).map(element).collect()
}

fn matrix<F: PrimeField64>(height: usize, width: usize) -> RowMajorMatrix<F> {
    RowMajorMatrix::new(elements(height * width), width)
}

/// As one program would send it to another.
macro_rules! bytes {
    ($value:expr) => {
        postcard::to_allocvec(&$value).unwrap()
    };
}
use bytes;
