//! The choice of multiplier for the large fields.

#[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
use super::adx::Adx;
use super::backend::{Backend, Kind};
use super::drive::{Job, Routine};
use super::integer::Portable;
use super::scalar::Fp256Sum;
#[cfg(x86_vectors)]
use super::{
    avx2::Avx2,
    avx512::{Avx512, Ifma},
    packed::PackedFp256,
};
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::{neon::Neon, packed::PackedFp256};
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::{
    packed::PackedFp256,
    wasm::Simd128,
    wasm_large::{Lone, Two, Unrolled},
};
use crate::field::Fp256;
use crate::field::fp256::Prime256;

enum Choice {
    Portable,
    #[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
    Adx(Adx),
    #[cfg(x86_vectors)]
    Avx2(Avx2),
    #[cfg(x86_vectors)]
    Avx512(Avx512),
    #[cfg(x86_vectors)]
    Ifma(Ifma),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Lone,
}

impl Backend {
    /// What multiplies batches of the 256-bit fields: `ifma`, or the name of a back end. Only for tests.
    #[doc(hidden)]
    pub fn large_field_multiplier(self) -> &'static str {
        match self.choose(usize::MAX) {
            Choice::Portable => "portable",
            #[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
            Choice::Adx(_) => "adx",
            #[cfg(x86_vectors)]
            Choice::Avx2(_) => "avx2",
            #[cfg(x86_vectors)]
            Choice::Avx512(_) => "avx512",
            #[cfg(x86_vectors)]
            Choice::Ifma(_) => "ifma",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128 | Choice::Lone => "simd128",
        }
    }

    #[inline]
    fn choose(self, count: usize) -> Choice {
        match (self.0, count) {
            (Kind::Portable, _) => Choice::Portable,
            #[cfg(x86_vectors)]
            (Kind::Avx2(avx2), 3..) => Choice::Avx2(avx2),
            #[cfg(x86_vectors)]
            (Kind::Avx512(avx512), 3..) => match avx512.ifma() {
                Some(ifma) => Choice::Ifma(ifma),
                None if count > 4 => Choice::Avx512(avx512),
                None => Choice::Avx2(avx512.avx2()),
            },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            (Kind::Neon, 2..) => Choice::Neon,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (Kind::Simd128, 2..) => Choice::Simd128,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (Kind::Simd128, _) => Choice::Lone,
            #[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
            _ => Adx::detect().map_or(Choice::Portable, Choice::Adx),
            #[allow(unreachable_patterns, reason = "it depends on the target")]
            _ => Choice::Portable,
        }
    }

    /// Permutes `count` states of a large field, on the multiplier that suits them.
    pub(super) fn run_large<P: Prime256, R: Routine<Fp256<P>>>(
        self,
        count: usize,
        job: Job<'_, '_, Fp256<P>, R>,
    ) {
        match self.choose(count) {
            Choice::Portable => Portable.run(job.on::<_, Fp256Sum<_, P>>(Portable)),
            // With vector instructions on, the compiler would spoil the chains of carries.
            #[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
            Choice::Adx(adx) => Portable.run(job.on::<_, Fp256Sum<_, P>>(adx)),
            #[cfg(x86_vectors)]
            Choice::Avx2(avx2) => avx2.run(job.on::<_, PackedFp256<_, P, 9>>(avx2)),
            #[cfg(x86_vectors)]
            Choice::Avx512(avx512) => avx512.run(job.on::<_, PackedFp256<_, P, 9>>(avx512)),
            #[cfg(x86_vectors)]
            Choice::Ifma(ifma) => ifma.run(job.on::<_, PackedFp256<_, P, 5>>(ifma)),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => Neon.run(job.on::<_, PackedFp256<_, P, 9>>(Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128 => Simd128.run(job.on::<_, PackedFp256<_, P, 9>>(Unrolled(Two))),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Lone => Simd128.run(job.on::<_, PackedFp256<_, P, 9>>(Unrolled(Lone))),
        }
    }
}
