use seastack_core::field::{Field, Goldilocks, stored_bytes};
use seastack_core::{Backend, Keccak, KeccakHasher};
use seastack_reference::{Sampler, model};
use sha3::{Digest, Keccak256, Sha3_256};

use crate::{BATCH, big, elements};

const RATE: usize = 136;

type Oracle = fn(&[u8]) -> [u8; 32];

const HASHES: [(Keccak, Oracle); 2] = [
    (Keccak::KECCAK_256, |input| Keccak256::digest(input).into()),
    (Keccak::SHA3_256, |input| Sha3_256::digest(input).into()),
];

#[test]
fn one_input_matches_the_sha3_crate_however_it_is_cut() {
    let mut sampler = Sampler::new(14);
    let bytes = sampler.bytes(10 * RATE);
    for (hash, oracle) in HASHES {
        for input in (0..=3 * RATE + 9).chain([bytes.len()]).map(|len| &bytes[..len]) {
            assert_eq!(hash.hash(input), oracle(input), "{} bytes", input.len());
            for longest in [3, 2 * RATE] {
                let mut hasher = KeccakHasher::new(hash);
                sampler.pieces(input, longest).iter().for_each(|piece| hasher.update(piece));
                assert_eq!(hasher.finish(), oracle(input), "{} bytes in pieces", input.len());
            }
        }
    }
}

#[test]
fn every_batch_matches_the_sha3_crate() {
    let bytes = Sampler::new(15).bytes(BATCH * 3 * RATE);
    for (hash, oracle) in HASHES {
        for len in 0..=2 * RATE + 9 {
            let expected: Vec<_> = (0..BATCH).map(|i| oracle(&bytes[i * len..][..len])).collect();
            let near_a_block_end = (len + 9) % RATE <= 18;
            for count in if near_a_block_end { 0..=BATCH } else { 11..=11 } {
                for backend in Backend::available() {
                    let mut digests = vec![[1; 32]; count];
                    hash.hash_many(backend, &bytes[..count * len], len, &mut digests).unwrap();
                    assert_eq!(digests, expected[..count], "{count} x {len} bytes on {backend}");
                }
            }
        }
    }
}

#[test]
fn the_sponge_without_padding_matches_the_reference() {
    let model = model("keccakf-goldilocks").unwrap();
    for width in 0..=2 * RATE / 8 + 1 {
        let values = Sampler::new(16).elements(&big(Goldilocks::MODULUS), BATCH * width);
        let expected: Vec<_> =
            (0..BATCH).map(|i| model.leaf(&values[i * width..][..width])).collect();
        let rows: Vec<Goldilocks> = elements(&values);
        for backend in Backend::available() {
            for count in 0..=BATCH {
                let mut digests = vec![[1; 32]; count];
                let bytes = stored_bytes(&rows[..count * width]);
                Keccak::PADDING_FREE.hash_many(backend, bytes, 8 * width, &mut digests).unwrap();
                assert_eq!(
                    digests.concat(),
                    expected[..count].concat(),
                    "{count} x {width} on {backend}"
                );
            }
        }
    }
}
