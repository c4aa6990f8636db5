//! The S-box x^3, x^5 or x^7, in stages.
//!
//! A CPU looks only some 60 vector instructions ahead, and a whole S-box is a longer chain than
//! that. With the stages apart, a permutation can put independent work between them.

use crate::field::Sealed;
use crate::lanes::{Lanes, Multiplicand};

/// Two powers of the input.
#[derive(Clone, Copy)]
pub(super) struct Power<L: Lanes>(L::Multiplicand, L::Multiplicand);

impl<L: Lanes> Power<L> {
    /// Starts on `x - constant`.
    #[inline(always)]
    pub fn start(x: L, constant: L::Field) -> Self {
        let x = x.narrow(constant);
        Self(x.square(), x)
    }

    /// The middle stage, which x^3 does without.
    #[inline(always)]
    pub fn advance(self) -> Self {
        const { assert!(matches!(L::Field::SBOX_DEGREE, 3 | 5 | 7)) };
        let Self(square, x) = self;
        match L::Field::SBOX_DEGREE {
            3 => self,
            5 => Self(square.square(), x),
            _ => Self(square.square(), square.mul(x)),
        }
    }

    #[inline(always)]
    pub fn finish(self) -> L {
        L::product(self.0, self.1)
    }
}
