//! Tip5 and Tip4', with the table of bytes computed or held in registers, so that no address
//! depends on the data.

#[cfg(x86_vectors)]
mod fused;

use super::Table;
use super::power::{sboxes, sboxes_abreast};
use crate::Backend;
use crate::field::{Factor, Field, Goldilocks};
use crate::lanes::across::{Octet, Quad, QuadRoutine, load, narrow_quads, run_quads};
use crate::lanes::circulant::Fixed;
#[cfg(x86_vectors)]
use crate::lanes::columns::Columns;
use crate::lanes::drive::{Phases, WordRoutine};
use crate::lanes::vector::Longs;
use crate::lanes::{Lanes, WordLanes};

/// The first elements go through the S-box on bytes, in Montgomery form.
const SPLIT: usize = 4;

pub(super) struct Tip<M, const Q: usize>(pub Table<'static, Goldilocks>, pub M);

impl<M: Fixed<Q>, const Q: usize, const T: usize> WordRoutine<T> for Tip<M, Q> {
    type Field = Goldilocks;

    #[inline(always)]
    fn apply<L: WordLanes<Field = Goldilocks>>(&self, state: &mut [L; T], _: Phases) {
        // Each round's constants go in as the next one starts.
        let mut constants = &[Field::ZERO; T];
        for next in self.0[0].as_chunks().0 {
            for i in 0..SPLIT {
                let montgomery = state[i].times(Factor::TwoTo(64)).narrow(constants[i]);
                let substituted = L::from_stored(substitute(L::to_stored(montgomery)));
                state[i] = L::widen(substituted).times(Factor::TwoTo(-64));
            }
            sboxes(&mut state[SPLIT..], &constants[SPLIT..]);
            L::circulant(state, M::MATRIX);
            constants = next;
        }
        for i in 0..T {
            state[i] = L::widen(state[i].narrow(constants[i]));
        }
    }

    fn apply_alone(&self, backend: Backend, state: &mut [Goldilocks]) -> bool {
        run_quads(backend, self, state)
    }

    #[cfg(x86_vectors)]
    fn apply_specially(&self, states: &mut Columns<'_, Goldilocks>) -> bool {
        const {
            let is_tip5 = M::MATRIX.row_sum == super::matrices::Tip16::MATRIX.row_sum;
            assert!(T != 16 || is_tip5, "that kernel has Tip5's matrix built in");
        }
        T == 16 && fused::permute(self.0[0], states)
    }
}

/// The S-box on bytes is on exactly the first register.
impl<M: Fixed<Q>, const Q: usize> QuadRoutine<Q> for Tip<M, Q> {
    #[inline(always)]
    fn apply_quads<R: Octet>(&self, simd: R::Simd, state: &mut [Quad<R>; Q]) {
        let zeros = [[Goldilocks::ZERO; 4]; Q];
        let mut constants = zeros.as_flattened();
        for next in self.0[0].chunks_exact(4 * Q) {
            state[0] = state[0].times(Factor::TwoTo(64));
            let inputs = narrow_quads(simd, state, constants);
            let substituted = Quad::from_stored(substitute(Quad::to_stored(inputs[0])));
            // The first register's power is never used, so it is never computed.
            sboxes_abreast(inputs, state);
            state[0] = Quad::widen(substituted).times(Factor::TwoTo(-64));
            Quad::circulant_across(state, M::MATRIX);
            constants = next;
        }
        let constants: [Quad<R>; Q] = load(simd, constants);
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
