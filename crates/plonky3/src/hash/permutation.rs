//! A permutation under Plonky3's traits.

use alloc::vec::Vec;

use p3_field::PackedValue;
use p3_symmetric::CryptographicPermutation;
use seastack_core::Backend;

use crate::line::{Words, pack, unpack};
use crate::{Error, Hash, SmallField};

/// The permutation of a [`Hash`](struct@Hash), for states of `F` or of any packing of `F`.
///
/// Plonky3's trait passes one state or one packed state per call, and without `target-cpu=native` a
/// packing has one lane. A tree is faster with the [`Hash`](struct@Hash) itself as its hasher.
#[derive(Clone, Copy, Debug)]
pub struct Permutation<F: SmallField, const WIDTH: usize> {
    permutation: &'static seastack_core::Permutation<'static, F::Core>,
    backend: Backend,
}

impl<F: SmallField, const N: usize> Hash<F, [F; N]>
where
    [F; N]: Words,
{
    /// The bare permutation, if it has this width.
    pub fn permutation<const WIDTH: usize>(&self) -> Result<Permutation<F, WIDTH>, Error> {
        let permutation = &self.function.permutation;
        if permutation.width() != WIDTH {
            return Err(Error::NoPermutation { hash: self.name(), width: WIDTH });
        }
        Ok(Permutation { permutation, backend: self.backend() })
    }
}

impl<F: SmallField, const WIDTH: usize> Permutation<F, WIDTH> {
    /// Permutes each state, in SIMD batches.
    pub fn permute_many(&self, states: &mut [[F; WIDTH]]) {
        let states = F::as_core_mut(states.as_flattened_mut());
        self.permutation.permute_many(self.backend, states).expect("the states are whole");
    }
}

impl<F: SmallField, P: PackedValue<Value = F>, const WIDTH: usize>
    p3_symmetric::Permutation<[P; WIDTH]> for Permutation<F, WIDTH>
{
    fn permute_mut(&self, state: &mut [P; WIDTH]) {
        let lane = |lane| unpack(state, lane);
        if P::WIDTH == 1 {
            let mut states = [lane(0)];
            self.permute_many(&mut states);
            *state = pack(&states);
        } else {
            let mut states: Vec<_> = (0..P::WIDTH).map(lane).collect();
            self.permute_many(&mut states);
            *state = pack(&states);
        }
    }
}

impl<F: SmallField, P: PackedValue<Value = F>, const WIDTH: usize>
    CryptographicPermutation<[P; WIDTH]> for Permutation<F, WIDTH>
{
}
