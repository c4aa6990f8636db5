//! BLAKE3's compression function, with any counter, length and flags.

use std::array::from_fn;

use p3_field::PrimeCharacteristicRing;
use seastack::hazmat::blake3_compress;

use super::words::{Word, add, join_limbs, limbs, split, xor_rotate};
use crate::{Lookup, ProofField, Wires};

/// The limbs of the chaining value, the block, the counter, the block's length and the flags.
pub(super) const INPUT_LIMBS: usize = 16 + 32 + 4 + 2 + 2;

pub(crate) const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

const ROUNDS: usize = 7;

const NEXT_SCHEDULE: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];

/// The first limbs of the output, computed natively.
pub(super) fn answer<F: ProofField>(input: &[F], output: &mut [F]) {
    let word = |i: usize| join_limbs(&input[2 * i..][..2]) as u32;
    let words =
        blake3_compress(&from_fn(word), &from_fn(|i| word(8 + i)), from_fn(|i| word(24 + i)));
    (0..)
        .zip(output)
        .for_each(|(i, limb)| *limb = F::from_u16((words[i / 2] >> (16 * (i % 2))) as u16));
}

/// The first `count` limbs of the output: 16 or 32.
pub(super) fn compress<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    input: &[W::Value],
    count: usize,
) -> Vec<W::Value> {
    let bytes: Vec<_> = input.iter().flat_map(|limb| split(wires, limb)).collect();
    let (chaining, rest) = bytes.as_chunks::<4>().0.split_at(8);
    let (block, parameters) = rest.split_at(16);
    // The first round passes every other input word through a XOR, which checks its bytes.
    for pair in chaining[..4].iter().chain(block).flat_map(|word| word.chunks(2)) {
        wires.look_up(Lookup::Bytes, pair);
    }

    let constants = IV[..4].iter().map(|word| word.to_le_bytes().map(W::Value::from_u8));
    let mut state: Vec<_> =
        chaining.iter().cloned().chain(constants).chain(parameters.iter().cloned()).collect();
    let mut schedule: [usize; 16] = from_fn(|i| i);
    for _ in 0..ROUNDS {
        for (step, words) in schedule.as_chunks::<2>().0.iter().enumerate() {
            // Four columns, and then four diagonals.
            let places = [0, 1, 2, 3].map(|row| 4 * row + (step + row * (step / 4)) % 4);
            let state = state.get_disjoint_mut(places).expect("they are in different rows");
            mix(wires, state, words.map(|word| &block[word]));
        }
        schedule = NEXT_SCHEDULE.map(|i| schedule[i]);
    }

    let others = state[8..].iter().chain(chaining);
    let pairs = state.iter().zip(others).take(count / 2);
    pairs.flat_map(|(a, b)| limbs(&xor_rotate::<0, F, W>(wires, a, b))).collect()
}

/// The function G, in 40 columns and 16 lookups. Each sum goes straight into a XOR, which checks it.
fn mix<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    [a, b, c, d]: [&mut Word<W::Value>; 4],
    [x, y]: [&Word<W::Value>; 2],
) {
    *a = add(wires, [a, b, x]);
    *d = xor_rotate::<16, F, W>(wires, d, a);
    *c = add(wires, [c, d]);
    *b = xor_rotate::<12, F, W>(wires, b, c);
    *a = add(wires, [a, b, y]);
    *d = xor_rotate::<8, F, W>(wires, d, a);
    *c = add(wires, [c, d]);
    *b = xor_rotate::<7, F, W>(wires, b, c);
}
