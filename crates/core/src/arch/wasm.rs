//! WebAssembly's 128-bit vectors.
//!
//! A module cannot detect them at run time: a runtime without SIMD refuses to load it. So this file
//! is compiled only with the target feature `simd128`.

use core::arch::wasm32::*;

use super::{Bits, InstructionSet, Longs, Register, Register128, Words, register128};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Simd128;

impl InstructionSet for Simd128 {
    type Words = V128;
    type Longs = V128;
}

#[derive(Clone, Copy)]
pub(crate) struct V128(pub v128);

/// Defines methods whose bodies are intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $method:ident($($parameters:tt)*) { $body:expr })*) => {$(
        #[inline(always)]
        fn $method($($parameters)*) -> Self {
            Self($body)
        }
    )*};
}

impl Bits for V128 {
    type Simd = Simd128;

    #[inline(always)]
    fn simd(self) -> Simd128 {
        Simd128
    }

    #[inline(always)]
    fn load(_: Simd128, bytes: &[u8]) -> Self {
        // SAFETY: the slice has the 16 bytes, and the load needs no alignment.
        Self(unsafe { v128_load(bytes[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slice has the 16 bytes, and the store needs no alignment.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
    }

    intrinsics! {
        fn xor(self, other: Self) { v128_xor(self.0, other.0) }
        fn and(self, other: Self) { v128_and(self.0, other.0) }
        fn not_and(self, other: Self) { v128_andnot(other.0, self.0) }
    }
}

impl Longs for V128 {
    intrinsics! {
        fn splat64(_simd: Simd128, value: u64) { u64x2_splat(value) }
        fn add64(self, other: Self) { u64x2_add(self.0, other.0) }
        fn shift_left64(self, bits: u32) { u64x2_shl(self.0, bits) }
        fn shift_right64(self, bits: u32) { u64x2_shr(self.0, bits) }
        fn mul(self, other: Self) { u32x4_mul(self.0, other.0) }
    }
}

impl Words for V128 {
    #[inline(always)]
    fn load_columns(simd: Simd128, bytes: &[u8], stride: usize) -> [Self; 8] {
        register128::load_columns(simd, bytes, stride)
    }

    #[inline(always)]
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], stride: usize) {
        register128::store_columns(columns, bytes, stride);
    }

    intrinsics! {
        fn splat(_simd: Simd128, word: u32) { u32x4_splat(word) }
        // Stable Rust has no inline assembly for this target.
        fn opaque(self) { self.0 }
        fn add(self, other: Self) { u32x4_add(self.0, other.0) }
        fn shift_right(self, bits: u32) { u32x4_shr(self.0, bits) }
        fn rotate_right(self, bits: u32) {
            match bits {
                16 => u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(self.0, self.0),
                _ => v128_or(u32x4_shr(self.0, bits), u32x4_shl(self.0, 32 - bits)),
            }
        }
    }
}

impl Register for V128 {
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
        [Self(i64x2_shuffle::<0, 2>(self.0, other.0)), Self(i64x2_shuffle::<1, 3>(self.0, other.0))]
    }

    intrinsics! {
        fn sub(self, other: Self) { u32x4_sub(self.0, other.0) }
        fn min(self, other: Self) { u32x4_min(self.0, other.0) }
        fn shift_left(self, bits: u32) { u32x4_shl(self.0, bits) }

        fn sub64(self, other: Self) { u64x2_sub(self.0, other.0) }
        fn mul64(self, other: Self) { self.low_words(self).mul_first(other.low_words(other)).0 }
        fn mul_signed64(self, other: Self) { self.low_words(self).mul_signed_first(other.low_words(other)).0 }
        fn greater_signed64(self, other: Self) { i64x2_gt(self.0, other.0) }
        fn high64(self) { u32x4_shuffle::<1, 1, 3, 3>(self.0, self.0) }
        fn low64(self) { u32x4_shuffle::<0, 0, 2, 2>(self.0, self.0) }
        fn blend64(self, high: Self) { u32x4_shuffle::<0, 5, 2, 7>(self.0, high.0) }

        fn add_f64(self, other: Self) { f64x2_add(self.0, other.0) }
        fn sub_f64(self, other: Self) { f64x2_sub(self.0, other.0) }
        fn mul_f64(self, other: Self) { f64x2_mul(self.0, other.0) }
        fn mul_add_f64(self, other: Self, addend: Self) { self.mul_f64(other).add_f64(addend).0 }
    }
}

impl Register128 for V128 {
    intrinsics! {
        fn mul_first(self, other: Self) { u64x2_extmul_low_u32x4(self.0, other.0) }
        fn mul_last(self, other: Self) { u64x2_extmul_high_u32x4(self.0, other.0) }
        fn mul_signed_first(self, other: Self) { i64x2_extmul_low_i32x4(self.0, other.0) }
        fn mul_signed_last(self, other: Self) { i64x2_extmul_high_i32x4(self.0, other.0) }
        fn extend_first(self) { u64x2_extend_low_u32x4(self.0) }
        fn extend_last(self) { u64x2_extend_high_u32x4(self.0) }
        fn zip_first(self, high: Self) { u32x4_shuffle::<0, 4, 1, 5>(self.0, high.0) }
        fn zip_last(self, high: Self) { u32x4_shuffle::<2, 6, 3, 7>(self.0, high.0) }
        fn greater(self, other: Self) { u32x4_gt(self.0, other.0) }
        fn low_words(self, last: Self) { u32x4_shuffle::<0, 2, 4, 6>(self.0, last.0) }
        fn high_words(self, last: Self) { u32x4_shuffle::<1, 3, 5, 7>(self.0, last.0) }
        fn next_word(self) { u32x4_shuffle::<1, 2, 3, 0>(self.0, self.0) }
        fn swap_longs(self) { u32x4_shuffle::<2, 3, 0, 1>(self.0, self.0) }
    }
}
