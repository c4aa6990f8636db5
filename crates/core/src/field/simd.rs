//! Maps each small field and instruction set to the type that implements its SIMD lanes.

use super::Field;
use super::butterfly::{Butterflies, Reduced};
use super::goldilocks::{self, Goldilocks};
use super::lanes::{Load, WordLanes};
use super::mersenne31::{self, Mersenne31};
use super::monty31::{self, Monty31, Prime31};
use super::vector::{OneLane, Vector};
use crate::arch::{self, InstructionSet};

/// An instruction set, with the lanes of each small field.
pub(crate) trait Simd: InstructionSet {
    type Monty31<P: Prime31>: WordLanes<Field = Monty31<P>> + Load<Self>;
    type Mersenne31: WordLanes<Field = Mersenne31> + Load<Self>;
    type Goldilocks: WordLanes<Field = Goldilocks> + Load<Self>;
    type Vector31<P: Prime31>: Vector<Field = Monty31<P>, Token = Self>;
    type Vector64: Vector<Field = Goldilocks, Token = Self>;
    type Butterflies31<P: Prime31>: Butterflies<Field = Monty31<P>, Simd = Self>;
    type Butterflies64: Butterflies<Field = Goldilocks, Simd = Self>;
}

impl Simd for arch::Portable {
    type Monty31<P: Prime31> = monty31::Monty31Sum<P>;
    type Mersenne31 = mersenne31::Mersenne31Sum;
    type Goldilocks = goldilocks::GoldilocksSum;
    type Vector31<P: Prime31> = OneLane<Monty31<P>>;
    type Vector64 = OneLane<Goldilocks>;
    type Butterflies31<P: Prime31> = Reduced<Self::Vector31<P>>;
    type Butterflies64 = Reduced<Self::Vector64>;
}

#[cfg(x86_vectors)]
impl Simd for arch::Avx2 {
    type Monty31<P: Prime31> = monty31::PackedMonty31<arch::Pair<arch::Ymm>, P>;
    type Mersenne31 = mersenne31::PackedMersenne31<arch::Pair<arch::Ymm>>;
    type Goldilocks = goldilocks::PackedGoldilocks<arch::Pair<arch::Ymm>>;
    type Vector31<P: Prime31> = monty31::Vector31<arch::Ymm, P>;
    type Vector64 = goldilocks::Vector64<arch::Ymm>;
    type Butterflies31<P: Prime31> = monty31::Lazy31<arch::Ymm, P>;
    type Butterflies64 = goldilocks::Lazy64<arch::Ymm>;
}

#[cfg(x86_vectors)]
impl Simd for arch::Avx512 {
    type Monty31<P: Prime31> = monty31::PackedMonty31<arch::Zmm, P>;
    type Mersenne31 = mersenne31::PackedMersenne31<arch::Zmm>;
    type Goldilocks = goldilocks::PackedGoldilocks<arch::Pair<arch::Zmm>>;
    type Vector31<P: Prime31> = monty31::Vector31<arch::Zmm, P>;
    type Vector64 = goldilocks::Vector64<arch::Zmm>;
    type Butterflies31<P: Prime31> = monty31::Lazy31<arch::Zmm, P>;
    type Butterflies64 = goldilocks::Lazy64<arch::Zmm>;
}

#[cfg(neon)]
use arch::{Neon as Set128, Qreg as Vector128};
#[cfg(simd128)]
use arch::{Simd128 as Set128, V128 as Vector128};

#[cfg(any(neon, simd128))]
impl Simd for Set128 {
    type Monty31<P: Prime31> =
        super::word31::packed128::Packed128<monty31::PackedMonty31<arch::Pair<Vector128>, P>>;
    type Mersenne31 =
        super::word31::packed128::Packed128<mersenne31::PackedMersenne31<arch::Pair<Vector128>>>;
    type Goldilocks = goldilocks::packed128::Packed128<Vector128>;
    type Vector31<P: Prime31> = monty31::Vector31<arch::Pair<Vector128>, P, Self::Monty31<P>>;
    type Vector64 = goldilocks::Vector64<arch::Pair<Vector128>, Self::Goldilocks>;
    type Butterflies31<P: Prime31> = monty31::Lazy31<arch::Pair<Vector128>, P, Self::Monty31<P>>;
    #[cfg(neon)]
    type Butterflies64 = goldilocks::Lazy64<arch::Pair<Vector128>, Self::Goldilocks>;
    // WebAssembly has no fused multiply-add.
    #[cfg(simd128)]
    type Butterflies64 = Reduced<Self::Vector64>;
}

/// A field whose elements fit a machine word.
pub(crate) trait WordField: Field {
    type Lanes<S: Simd>: WordLanes<Field = Self> + Load<S>;
    #[cfg(x86_vectors)]
    type PreparedLanes: super::sbox_lanes::PreparedLanes<Field = Self>;
}

impl<P: Prime31> WordField for Monty31<P> {
    type Lanes<S: Simd> = S::Monty31<P>;
    #[cfg(x86_vectors)]
    type PreparedLanes = super::word31::ifma::Unreduced<arch::Pair<arch::Zmm>, Self>;
}

impl WordField for Mersenne31 {
    type Lanes<S: Simd> = S::Mersenne31;
    #[cfg(x86_vectors)]
    type PreparedLanes = super::word31::ifma::Unreduced<arch::Pair<arch::Zmm>, Self>;
}

impl WordField for Goldilocks {
    type Lanes<S: Simd> = S::Goldilocks;
    #[cfg(x86_vectors)]
    type PreparedLanes = goldilocks::fused::Fused<arch::Pair<arch::Zmm>>;
}
