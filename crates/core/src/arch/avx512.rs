//! AVX-512F, with IFMA for 52-bit products and VBMI for byte lookup tables.
//!
//! An [`Avx512`] comes only from [`Avx512::detect`], and a [`Zmm`] only from an `Avx512` or another
//! `Zmm`, so holding either proves that the CPU has AVX-512F. Only [`Ifma`] needs more.

use core::arch::x86_64::*;

use super::avx2::{Avx2, align_stack, rows_len};
use super::cpuid::{self, Feature};
use super::{Bits, InstructionSet, Longs, Pair, Register, Register512, Words};

/// The AVX-512F token. It contains an AVX2 token, for work too small to fill 512-bit registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    #[inline]
    pub fn detect() -> Option<Self> {
        Avx2::detect().filter(|_| cpuid::has(Feature::Avx512)).map(Self)
    }

    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.0
    }

    #[inline]
    pub fn ifma(self) -> Option<Ifma> {
        cpuid::has(Feature::Ifma).then_some(Ifma(self))
    }
}

#[target_feature(enable = "avx512f")]
fn run_avx512<T>(work: impl FnOnce() -> T) -> T {
    align_stack::<__m512i>();
    work()
}

impl InstructionSet for Avx512 {
    type Words = Zmm;
    type Longs = Zmm;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves AVX-512F.
        unsafe { run_avx512(work) }
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], offset: usize) {
        self.0.prefetch(bytes, offset);
    }

    #[inline(always)]
    fn prefetch_for_later(self, address: *const u8) {
        self.0.prefetch_for_later(address);
    }
}

/// Proves that the CPU has IFMA, VBMI and BW. Comes only from [`Avx512::ifma`].
#[derive(Clone, Copy)]
pub(crate) struct Ifma(Avx512);

impl Ifma {
    #[inline(always)]
    pub fn avx512(self) -> Avx512 {
        self.0
    }

    /// As [`InstructionSet::run`], with these instructions too.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves each of that function's features.
        unsafe { run_ifma(work) }
    }

    /// Multiplies the low 52 bits of each 64-bit lane of `a` and `b`. Adds the product's lower 52
    /// bits to `low`, and its upper 52 to `high`.
    #[inline(always)]
    pub fn multiply_add52(self, [low, high]: [Zmm; 2], a: Zmm, b: Zmm) -> [Zmm; 2] {
        [low.plus_low52(self, a, b), high.plus_high52(self, a, b)]
    }

    /// Replaces each byte `b` with `table[b]`. The whole table is read, whatever the bytes are.
    #[inline(always)]
    pub fn look_up(self, table: &[u8; 256], Zmm(bytes, simd): Zmm) -> Zmm {
        let Pair(lower, upper) = Pair::<Pair<Zmm>>::load(simd, table);
        // SAFETY: `self` proves VBMI and BW.
        unsafe {
            let lower = _mm512_permutex2var_epi8(lower.0.0, bytes, lower.1.0);
            let upper = _mm512_permutex2var_epi8(upper.0.0, bytes, upper.1.0);
            Zmm(_mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), lower, upper), simd)
        }
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512ifma,avx512vbmi")]
fn run_ifma<T>(work: impl FnOnce() -> T) -> T {
    align_stack::<__m512i>();
    work()
}

#[derive(Clone, Copy)]
pub(crate) struct Zmm(__m512i, Avx512);

/// Defines methods whose bodies are intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $method:ident($self:ident $($parameters:tt)*) $body:block)*) => {$(
        #[inline(always)]
        fn $method($self $($parameters)*) -> Self {
            // SAFETY: `self` proves AVX-512F, and no memory is touched.
            Self(unsafe { $body }, $self.1)
        }
    )*};
}

impl Bits for Zmm {
    type Simd = Avx512;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        self.1
    }

    #[inline(always)]
    fn load(simd: Avx512, bytes: &[u8]) -> Self {
        // SAFETY: the token proves AVX-512F, and the slice has the 64 bytes.
        Self(unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) }, simd)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512F, and the slice has the 64 bytes.
        unsafe { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0) }
    }

    intrinsics! {
        fn xor(self, other: Self) { _mm512_xor_si512(self.0, other.0) }
        fn and(self, other: Self) { _mm512_and_si512(self.0, other.0) }
        fn not_and(self, other: Self) { _mm512_andnot_si512(self.0, other.0) }
    }
}

// Shift counts are constants after inlining, and become immediates.
impl Longs for Zmm {
    #[inline(always)]
    fn splat64(simd: Avx512, value: u64) -> Self {
        // SAFETY: the token proves AVX-512F.
        Self(unsafe { _mm512_set1_epi64(value.cast_signed()) }, simd)
    }

    #[inline(always)]
    fn load_long_columns(simd: Avx512, bytes: &[u8], stride: usize) -> [Self; 4] {
        let start = bytes[..rows_len(8, stride)].as_ptr();
        let mut rows = [Self::splat64(simd, 0).0; 4];
        // SAFETY: the token proves AVX-512F. The furthest load ends at `7 * stride + 32`.
        unsafe {
            for (rows, upper) in rows.iter_mut().zip([0, 1, 4, 5]) {
                let lower = _mm256_loadu_si256(start.add((upper + 2) * stride).cast());
                let upper = _mm256_loadu_si256(start.add(upper * stride).cast());
                *rows = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(upper), lower);
            }
            let [a, b, c, d] = rows;
            let even = (_mm512_unpacklo_epi64(a, b), _mm512_unpacklo_epi64(c, d));
            let odd = (_mm512_unpackhi_epi64(a, b), _mm512_unpackhi_epi64(c, d));
            [
                Self(_mm512_shuffle_i64x2::<0b10_00_10_00>(even.0, even.1), simd),
                Self(_mm512_shuffle_i64x2::<0b10_00_10_00>(odd.0, odd.1), simd),
                Self(_mm512_shuffle_i64x2::<0b11_01_11_01>(even.0, even.1), simd),
                Self(_mm512_shuffle_i64x2::<0b11_01_11_01>(odd.0, odd.1), simd),
            ]
        }
    }

    intrinsics! {
        fn add64(self, other: Self) { _mm512_add_epi64(self.0, other.0) }
        fn shift_left64(self, bits: u32) { _mm512_sllv_epi64(self.0, self.constant64(bits.into()).0) }
        fn shift_right64(self, bits: u32) { _mm512_srlv_epi64(self.0, self.constant64(bits.into()).0) }
        fn rotate_left64(self, bits: u32) { _mm512_rolv_epi64(self.0, self.constant64(bits.into()).0) }
        fn mul(self, other: Self) { _mm512_mullo_epi32(self.0, other.0) }
    }
}

// During a transposition, register `i` holds rows `upper_row(i)` and `upper_row(i) + 4`.
impl Words for Zmm {
    #[inline(always)]
    fn splat(simd: Avx512, word: u32) -> Self {
        // SAFETY: the token proves AVX-512F.
        Self(unsafe { _mm512_set1_epi32(word.cast_signed()) }, simd)
    }

    #[inline(always)]
    fn load_columns(simd: Avx512, bytes: &[u8], stride: usize) -> [Self; 8] {
        let start = bytes[..rows_len(16, stride)].as_ptr();
        let mut rows = [Self::splat(simd, 0); 8];
        for (i, rows) in rows.iter_mut().enumerate() {
            // SAFETY: the token proves AVX-512F. The further load ends at most at `15 * stride + 32`.
            rows.0 = unsafe {
                let upper = _mm256_loadu_si256(start.add(upper_row(i) * stride).cast());
                let lower = _mm256_loadu_si256(start.add((upper_row(i) + 4) * stride).cast());
                _mm512_inserti64x4::<1>(_mm512_castsi256_si512(upper), lower)
            };
        }
        let mut columns = transpose_fours(rows);
        for j in 0..4 {
            let (a, b) = (columns[j].0, columns[j + 4].0);
            // SAFETY: the token proves AVX-512F.
            unsafe {
                columns[j].0 = _mm512_shuffle_i32x4::<0b10_00_10_00>(a, b);
                columns[j + 4].0 = _mm512_shuffle_i32x4::<0b11_01_11_01>(a, b);
            }
        }
        columns
    }

    #[inline(always)]
    fn store_columns(mut columns: [Self; 8], bytes: &mut [u8], stride: usize) {
        let start = bytes[..rows_len(16, stride)].as_mut_ptr();
        for j in 0..4 {
            let (a, b) = (columns[j].0, columns[j + 4].0);
            // SAFETY: the registers prove AVX-512F.
            unsafe {
                let first = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
                let second = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
                columns[j].0 = _mm512_permutex2var_epi64(a, first, b);
                columns[j + 4].0 = _mm512_permutex2var_epi64(a, second, b);
            }
        }
        let rows = transpose_fours(columns);
        for i in 0..8 {
            // SAFETY: as in `load_columns`.
            unsafe {
                let upper = _mm512_castsi512_si256(rows[i].0);
                let lower = _mm512_extracti64x4_epi64::<1>(rows[i].0);
                _mm256_storeu_si256(start.add(upper_row(i) * stride).cast(), upper);
                _mm256_storeu_si256(start.add((upper_row(i) + 4) * stride).cast(), lower);
            }
        }
    }

    intrinsics! {
        fn opaque(self) { opaque(self.0) }
        fn add(self, other: Self) { _mm512_add_epi32(self.0, other.0) }
        fn shift_right(self, bits: u32) { _mm512_srlv_epi32(self.0, self.constant(bits).0) }
        fn rotate_right(self, bits: u32) { _mm512_rorv_epi32(self.0, self.constant(bits).0) }
    }
}

#[inline(always)]
fn upper_row(register: usize) -> usize {
    register % 4 + register / 4 * 8
}

/// Transposes each 4 by 4 block of an 8 by 16 matrix of words in place.
#[inline(always)]
fn transpose_fours(mut rows: [Zmm; 8]) -> [Zmm; 8] {
    for [a, b, c, d] in rows.as_chunks_mut().0 {
        // SAFETY: the registers prove AVX-512F.
        unsafe {
            let (ab_low, ab_high) =
                (_mm512_unpacklo_epi32(a.0, b.0), _mm512_unpackhi_epi32(a.0, b.0));
            let (cd_low, cd_high) =
                (_mm512_unpacklo_epi32(c.0, d.0), _mm512_unpackhi_epi32(c.0, d.0));
            (a.0, b.0) =
                (_mm512_unpacklo_epi64(ab_low, cd_low), _mm512_unpackhi_epi64(ab_low, cd_low));
            (c.0, d.0) =
                (_mm512_unpacklo_epi64(ab_high, cd_high), _mm512_unpackhi_epi64(ab_high, cd_high));
        }
    }
    rows
}

impl Register512 for Zmm {
    intrinsics! {
        fn keep_order(self) { _mm512_castpd_si512(keep_order(self.doubles())) }
        fn mul_add_nearest(self, other: Self, addend: Self) {
            const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
            _mm512_castpd_si512(_mm512_fmadd_round_pd::<NEAREST>(self.doubles(), other.doubles(), addend.doubles()))
        }
        fn shift_right_signed64(self, bits: u32) { _mm512_srav_epi64(self.0, self.constant64(bits.into()).0) }
        fn choose64(self, choices: &[u64; 2]) {
            let choices = _mm512_broadcast_i32x4(_mm_set_epi64x(choices[1] as i64, choices[0] as i64));
            _mm512_castpd_si512(_mm512_permutevar_pd(_mm512_castsi512_pd(choices), self.0))
        }
    }

    #[inline(always)]
    fn plus_low52(self, _: Ifma, a: Self, b: Self) -> Self {
        // SAFETY: the token proves IFMA.
        Self(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) }, self.1)
    }

    #[inline(always)]
    fn plus_high52(self, _: Ifma, a: Self, b: Self) -> Self {
        // SAFETY: the token proves IFMA.
        Self(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) }, self.1)
    }
}

impl Zmm {
    #[inline(always)]
    fn doubles(self) -> __m512d {
        // SAFETY: `self` proves AVX-512F.
        unsafe { _mm512_castsi512_pd(self.0) }
    }
}

impl Register for Zmm {
    type Part = Self;
    const FLIP: u64 = 0;

    #[inline(always)]
    fn part(&mut self, _: usize) -> &mut Self {
        self
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512F.
        unsafe {
            let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let second = _mm512_add_epi32(first, self.constant(8).0);
            [
                Self(_mm512_permutex2var_epi32(self.0, first, other.0), self.1),
                Self(_mm512_permutex2var_epi32(self.0, second, other.0), self.1),
            ]
        }
    }

    #[inline(always)]
    fn interleave64(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX-512F.
        unsafe {
            let first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
            let second = _mm512_add_epi64(first, self.constant64(4).0);
            [
                Self(_mm512_permutex2var_epi64(self.0, first, other.0), self.1),
                Self(_mm512_permutex2var_epi64(self.0, second, other.0), self.1),
            ]
        }
    }

    intrinsics! {
        fn sub(self, other: Self) { _mm512_sub_epi32(self.0, other.0) }
        fn min(self, other: Self) { _mm512_min_epu32(self.0, other.0) }
        fn shift_left(self, bits: u32) { _mm512_sllv_epi32(self.0, self.constant(bits).0) }

        fn sub64(self, other: Self) { _mm512_sub_epi64(self.0, other.0) }
        fn mul64(self, other: Self) { _mm512_mul_epu32(self.0, other.0) }
        fn mul_signed64(self, other: Self) { mul_signed64(self.0, other.0) }
        fn greater_signed64(self, other: Self) {
            _mm512_maskz_set1_epi64(_mm512_cmpgt_epi64_mask(self.0, other.0), -1)
        }
        fn greater_flipped64(self, other: Self) {
            _mm512_maskz_set1_epi64(_mm512_cmpgt_epu64_mask(self.0, other.0), -1)
        }
        fn high64(self) { _mm512_shuffle_epi32::<0b11_11_01_01>(self.0) }
        fn low64(self) { _mm512_shuffle_epi32::<0b10_10_00_00>(self.0) }
        fn high_words64(self, other: Self) { _mm512_mask_shuffle_epi32::<0b11_11_01_01>(other.0, even_words(), self.0) }
        fn blend64(self, high: Self) { _mm512_mask_blend_epi32(0xaaaa, self.0, high.0) }

        fn add_f64(self, other: Self) { _mm512_castpd_si512(_mm512_add_pd(self.doubles(), other.doubles())) }
        fn sub_f64(self, other: Self) { _mm512_castpd_si512(_mm512_sub_pd(self.doubles(), other.doubles())) }
        fn mul_f64(self, other: Self) { _mm512_castpd_si512(_mm512_mul_pd(self.doubles(), other.doubles())) }
        fn mul_add_f64(self, other: Self, addend: Self) {
            _mm512_castpd_si512(_mm512_fmadd_pd(self.doubles(), other.doubles(), addend.doubles()))
        }
    }
}

/// Moves between lanes, for kernels that spread one element or one state over a register.
impl Ifma {
    /// Fills the lower half of a register, and zeroes the upper.
    #[inline(always)]
    pub fn load_half(self, longs: &[u64; 4]) -> Zmm {
        // SAFETY: `self` proves AVX-512F, and the array has the 32 bytes.
        Zmm(unsafe { _mm512_zextsi256_si512(_mm256_loadu_si256(longs.as_ptr().cast())) }, self.0)
    }

    /// Byte `i` of the result is byte `sources[i] % 64` of `bytes`.
    #[inline(always)]
    pub fn permute_bytes(self, bytes: Zmm, sources: &[u8; 64]) -> Zmm {
        // SAFETY: `self` proves VBMI.
        Zmm(unsafe { _mm512_permutexvar_epi8(Zmm::load(self.0, sources).0, bytes.0) }, self.0)
    }
}

impl Zmm {
    /// 64-bit lane `i` of the result is lane `sources[i] % 8`.
    #[inline(always)]
    pub fn shuffle64(self, sources: &[u64; 8]) -> Self {
        let sources = Self::load(self.1, super::cast::bytes(sources));
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_permutexvar_epi64(sources.0, self.0) }, self.1)
    }

    /// Copies one 64-bit lane to all eight.
    #[inline(always)]
    pub fn spread_lane(self, lane: usize) -> Self {
        // For a known lane other than 0, the compiler would emit two shuffles.
        let index = self.constant64(lane as u64);
        let index = if lane == 0 { index } else { index.opaque() };
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_permutexvar_epi64(index.0, self.0) }, self.1)
    }

    /// Shifts each 64-bit lane by the same lane of `bits`.
    #[inline(always)]
    pub fn shift_each_right64(self, bits: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_srlv_epi64(self.0, bits.0) }, self.1)
    }
}

/// Hides a value from the optimiser, at no cost.
#[target_feature(enable = "avx512f")]
#[inline]
fn opaque(mut value: __m512i) -> __m512i {
    // SAFETY: there are no instructions.
    unsafe {
        core::arch::asm!("/* {} */", inout(zmm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

#[target_feature(enable = "avx512f")]
#[inline]
fn keep_order(mut value: __m512d) -> __m512d {
    // SAFETY: there are no instructions.
    unsafe {
        core::arch::asm!("/* {} */", inout(zmm_reg) value, options(nomem, nostack, preserves_flags))
    };
    value
}

/// Inline assembly, because with the intrinsic the compiler emits two needless shifts of one operand.
#[target_feature(enable = "avx512f")]
#[inline]
fn mul_signed64(a: __m512i, b: __m512i) -> __m512i {
    let product;
    // SAFETY: the instruction is in AVX-512F, and touches only these registers.
    unsafe {
        core::arch::asm!(
            "vpmuldq {}, {}, {}",
            lateout(zmm_reg) product, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags)
        )
    };
    product
}

/// Selects the even words. If the compiler could see that, it would replace a masked shuffle by one across
/// lanes, which takes twice as long.
#[inline(always)]
fn even_words() -> __mmask16 {
    let mut mask = 0x5555u32;
    // SAFETY: there are no instructions.
    unsafe {
        core::arch::asm!("/* {:e} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags))
    };
    mask as __mmask16
}
