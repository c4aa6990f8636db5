//! Keccak-f\[1600\], as in FIPS 202, and the sponges over it with a rate of 17 words.

use seastack_core::binary::{KECCAK_ROUND_CONSTANTS, KECCAK_SOURCES};

use super::{Description, for_each, padded};
use crate::Word;

/// `PADDING` is the padding's first byte, or 0 for none.
pub(super) struct Keccak<const PADDING: u8>;

impl<const PADDING: u8> Description for Keccak<PADDING> {
    const NAME: &str = match PADDING {
        0 => "Keccak-f",
        1 => "Keccak-256",
        _ => "SHA3-256",
    };
    const WORD_BITS: usize = 64;
    const INPUT_WORDS: usize = 25;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        permute(padded(input))
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let mut state = padded(message);
        if PADDING != 0 {
            (state[message.len()], state[16]) = (W::constant(PADDING), W::constant(1u64 << 63));
        }
        permute(state)
    }
}

fn permute<W: Word>(mut state: [W; 25]) -> [W; 25] {
    for constant in KECCAK_ROUND_CONSTANTS {
        let (before, mut parities, mut effects) = (state, [state[0]; 5], [state[0]; 5]);
        for_each!(x in [0 1 2 3 4] {
            parities[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
        });
        for_each!(x in [0 1 2 3 4] {
            effects[x] = parities[(x + 4) % 5] ^ parities[(x + 1) % 5].rotate_right(63);
        });
        for_each!(y in [0 5 10 15 20] {
            let mut row = effects;
            for_each!(x in [0 1 2 3 4] {
                let (from, left) = KECCAK_SOURCES[x + y];
                row[x] = (before[from] ^ effects[from % 5]).rotate_right(64 - left);
            });
            // `!b & c` is `c ^ (b & c)`, which needs no constant.
            for_each!(x in [0 1 2 3 4] {
                let (b, c) = (row[(x + 1) % 5], row[(x + 2) % 5]);
                state[x + y] = row[x] ^ c ^ (b & c);
            });
        });
        state[0] = state[0] ^ W::constant(constant);
    }
    state
}
