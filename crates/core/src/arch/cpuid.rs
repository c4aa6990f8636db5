//! Run-time detection of the x86-64 features that the CPU and the OS support. The result is cached.

use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};
use core::sync::atomic::{AtomicU8, Ordering};

#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// With FMA.
    Avx2 = 1,
    /// With BMI2.
    Adx = 2,
    /// AVX-512F, and all of `Avx2`.
    Avx512 = 4,
    /// AVX-512 IFMA, VBMI and BW, and all of `Avx512`.
    Ifma = 8,
}

#[inline]
pub(super) fn has(feature: Feature) -> bool {
    const KNOWN: u8 = 1 << 7;
    static FEATURES: AtomicU8 = AtomicU8::new(0);
    let mut features = FEATURES.load(Ordering::Relaxed);
    if features == 0 {
        features = ask() | KNOWN;
        FEATURES.store(features, Ordering::Relaxed);
    }
    features & feature as u8 != 0
}

#[cold]
fn ask() -> u8 {
    // An SGX enclave may not run `cpuid`, and Miri cannot.
    let [avx2, adx, avx512, ifma] = if cfg!(any(target_env = "sgx", miri)) {
        [
            cfg!(all(target_feature = "avx2", target_feature = "fma")),
            cfg!(all(target_feature = "adx", target_feature = "bmi2")),
            cfg!(target_feature = "avx512f"),
            cfg!(all(target_feature = "avx512ifma", target_feature = "avx512vbmi")),
        ]
    } else {
        ask_cpu()
    };
    // Lets one machine test and time the kernels of older CPUs.
    let (avx512, ifma) =
        (avx512 && !cfg!(seastack_without = "avx512"), ifma && !cfg!(seastack_without = "ifma"));
    let found = [avx2, adx, avx2 && avx512, avx2 && avx512 && ifma];
    found.into_iter().rev().fold(0, |features, found| features << 1 | u8::from(found))
}

fn ask_cpu() -> [bool; 4] {
    const OSXSAVE: u32 = 1 << 27;
    const FMA_AVX_F16C: u32 = 1 << 12 | 1 << 28 | 1 << 29;
    const AVX2: u32 = 1 << 5;
    const BMI2_ADX: u32 = 1 << 8 | 1 << 19;
    const AVX512F: u32 = 1 << 16;
    const IFMA_BW: u32 = 1 << 21 | 1 << 30;
    const VBMI: u32 = 1 << 1;
    const YMM_SAVED: u32 = 0b110;
    const ZMM_SAVED: u32 = 0b1110_0000;

    let all = |register: u32, bits: u32| register & bits == bits;
    let basic = __cpuid(1).ecx;
    let seventh = (__cpuid(0).eax >= 7).then(|| __cpuid_count(7, 0));
    let (extended, further) = seventh.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
    // SAFETY: OSXSAVE says that the system has enabled `xgetbv`.
    let saved = if all(basic, OSXSAVE) { (unsafe { _xgetbv(0) }) as u32 } else { 0 };
    [
        all(basic, FMA_AVX_F16C) && all(extended, AVX2) && all(saved, YMM_SAVED),
        all(extended, BMI2_ADX),
        all(extended, AVX512F) && all(saved, ZMM_SAVED),
        all(extended, IFMA_BW) && all(further, VBMI),
    ]
}
