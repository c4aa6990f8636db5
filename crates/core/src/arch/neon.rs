//! NEON.
//!
//! This file is compiled only for targets that guarantee NEON, so no run-time detection is needed.

use core::arch::aarch64::*;

use super::{Bits, InstructionSet, Longs, Register, Register128, Words, register128};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Neon;

impl InstructionSet for Neon {
    type Words = Qreg;
    type Longs = Qreg;

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], offset: usize) {
        let address = bytes.as_ptr().wrapping_add(offset);
        // SAFETY: a prefetch accesses no memory, whatever its address.
        unsafe {
            core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags))
        }
    }

    #[inline(always)]
    fn prefetch_for_later(self, address: *const u8) {
        // SAFETY: as above.
        unsafe {
            core::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags))
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Qreg(uint32x4_t);

/// Defines the casts between `Qreg` and NEON's other vector types.
macro_rules! views {
    ($($view:ident: $type:ty = $to:ident, $from:ident;)*) => {$(
        impl Qreg {
            #[inline(always)]
            fn $view(self) -> $type {
                // SAFETY: the target has NEON.
                unsafe { $to(self.0) }
            }
        }

        impl From<$type> for Qreg {
            #[inline(always)]
            fn from(lanes: $type) -> Self {
                // SAFETY: the target has NEON.
                Self(unsafe { $from(lanes) })
            }
        }
    )*};
}

views! {
    bytes: uint8x16_t = vreinterpretq_u8_u32, vreinterpretq_u32_u8;
    shorts: uint16x8_t = vreinterpretq_u16_u32, vreinterpretq_u32_u16;
    signed: int32x4_t = vreinterpretq_s32_u32, vreinterpretq_u32_s32;
    longs: uint64x2_t = vreinterpretq_u64_u32, vreinterpretq_u32_u64;
    signed_longs: int64x2_t = vreinterpretq_s64_u32, vreinterpretq_u32_s64;
    doubles: float64x2_t = vreinterpretq_f64_u32, vreinterpretq_u32_f64;
}

impl From<uint32x4_t> for Qreg {
    #[inline(always)]
    fn from(words: uint32x4_t) -> Self {
        Self(words)
    }
}

/// Defines methods whose bodies are intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $method:ident($($parameters:tt)*) $body:block)*) => {$(
        #[inline(always)]
        fn $method($($parameters)*) -> Self {
            // SAFETY: the target has NEON, and no memory is touched.
            Self::from(unsafe { $body })
        }
    )*};
}

impl Bits for Qreg {
    type Simd = Neon;

    #[inline(always)]
    fn simd(self) -> Neon {
        Neon
    }

    #[inline(always)]
    fn load(_: Neon, bytes: &[u8]) -> Self {
        // SAFETY: the target has NEON, and the slice has the 16 bytes.
        Self::from(unsafe { vld1q_u8(bytes[..16].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the target has NEON, and the slice has the 16 bytes.
        unsafe { vst1q_u8(bytes[..16].as_mut_ptr(), self.bytes()) }
    }

    intrinsics! {
        fn xor(self, other: Self) { veorq_u32(self.0, other.0) }
        fn and(self, other: Self) { vandq_u32(self.0, other.0) }
        fn not_and(self, other: Self) { vbicq_u32(other.0, self.0) }
    }
}

// Shift counts are constants after inlining, and become immediates.
impl Longs for Qreg {
    intrinsics! {
        fn splat64(_simd: Neon, value: u64) { vdupq_n_u64(value) }
        fn add64(self, other: Self) { vaddq_u64(self.longs(), other.longs()) }
        fn shift_left64(self, bits: u32) { vshlq_u64(self.longs(), vdupq_n_s64(bits.into())) }
        fn shift_right64(self, bits: u32) { vshlq_u64(self.longs(), vdupq_n_s64(-i64::from(bits))) }
        fn mul(self, other: Self) { vmulq_u32(self.0, other.0) }
    }

    /// Adds where the default xors, so that the second shift and the merge fuse into one instruction.
    #[inline(always)]
    fn rotate_left64(self, bits: u32) -> Self {
        self.shift_left64(bits).add64(self.shift_right64(64 - bits))
    }
}

impl Words for Qreg {
    #[inline(always)]
    fn load_columns(simd: Neon, bytes: &[u8], stride: usize) -> [Self; 8] {
        register128::load_columns(simd, bytes, stride)
    }

    #[inline(always)]
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], stride: usize) {
        register128::store_columns(columns, bytes, stride);
    }

    #[inline(always)]
    fn opaque(mut self) -> Self {
        // SAFETY: there are no instructions.
        unsafe {
            core::arch::asm!("/* {:v} */", inout(vreg) self.0, options(pure, nomem, nostack, preserves_flags))
        };
        self
    }

    intrinsics! {
        fn splat(_simd: Neon, word: u32) { vdupq_n_u32(word) }
        fn add(self, other: Self) { vaddq_u32(self.0, other.0) }
        fn shift_right(self, bits: u32) { vshlq_u32(self.0, vdupq_n_s32(-bits.cast_signed())) }
        fn rotate_right(self, bits: u32) {
            match bits {
                16 => Self::from(vrev32q_u16(self.shorts())),
                8 => {
                    let order = Self::load(Neon, &[1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12]);
                    Self::from(vqtbl1q_u8(self.bytes(), order.bytes()))
                }
                _ => self.shift_left(32 - bits).add(self.shift_right(bits)),
            }
        }
    }
}

impl Register for Qreg {
    type Part = Self;

    #[inline(always)]
    fn part(&mut self, _: usize) -> &mut Self {
        self
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        [self.zip_first(other), self.zip_last(other)]
    }

    #[inline(always)]
    fn interleave64(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.longs(), other.longs());
        // SAFETY: the target has NEON.
        unsafe { [vzip1q_u64(a, b).into(), vzip2q_u64(a, b).into()] }
    }

    intrinsics! {
        fn sub(self, other: Self) { vsubq_u32(self.0, other.0) }
        fn min(self, other: Self) { vminq_u32(self.0, other.0) }
        fn shift_left(self, bits: u32) { vshlq_u32(self.0, vdupq_n_s32(bits.cast_signed())) }

        fn sub64(self, other: Self) { vsubq_u64(self.longs(), other.longs()) }
        fn mul64(self, other: Self) { vmull_u32(vmovn_u64(self.longs()), vmovn_u64(other.longs())) }
        fn mul_signed64(self, other: Self) {
            vmull_s32(vmovn_s64(self.signed_longs()), vmovn_s64(other.signed_longs()))
        }
        fn greater_signed64(self, other: Self) { vcgtq_s64(self.signed_longs(), other.signed_longs()) }
        fn high64(self) { vtrn2q_u32(self.0, self.0) }
        fn low64(self) { vtrn1q_u32(self.0, self.0) }
        fn blend64(self, high: Self) { vtrn1q_u32(self.0, high.high64().0) }

        fn add_f64(self, other: Self) { vaddq_f64(self.doubles(), other.doubles()) }
        fn sub_f64(self, other: Self) { vsubq_f64(self.doubles(), other.doubles()) }
        fn mul_f64(self, other: Self) { vmulq_f64(self.doubles(), other.doubles()) }
        fn mul_add_f64(self, other: Self, addend: Self) {
            vfmaq_f64(addend.doubles(), self.doubles(), other.doubles())
        }
    }
}

impl Register128 for Qreg {
    intrinsics! {
        fn mul_first(self, other: Self) { vmull_u32(vget_low_u32(self.0), vget_low_u32(other.0)) }
        fn mul_last(self, other: Self) { vmull_high_u32(self.0, other.0) }
        fn mul_signed_first(self, other: Self) {
            vmull_s32(vget_low_s32(self.signed()), vget_low_s32(other.signed()))
        }
        fn mul_signed_last(self, other: Self) { vmull_high_s32(self.signed(), other.signed()) }
        fn extend_first(self) { vmovl_u32(vget_low_u32(self.0)) }
        fn extend_last(self) { vmovl_high_u32(self.0) }
        fn zip_first(self, high: Self) { vzip1q_u32(self.0, high.0) }
        fn zip_last(self, high: Self) { vzip2q_u32(self.0, high.0) }
        fn greater(self, other: Self) { vcgtq_u32(self.0, other.0) }
        // Opaque, or the compiler splits each of these shuffles into several instructions.
        fn low_words(self, last: Self) { Self(vuzp1q_u32(self.0, last.0)).opaque() }
        fn high_words(self, last: Self) { Self(vuzp2q_u32(self.0, last.0)).opaque() }
        fn next_word(self) { vextq_u32::<1>(self.0, self.0) }
        fn swap_longs(self) { vextq_u32::<2>(self.0, self.0) }
    }
}
