//! The kernels of a prover over binary fields, chosen at run time. `seastack-binary` has the protocol.
//!
//! All of them work on [`Line`]s, and give the same bytes on every CPU. A line is four elements of [`Gf128`], or one
//! bit from each of 512 *instances* of a circuit. Then instance `i` is bit `i / 4` of lane `i % 4`.
//!
//! A kernel panics if its slices do not have the lengths that it describes.

mod bits;
mod cantor;
mod code;
mod field;
mod grid;
mod tables;
mod words;

use core::fmt;
use std::sync::LazyLock;

pub use self::bits::Weights;
pub use self::cantor::{point, symbol_basis};
pub use self::code::{Code, Symbols};
pub use self::field::Gf128;
pub use self::grid::Grid;
pub use self::words::{Instruction, Machine, Operand, Operation};
#[doc(hidden)]
pub use crate::sha256::compress::{IV as SHA256_IV, ROUND_CONSTANTS as SHA256_ROUND_CONSTANTS};
#[doc(hidden)]
pub use crate::{
    blake3::compress::SCHEDULE as BLAKE3_SCHEDULE,
    keccak::permutation::{ROUND_CONSTANTS as KECCAK_ROUND_CONSTANTS, SOURCES as KECCAK_SOURCES},
};

pub use crate::arch::carryless::Line;
use crate::arch::carryless::{self, Unit};
use crate::arch::cast;
use crate::batch::Backend;

/// One set of kernels that this CPU supports.
#[derive(Clone, Copy)]
pub struct Kernels(Kind);

#[derive(Clone, Copy)]
enum Kind {
    Portable(Unit<carryless::Integers>),
    #[cfg(x86_vectors)]
    Pclmul(Unit<carryless::Pclmul>),
    #[cfg(x86_vectors)]
    Vpclmul(Unit<carryless::Vpclmul>),
    #[cfg(x86_vectors)]
    Gfni256(Unit<carryless::Gfni256>),
    #[cfg(x86_vectors)]
    Gfni512(Unit<carryless::Gfni512>),
    #[cfg(neon)]
    Pmull(Unit<carryless::Pmull>),
}

/// Evaluates `$body` with the kernels' [`Unit`], and with its instructions enabled.
macro_rules! dispatch {
    ($kernels:expr, |$unit:ident| $body:expr) => {{
        use $crate::binary::Kind;
        match $kernels.0 {
            Kind::Portable($unit) => dispatch!(@run $unit, $body),
            #[cfg(x86_vectors)]
            Kind::Pclmul($unit) => dispatch!(@run $unit, $body),
            #[cfg(x86_vectors)]
            Kind::Vpclmul($unit) => dispatch!(@run $unit, $body),
            #[cfg(x86_vectors)]
            Kind::Gfni256($unit) => dispatch!(@run $unit, $body),
            #[cfg(x86_vectors)]
            Kind::Gfni512($unit) => dispatch!(@run $unit, $body),
            #[cfg(neon)]
            Kind::Pmull($unit) => dispatch!(@run $unit, $body),
        }
    }};
    (@run $unit:ident, $body:expr) => {
        $unit.run(#[inline(always)] || $body)
    };
}

use dispatch;

impl Kernels {
    /// Every set that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Unit::detect().map(Kind::Portable),
            #[cfg(x86_vectors)]
            Unit::detect().map(Kind::Pclmul),
            #[cfg(x86_vectors)]
            Unit::detect().map(Kind::Vpclmul),
            #[cfg(x86_vectors)]
            Unit::detect().map(Kind::Gfni256),
            #[cfg(x86_vectors)]
            Unit::detect().map(Kind::Gfni512),
            #[cfg(neon)]
            Unit::detect().map(Kind::Pmull),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// The fastest set on this CPU.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Kernels> = LazyLock::new(|| Kernels::of(Backend::best()));
        *BEST
    }

    /// The fastest set whose registers are no wider than the back end's.
    pub fn of(backend: Backend) -> Self {
        let no_wider = |it: &Self| {
            Backend::available().position(|other| other == it.backend())
                <= Backend::available().position(|other| other == backend)
        };
        Self::available().filter(no_wider).last().expect("the portable kernels always fit")
    }

    /// The back end with the same registers, for hashing.
    pub fn backend(self) -> Backend {
        let found = Backend::available().find(|backend| self.name().starts_with(backend.name()));
        found.expect("a set is supported only if its back end is")
    }

    /// The name of its back end and of what it adds, such as `avx512-gfni`.
    pub fn name(self) -> &'static str {
        dispatch!(self, |unit| unit.name())
    }
}

impl fmt::Debug for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Line {
    /// All zeros.
    pub const ZERO: Self = Self([0; 4]);

    /// The lines as four times as many elements.
    pub fn elements(lines: &[Self]) -> &[Gf128] {
        cast::view(lines)
    }

    /// As [`elements`](Self::elements).
    pub fn elements_mut(lines: &mut [Self]) -> &mut [Gf128] {
        cast::view_mut(lines)
    }

    /// The lines as bytes, with each lane little-endian.
    pub fn bytes(lines: &[Self]) -> &[u8] {
        cast::bytes(lines)
    }

    /// As [`bytes`](Self::bytes).
    pub fn bytes_mut(lines: &mut [Self]) -> &mut [u8] {
        cast::bytes_mut(lines)
    }

    /// The reverse of [`bytes`](Self::bytes). It panics unless they are whole lines, at an address aligned for one.
    pub fn from_bytes(bytes: &[u8]) -> &[Self] {
        cast::view(bytes)
    }

    /// As [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_mut(bytes: &mut [u8]) -> &mut [Self] {
        cast::view_mut(bytes)
    }
}
