use seastack_core::{Backend, Blake3, Blake3Hasher};
use seastack_reference::Sampler;

use crate::BATCH;

const KEY: &[u8; 32] = b"thirty-two bytes that make a key";

type Oracle = fn(&[u8]) -> [u8; 32];

const HASHES: [(Blake3, Oracle); 2] = [
    (Blake3::PLAIN, |input| blake3::hash(input).into()),
    (Blake3::keyed(KEY), |input| blake3::keyed_hash(KEY, input).into()),
];

/// Every length to beyond two blocks, then both sides of some blocks and of these counts of chunks.
fn lengths(chunks: &[usize]) -> impl Iterator<Item = usize> {
    let ends = [192, 960, 1088].into_iter().chain(chunks.iter().map(|count| count * 1024));
    (0..=130).chain(ends.flat_map(|end| end - 1..=end + 1))
}

#[test]
fn one_input_matches_the_blake3_crate_however_it_is_cut() {
    let mut sampler = Sampler::new(8);
    let bytes = sampler.bytes(131 * 1024);
    for (hash, oracle) in HASHES {
        for len in
            lengths(&[1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 18, 32, 33, 34, 64, 65, 66, 100, 129, 130])
        {
            let input = &bytes[..len];
            assert_eq!(hash.hash(input), oracle(input), "{len} bytes");
            for backend in Backend::available() {
                let random = [3, 1500, 40_000].map(|longest| sampler.pieces(input, longest));
                for pieces in random.into_iter().chain([vec![input], input.chunks(1024).collect()])
                {
                    let mut hasher = Blake3Hasher::new(hash, backend);
                    pieces.iter().for_each(|piece| hasher.update(piece));
                    assert_eq!(hasher.finish(), oracle(input), "{len} bytes on {backend}");
                }
            }
        }
    }
}

#[test]
fn every_batch_matches_the_blake3_crate() {
    let bytes = Sampler::new(9).bytes(BATCH * 9 * 1024);
    for (hash, oracle) in HASHES {
        for len in lengths(&[1, 2, 3, 4, 5, 8]) {
            let expected: Vec<_> = (0..BATCH).map(|i| oracle(&bytes[i * len..][..len])).collect();
            for backend in Backend::available() {
                for count in 0..=BATCH {
                    let mut digests = vec![[1; 32]; count];
                    hash.hash_many(backend, &bytes[..count * len], len, &mut digests).unwrap();
                    assert_eq!(digests, expected[..count], "{count} x {len} bytes on {backend}");
                }
            }
        }
    }
}

#[test]
fn a_key_is_not_printed() {
    let print = |hash| format!("{:?}", Blake3Hasher::new(hash, Backend::PORTABLE));
    assert_eq!(print(Blake3::keyed(KEY)), print(Blake3::keyed(&[0; 32])));
}
