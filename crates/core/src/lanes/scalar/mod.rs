//! [`Lanes`](super::Lanes) with a single lane: signed integers wide enough that linear layers never
//! reduce. The sums are checked for overflow in debug builds.

/// Implements `+` and `-` on the integer inside.
macro_rules! integer_sums {
    ([$($generics:tt)*] $sum:ty) => {
        impl<$($generics)*> core::ops::Add for $sum {
            type Output = Self;
            #[inline(always)]
            fn add(mut self, other: Self) -> Self {
                self.0 += other.0;
                self
            }
        }

        impl<$($generics)*> core::ops::Sub for $sum {
            type Output = Self;
            #[inline(always)]
            fn sub(mut self, other: Self) -> Self {
                self.0 -= other.0;
                self
            }
        }
    };
}

mod goldilocks;
mod mersenne31;
mod monty31;

pub(crate) use goldilocks::GoldilocksSum;
pub(crate) use mersenne31::Mersenne31Sum;
pub(crate) use monty31::Monty31Sum;
