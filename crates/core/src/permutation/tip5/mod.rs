//! Tip5 and Tip4'. The lookup table is computed or held in registers, so that no memory address
//! depends on the data.

#[cfg(feature = "constants")]
pub(super) mod constants;
#[cfg(all(x86_vectors, feature = "tip5"))]
mod fused;

use super::sbox::{sboxes, sboxes_interleaved};
use super::{PreparedTable, Table};
use crate::arch::{Longs, Register256};
use crate::batch::{
    Backend, FixedWidthRounds, Four, Phases, SingleState64, load_state, narrow_fours, run_single64,
};
use crate::field::circulant::Fixed;
use crate::field::lanes::{Factor, Lanes, WordLanes};
use crate::field::{Field, Goldilocks};

/// How many elements, from the first, go through the split-and-lookup S-box, in Montgomery form.
const BYTEWISE: usize = 4;

pub(super) struct Tip<M, const Q: usize>(
    pub Table<'static, Goldilocks>,
    pub M,
    pub PreparedTable<'static>,
);

impl<M: Fixed<Q>, const Q: usize, const T: usize> FixedWidthRounds<T> for Tip<M, Q> {
    type Field = Goldilocks;

    #[inline(always)]
    fn apply<L: WordLanes<Field = Goldilocks>>(&self, state: &mut [L; T], _: Phases) {
        // Each round's constants are added at the start of the next round.
        let mut constants = &[Field::ZERO; T];
        for next in self.0[0].as_chunks().0 {
            for i in 0..BYTEWISE {
                let montgomery = state[i].times(Factor::TwoTo(64)).narrow(constants[i]);
                let substituted = L::from_stored(substitute(L::to_stored(montgomery)));
                state[i] = L::widen(substituted).times(Factor::TwoTo(-64));
            }
            sboxes(&mut state[BYTEWISE..], &constants[BYTEWISE..]);
            L::circulant(state, M::MATRIX);
            constants = next;
        }
        for i in 0..T {
            state[i] = L::widen(state[i].narrow(constants[i]));
        }
    }

    fn apply_single(&self, backend: Backend, state: &mut [Goldilocks]) -> bool {
        run_single64(backend, self, state)
    }

    #[cfg(all(x86_vectors, feature = "tip5"))]
    fn apply_special_kernel(&self, states: &mut crate::batch::Columns<'_, Goldilocks>) -> bool {
        const {
            let is_tip5 = M::MATRIX.row_sum == super::circulants::Tip16::MATRIX.row_sum;
            assert!(T != 16 || is_tip5, "that kernel has Tip5's matrix built in");
        }
        T == 16 && fused::permute(self.0[0], self.2[0], states)
    }
}

/// The split-and-lookup S-box covers exactly the first register.
impl<M: Fixed<Q>, const Q: usize> SingleState64<Q> for Tip<M, Q> {
    #[inline(always)]
    fn apply_single64<R: Register256>(&self, simd: R::Simd, state: &mut [Four<R>; Q]) {
        let zeros = [[Goldilocks::ZERO; 4]; Q];
        let mut constants = zeros.as_flattened();
        for next in self.0[0].chunks_exact(4 * Q) {
            state[0] = state[0].times(Factor::TwoTo(64));
            let inputs = narrow_fours(simd, state, constants);
            let substituted = Four::from_stored(substitute(Four::to_stored(inputs[0])));
            // The first register's power map is dead code, which the compiler removes.
            sboxes_interleaved(inputs, state);
            state[0] = Four::widen(substituted).times(Factor::TwoTo(-64));
            Four::circulant_single(state, M::MATRIX);
            constants = next;
        }
        let constants: [Four<R>; Q] = load_state(simd, constants);
        for i in 0..Q {
            state[i] = state[i] - constants[i];
        }
    }
}

/// Replaces each byte `b` with `(b + 1)^3 mod 257 - 1`.
///
/// For `c = 257 k + r` up to 2^24, `c (2^32 - 1) / 257` is `r 2^24 - (65281 r + k)` modulo 2^32.
/// What is taken off is 1 to 2^24, so the top byte is `r - 1`.
#[inline(always)]
fn substitute<W: Longs>(bytes: W) -> W {
    let mut result = bytes.constant(0);
    for shift in [0, 8, 16, 24] {
        let x = bytes.shift_right64(shift).and(bytes.constant(0xff)).add64(bytes.constant(1));
        let product = x.mul(x).mul(x.mul(x.constant(u32::MAX / 257)));
        result = result.xor(product.and(x.constant(0xff << 24)).shift_right64(24 - shift));
    }
    result
}
