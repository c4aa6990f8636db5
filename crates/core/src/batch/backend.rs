//! The choice of instruction set.

use core::fmt;
use core::str::FromStr;

use super::{Kernel, Simd};
#[cfg(vectors)]
use crate::arch;
use crate::arch::Portable;
#[cfg(x86_vectors)]
use crate::arch::{Avx2, Avx512, Ifma};

/// An instruction set that this CPU supports. All back ends give the same results.
///
/// Parse one from its name, or take [`Backend::best`], which is also the default.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(pub(super) Kind);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Portable,
    #[cfg(x86_vectors)]
    Avx2(Avx2),
    #[cfg(x86_vectors)]
    Avx512(Avx512),
    #[cfg(neon)]
    Neon,
    #[cfg(simd128)]
    Simd128,
}

/// The names of back ends that some machine or build may have.
const NAMES: [&str; 6] = ["portable", "avx2", "avx512", "neon", "simd128", "cuda"];

impl Backend {
    /// Plain integer arithmetic, which every CPU has.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The fastest back end on this CPU. Feature detection runs once and is cached.
    #[inline]
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// Every back end that this CPU has, slowest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Kind::Portable),
            #[cfg(x86_vectors)]
            Avx2::detect().map(Kind::Avx2),
            #[cfg(x86_vectors)]
            Avx512::detect().map(Kind::Avx512),
            #[cfg(neon)]
            Some(Kind::Neon),
            #[cfg(simd128)]
            Some(Kind::Simd128),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// The name, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(x86_vectors)]
            Kind::Avx2(_) => "avx2",
            #[cfg(x86_vectors)]
            Kind::Avx512(_) => "avx512",
            #[cfg(neon)]
            Kind::Neon => "neon",
            #[cfg(simd128)]
            Kind::Simd128 => "simd128",
        }
    }

    /// This back end, or the portable one if `count` items are too few to benefit from SIMD.
    #[inline]
    pub(crate) fn for_count(self, count: usize) -> Self {
        if count <= 2 { Self::PORTABLE } else { self }
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Kind::Portable => run_on(Portable, kernel),
            #[cfg(x86_vectors)]
            Kind::Avx2(avx2) => run_on(avx2, kernel),
            #[cfg(x86_vectors)]
            Kind::Avx512(avx512) => {
                if const { K::WIDE } {
                    run_on(avx512, kernel)
                } else {
                    run_on(avx512.avx2(), kernel)
                }
            }
            #[cfg(neon)]
            Kind::Neon => run_on(arch::Neon, kernel),
            #[cfg(simd128)]
            Kind::Simd128 => run_on(arch::Simd128, kernel),
        }
    }

    #[cfg(x86_vectors)]
    #[inline]
    pub(crate) fn avx512(self) -> Option<Avx512> {
        if let Kind::Avx512(avx512) = self.0 { Some(avx512) } else { None }
    }

    #[cfg(x86_vectors)]
    #[inline]
    pub(crate) fn ifma(self) -> Option<Ifma> {
        self.avx512()?.ifma()
    }

    /// The instruction set of [`Vector256`], unless this is the portable back end.
    #[cfg(vectors)]
    #[inline]
    pub(super) fn simd256(self) -> Option<<Vector256 as arch::Bits>::Simd> {
        match self.0 {
            Kind::Portable => None,
            #[cfg(x86_vectors)]
            Kind::Avx2(avx2) => Some(avx2),
            #[cfg(x86_vectors)]
            Kind::Avx512(avx512) => Some(avx512.avx2()),
            #[cfg(neon)]
            Kind::Neon => Some(arch::Neon),
            #[cfg(simd128)]
            Kind::Simd128 => Some(arch::Simd128),
        }
    }
}

/// This target's register of eight words.
#[cfg(x86_vectors)]
pub(super) type Vector256 = arch::Ymm;
#[cfg(neon)]
pub(super) type Vector256 = arch::Pair<arch::Qreg>;
#[cfg(simd128)]
pub(super) type Vector256 = arch::Pair<arch::V128>;

#[inline(always)]
fn run_on<S: Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    simd.run(
        #[inline(always)]
        move || kernel.run(simd),
    )
}

impl Default for Backend {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    /// Accepts `auto` or a back end's name, in any case. An unavailable back end is an error, not a fallback.
    fn from_str(name: &str) -> Result<Self, BackendError> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let known = NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        let known = known.ok_or(BackendError::Unknown)?;
        let found = Self::available().find(|backend| backend.name() == known);
        found.ok_or(BackendError::Unavailable(known))
    }
}

/// The error from parsing a [`Backend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// No back end has the name.
    Unknown,
    /// This machine, or this build, lacks the named back end.
    Unavailable(&'static str),
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("no back end has this name")?,
            Self::Unavailable(name) => write!(f, "the {name} back end is not available here")?,
        }
        f.write_str("; choose from auto")?;
        Backend::available().try_for_each(|backend| write!(f, ", {backend}"))
    }
}

impl core::error::Error for BackendError {}
