//! GF(2^128), and its products in the lanes of a vector.

use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Mul, MulAssign};
use core::{fmt, iter};

use super::{Kernels, dispatch};
use crate::arch::carryless::{Carryless, Unit};
use crate::arch::cast::plain_struct;

plain_struct! {
    /// A polynomial over GF(2), modulo `x^128 + x^7 + x^2 + x + 1`. Bit `i` is the coefficient of `x^i`.
    pub struct Gf128(u128);
}

/// What `x^128` reduces to.
const TAIL: u128 = 0x87;

impl Gf128 {
    /// The polynomial 0.
    pub const ZERO: Self = Self(0);
    /// The polynomial 1.
    pub const ONE: Self = Self(1);

    /// Any bits make an element.
    pub const fn new(bits: u128) -> Self {
        Self(bits)
    }

    /// Its coefficients.
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// The powers, from 1.
    pub fn powers(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(Self::ONE), move |&power| Some(power * self))
    }

    /// The element, its square, the square of that, and so on.
    pub fn squares(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(self), |&it| Some(it * it))
    }
}

impl Add for Gf128 {
    type Output = Self;

    #[inline]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "the characteristic is 2")]
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Mul for Gf128 {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        dispatch!(Kernels::best(), |unit| {
            let mut line = [super::Line::ZERO];
            unit.view_mut(&mut line)[0] = multiply(unit, unit.splat(self.0), unit.splat(other.0));
            Self(line[0].0[0])
        })
    }
}

impl AddAssign for Gf128 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl MulAssign for Gf128 {
    #[inline]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl Sum for Gf128 {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Product for Gf128 {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::ONE, Mul::mul)
    }
}

impl fmt::Debug for Gf128 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#034x}", self.0)
    }
}

/// A sum of products that is not yet reduced, as Karatsuba's three: of the low halves, of the sums of the halves, and
/// of the high halves.
#[derive(Clone, Copy)]
pub(super) struct Unreduced<V>(pub [V; 3]);

impl<V: Carryless> Unreduced<V> {
    #[inline(always)]
    pub fn zero(unit: Unit<V>) -> Self {
        Self([unit.splat(0); 3])
    }

    #[inline(always)]
    pub fn add_product(&mut self, a: V, b: V) {
        let [low, middle, high] = self.0;
        let crossed = (a ^ a.swap_halves()).multiply_low(b ^ b.swap_halves());
        self.0 = [low ^ a.multiply_low(b), middle ^ crossed, high ^ a.multiply_high(b)];
    }

    /// The sum is `low + x^64 (middle + x^64 high)`. Each step multiplies by `x^64`, and replaces the half that
    /// overflows by its product with the tail, which has at most 71 bits.
    #[inline(always)]
    pub fn reduce(self, unit: Unit<V>) -> V {
        let ([low, crossed, high], tail) = (self.0, unit.splat(TAIL << 64));
        let middle = crossed ^ low ^ high ^ high.raise_low() ^ high.multiply_high(tail);
        low ^ middle.raise_low() ^ middle.multiply_high(tail)
    }

    /// The sum over all lanes.
    #[inline(always)]
    pub fn total(self, unit: Unit<V>) -> Gf128 {
        Gf128(unit.sum_lanes(self.reduce(unit)))
    }
}

#[inline(always)]
pub(super) fn multiply<V: Carryless>(unit: Unit<V>, a: V, b: V) -> V {
    let mut product = Unreduced::zero(unit);
    product.add_product(a, b);
    product.reduce(unit)
}
