//! One lane in two integers. No branch or address depends on its bits.

use core::ops::{BitAnd, BitXor};

use super::Carryless;
use crate::arch::inlined;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Integers(u64, u64);

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

impl BitXor for Integers {
    type Output = Self;
    inlined! { fn bitxor(self, other: Self) -> Self { Self(self.0 ^ other.0, self.1 ^ other.1) } }
}

impl BitAnd for Integers {
    type Output = Self;
    inlined! { fn bitand(self, other: Self) -> Self { Self(self.0 & other.0, self.1 & other.1) } }
}

// SAFETY: it is two integers, and needs no instruction of its own.
unsafe impl Carryless for Integers {
    const NAME: &str = "portable";

    type Matrix = u64;
    /// Each bit of every byte, moved to the byte's lowest place.
    type Operand = [Self; 8];

    #[inline(never)]
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    inlined! {
        fn is_supported() -> bool { true }
        fn matrix(columns: u64) -> u64 { columns }
        fn multiply_low(self, other: Self) -> Self { multiply(self.0, other.0) }
        fn multiply_high(self, other: Self) -> Self { multiply(self.1, other.1) }
        fn swap_halves(self) -> Self { Self(self.1, self.0) }
        fn raise_low(self) -> Self { Self(0, self.0) }
        fn shift_left64(self, bits: u32) -> Self { Self(self.0 << bits, self.1 << bits) }
        fn shift_right64(self, bits: u32) -> Self { Self(self.0 >> bits, self.1 >> bits) }
        fn unzip(self, other: Self) -> [Self; 2] { [self, other] }
    }

    #[inline(always)]
    fn operand(self) -> [Self; 8] {
        core::array::from_fn(|bit| self.shift_right64(bit as u32) & Self(LOWEST_BITS, LOWEST_BITS))
    }

    #[inline]
    fn apply(bits: [Self; 8], columns: &u64) -> Self {
        let times = |(bit, column): (Self, u8)| {
            Self(bit.0.wrapping_mul(column.into()), bit.1.wrapping_mul(column.into()))
        };
        bits.into_iter().zip(columns.to_le_bytes()).map(times).fold(Self(0, 0), BitXor::bitxor)
    }

    #[inline]
    fn interleave_bytes(self, other: Self) -> [Self; 2] {
        let spread = |bytes: u64| {
            let pairs = (bytes | bytes << 16) & 0x0000_ffff_0000_ffff;
            (pairs | pairs << 8) & 0x00ff_00ff_00ff_00ff
        };
        let zip = |a: u64, b: u64| spread(a & 0xffff_ffff) | spread(b & 0xffff_ffff) << 8;
        [(self.0, other.0), (self.1, other.1)].map(|(a, b)| Self(zip(a, b), zip(a >> 32, b >> 32)))
    }
}

/// Multiplies integers that keep every fifth bit. A place gets at most 13 terms, so its carries stay within the
/// four places above it, which a mask then drops.
fn multiply(a: u64, b: u64) -> Integers {
    const FIFTHS: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let parts = |value: u64| [0, 1, 2, 3, 4].map(|i| u128::from(value & (FIFTHS << i) as u64));
    let (a, b, mut product) = (parts(a), parts(b), 0);
    for place in 0..5 {
        let sum = (0..5).fold(0, |sum, i| sum ^ a[i].wrapping_mul(b[(5 + place - i) % 5]));
        product |= sum & FIFTHS << place;
    }
    Integers(product as u64, (product >> 64) as u64)
}
