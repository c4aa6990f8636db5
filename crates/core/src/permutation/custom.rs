//! Permutations whose constants are derived at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::poseidon::Poseidon;
use super::poseidon2::{External, Poseidon2};
use super::{Constants, Layout, ParameterError, Permutation, Rounds};
use crate::field::{self, Bn254, Field};
use crate::generate::{self, Instance};
use crate::lanes::columns::Columns;
use crate::lanes::drive::Drive;

/// Where a permutation's plain constants come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a, F> {
    Named(&'static str),
    Held(&'a Constants<F>),
}

impl<F: Field> Permutation<'_, F> {
    /// The constants in their plain form, from the generator. Needs the feature `generate`.
    pub fn constants(&self) -> Constants<F> {
        match self.source {
            Source::Named(name) => generate::named(name).constants,
            Source::Held(constants) => constants.clone(),
        }
    }
}

/// Poseidon or Poseidon2 with your own width and rounds. Needs the feature `generate`.
///
/// The constants and matrices are those of the papers' procedures, tests for weak matrices
/// included. Fewer rounds than the papers ask for at 128-bit security are refused.
///
/// ```
/// use seastack_core::field::{Bn254, Field};
/// use seastack_core::permutation::Custom;
///
/// let custom = Custom::<Bn254>::poseidon2(3, 8, 60)?;
/// custom.permutation().permute(&mut [Bn254::ONE; 3])?;
/// assert!(Custom::<Bn254>::poseidon2(3, 8, 40).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Custom<F> {
    rounds: Box<dyn Rounds<F> + Send>,
    constants: Constants<F>,
    counts: (usize, usize),
    layout: Layout,
}

#[allow(private_bounds, reason = "every field has lanes, but they are no part of the interface")]
impl<F: Compiled> Custom<F> {
    /// Poseidon with a Cauchy matrix.
    pub fn poseidon(
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
    ) -> Result<Self, ParameterError> {
        let Instance { constants, table } = generate::poseidon(width, full_rounds, partial_rounds)?;
        let rounds = F::poseidon(table);
        let layout = Layout::usual::<F>(width);
        Ok(Self { rounds, constants, counts: (full_rounds, partial_rounds), layout })
    }

    /// Poseidon2 with the paper's matrices.
    pub fn poseidon2(
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
    ) -> Result<Self, ParameterError> {
        let Instance { constants, table } =
            generate::poseidon2(width, full_rounds, partial_rounds)?;
        let rounds = F::poseidon2(table);
        let layout = Layout::usual::<F>(width);
        Ok(Self { rounds, constants, counts: (full_rounds, partial_rounds), layout })
    }
}

impl Custom<Bn254> {
    /// circomlib's permutation at a width from 2 to 17, for a program too small to carry their table.
    #[doc(hidden)]
    pub fn circom(width: usize) -> Self {
        let Instance { constants, table } = generate::circom(width);
        let counts = (2 * table[0].len() / width, table[1].len());
        let layout = Layout::usual::<Bn254>(width).capacity_first();
        Self { rounds: Bn254::poseidon(table), constants, counts, layout }
    }
}

impl<F: Field> Custom<F> {
    /// The permutation. Its sponge has the rate first, and a capacity of 32 bytes.
    pub fn permutation(&self) -> Permutation<'_, F> {
        Permutation {
            rounds: &*self.rounds,
            layout: self.layout,
            counts: self.counts,
            source: Source::Held(&self.constants),
        }
    }
}

impl<F: Field> fmt::Debug for Custom<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.permutation()).finish()
    }
}

struct Owned<F, const IS_POSEIDON2: bool>(Vec<Vec<F>>);

/// Has the kernels compiled here, where most already are, and not again in each user's crate.
trait Compiled: Drive {
    fn poseidon(table: Vec<Vec<Self>>) -> Box<dyn Rounds<Self> + Send>;
    fn poseidon2(table: Vec<Vec<Self>>) -> Box<dyn Rounds<Self> + Send>;
}

macro_rules! compiled {
    ($($field:ident)*) => {$(
        impl Compiled for field::$field {
            #[inline(never)]
            fn poseidon(table: Vec<Vec<Self>>) -> Box<dyn Rounds<Self> + Send> {
                Box::new(Owned::<_, false>(table))
            }

            #[inline(never)]
            fn poseidon2(table: Vec<Vec<Self>>) -> Box<dyn Rounds<Self> + Send> {
                Box::new(Owned::<_, true>(table))
            }
        }
    )*};
}
compiled!(KoalaBear BabyBear Mersenne31 Goldilocks Bn254 Bls12381 Stark252);

impl<F: Drive, const IS_POSEIDON2: bool> Rounds<F> for Owned<F, IS_POSEIDON2> {
    fn permute(&self, states: &mut Columns<'_, F>) {
        let parts: [&[F]; 6] =
            core::array::from_fn(|i| self.0.get(i).map_or(&[][..], Vec::as_slice));
        let table = &parts[..self.0.len()];
        if IS_POSEIDON2 {
            F::drive(&Poseidon2(table, External::Paper), states);
        } else {
            F::drive(&Poseidon(table), states);
        }
    }

    fn phases(&self) -> &'static [&'static str] {
        super::HADES_PHASES
    }
}
