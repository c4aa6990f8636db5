//! x86-64: GFNI or shuffles of nibbles for the matrices, and carry-less products of 128, 256 or 512 bits.

use core::arch::x86_64::*;
use core::mem::transmute;
use core::ops::{BitAnd, BitXor};
use std::arch::is_x86_feature_detected as has;

use super::{Carryless, intrinsics, nibble_tables};
use crate::arch::avx2::align_stack;
use crate::arch::{Avx2, Avx512, inlined};

/// Intel since Ice Lake, where it has AVX-512, and AMD since Zen 4.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Gfni512(__m512i);

/// Intel's other CPUs since Alder Lake.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Gfni256(__m256i);

/// Zen 3.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Vpclmul(__m256i);

/// Any other CPU with AVX2.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Pclmul(__m256i);

// `seastack_without` lets one machine time the kernels of older CPUs.
fn has_pclmul() -> bool {
    Avx2::detect().is_some() && has!("pclmulqdq")
}

fn has_vpclmul() -> bool {
    has_pclmul() && has!("vpclmulqdq") && !cfg!(seastack_without = "vpclmulqdq")
}

fn has_gfni() -> bool {
    has_vpclmul() && has!("gfni") && !cfg!(seastack_without = "gfni")
}

/// GFNI reads the mask of output bit `i` from byte `7 - i`.
fn gfni_matrix(mut bits: u64) -> u64 {
    let steps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    for (distance, mask) in steps {
        let swapped = (bits ^ bits >> distance) & mask;
        bits ^= swapped ^ swapped << distance;
    }
    bits.swap_bytes()
}

macro_rules! operators {
    ($($vector:ty: $xor:ident, $and:ident;)*) => {$(
        impl BitXor for $vector {
            type Output = Self;
            intrinsics! { fn bitxor(self, other: Self) -> Self { Self($xor(self.0, other.0)) } }
        }

        impl BitAnd for $vector {
            type Output = Self;
            intrinsics! { fn bitand(self, other: Self) -> Self { Self($and(self.0, other.0)) } }
        }
    )*};
}

operators! {
    Gfni512: _mm512_xor_si512, _mm512_and_si512;
    Gfni256: _mm256_xor_si256, _mm256_and_si256;
    Vpclmul: _mm256_xor_si256, _mm256_and_si256;
    Pclmul: _mm256_xor_si256, _mm256_and_si256;
}

macro_rules! enter_with {
    ($features:literal) => {
        #[inline]
        unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = $features)]
            fn run_carryless<T>(work: impl FnOnce() -> T) -> T {
                align_stack::<__m512i>();
                work()
            }
            // SAFETY: the caller has checked for these features.
            unsafe { run_carryless(work) }
        }
    };
}

// SAFETY: it is a register of 64 bytes. Byte shuffles need BW, and all else F, GFNI or VPCLMULQDQ.
unsafe impl Carryless for Gfni512 {
    const NAME: &str = "avx512-gfni";
    const SUMS: usize = 16;

    type Matrix = u64;
    type Operand = Self;

    enter_with!("avx512f,avx512bw,gfni,vpclmulqdq");

    inlined! {
        fn is_supported() -> bool { has_gfni() && Avx512::detect().is_some() && has!("avx512bw") }
        fn matrix(columns: u64) -> u64 { gfni_matrix(columns) }
        fn operand(self) -> Self { self }
    }

    intrinsics! {
        fn apply(bytes: Self, matrix: &u64) -> Self {
            Self(_mm512_gf2p8affine_epi64_epi8::<0>(bytes.0, _mm512_set1_epi64(*matrix as i64)))
        }
        fn multiply_low(self, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<0x00>(self.0, other.0)) }
        fn multiply_high(self, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<0x11>(self.0, other.0)) }
        fn swap_halves(self) -> Self { Self(_mm512_shuffle_epi32::<0x4e>(self.0)) }
        fn raise_low(self) -> Self { Self(_mm512_bslli_epi128::<8>(self.0)) }
        fn shift_left64(self, bits: u32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn shift_right64(self, bits: u32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn interleave_bytes(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }
        fn unzip(self, other: Self) -> [Self; 2] {
            [Self(_mm512_shuffle_i64x2::<0x88>(self.0, other.0)), Self(_mm512_shuffle_i64x2::<0xdd>(self.0, other.0))]
        }
    }
}

/// What needs only AVX2, and the products by `$multiply`.
macro_rules! avx2_methods {
    ($multiply:ident) => {
        intrinsics! {
            fn multiply_low(self, other: Self) -> Self { Self($multiply::<0x00>(self.0, other.0)) }
            fn multiply_high(self, other: Self) -> Self { Self($multiply::<0x11>(self.0, other.0)) }
            fn swap_halves(self) -> Self { Self(_mm256_shuffle_epi32::<0x4e>(self.0)) }
            fn raise_low(self) -> Self { Self(_mm256_bslli_epi128::<8>(self.0)) }
            fn shift_left64(self, bits: u32) -> Self { Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
            fn shift_right64(self, bits: u32) -> Self { Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
            fn interleave_bytes(self, other: Self) -> [Self; 2] {
                [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
            }
            fn unzip(self, other: Self) -> [Self; 2] {
                [Self(_mm256_permute2x128_si256::<0x20>(self.0, other.0)), Self(_mm256_permute2x128_si256::<0x31>(self.0, other.0))]
            }
        }
    };
}

/// Matrices as tables of nibbles, which are read whole.
macro_rules! shuffled_matrices {
    () => {
        type Matrix = [u64; 4];
        type Operand = [Self; 2];

        inlined! { fn matrix(columns: u64) -> [u64; 4] { nibble_tables(columns) } }

        intrinsics! {
            fn operand(self) -> [Self; 2] {
                let mask = Self(_mm256_set1_epi8(15));
                [self & mask, self.shift_right64(4) & mask]
            }
            fn apply(nibbles: [Self; 2], tables: &[u64; 4]) -> Self {
                let [low, high] = transmute::<[u64; 4], [__m128i; 2]>(*tables);
                Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), nibbles[0].0))
                    ^ Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), nibbles[1].0))
            }
        }
    };
}

// SAFETY: it is a register of 32 bytes, and needs AVX2, GFNI and VPCLMULQDQ.
unsafe impl Carryless for Gfni256 {
    const NAME: &str = "avx2-gfni";

    type Matrix = u64;
    type Operand = Self;

    enter_with!("avx2,gfni,vpclmulqdq");
    avx2_methods!(_mm256_clmulepi64_epi128);

    inlined! {
        fn is_supported() -> bool { has_gfni() }
        fn matrix(columns: u64) -> u64 { gfni_matrix(columns) }
        fn operand(self) -> Self { self }
    }

    intrinsics! {
        fn apply(bytes: Self, matrix: &u64) -> Self {
            Self(_mm256_gf2p8affine_epi64_epi8::<0>(bytes.0, _mm256_set1_epi64x(*matrix as i64)))
        }
    }
}

// SAFETY: it is a register of 32 bytes, and needs AVX2 and VPCLMULQDQ.
unsafe impl Carryless for Vpclmul {
    const NAME: &str = "avx2-vpclmul";

    shuffled_matrices!();
    enter_with!("avx2,vpclmulqdq");
    avx2_methods!(_mm256_clmulepi64_epi128);
    inlined! { fn is_supported() -> bool { has_vpclmul() } }
}

// SAFETY: it is a register of 32 bytes, and needs AVX2 and PCLMULQDQ.
unsafe impl Carryless for Pclmul {
    const NAME: &str = "avx2-pclmul";

    shuffled_matrices!();
    enter_with!("avx2,pclmulqdq");
    avx2_methods!(multiply_lane_by_lane);
    inlined! { fn is_supported() -> bool { has_pclmul() } }
}

/// # Safety
///
/// The CPU must have AVX2 and PCLMULQDQ.
#[inline(always)]
unsafe fn multiply_lane_by_lane<const HALVES: i32>(a: __m256i, b: __m256i) -> __m256i {
    // SAFETY: the caller vouches for the instructions, and the types are plain bytes of one size.
    unsafe {
        let [a, b] = transmute::<[__m256i; 2], [[__m128i; 2]; 2]>([a, b]);
        let low = _mm_clmulepi64_si128::<HALVES>(a[0], b[0]);
        _mm256_set_m128i(_mm_clmulepi64_si128::<HALVES>(a[1], b[1]), low)
    }
}
