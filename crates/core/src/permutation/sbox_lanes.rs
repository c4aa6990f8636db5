//! Every [`Lanes`] type is also [`SboxLanes`], with plain elements for constants.

use super::sbox::{Power, sboxes};
use crate::arch::inlined;
use crate::field::circulant::Circulant;
use crate::field::lanes::{Factor, Lanes, WordLanes};
use crate::field::sbox_lanes::{SboxLanes, WordSboxLanes};

impl<L: Lanes> SboxLanes for L {
    type Field = L::Field;
    type Constant = L::Field;
    type Power = Power<L>;
    type Part = Self;

    inlined! {
        fn part(&mut self, _index: usize) -> Self { *self }
        fn set_part(&mut self, _index: usize, part: Self) { *self = part }
        fn start(self, constant: &L::Field) -> Power<L> { Power::start(self, *constant) }
        fn advance(power: Power<L>) -> Power<L> { power.advance() }
        fn finish(power: Power<L>) -> Self { power.finish() }
        fn sboxes(state: &mut [Self], constants: &[L::Field]) { sboxes(state, constants) }
        fn partially_reduce(self) -> Self { Lanes::partially_reduce(self) }
        fn rescale(self, factor: &L::Field) -> Self { Lanes::rescale(self, *factor) }
    }
}

impl<L: WordLanes> WordSboxLanes for L {
    inlined! {
        fn times(self, factor: Factor) -> Self { WordLanes::times(self, factor) }
    }

    #[inline(always)]
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>) {
        WordLanes::circulant(state, matrix);
    }
}
