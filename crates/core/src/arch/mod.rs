//! Wrappers for each instruction set: SIMD registers, inline assembly and CPU feature detection.
//!
//! This folder holds all of the crate's `unsafe`, and no algorithm. Each instruction set has a token
//! that only a successful check of the CPU can make, and its registers can be made only from that
//! token. So every function that the rest of the crate sees is safe.

#![allow(unsafe_code)]

#[cfg(adx)]
mod adx;
mod arena;
#[cfg(x86_vectors)]
mod avx2;
#[cfg(x86_vectors)]
mod avx512;
#[cfg(feature = "binary")]
pub(crate) mod carryless;
pub(crate) mod cast;
#[cfg(x86_vectors)]
mod cpuid;
mod grid;
#[cfg(neon)]
mod neon;
mod pair;
mod portable;
mod register;
#[cfg(any(neon, simd128))]
mod register128;
#[cfg(x86_vectors)]
mod register512;
#[cfg(rv32im)]
pub(crate) mod riscv;
#[cfg(has_umaal)]
pub(crate) mod umaal;
mod vector;
#[cfg(simd128)]
mod wasm;

#[cfg(adx)]
pub(crate) use self::adx::{Adx, borrowing_sub, carrying_add};
pub(crate) use self::arena::Arena;
pub(crate) use self::grid::{Grid, GridMut};
#[cfg(neon)]
pub(crate) use self::neon::{Neon, Qreg};
pub(crate) use self::pair::Pair;
pub(crate) use self::portable::Portable;
pub(crate) use self::register::{Register, Register256};
#[cfg(any(neon, simd128))]
pub(crate) use self::register128::Register128;
pub(crate) use self::vector::{Bits, Longs, Words, inlined, unroll};
#[cfg(simd128)]
pub(crate) use self::wasm::{Simd128, V128};
#[cfg(x86_vectors)]
pub(crate) use self::{
    avx2::{Avx2, Ymm},
    avx512::{Avx512, Ifma, Zmm},
    register512::Register512,
};

/// The most 32-bit lanes that any instruction set of this target has. Batches are cut into groups of
/// this many states.
pub(crate) const GROUP: usize = if cfg!(x86_vectors) {
    16
} else if cfg!(vectors) {
    8
} else {
    1
};

/// An instruction set. A value of the type proves that the CPU has it.
pub(crate) trait InstructionSet: Copy {
    type Words: Words<Simd = Self>;
    type Longs: Longs<Simd = Self>;

    /// Calls `work` from a function that is compiled with this instruction set's target features.
    ///
    /// SIMD code is fast only if it is inlined into that function. So `work` and everything that it calls
    /// must be `#[inline(always)]`, and use plain loops: no further closures, and no `array::map`.
    ///
    /// The function is never inlined, even if it enables no feature, so that a caller that chooses
    /// among several kernels does not reserve stack for all of them.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Hints that `bytes[offset]` will be read soon. The offset may be out of range.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _offset: usize) {}

    /// Hints that any address will be used after some thousands of cycles, so that its line belongs in
    /// the second-level cache.
    #[inline(always)]
    fn prefetch_for_later(self, _address: *const u8) {}
}
