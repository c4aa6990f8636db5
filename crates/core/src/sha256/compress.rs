//! The compression function and its constants, as in FIPS 180-4.

use crate::arch::{Words, unroll};

/// The initial state: the square roots of the first 8 primes.
pub const IV: [u32; 8] = roots_of_primes(2);

/// The cube roots of the first 64 primes.
pub const ROUND_CONSTANTS: [u32; 64] = roots_of_primes(3);

/// The first 32 fractional bits of the `degree`-th root of each of the first `N` primes.
const fn roots_of_primes<const N: usize>(degree: u32) -> [u32; N] {
    let (mut fractions, mut found, mut candidate) = ([0; N], 0, 2u128);
    while found < N {
        let mut divisor = 2;
        while candidate % divisor != 0 {
            divisor += 1;
        }
        if divisor == candidate {
            // Every root here is below 8, so with its fraction it has 35 bits.
            let (mut root, mut bit) = (0u128, 1 << 34);
            while bit > 0 {
                if (root | bit).pow(degree) <= candidate << (32 * degree) {
                    root |= bit;
                }
                bit >>= 1;
            }
            fractions[found] = root as u32;
            found += 1;
        }
        candidate += 1;
    }
    fractions
}

/// Absorbs one block in each lane.
#[inline(always)]
pub(crate) fn compress<W: Words>(chain: &mut [W; 8], mut block: [W; 16]) {
    let (simd, mut state) = (chain[0].simd(), *chain);
    // Each round waits for the one before, so the message schedule is computed in between.
    for constants in ROUND_CONSTANTS[..48].as_chunks::<16>().0 {
        unroll!(i < 16 => {
            round(&mut state, block[i].add(W::splat(simd, constants[i])));
            advance_schedule(&mut block, i);
        });
    }
    unroll!(i < 16 => round(&mut state, block[i].add(W::splat(simd, ROUND_CONSTANTS[48 + i]))));
    feed_forward(chain, state);
}

/// A block that is the same in every lane, as its message schedule plus the round constants.
pub(super) struct SharedBlock([u32; 64]);

impl SharedBlock {
    pub fn new(mut block: [u32; 16]) -> Self {
        let mut inputs = ROUND_CONSTANTS;
        for inputs in inputs.as_chunks_mut::<16>().0 {
            unroll!(i < 16 => {
                inputs[i] = inputs[i].wrapping_add(block[i]);
                advance_schedule(&mut block, i);
            });
        }
        Self(inputs)
    }

    /// Absorbs the block in each lane.
    #[inline(always)]
    pub fn compress<W: Words>(&self, chain: &mut [W; 8]) {
        let (simd, mut state) = (chain[0].simd(), *chain);
        for inputs in self.0.as_chunks::<8>().0 {
            unroll!(i < 8 => round(&mut state, W::splat(simd, inputs[i])));
        }
        feed_forward(chain, state);
    }
}

/// `input` is the round's constant plus its word of the message schedule.
#[inline(always)]
fn round<W: Words>(state: &mut [W; 8], input: W) {
    let [a, b, c, d, e, f, g, h] = *state;
    let choice = g.xor(e.and(f.xor(g)));
    let majority = b.xor(a.xor(b).and(b.xor(c)));
    let e_mixed = two_rotations(e, 6, 11).xor(e.rotate_right(25));
    let a_mixed = two_rotations(a, 2, 13).xor(a.rotate_right(22));
    // The terms that are ready last are added last, and the barriers keep that order. It costs two
    // more additions than the standard's, but the next round can start sooner.
    let early = h.add(input).opaque();
    let next_e = d.add(early).opaque().add(choice).opaque().add(e_mixed);
    let next_a = early.add(choice).add(e_mixed).opaque().add(majority).opaque().add(a_mixed);
    *state = [next_a, a, b, c, next_e, e, f, g];
}

/// Replaces word `i` of the message schedule with the word 16 places after it. `words` is a ring.
#[inline(always)]
fn advance_schedule<W: Words>(words: &mut [W; 16], i: usize) {
    let (early, late) = (words[(i + 1) % 16], words[(i + 14) % 16]);
    let early = two_rotations(early, 7, 18).xor(early.shift_right(3));
    let late = two_rotations(late, 17, 19).xor(late.shift_right(10));
    words[i] = words[i].add(early).add(words[(i + 9) % 16]).add(late);
}

#[inline(always)]
fn two_rotations<W: Words>(word: W, first: u32, second: u32) -> W {
    word.rotate_right(first).xor(word.rotate_right(second))
}

#[inline(always)]
fn feed_forward<W: Words>(chain: &mut [W; 8], state: [W; 8]) {
    for i in 0..8 {
        chain[i] = chain[i].add(state[i]);
    }
}
