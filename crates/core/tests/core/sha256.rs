use seastack_core::{Backend, Sha256, U256};
use seastack_reference::Sampler;
use sha2::Digest;

use crate::BATCH;

/// Every length to beyond three blocks, then some whose length in bits needs a third byte.
#[test]
fn every_batch_matches_the_sha2_crate() {
    let random = Sampler::new(10).bytes(BATCH * 8248);
    for bytes in [vec![0; random.len()], vec![0xff; random.len()], random] {
        for len in (0..=200).chain([8191, 8192, 8247, 8248]) {
            let oracle = |i| <[u8; 32]>::from(sha2::Sha256::digest(&bytes[i * len..][..len]));
            let expected: Vec<_> = (0..BATCH).map(oracle).collect();
            for backend in Backend::available() {
                for count in 0..=BATCH {
                    let mut digests = vec![[1; 32]; count];
                    Sha256.hash_many(backend, &bytes[..count * len], len, &mut digests).unwrap();
                    assert_eq!(digests, expected[..count], "{count} x {len} bytes on {backend}");
                }
            }
        }
    }
}

#[test]
fn integers_are_hashed_as_their_big_endian_bytes() {
    let mut bytes = Sampler::new(11).bytes(BATCH * 16 * 32);
    bytes[..32].fill(0);
    bytes[32..64].fill(0xff);
    let integers: Vec<_> = bytes.as_chunks().0.iter().copied().map(U256::from_be_bytes).collect();
    for len in 0..=16 {
        let oracle = |i| {
            U256::from_be_bytes(sha2::Sha256::digest(&bytes[32 * i * len..][..32 * len]).into())
        };
        let expected: Vec<_> = (0..BATCH).map(oracle).collect();
        for backend in Backend::available() {
            for count in 0..=BATCH {
                let mut digests = vec![U256::ZERO; count];
                Sha256.hash_integers(backend, &integers[..count * len], len, &mut digests).unwrap();
                assert_eq!(digests, expected[..count], "{count} x {len} integers on {backend}");
            }
        }
    }
}
