//! Runs each kernel on the tape's inputs.

use seastack_core::chain::{Chain, Compression};
use seastack_core::field::Field;
use seastack_core::{Backend, Blake3, Blake3Hasher, Keccak, Permutation, Sha256, U256, decode_le};

use crate::common::BATCH;
use crate::tape::take;
use crate::{LENGTHS, LONG};

/// The widest group of lanes.
const GROUP: usize = 16;

/// Every remainder of a group, and some after whole groups.
fn counts() -> impl Iterator<Item = usize> {
    (1..=GROUP).chain([GROUP + 3, BATCH])
}

pub fn everything(backend: Backend, mut tape: &[u8]) {
    macro_rules! replay {
        ($name:expr, $permutation:expr, $_model:expr) => {
            permutation(backend, &mut tape, $name, $permutation)
        };
    }
    for_each_kernel!(replay!);
    macro_rules! replay_compression {
        ($name:expr, $function:expr, $_model:expr) => {
            compression(backend, &mut tape, $name, $function)
        };
    }
    for_each_compression!(replay_compression!);
    byte_hashes(backend, &mut tape);
    assert!(tape.is_empty(), "part of the tape was not checked");
}

fn inputs_and_outputs<F: Field>(backend: Backend, tape: &mut &[u8], name: &str) -> [Vec<F>; 2] {
    assert_eq!(take(tape), name.as_bytes(), "the tape is from another version");
    [take(tape), take(tape)].map(|bytes| {
        let mut elements = vec![F::ZERO; bytes.len() / F::BYTES];
        decode_le(backend, bytes, &mut elements).unwrap();
        elements
    })
}

/// Whether some of these states of a large field go to the ADX multiplier, which the native tests cover and
/// Bochs 2.7 gets wrong.
fn needs_adx(backend: Backend, count: usize) -> bool {
    backend.name() == "avx512" && matches!(count % GROUP, 1..=3)
}

fn compression<F: Field>(
    backend: Backend,
    tape: &mut &[u8],
    name: &str,
    function: Compression<'_, F>,
) {
    let [pairs, expected] = inputs_and_outputs(backend, tape, name);
    let all = expected.len();
    let batches = counts().map(|count| (count * 7 % (all - count), count));
    for (first, count) in batches.chain([(0, all / GROUP * GROUP)]) {
        if !needs_adx(backend, count) {
            let (pairs, mut found) = (&pairs[2 * first..][..2 * count], vec![F::ZERO; count]);
            Chain::pair(function).hash_rows(backend, pairs, 2, &mut found).unwrap();
            assert!(
                found == expected[first..][..count],
                "{count} of {name} from {first} on {backend}"
            );
        }
    }
}

fn permutation<F: Field>(
    backend: Backend,
    tape: &mut &[u8],
    name: &str,
    kernel: Permutation<'_, F>,
) {
    let [inputs, expected] = inputs_and_outputs(backend, tape, name);
    let (width, all) = (kernel.width(), inputs.len() / kernel.width());
    // Each batch starts at another state, so that the paths for few states meet many.
    let batches = counts().map(|count| (count * 7 % (all - count), count));
    let singles = (0..all).step_by(if F::BYTES <= 8 { 1 } else { 8 }).map(|first| (first, 1));
    let groups = (0..all).step_by(GROUP).map(|first| (first.min(all - GROUP), GROUP));
    for (first, count) in batches.chain(singles).chain(groups) {
        if F::BYTES > 8 && needs_adx(backend, count) {
            continue;
        }
        let range = first * width..(first + count) * width;
        let mut states = inputs[range.clone()].to_vec();
        kernel.permute_many(backend, &mut states).unwrap();
        assert!(states == expected[range], "{count} of {name} from {first} on {backend}");
    }
}

fn integers(bytes: &[u8]) -> Vec<U256> {
    bytes.as_chunks().0.iter().copied().map(U256::from_be_bytes).collect()
}

fn byte_hashes(backend: Backend, tape: &mut &[u8]) {
    let bytes = take(tape);
    for len in LENGTHS {
        let (blake3, keccak, sha256) = (take(tape), take(tape), take(tape));
        for count in counts() {
            let (inputs, mut digests) = (&bytes[..count * len], vec![[1; 32]; count]);
            let case = format!("{count} x {len} bytes on {backend}");
            Blake3::PLAIN.hash_many(backend, inputs, len, &mut digests).unwrap();
            assert!(digests.as_flattened() == &blake3[..32 * count], "BLAKE3 of {case}");
            Keccak::KECCAK_256.hash_many(backend, inputs, len, &mut digests).unwrap();
            assert!(digests.as_flattened() == &keccak[..32 * count], "Keccak of {case}");
            Sha256.hash_many(backend, inputs, len, &mut digests).unwrap();
            assert!(digests.as_flattened() == &sha256[..32 * count], "SHA-256 of {case}");
            if len.is_multiple_of(32) {
                let mut digests = vec![U256::ZERO; count];
                Sha256.hash_integers(backend, &integers(inputs), len / 32, &mut digests).unwrap();
                assert!(
                    digests == integers(&sha256[..32 * count]),
                    "SHA-256 of {case}, as integers"
                );
            }
        }
    }
    let mut hasher = Blake3Hasher::new(Blake3::PLAIN, backend);
    hasher.update(&bytes[..LONG]);
    assert_eq!(hasher.finish(), take(tape), "BLAKE3 of one long input on {backend}");
}
