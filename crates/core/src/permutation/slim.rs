//! Poseidon's narrow instances over the large fields, where memory is scarce.

use super::poseidon::Poseidon;
use super::{HADES_PHASES, Rounds};
use crate::field::Fp256;
use crate::field::fp256::Prime256;
use crate::lanes::columns::Columns;
use crate::lanes::drive::drive_slim;

/// Compiled for the width `T`, with so many places of scratch space.
pub(super) struct Slim<const T: usize, const SCRATCH: usize, F: 'static>(pub Poseidon<'static, F>);

impl<P: Prime256, const T: usize, const SCRATCH: usize> Rounds<Fp256<P>>
    for Slim<T, SCRATCH, Fp256<P>>
{
    fn permute(&self, states: &mut Columns<'_, Fp256<P>>) {
        drive_slim::<P, _, T, SCRATCH>(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        HADES_PHASES
    }
}
