//! Chooses the multiplication code for the 256-bit fields.

#![allow(clippy::match_single_binding, reason = "some targets have only the last arm")]

use super::backend::Backend;
#[cfg(vectors)]
use super::backend::Kind;
use super::rounds::permute_in;
use super::{AnyWidthRounds, Columns};
#[cfg(neon)]
use crate::arch::Neon;
use crate::arch::{InstructionSet, Portable};
#[cfg(vectors)]
use crate::field::fp256::packed::PackedFp256;
use crate::field::fp256::scalar::Fp256Sum;
use crate::field::fp256::{Fp256, Prime256};
#[cfg(simd128)]
use crate::{
    arch::Simd128,
    field::fp256::wasm::{OneState, TwoStates, Unrolled},
};
#[cfg(adx)]
use {
    super::MAX_WIDTH,
    super::rounds::{SCRATCH, load, store},
    crate::arch::Adx,
    crate::field::fp256::{dot::AdxAndIfma, multiplier::Multiplier, scalar::Residue},
    crate::field::lanes::Lanes,
};

impl Backend {
    /// The name of the code that multiplies batches of 256-bit elements: `ifma` on AVX-512 with
    /// that extension, otherwise the back end's [`name`](Self::name).
    pub fn large_field_multiplier(self) -> &'static str {
        match self.0 {
            #[cfg(x86_vectors)]
            Kind::Avx512(avx512) if avx512.ifma().is_some() => "ifma",
            _ => self.name(),
        }
    }
}

/// Permutes states of a large field, on the multiplier that suits their number.
pub(super) fn run<P: Prime256>(
    rounds: &impl AnyWidthRounds<Fp256<P>>,
    states: &mut Columns<'_, Fp256<P>>,
) {
    macro_rules! run {
        ($instructions:expr, $multiplier:expr, $lanes:ty) => {
            $instructions.run(
                #[inline(always)]
                move || permute_in::<_, $lanes>($multiplier, rounds, states),
            )
        };
    }
    // A vector is faster than scalar code only if enough of its lanes are used.
    let kind = match (states.backend.0, states.count) {
        #[cfg(x86_vectors)]
        (Kind::Avx512(avx512), ..=4) if avx512.ifma().is_none() => Kind::Avx2(avx512.avx2()),
        (kind, _) => kind,
    };
    match (kind, states.count) {
        #[cfg(x86_vectors)]
        (Kind::Avx2(avx2), 3..) => run!(avx2, avx2, PackedFp256<_, P, 9>),
        #[cfg(x86_vectors)]
        (Kind::Avx512(avx512), 3..) => match avx512.ifma() {
            Some(ifma) => run!(ifma, ifma, PackedFp256<_, P, 5>),
            None => run!(avx512, avx512, PackedFp256<_, P, 9>),
        },
        #[cfg(neon)]
        (Kind::Neon, 2..) => run!(Neon, Neon, PackedFp256<_, P, 9>),
        #[cfg(simd128)]
        (Kind::Simd128, 2..) => run!(Simd128, Unrolled(TwoStates), PackedFp256<_, P, 9>),
        #[cfg(simd128)]
        (Kind::Simd128, _) => run!(Simd128, Unrolled(OneState), PackedFp256<_, P, 9>),
        _ => {
            #[cfg(adx)]
            if let Some(adx) = Adx::detect().filter(|_| !matches!(kind, Kind::Portable)) {
                return match states.backend.ifma() {
                    Some(ifma) => permute_scalars(AdxAndIfma(adx, ifma), rounds, states),
                    None => permute_scalars(adx, rounds, states),
                };
            }
            run!(Portable, Portable, Fp256Sum<_, P>)
        }
    }
}

/// As `permute_in`, but its buffers start as zeros, which are several times quicker to write.
///
/// It has no SIMD target features, with which the compiler would break the carry chains.
#[cfg(adx)]
#[inline(never)]
fn permute_scalars<M: Multiplier, P: Prime256>(
    multiplier: M,
    rounds: &impl AnyWidthRounds<Fp256<P>>,
    states: &mut Columns<'_, Fp256<P>>,
) {
    let zero = Residue::zero(multiplier);
    let state = &mut [Fp256Sum::widen(zero); MAX_WIDTH][..states.width()];
    let scratch = &mut [zero; SCRATCH];
    for lane in 0..states.count {
        load(multiplier, states, lane, state);
        rounds.apply(state, scratch, states.phases);
        store(state, states, lane);
    }
}
