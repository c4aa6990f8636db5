//! BLAKE3.

use std::array;

use seastack_core::binary::{BLAKE3_SCHEDULE, SHA256_IV as IV};

use super::{Description, for_each, padded};
use crate::Word;

/// The flags of a block that starts its chunk, ends it, and is the root.
const ONLY_BLOCK: u32 = 1 | 2 | 8;

pub(super) struct Blake3;

impl Description for Blake3 {
    const NAME: &str = "BLAKE3";
    const WORD_BITS: usize = 32;
    const INPUT_WORDS: usize = 28;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        compress(padded(input), padded(&input[8..]), padded(&input[24..]))
    }

    #[inline(always)]
    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let parameters = [0, 0, 4 * message.len() as u32, ONLY_BLOCK];
        compress(IV.map(W::constant), padded(message), parameters.map(W::constant))
    }
}

/// `parameters` are the counter's two words, the block's length and the flags.
#[inline(always)]
fn compress<W: Word>(chain: [W; 8], block: [W; 16], parameters: [W; 4]) -> [W; 8] {
    let mut state = array::from_fn(|i| match i {
        0..8 => chain[i],
        8..12 => W::constant(IV[i - 8]),
        _ => parameters[i - 12],
    });
    for_each!(i in [0 1 2 3 4 5 6] { round(&mut state, &block, &BLAKE3_SCHEDULE[i]) });
    array::from_fn(|i| state[i] ^ state[i + 8])
}

/// Mixes the four columns and then the four diagonals, with the block's words in this order.
#[inline(always)]
pub(super) fn round<W: Word>(state: &mut [W; 16], block: &[W; 16], order: &[usize; 16]) {
    for_each!(i in [0 1 2 3 4 5 6 7] {
        let place = |row: usize| 4 * row + (i + row * (i / 4)) % 4;
        let (a, b, c, d) = (place(0), place(1), place(2), place(3));
        for_each!(half in [0 1] {
            state[a] = state[a] + block[order[2 * i + half]] + state[b];
            state[d] = (state[d] ^ state[a]).rotate_right([16, 8][half]);
            state[c] = state[c] + state[d];
            state[b] = (state[b] ^ state[c]).rotate_right([12, 7][half]);
        });
    });
}
