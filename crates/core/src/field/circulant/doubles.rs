//! Integers held exactly in doubles, where one instruction both multiplies and adds.
//!
//! No value is ever subnormal, so the time does not depend on the data. Only the quotient in
//! [`Double::reduce`] is ever rounded, and it may be rounded either way, so no result depends on the
//! thread's rounding mode.

use core::hint::black_box;

use super::{Circulant, Coefficient, Exact};
use crate::arch::Register;
use crate::field::word31::Reductions;

/// For an integer `x` with `|x| < 2^51`, the bits of `MAGIC + x` are those of `MAGIC` plus `x`.
pub(in crate::field) const MAGIC: f64 = (3u64 << 51) as f64;

/// Inputs are about 32 bits and mostly positive, so subtracting this gains one bit of range.
const CENTRE: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub(in crate::field) struct Double<R>(pub R);

impl<R: Register> Double<R> {
    #[inline(always)]
    pub fn constant(self, value: f64) -> Self {
        Self(self.0.constant64(value.to_bits()))
    }

    #[inline(always)]
    pub fn mul_add(self, other: Self, addend: Self) -> Self {
        Self(self.0.mul_add_f64(other.0, addend.0))
    }

    /// Converts the low words minus `offset`.
    #[inline(always)]
    pub fn from_low_words(x: R, offset: u32) -> Self {
        let x = Self(x.blend64(x.constant64(MAGIC.to_bits())));
        x - x.constant(MAGIC + f64::from(offset))
    }

    /// Converts `x - offset`, for signed 64-bit lanes below 2^51 in magnitude.
    #[inline(always)]
    fn from_integers(x: R, offset: u64) -> Self {
        let x = Self(x.add64(x.constant64(MAGIC.to_bits())));
        x - x.constant(MAGIC + offset as f64)
    }

    /// Converts to signed 64-bit lanes, and adds `offset`.
    #[inline(always)]
    pub fn to_integers(self, offset: u64) -> R {
        (self + self.constant(MAGIC)).unmask(offset)
    }

    /// As `to_integers`, for a value to which [`MAGIC`] has already been added.
    #[inline(always)]
    fn unmask(self, offset: u64) -> R {
        self.0.add64(self.0.constant64(offset.wrapping_sub(MAGIC.to_bits())))
    }

    /// From an integer in `[0, 2^51)`, a residue in `[-p, p)` in each low word.
    ///
    /// The inverse is too large, by less than a part in 2^51. So the product is at least the true
    /// quotient and less than `1 / p` above it, and rounds to that quotient's floor or to one more in
    /// any mode. With an inverse too small, a multiple of `p` could round down and leave `p`.
    #[inline(always)]
    fn reduce(self, p: u32) -> R {
        let (magic, p) = (self.constant(MAGIC), f64::from(p));
        let inverse = f64::from_bits((1.0 / p).to_bits() + 1);
        let quotient = self.mul_add(self.constant(inverse), magic) - magic;
        quotient.mul_add(self.constant(-p), self + magic).0
    }
}

/// Applies the matrix to signed 64-bit lanes. Each lane minus 2^31 must be within the input bound `B`.
#[inline(always)]
pub(in crate::field) fn circulant64<R: Register, const Q: usize>(
    mut state: [[R; Q]; 4],
    matrix: &Circulant<Q>,
) -> [[R; Q]; 4] {
    let mut doubles = [[Double(state[0][0]); Q]; 4];
    for (double, &x) in doubles.as_flattened_mut().iter_mut().zip(state.as_flattened()) {
        *double = Double::from_integers(x, CENTRE);
    }
    for (x, double) in state.as_flattened_mut().iter_mut().zip(matrix.apply(doubles).as_flattened())
    {
        *x = double.to_integers(CENTRE * matrix.row_sum);
    }
    state
}

/// [`circulant64`] for a single state, with four of its elements in each register.
#[inline(always)]
pub(in crate::field) fn circulant_single<R: Register, const Q: usize>(
    mut state: [R; Q],
    matrix: &Circulant<Q>,
) -> [R; Q] {
    let mut elements = [[[0; 8]; 4]; Q];
    for i in 0..Q {
        Double::from_integers(state[i], CENTRE).0.store(elements[i].as_flattened_mut());
    }
    // Go through memory: a broadcast load is free, whereas a shuffle is not.
    let elements = black_box(&elements).as_flattened();
    let columns = matrix.columns.as_flattened().as_flattened().as_flattened();
    for i in 0..Q {
        // Here every value is an integer, so the sum can start from the magic number.
        let mut sums = [Double(state[i].constant64(MAGIC.to_bits())); 4];
        for j in 0..4 * Q {
            let element = state[i].constant64(u64::from_le_bytes(elements[j]));
            let entries = R::load(element.simd(), &columns[8 * (4 * Q + 4 * i - j)..]);
            let sum = &mut sums[j % 4].0;
            *sum = if matches!(j, 1..4) {
                element.mul_f64(entries)
            } else {
                element.mul_add_f64(entries, *sum)
            };
        }
        state[i] = ((sums[0] + sums[1]) + (sums[2] + sums[3])).unmask(CENTRE * matrix.row_sum);
    }
    state
}

/// Applies the matrix to words in `[0, p]`, giving words in `[0, p)`.
#[inline(always)]
pub(in crate::field) fn circulant31<R: Register, const Q: usize>(
    mut state: [[R; Q]; 4],
    matrix: &Circulant<Q>,
    p: u32,
) -> [[R; Q]; 4] {
    // Each pass multiplies the low words, then swaps them with the high words for the next pass.
    for pass in 0..2 {
        let mut doubles = [[Double(state[0][0]); Q]; 4];
        for (double, &x) in doubles.as_flattened_mut().iter_mut().zip(state.as_flattened()) {
            *double = Double::from_low_words(x, 0);
        }
        let products = matrix.apply(doubles);
        for (x, product) in state.as_flattened_mut().iter_mut().zip(products.as_flattened()) {
            *x = x.high64().blend64(product.reduce(p).low64());
            if pass == 1 {
                *x = x.add_p_if_negative(p);
            }
        }
    }
    state
}

operators! {
    impl[R: Register] Double<R> {
        Add::add(self, other) { Self(self.0.add_f64(other.0)) }
        Sub::sub(self, other) { Self(self.0.sub_f64(other.0)) }
        Mul::mul(self, other) { Self(self.0.mul_f64(other.0)) }
    }
}

impl<R: Register> Exact for Double<R> {
    #[inline(always)]
    fn times(self, coefficient: Coefficient) -> Self {
        self * self.constant(coefficient.value)
    }

    #[inline(always)]
    fn plus_product(self, term: Self, coefficient: Coefficient) -> Self {
        term.mul_add(self.constant(coefficient.value), self)
    }
}
