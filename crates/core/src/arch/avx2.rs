//! AVX2, with FMA.
//!
//! An [`Avx2`] comes only from [`Avx2::detect`], and a [`Ymm`] only from an `Avx2` or another `Ymm`, so
//! holding either proves that the CPU has AVX2 and FMA. No intrinsic here needs anything else.

use core::arch::x86_64::*;

use super::cpuid::{self, Feature};
use super::{Bits, InstructionSet, Longs, Register, Register256, Words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpuid::has(Feature::Avx2).then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,fma")]
fn run_avx2<T>(work: impl FnOnce() -> T) -> T {
    align_stack::<__m256i>();
    work()
}

/// Aligns the stack frame. The compiler does so only for variables, not for register spills, and a
/// spill that straddles two pages can double a kernel's time.
#[inline(always)]
pub(super) fn align_stack<Register>() {
    core::hint::black_box(&mut core::mem::MaybeUninit::<Register>::uninit());
}

impl InstructionSet for Avx2 {
    type Words = Ymm;
    type Longs = Ymm;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves AVX2.
        unsafe { run_avx2(work) }
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], offset: usize) {
        // SAFETY: a prefetch accesses no memory, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(offset).cast()) }
    }

    #[inline(always)]
    fn prefetch_for_later(self, address: *const u8) {
        // SAFETY: as above.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ymm(__m256i);

/// Defines methods whose bodies are intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $method:ident($($parameters:tt)*) $body:block)*) => {$(
        #[inline(always)]
        fn $method($($parameters)*) -> Self {
            // SAFETY: the first parameter proves AVX2, and no memory is touched.
            Self(unsafe { $body })
        }
    )*};
}

impl Bits for Ymm {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        Avx2(())
    }

    #[inline(always)]
    fn load(_: Avx2, bytes: &[u8]) -> Self {
        // SAFETY: the token proves AVX2, and the slice has the 32 bytes.
        Self(unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, and the slice has the 32 bytes.
        unsafe { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0) }
    }

    intrinsics! {
        fn xor(self, other: Self) { _mm256_xor_si256(self.0, other.0) }
        fn and(self, other: Self) { _mm256_and_si256(self.0, other.0) }
        fn not_and(self, other: Self) { _mm256_andnot_si256(self.0, other.0) }
    }
}

// Shift counts are constants after inlining, and become immediates.
impl Longs for Ymm {
    #[inline(always)]
    fn load_long_columns(simd: Avx2, bytes: &[u8], stride: usize) -> [Self; 4] {
        let start = bytes[..rows_len(4, stride)].as_ptr();
        let mut columns = [Self::splat64(simd, 0); 4];
        for (half, [even, odd]) in columns.as_chunks_mut().0.iter_mut().enumerate() {
            // SAFETY: the token proves AVX2. The furthest load ends at `3 * stride + 32`.
            unsafe {
                let (first, second) = (start.add(16 * half), start.add(stride + 16 * half));
                let a = _mm256_loadu2_m128i(first.add(2 * stride).cast(), first.cast());
                let b = _mm256_loadu2_m128i(second.add(2 * stride).cast(), second.cast());
                (even.0, odd.0) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            }
        }
        columns
    }

    intrinsics! {
        fn splat64(_simd: Avx2, value: u64) { _mm256_set1_epi64x(value.cast_signed()) }
        fn add64(self, other: Self) { _mm256_add_epi64(self.0, other.0) }
        fn shift_left64(self, bits: u32) { _mm256_sllv_epi64(self.0, self.constant64(bits.into()).0) }
        fn shift_right64(self, bits: u32) { _mm256_srlv_epi64(self.0, self.constant64(bits.into()).0) }
        fn mul(self, other: Self) { _mm256_mullo_epi32(self.0, other.0) }
    }
}

impl Words for Ymm {
    #[inline(always)]
    fn load_columns(simd: Avx2, bytes: &[u8], stride: usize) -> [Self; 8] {
        let start = bytes[..rows_len(8, stride)].as_ptr();
        let mut rows = [Self::splat(simd, 0); 8];
        for (i, row) in rows.iter_mut().enumerate() {
            let low = i % 4 * stride + i / 4 * 16;
            // SAFETY: the token proves AVX2. The further load ends at most at `7 * stride + 32`.
            row.0 = unsafe {
                _mm256_loadu2_m128i(start.add(low + 4 * stride).cast(), start.add(low).cast())
            };
        }
        transpose_quarters(rows)
    }

    #[inline(always)]
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], stride: usize) {
        let rows = transpose_quarters(columns);
        for i in 0..4 {
            let [upper, lower] = rows[i].pair_halves(rows[i + 4]);
            upper.store(&mut bytes[i * stride..]);
            lower.store(&mut bytes[(i + 4) * stride..]);
        }
    }

    intrinsics! {
        fn splat(_simd: Avx2, word: u32) { _mm256_set1_epi32(word.cast_signed()) }
        fn opaque(self) { opaque(self.0) }
        fn add(self, other: Self) { _mm256_add_epi32(self.0, other.0) }
        fn shift_right(self, bits: u32) { _mm256_srlv_epi32(self.0, self.constant(bits).0) }
        fn rotate_right(self, bits: u32) {
            if bits.is_multiple_of(8) {
                // The mask is opaque, or the compiler moves the shuffle across xors and emits it twice.
                let within = self.constant(0x03020100u32.rotate_right(bits));
                let starts = _mm256_setr_epi32(0, 4, 8, 12, 0, 4, 8, 12);
                let order = Self(starts).mul(self.constant(0x01010101)).add(within);
                _mm256_shuffle_epi8(self.0, order.opaque().0)
            } else {
                _mm256_or_si256(self.shift_right(bits).0, self.shift_left(32 - bits).0)
            }
        }
    }
}

/// The length of `count` rows of 32 bytes that start `stride` apart; too long for any slice if that
/// overflows.
#[inline(always)]
pub(super) fn rows_len(count: usize, stride: usize) -> usize {
    stride.saturating_mul(count - 1).saturating_add(32)
}

/// Transposes each 4 by 4 quarter of an 8 by 8 matrix of words in place.
#[inline(always)]
fn transpose_quarters(mut rows: [Ymm; 8]) -> [Ymm; 8] {
    for [a, b, c, d] in rows.as_chunks_mut().0 {
        // SAFETY: the registers prove AVX2.
        unsafe {
            let (ab_low, ab_high) =
                (_mm256_unpacklo_epi32(a.0, b.0), _mm256_unpackhi_epi32(a.0, b.0));
            let (cd_low, cd_high) =
                (_mm256_unpacklo_epi32(c.0, d.0), _mm256_unpackhi_epi32(c.0, d.0));
            (a.0, b.0) =
                (_mm256_unpacklo_epi64(ab_low, cd_low), _mm256_unpackhi_epi64(ab_low, cd_low));
            (c.0, d.0) =
                (_mm256_unpacklo_epi64(ab_high, cd_high), _mm256_unpackhi_epi64(ab_high, cd_high));
        }
    }
    rows
}

impl Ymm {
    /// The lower halves of both registers, then the upper.
    #[inline(always)]
    fn pair_halves(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                Self(_mm256_permute2x128_si256::<0x20>(self.0, other.0)),
                Self(_mm256_permute2x128_si256::<0x31>(self.0, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn doubles(self) -> __m256d {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_castsi256_pd(self.0) }
    }
}

impl Register for Ymm {
    type Part = Self;

    #[inline(always)]
    fn part(&mut self, _: usize) -> &mut Self {
        self
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            Self(_mm256_unpacklo_epi32(self.0, other.0))
                .pair_halves(Self(_mm256_unpackhi_epi32(self.0, other.0)))
        }
    }

    #[inline(always)]
    fn interleave64(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            Self(_mm256_unpacklo_epi64(self.0, other.0))
                .pair_halves(Self(_mm256_unpackhi_epi64(self.0, other.0)))
        }
    }

    intrinsics! {
        fn sub(self, other: Self) { _mm256_sub_epi32(self.0, other.0) }
        fn min(self, other: Self) { _mm256_min_epu32(self.0, other.0) }
        fn shift_left(self, bits: u32) { _mm256_sllv_epi32(self.0, self.constant(bits).0) }

        fn sub64(self, other: Self) { _mm256_sub_epi64(self.0, other.0) }
        fn mul64(self, other: Self) { _mm256_mul_epu32(self.0, other.0) }
        fn mul_signed64(self, other: Self) { _mm256_mul_epi32(self.0, other.0) }
        fn greater_signed64(self, other: Self) { _mm256_cmpgt_epi64(self.0, other.0) }
        fn high64(self) { _mm256_shuffle_epi32::<0b11_11_01_01>(self.0) }
        fn low64(self) { _mm256_shuffle_epi32::<0b10_10_00_00>(self.0) }
        fn blend64(self, high: Self) { _mm256_blend_epi32::<0b1010_1010>(self.0, high.0) }

        fn add_f64(self, other: Self) { _mm256_castpd_si256(_mm256_add_pd(self.doubles(), other.doubles())) }
        fn sub_f64(self, other: Self) { _mm256_castpd_si256(_mm256_sub_pd(self.doubles(), other.doubles())) }
        fn mul_f64(self, other: Self) { _mm256_castpd_si256(_mm256_mul_pd(self.doubles(), other.doubles())) }
        fn mul_add_f64(self, other: Self, addend: Self) {
            _mm256_castpd_si256(_mm256_fmadd_pd(self.doubles(), other.doubles(), addend.doubles()))
        }
    }
}

impl Register256 for Ymm {
    intrinsics! {
        fn previous_long(self, before: Self) {
            _mm256_alignr_epi8::<8>(self.0, Self(_mm256_permute2x128_si256::<0x21>(before.opaque().0, self.0)).opaque().0)
        }
        fn next_in_four(self) { _mm256_shuffle_epi32::<0b00_11_10_01>(self.0) }
        fn swap_pairs(self) { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) }
        // If both operands are visibly one register, the compiler picks `vpermq`, half as fast on AMD.
        fn swap_fours(self) { _mm256_permute2x128_si256::<0x21>(self.0, self.opaque().0) }
    }
}

/// Hides a value from the optimiser, at no cost.
#[target_feature(enable = "avx2")]
#[inline]
fn opaque(mut value: __m256i) -> __m256i {
    // SAFETY: there are no instructions.
    unsafe {
        core::arch::asm!("/* {} */", inout(ymm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}
