//! NEON, with PMULL for the products and tables of nibbles for the matrices.

use core::arch::aarch64::*;
use core::mem::transmute;
use core::ops::{BitAnd, BitXor};

use super::{Carryless, intrinsics, nibble_tables};
use crate::arch::inlined;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Pmull(uint8x16_t);

impl BitXor for Pmull {
    type Output = Self;
    intrinsics! { fn bitxor(self, other: Self) -> Self { Self(veorq_u8(self.0, other.0)) } }
}

impl BitAnd for Pmull {
    type Output = Self;
    intrinsics! { fn bitand(self, other: Self) -> Self { Self(vandq_u8(self.0, other.0)) } }
}

impl Pmull {
    intrinsics! {
        fn halves(self) -> poly64x2_t { vreinterpretq_p64_u8(self.0) }
        fn shift64(self, left: i64) -> Self {
            Self(vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(self.0), vdupq_n_s64(left))))
        }
    }
}

/// Rust counts PMULL as a part of the feature `aes`.
#[target_feature(enable = "neon,aes")]
fn run_carryless<T>(work: impl FnOnce() -> T) -> T {
    work()
}

// SAFETY: it is a register of 16 bytes, and needs NEON and PMULL.
unsafe impl Carryless for Pmull {
    const NAME: &str = "neon-pmull";
    const SUMS: usize = 16;

    type Matrix = [u64; 4];
    type Operand = [Self; 2];

    #[inline]
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
        // SAFETY: the caller has checked for these features.
        unsafe { run_carryless(work) }
    }

    inlined! {
        fn is_supported() -> bool { std::arch::is_aarch64_feature_detected!("aes") }
        fn matrix(columns: u64) -> [u64; 4] { nibble_tables(columns) }
        fn shift_left64(self, bits: u32) -> Self { self.shift64(bits.into()) }
        fn shift_right64(self, bits: u32) -> Self { self.shift64(-i64::from(bits)) }
        fn unzip(self, other: Self) -> [Self; 2] { [self, other] }
    }

    intrinsics! {
        fn operand(self) -> [Self; 2] { [self & Self(vdupq_n_u8(15)), Self(vshrq_n_u8::<4>(self.0))] }
        fn apply(nibbles: [Self; 2], tables: &[u64; 4]) -> Self {
            let [low, high] = transmute::<[u64; 4], [uint8x16_t; 2]>(*tables);
            Self(vqtbl1q_u8(low, nibbles[0].0)) ^ Self(vqtbl1q_u8(high, nibbles[1].0))
        }
        fn multiply_low(self, other: Self) -> Self {
            Self(vreinterpretq_u8_p128(vmull_p64(vgetq_lane_p64::<0>(self.halves()), vgetq_lane_p64::<0>(other.halves()))))
        }
        fn multiply_high(self, other: Self) -> Self { Self(vreinterpretq_u8_p128(vmull_high_p64(self.halves(), other.halves()))) }
        fn swap_halves(self) -> Self { Self(vextq_u8::<8>(self.0, self.0)) }
        fn raise_low(self) -> Self { Self(vextq_u8::<8>(vdupq_n_u8(0), self.0)) }
        fn interleave_bytes(self, other: Self) -> [Self; 2] { [Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))] }
    }
}
