//! Each description against another implementation, natively and as a circuit.

use seastack_binary::{Claim, Description, Digest, Hash, Node, Prover, Tree, Word};
use sha2::Digest as _;

use crate::{START, accept, bytes};

type Function = fn(&[u8]) -> Digest;

pub const HASHES: [(Hash, Function); 6] = [
    (Hash::BLAKE3, |it| blake3::hash(it).into()),
    (Hash::BLAKE2S, |it| blake2::Blake2s256::digest(it).into()),
    (Hash::SHA256, |it| sha2::Sha256::digest(it).into()),
    (Hash::KECCAK256, |it| sha3::Keccak256::digest(it).into()),
    (Hash::SHA3_256, |it| sha3::Sha3_256::digest(it).into()),
    (Hash::KECCAK_F, |it| keccak_f(it)[..32].try_into().unwrap()),
];

fn keccak_f(start: &[u8]) -> Vec<u8> {
    let mut state = [0; 25];
    state
        .iter_mut()
        .zip(start.as_chunks().0)
        .for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    keccak::f1600(&mut state);
    state.map(u64::to_le_bytes).concat()
}

#[test]
fn chains() {
    for (hash, function) in HASHES {
        let (end, proof) = Prover::new().chain(hash, START, 5).unwrap();
        assert_eq!(end, (0..5).fold(START, |digest, _| function(&digest)), "{hash}");
        accept(hash, Claim::Chain { start: START, count: 5, end }, &proof);
    }
}

#[test]
fn nodes() {
    for (hash, function) in HASHES {
        let mut tree = Tree::new();
        let parent = tree.parent(Node::Known(START), Node::Supplied);
        tree.root(parent, function(&[START, [0xff; 32]].concat()));
        accept(hash, Claim::Tree(&tree), &Prover::new().tree(hash, &tree, &[[0xff; 32]]).unwrap());
    }
}

/// Of 600 inputs, of which the first is all zeros and the second all ones.
fn check_batch(hash: Hash, each: usize, compress: impl Fn(&[u8]) -> Vec<u8>) {
    let inputs = &[vec![0; each], vec![0xff; each], bytes(598 * each)].concat();
    let (outputs, proof) = Prover::new().batch(hash, inputs).unwrap();
    assert!(outputs == inputs.chunks(each).flat_map(compress).collect::<Vec<_>>(), "{hash}");
    accept(hash, Claim::Batch { inputs, outputs: &outputs }, &proof);
}

fn words<const N: usize>(bytes: &[u8], read: fn([u8; 4]) -> u32) -> [u32; N] {
    std::array::from_fn(|i| read(bytes.as_chunks().0[i]))
}

#[test]
fn batches() {
    check_batch(Hash::KECCAK_F, 200, keccak_f);
    check_batch(Hash::SHA256, 96, |input| {
        let mut state = words(input, u32::from_be_bytes);
        sha2::compress256(&mut state, &[input[32..].iter().copied().collect()]);
        state.map(u32::to_be_bytes).concat()
    });
    check_batch(Hash::BLAKE3, 112, |input| {
        let read = u32::from_le_bytes;
        let (chain, block, rest) =
            (words(input, read), words(&input[32..], read), words(&input[96..], read));
        seastack_core::hazmat::blake3_compress(&chain, &block, rest).map(u32::to_le_bytes)[..8]
            .concat()
    });
}

/// Two compressions hash a message of two blocks.
#[test]
fn a_batch_of_blake2s_takes_its_counter_and_flags() {
    let (message, mut state) = (bytes(128), seastack_core::binary::SHA256_IV);
    state[0] ^= 0x0101_0020;
    let mut state = state.map(u32::to_le_bytes).concat();
    for (block, rest) in message.chunks(64).zip([[64, 0, 0, 0], [128, 0, u32::MAX, 0]]) {
        let inputs = &[&state, block, &rest.map(u32::to_le_bytes).concat()].concat();
        let (outputs, proof) = Prover::new().batch(Hash::BLAKE2S, inputs).unwrap();
        accept(Hash::BLAKE2S, Claim::Batch { inputs, outputs: &outputs }, &proof);
        state = outputs;
    }
    assert_eq!(state, blake2::Blake2s256::digest(&message).to_vec());
}

/// Every operation, with a constant on either side or both, and sizes that fill no whole element.
struct Odd<const BITS: usize>;

impl<const BITS: usize> Description for Odd<BITS> {
    const NAME: &str = "odd";
    const WORD_BITS: usize = BITS;
    const IS_BIG_ENDIAN: bool = true;
    const INPUT_WORDS: usize = 3;

    fn compress<W: Word>(input: &[W]) -> impl AsRef<[W]> {
        [input[0] + input[1], input[0]]
    }

    fn hash<W: Word>(message: &[W]) -> impl AsRef<[W]> {
        let (x, y, zero, big) =
            (message[0], message[1], W::constant(0u8), W::constant(0xfedc_ba98_7654_3210u64));
        let folded = (big + big).rotate_right(37) ^ !big >> 70 ^ big & big.rotate_right(64);
        let fused = (x ^ y.rotate_right(3)).rotate_right(9) ^ x;
        [(x & zero ^ (zero + y)) + folded, fused ^ (x + x), (big & !x) >> 67 ^ y >> 0]
    }
}

/// The chain's digests come from integers, so its proof verifies only if wires agree with them.
#[test]
fn a_description_of_ones_own() {
    for (hash, size) in [(Hash::of::<Odd<32>>(), 4), (Hash::of::<Odd<64>>(), 8)] {
        let (claim, proof) = crate::chain(Prover::new(), hash, 9);
        accept(hash, claim, &proof);
        check_batch(hash, 3 * size, |input| {
            let word =
                |bytes: &[u8]| bytes.iter().fold(0u64, |word, &byte| word << 8 | u64::from(byte));
            let sum = word(&input[..size]).wrapping_add(word(&input[size..][..size]));
            [&sum.to_be_bytes()[8 - size..], &input[..size]].concat()
        });
    }
}
