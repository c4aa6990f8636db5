//! Arithmetic on many states at once, one in each lane of a vector.
//!
//! There are three layers. An instruction set supplies integer vectors ([`vector`]). Each field's
//! arithmetic is written once over those, as a [`Lanes`] type, and once more for plain integers
//! ([`scalar`]). Each permutation is written once over [`Lanes`].
//!
//! Vector code runs at speed only once it is inlined into the `#[target_feature]` function that
//! [`Backend::run`] calls. So everything below a [`Kernel`] is `#[inline(always)]`, and uses plain
//! loops: no closures, no `array::map`.

pub(crate) mod across;
#[cfg(all(x86_vectors, target_pointer_width = "64", not(seastack_limb32)))]
#[allow(unsafe_code)]
mod adx;
mod arithmetic;
#[cfg(x86_vectors)]
#[allow(unsafe_code)]
mod avx2;
#[cfg(x86_vectors)]
#[allow(unsafe_code)]
mod avx512;
mod backend;
#[allow(unsafe_code)]
pub(crate) mod cast;
pub(crate) mod circulant;
pub(crate) mod columns;
#[cfg(x86_vectors)]
#[allow(unsafe_code)]
mod cpuid;
pub(crate) mod drive;
pub(crate) mod integer;
mod large;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
mod neon;
#[cfg_attr(not(x86_vectors), allow(dead_code, unused_imports, reason = "no vectors"))]
mod packed;
#[cfg(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod quartet;
#[cfg(all(target_arch = "riscv32", target_feature = "m"))]
#[allow(unsafe_code)]
pub(crate) mod riscv;
#[cfg_attr(not(x86_vectors), allow(unused_imports, reason = "for ADX"))]
pub(crate) mod scalar;
#[cfg(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod split;
#[cfg(has_umaal)]
#[allow(unsafe_code)]
pub(crate) mod umaal;
pub(crate) mod vector;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[allow(unsafe_code)]
mod wasm;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm_large;
#[cfg(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod whole;

pub(crate) use self::arithmetic::{Lanes, Load, Multiplicand, WordLanes, max_weight};
pub use self::backend::{Backend, BackendError};
#[cfg(x86_vectors)]
pub(crate) use self::{
    avx512::{Avx512, Ifma, Zmm},
    packed::{Fused, Pair, Spilled},
};

use self::integer::Portable;
use crate::field::monty31::Prime31;
use crate::field::{Field, Goldilocks, Mersenne31, Monty31};

/// The most lanes that any back end of this target has. Batches are cut into groups of this size.
pub(crate) const GROUP: usize = if cfg!(x86_vectors) {
    16
} else if cfg!(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)) {
    8
} else {
    1
};

/// An instruction set. A value of the type proves that the CPU has it.
pub(crate) trait Simd: Copy {
    type Words: vector::Words<Simd = Self>;
    type Longs: vector::Longs<Simd = Self>;
    type Monty31<P: Prime31>: WordLanes<Field = Monty31<P>> + Load<Self>;
    type Mersenne31: WordLanes<Field = Mersenne31> + Load<Self>;
    type Goldilocks: WordLanes<Field = Goldilocks> + Load<Self>;

    /// Hints that `bytes[offset]` will be read soon. The offset may be out of range.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _offset: usize) {}
}

/// Work that can run on any instruction set.
pub(crate) trait Kernel {
    type Output;
    /// Whether registers of more than 256 bits can help. If not, no code is compiled for them.
    #[cfg_attr(not(x86_vectors), allow(dead_code, reason = "no such registers"))]
    const WIDE: bool = true;
    /// Must be `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// A field whose elements fit a machine word.
pub(crate) trait WordField: Field {
    type Lanes<S: Simd>: WordLanes<Field = Self> + Load<S>;
}

impl<P: Prime31> WordField for Monty31<P> {
    type Lanes<S: Simd> = S::Monty31<P>;
}

impl WordField for Mersenne31 {
    type Lanes<S: Simd> = S::Mersenne31;
}

impl WordField for Goldilocks {
    type Lanes<S: Simd> = S::Goldilocks;
}

impl Simd for Portable {
    type Words = u32;
    type Longs = u64;
    type Monty31<P: Prime31> = scalar::Monty31Sum<P>;
    type Mersenne31 = scalar::Mersenne31Sum;
    type Goldilocks = scalar::GoldilocksSum;
}

impl Portable {
    /// Out of line, so that a vector kernel's caller does not pay for this one's stack frame.
    #[inline(never)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}
