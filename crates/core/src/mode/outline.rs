//! A mode as data, for the kernels of other devices.

use super::Mode;
use crate::field::Field;

/// How a mode absorbs its input. Each is named after a constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Rule {
    Other,
    PaddingFree,
    Sponge,
    Risc0,
    Miden,
    Noir,
    Codex,
    Truncated,
    FeedForward,
    Gnark,
    RightToLeft,
    Iden3,
}

/// What a [`Rule`] leaves open.
#[cfg(feature = "generate")]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Outline<'a, F: Field> {
    pub permutation: crate::Permutation<'a, F>,
    pub rule: Rule,
    pub tag: u32,
    pub rate_start: usize,
    pub capacity_start: usize,
    pub digest_start: usize,
}

impl<'a, F: Field> Mode<'a, F> {
    /// Whoever changes how a mode absorbs must change its rule too.
    pub(super) const fn following(self, _rule: Rule) -> Self {
        #[cfg(feature = "generate")]
        return Self { rule: _rule, ..self };
        #[cfg(not(feature = "generate"))]
        self
    }

    #[cfg(feature = "generate")]
    #[doc(hidden)]
    pub const fn outline(&self) -> Outline<'a, F> {
        let Self { permutation, rule, tag, digest_start, .. } = *self;
        let crate::permutation::Layout { rate_start, capacity_start, .. } = permutation.layout;
        Outline { permutation, rule, tag, rate_start, capacity_start, digest_start }
    }
}
