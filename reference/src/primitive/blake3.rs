//! BLAKE3 with a 32-byte output, as a recursion over the whole input.

const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];
const BLOCK_LEN: usize = 64;
const CHUNK_LEN: usize = 1024;

const CHUNK_START: u32 = 1;
const CHUNK_END: u32 = 2;
const PARENT: u32 = 4;
const ROOT: u32 = 8;
const KEYED_HASH: u32 = 16;

/// The columns of the 4x4 state, then its diagonals.
const QUARTETS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];
const WORD_ORDER: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];

pub fn hash(input: &[u8]) -> Vec<u8> {
    subtree(IV, 0, input, 0, ROOT)
}

pub fn keyed_hash(key: &[u8; 32], input: &[u8]) -> Vec<u8> {
    subtree(words(key), KEYED_HASH, input, 0, ROOT)
}

/// The chaining value of `input`, which starts at chunk number `first_chunk`.
///
/// Every compression gets the flags `mode`, and only the last gets `root`.
fn subtree(key: [u32; 8], mode: u32, input: &[u8], first_chunk: usize, root: u32) -> Vec<u8> {
    let chunks = input.len().div_ceil(CHUNK_LEN);
    if chunks <= 1 {
        return chunk(key, mode, input, first_chunk, root);
    }
    // The largest power of two that leaves something for the right side.
    let left_chunks = chunks.next_power_of_two() / 2;
    let (left, right) = input.split_at(left_chunks * CHUNK_LEN);
    let left = subtree(key, mode, left, first_chunk, 0);
    let right = subtree(key, mode, right, first_chunk + left_chunks, 0);
    bytes(compress(key, &[left, right].concat(), 0, mode | PARENT | root))
}

fn chunk(key: [u32; 8], mode: u32, mut input: &[u8], number: usize, root: u32) -> Vec<u8> {
    let mut chaining = key;
    let mut start = CHUNK_START;
    while input.len() > BLOCK_LEN {
        chaining = compress(chaining, &input[..BLOCK_LEN], number as u64, mode | start);
        input = &input[BLOCK_LEN..];
        start = 0;
    }
    bytes(compress(chaining, input, number as u64, mode | start | CHUNK_END | root))
}

fn compress(chaining: [u32; 8], block: &[u8], counter: u64, flags: u32) -> [u32; 8] {
    let last_row = [counter as u32, (counter >> 32) as u32, block.len() as u32, flags];
    let mut v = [&chaining[..], &IV[..4], &last_row].concat();
    let mut message: [u32; 16] = words(block);
    for _ in 0..7 {
        for ([a, b, c, d], pair) in QUARTETS.into_iter().zip(message.chunks(2)) {
            for (word, first, second) in [(pair[0], 16, 12), (pair[1], 8, 7)] {
                v[a] = v[a].wrapping_add(v[b]).wrapping_add(word);
                v[d] = (v[d] ^ v[a]).rotate_right(first);
                v[c] = v[c].wrapping_add(v[d]);
                v[b] = (v[b] ^ v[c]).rotate_right(second);
            }
        }
        message = WORD_ORDER.map(|i| message[i]);
    }
    std::array::from_fn(|i| v[i] ^ v[i + 8])
}

/// Little-endian words, with zeros past the end of `bytes`.
fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let mut words = [0; N];
    for (i, &byte) in bytes.iter().enumerate() {
        words[i / 4] |= u32::from(byte) << (8 * (i % 4));
    }
    words
}

fn bytes(words: [u32; 8]) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_official_crate() {
        let data: Vec<u8> = (0..70_000).map(|i| (i % 251) as u8).collect();
        let key = std::array::from_fn(|i| 200 - 3 * i as u8);
        let chunk_edges = (3..=65).flat_map(|n| [1024 * n - 1, 1024 * n, 1024 * n + 1]);
        for len in (0..=2200).chain(chunk_edges) {
            let input = &data[..len];
            assert_eq!(super::hash(input), ::blake3::hash(input).as_bytes(), "{len} bytes");
            let keyed = ::blake3::keyed_hash(&key, input);
            assert_eq!(super::keyed_hash(&key, input), keyed.as_bytes(), "{len} bytes, keyed");
        }
    }
}
