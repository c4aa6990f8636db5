//! One state of a 31-bit field, across two or three registers.
//!
//! Every linear map here is a sum of columns, each times one element. Unlike a product with rows,
//! that needs no sum across the lanes.

use core::hint::black_box;

use crate::field::Field;
use crate::lanes::across::{Across, AcrossRoutine, Octet, load};
use crate::lanes::drive::MAX_WIDTH;
use crate::permutation::Table;
use crate::permutation::power::{Power, sboxes_abreast};

/// The registers that hold the inputs of the partial rounds' S-boxes, eight in each.
const AHEAD: usize = 3;

/// The table goes on with the three lists of `generate::recurrence::columns`.
pub(super) struct Alone<'a, F, const N: usize>(pub Table<'a, F>);

impl<F: Field, const N: usize> AcrossRoutine<F> for Alone<'_, F, N> {
    #[inline(always)]
    fn apply<R: Octet, L: Across<R, Field = F>>(&self, simd: R::Simd, elements: &mut [F]) {
        let (table, width) = (self.0, 8 * N);
        let mut state: [L; N] = load(simd, elements);
        // The outputs of a full layer of S-boxes, then of the partial ones, then room for a store.
        let mut outputs = [F::ZERO; MAX_WIDTH + 8 * AHEAD + 8];
        for half in [0, 2] {
            let mut rounds = table[half].chunks_exact(width);
            while let Some(constants) = rounds.next() {
                let constants: [L; N] = load(simd, constants);
                let mut inputs = [state[0].narrow_by(constants[0]); N];
                for i in 1..N {
                    inputs[i] = state[i].narrow_by(constants[i]);
                }
                sboxes_abreast(inputs, &mut state);
                store(state, &mut outputs);
                let (map, count) = if (half, rounds.len()) == (0, 0) {
                    self.partial_rounds::<R, L>(simd, &mut outputs);
                    (table[8], width + 8 * AHEAD)
                } else {
                    (table[6], width)
                };
                state = affine(simd, map, &outputs[..count]);
            }
        }
        store(state, elements);
    }
}

impl<F: Field, const N: usize> Alone<'_, F, N> {
    /// Each output adds its share to all later inputs. The next one cannot wait for that, but its
    /// share is the output itself.
    #[inline(always)]
    fn partial_rounds<R: Octet, L: Across<R, Field = F>>(&self, simd: R::Simd, outputs: &mut [F]) {
        let (opening, later) = self.0[7].split_at((1 + 8 * N) * 8 * AHEAD);
        let mut ahead: [L; AHEAD] = affine(simd, opening, &outputs[..8 * N]);
        let mut inputs = [F::ZERO; 8 * AHEAD + 1];
        store(ahead, &mut inputs);
        let mut input = ahead[0].spread(inputs[0]);
        for (round, column) in later.chunks_exact(8 * AHEAD).take(self.0[1].len()).enumerate() {
            let output: L = Power::of(L::uniform(input.narrow(F::ZERO))).advance().finish();
            input = output + output.spread(inputs[round + 1]);
            output.store(&mut outputs[8 * N + round..]);
            let column: [L; AHEAD] = load(simd, column);
            let output = L::uniform(output.narrow(F::ZERO));
            for i in 0..AHEAD {
                ahead[i] = ahead[i] + L::product(output, column[i].narrow(F::ZERO));
            }
            store(ahead, &mut inputs);
        }
    }
}

/// The first column of `8 N` elements, plus each of the others times its factor. The factors come
/// in eights.
#[inline(always)]
fn affine<R: Octet, L: Across<R>, const N: usize>(
    simd: R::Simd,
    columns: &[L::Field],
    factors: &[L::Field],
) -> [L; N] {
    let mut sums: [L; N] = load(simd, columns);
    // A load spreads a factor over a register at no cost, which a shuffle would not.
    let factors = black_box(factors).as_chunks::<8>().0;
    for (columns, factors) in columns[8 * N..].chunks_exact(64 * N).zip(factors) {
        for i in 0..N {
            // A word that is loaded is already settled.
            let mut terms = [sums[i].narrow(Field::ZERO); 8];
            for j in 0..8 {
                terms[j] = L::load(simd, &columns[8 * (N * j + i)..]).narrow(Field::ZERO);
            }
            sums[i] = sums[i] + L::dot(&terms, factors);
        }
    }
    sums
}

#[inline(always)]
fn store<R: Octet, L: Across<R>, const N: usize>(registers: [L; N], elements: &mut [L::Field]) {
    for i in 0..N {
        registers[i].store(&mut elements[8 * i..]);
    }
}
