//! The traits in which Poseidon2 is written, and Poseidon's Fourier kernel.
//!
//! Their rounds need only S-boxes and linear maps. That is less than [`Lanes`](super::lanes::Lanes) offers,
//! and AVX-512 has faster arithmetic for it: `word31/ifma` and `goldilocks/fused.rs`. Those lanes hold
//! values in forms of their own, so they read [`Prepared`] constants. All other lanes implement these traits too.

use core::ops::{Add, Sub};

use super::Field;
use super::circulant::Circulant;
use super::lanes::Factor;
use crate::arch::GROUP;

/// A constant in the form that AVX-512's lanes of its field read with no conversion.
pub(crate) type Prepared = [u64; 2];

/// One field element in each lane, with weights as in [`Lanes`](super::lanes::Lanes).
///
/// The lanes that read [`Prepared`] constants have tighter bounds, which their files state
/// and `permutation/ranges.rs` checks.
pub(crate) trait SboxLanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    type Field: Field;
    type Constant: Copy;

    /// A partly computed S-box. Its stages let a permutation interleave independent work.
    type Power: Copy;

    /// The lanes of one register, if these lanes have two. The two then take turns in the full
    /// rounds, so that one's S-boxes overlap with the other's matrix.
    type Part: SboxLanes<Field = Self::Field, Constant = Self::Constant>;
    const PARTS: usize = 1;

    fn part(&mut self, index: usize) -> Self::Part;
    fn set_part(&mut self, index: usize, part: Self::Part);

    /// Starts the S-box of `self - constant`.
    fn start(self, constant: &Self::Constant) -> Self::Power;
    fn advance(power: Self::Power) -> Self::Power;
    fn finish(power: Self::Power) -> Self;

    /// Replaces each element with the S-box of `element - constant`. One S-box exceeds the CPU's
    /// out-of-order window, so by default four advance a stage at a time, and the width is a multiple of 4.
    #[inline(always)]
    fn sboxes(state: &mut [Self], constants: &[Self::Constant]) {
        for (block, constants) in state.as_chunks_mut().0.iter_mut().zip(constants.as_chunks().0) {
            *block = Powers::<Self>::start(*block, constants).advance().finish();
        }
    }

    /// As [`Lanes::partially_reduce`](super::lanes::Lanes::partially_reduce).
    fn partially_reduce(self) -> Self;

    /// As [`Lanes::rescale`](super::lanes::Lanes::rescale).
    fn rescale(self, factor: &Self::Constant) -> Self;

    /// [`rescale`](Self::rescale), plus a value that many calls share.
    #[inline(always)]
    fn rescale_plus(self, factor: &Self::Constant, addend: Self) -> Self {
        self.rescale(factor) + addend
    }

    /// Adds a multiple of p, if [`rescale`](Self::rescale) takes only positive values in these lanes.
    #[inline(always)]
    fn made_positive(self) -> Self {
        self
    }
}

/// Four partly computed S-boxes.
#[derive(Clone, Copy)]
pub(crate) struct Powers<L: SboxLanes>([L::Power; 4]);

impl<L: SboxLanes> Powers<L> {
    #[inline(always)]
    pub fn start([a, b, c, d]: [L; 4], [e, f, g, h]: &[L::Constant; 4]) -> Self {
        Self([a.start(e), b.start(f), c.start(g), d.start(h)])
    }

    #[inline(always)]
    pub fn advance(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([L::advance(a), L::advance(b), L::advance(c), L::advance(d)])
    }

    #[inline(always)]
    pub fn finish(self) -> [L; 4] {
        let [a, b, c, d] = self.0;
        [L::finish(a), L::finish(b), L::finish(c), L::finish(d)]
    }
}

/// A sum in three independent chains, because one would take longer than an S-box. It needs three terms or more.
pub(crate) struct Terms<L>([Option<L>; 3]);

impl<L: SboxLanes> Terms<L> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([None; 3])
    }

    #[inline(always)]
    pub fn push(&mut self, term: L) {
        let [oldest, second, third] = self.0;
        self.0 = [second, third, Some(if let Some(sum) = oldest { sum + term } else { term })];
    }

    #[inline(always)]
    pub fn total(self) -> L {
        let [Some(a), Some(b), Some(c)] = self.0 else {
            unreachable!("every state has more terms")
        };
        a + b + c
    }
}

/// [`SboxLanes`] of a field whose elements fit a machine word.
pub(crate) trait WordSboxLanes: SboxLanes {
    /// As [`WordLanes::times`](super::lanes::WordLanes::times).
    fn times(self, factor: Factor) -> Self;

    /// As [`WordLanes::circulant`](super::lanes::WordLanes::circulant), for a matrix that is not heavy.
    fn circulant<const Q: usize>(state: &mut [Self], matrix: &Circulant<Q>);
}

/// AVX-512's own lanes, which hold a whole group of states.
pub(crate) trait PreparedLanes: WordSboxLanes<Constant = Prepared> {
    /// Proves that the CPU has their instructions.
    type Token: Copy;

    /// The token, if the CPU has everything else that it stands for.
    #[cfg(x86_vectors)]
    fn token(simd: crate::arch::Avx512) -> Option<Self::Token>;

    /// As [`InstructionSet::run`](crate::arch::InstructionSet::run).
    fn enter(token: Self::Token, work: impl FnOnce());

    fn load(token: Self::Token, elements: &[Self::Field; GROUP]) -> Self;

    /// Reduces fully.
    fn store(self, elements: &mut [Self::Field; GROUP]);
}
