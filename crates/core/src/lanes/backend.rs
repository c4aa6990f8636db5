//! The choice of instruction set.

use core::fmt;
use core::str::FromStr;

use super::Kernel;
use super::across::OctetKernel;
#[cfg(x86_vectors)]
use super::avx2::{Avx2, Ymm};
#[cfg(x86_vectors)]
use super::avx512::{Avx512, Ifma};
use super::integer::Portable;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::{
    neon::{Neon, Qreg},
    packed::Pair,
};
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::{
    packed::Pair,
    wasm::{Simd128, V128},
};

/// An instruction set that this CPU has. All back ends give the same results.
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
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

/// The names of back ends that some machine or build may have.
const NAMES: [&str; 6] = ["portable", "avx2", "avx512", "neon", "simd128", "cuda"];

impl Backend {
    /// Plain integer arithmetic, which every CPU has.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The fastest back end on this CPU. The CPU is asked only once.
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
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Kind::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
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
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kind::Simd128 => "simd128",
        }
    }

    /// This back end, unless there are too few items to pay for whole vectors.
    #[inline]
    pub(crate) fn for_count(self, count: usize) -> Self {
        if count <= 2 { Self::PORTABLE } else { self }
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Kind::Portable => Portable.run(kernel),
            #[cfg(x86_vectors)]
            Kind::Avx2(avx2) => avx2.run(kernel),
            #[cfg(x86_vectors)]
            Kind::Avx512(avx512) => {
                if const { K::WIDE } {
                    avx512.run(kernel)
                } else {
                    avx512.avx2().run(kernel)
                }
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => Neon.run(kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kind::Simd128 => Simd128.run(kernel),
        }
    }

    #[cfg(x86_vectors)]
    #[inline]
    pub(crate) fn ifma(self) -> Option<Ifma> {
        if let Kind::Avx512(avx512) = self.0 { avx512.ifma() } else { None }
    }

    /// Runs a kernel on registers of eight words, and returns whether this back end has them.
    #[inline]
    pub(super) fn run_octets(self, #[allow(unused_variables)] kernel: impl OctetKernel) -> bool {
        match self.0 {
            Kind::Portable => return false,
            #[cfg(x86_vectors)]
            Kind::Avx2(avx2) => avx2.run(kernel.on::<Ymm>(avx2)),
            #[cfg(x86_vectors)]
            Kind::Avx512(avx512) => avx512.avx2().run(kernel.on::<Ymm>(avx512.avx2())),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon => Neon.run(kernel.on::<Pair<Qreg>>(Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kind::Simd128 => Simd128.run(kernel.on::<Pair<V128>>(Simd128)),
        }
        #[allow(unreachable_code, reason = "some targets have only the portable back end")]
        true
    }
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

    /// Takes `auto` or a back end's name, in any case. It never falls back to another one.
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

/// Why a name gives no [`Backend`].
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
