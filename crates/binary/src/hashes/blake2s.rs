//! BLAKE2s-256, as in RFC 7693. BLAKE3 has its round.

use std::array;

use seastack_core::binary::SHA256_IV as IV;

use super::blake3::round;
use super::{Description, padded};
use crate::Word;

/// The order of the block's words in each round, as hexadecimal digits.
const SIGMA: [u64; 10] = [
    0x0123_4567_89ab_cdef,
    0xea48_9fd6_1c02_b753,
    0xb8c0_52fd_ae36_7194,
    0x7931_dcbe_265a_40f8,
    0x9057_24af_e1bc_683d,
    0x2c6a_0b83_4d75_fe19,
    0xc51f_ed4a_0763_928b,
    0xdb7e_c139_50f4_862a,
    0x6fe9_b308_c2d7_14a5,
    0xa284_7615_fb9e_3cd0,
];

/// A depth and a fan-out of 1, no key, and a digest of 32 bytes.
const PARAMETERS: u32 = 0x0101_0020;

pub(super) struct Blake2s;

impl Description for Blake2s {
    const NAME: &str = "BLAKE2s";
    const WORD_BITS: usize = 32;
    const INPUT_WORDS: usize = 28;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        compress(padded(input), padded(&input[8..]), padded(&input[24..]))
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let start = array::from_fn(|i| W::constant(IV[i] ^ if i == 0 { PARAMETERS } else { 0 }));
        compress(start, padded(message), [4 * message.len() as u32, 0, !0, 0].map(W::constant))
    }
}

/// `parameters` are the counter's two words and the two flags.
fn compress<W: Word>(chain: [W; 8], block: [W; 16], parameters: [W; 4]) -> [W; 8] {
    let mut state = array::from_fn(|i| match i {
        0..8 => chain[i],
        8..12 => W::constant(IV[i - 8]),
        _ => W::constant(IV[i - 8]) ^ parameters[i - 12],
    });
    for digits in SIGMA {
        round(&mut state, &block, &array::from_fn(|i| (digits >> (60 - 4 * i) & 15) as usize));
    }
    array::from_fn(|i| chain[i] ^ state[i] ^ state[i + 8])
}
