//! SHA-256, as in FIPS 180-4.

use std::array;

use seastack_core::binary::{SHA256_IV as IV, SHA256_ROUND_CONSTANTS as ROUND_CONSTANTS};

use super::{Description, for_each, padded};
use crate::Word;

pub(super) struct Sha256;

impl Description for Sha256 {
    const NAME: &str = "SHA-256";
    const WORD_BITS: usize = 32;
    const IS_BIG_ENDIAN: bool = true;
    const INPUT_WORDS: usize = 24;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        compress(padded(input), padded(&input[8..]))
    }

    #[inline(always)]
    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let (mut state, mut last) = (IV.map(W::constant), padded(message));
        if message.len() == 16 {
            (state, last) = (compress(state, last), padded(&[]));
        }
        last[message.len() % 16] = W::constant(1u32 << 31);
        last[15] = W::constant(32 * message.len() as u32);
        compress(state, last)
    }
}

#[inline(always)]
fn compress<W: Word>(start: [W; 8], mut block: [W; 16]) -> [W; 8] {
    let mut state = start;
    for (turn, constants) in ROUND_CONSTANTS.as_chunks::<16>().0.iter().enumerate() {
        for_each!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
            if turn > 0 {
                let (x, y) = (block[(i + 1) % 16], block[(i + 14) % 16]);
                let x = x.rotate_right(7) ^ x.rotate_right(18) ^ (x >> 3);
                let y = y.rotate_right(17) ^ y.rotate_right(19) ^ (y >> 10);
                block[i] = block[i] + block[(i + 9) % 16] + x + y;
            }
            state = round(state, block[i] + W::constant(constants[i]));
        });
    }
    array::from_fn(|i| start[i] + state[i])
}

/// The choice and the majority take one `&` each.
#[inline(always)]
fn round<W: Word>([a, b, c, d, e, f, g, h]: [W; 8], word: W) -> [W; 8] {
    let (choice, majority) = (g ^ (e & (f ^ g)), b ^ ((a ^ b) & (b ^ c)));
    let first = h + word + choice + (e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25));
    let second = majority + (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22));
    [first + second, a, b, c, d + first, e, f, g]
}
