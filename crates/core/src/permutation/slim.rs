//! The narrow instances of the large fields, where memory is scarce.

use super::Rounds;
use crate::field::Fp256;
use crate::field::fp256::Prime256;
use crate::lanes::columns::Columns;
use crate::lanes::drive::{Routine, drive_slim};

/// A routine that is compiled for the width `T`, and needs so many places of scratch space.
pub(super) struct Slim<const T: usize, const SCRATCH: usize, R>(pub R);

impl<P: Prime256, R, const T: usize, const SCRATCH: usize> Rounds<Fp256<P>> for Slim<T, SCRATCH, R>
where
    R: Routine<Fp256<P>> + Sync,
{
    fn permute(&self, states: &mut Columns<'_, Fp256<P>>) {
        drive_slim::<P, R, T, SCRATCH>(&self.0, states);
    }

    fn phases(&self) -> &'static [&'static str] {
        R::PHASES
    }
}
