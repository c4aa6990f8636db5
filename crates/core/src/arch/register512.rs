//! The operations that only AVX-512 has.

use super::{Avx512, Ifma, Pair, Register, Zmm, inlined};

/// A 512-bit register, or a [`Pair`] of them. Its [`mul_add_f64`](Register::mul_add_f64) rounds once.
pub(crate) trait Register512: Register<Simd = Avx512, Part = Zmm> {
    /// Returns `self`, as a scheduling barrier. LLVM keeps these calls in program order, so independent
    /// dependency chains stay interleaved as the source has them.
    fn keep_order(self) -> Self;

    /// `self * other + addend` in doubles, rounded to nearest whatever the thread's rounding mode.
    fn mul_add_nearest(self, other: Self, addend: Self) -> Self;

    fn shift_right_signed64(self, bits: u32) -> Self;

    /// In each 64-bit lane, the choice that bit 1 of that lane selects.
    fn choose64(self, choices: &[u64; 2]) -> Self;

    /// Multiplies the low 52 bits of each 64-bit lane of `a` and `b`, and adds the product's lower 52 bits.
    fn plus_low52(self, ifma: Ifma, a: Self, b: Self) -> Self;

    /// As [`plus_low52`](Self::plus_low52), but adds the product's upper 52 bits.
    fn plus_high52(self, ifma: Ifma, a: Self, b: Self) -> Self;
}

impl Register512 for Pair<Zmm> {
    inlined! {
        fn keep_order(self) -> Self { Self(self.0.keep_order(), self.1.keep_order()) }
        fn mul_add_nearest(self, other: Self, addend: Self) -> Self {
            Self(self.0.mul_add_nearest(other.0, addend.0), self.1.mul_add_nearest(other.1, addend.1))
        }
        fn shift_right_signed64(self, bits: u32) -> Self {
            Self(self.0.shift_right_signed64(bits), self.1.shift_right_signed64(bits))
        }
        fn choose64(self, choices: &[u64; 2]) -> Self { Self(self.0.choose64(choices), self.1.choose64(choices)) }
        fn plus_low52(self, ifma: Ifma, a: Self, b: Self) -> Self {
            Self(self.0.plus_low52(ifma, a.0, b.0), self.1.plus_low52(ifma, a.1, b.1))
        }
        fn plus_high52(self, ifma: Ifma, a: Self, b: Self) -> Self {
            Self(self.0.plus_high52(ifma, a.0, b.0), self.1.plus_high52(ifma, a.1, b.1))
        }
    }
}
