//! What no other implementation has answers for, spelt out one permutation or node at a time.

use seastack_reference::{BigUint, Model, model};
use sha2::{Digest, Sha256};
use sha3::{Keccak256, Sha3_256};

const GOLDILOCKS: &str = "poseidon2-goldilocks-t8-plonky3";

fn elements(values: &[u64]) -> Vec<BigUint> {
    values.iter().map(|&x| x.into()).collect()
}

fn encode(lanes: &[BigUint], len: u64) -> Vec<u8> {
    let byte = |x: &BigUint, i: u64| u8::try_from((x >> (8 * i)) % 256u16).unwrap();
    lanes.iter().flat_map(|x| (0..len).map(move |i| byte(x, i))).collect()
}

fn circom(width: usize) -> Model {
    model(&format!("poseidon-bn254-t{width}-circom")).unwrap()
}

fn column(height: u64) -> Vec<Vec<BigUint>> {
    (0..height).map(|i| elements(&[i])).collect()
}

#[test]
fn plonky3_sponge() {
    let m = model(GOLDILOCKS).unwrap();
    let sponge = |input| m.hash("sponge", &elements(input));
    let digest = |state: &[BigUint]| encode(&m.permute(state)[..4], 8);
    assert_eq!(sponge(&[]), digest(&elements(&[1, 0, 0, 0, 2, 0, 0, 0])));
    assert_eq!(sponge(&[5, 6, 7]), digest(&elements(&[5, 6, 7, 1, 2, 0, 0, 0])));
    assert_eq!(sponge(&[5, 6, 7, 8]), digest(&elements(&[5, 6, 7, 8, 3, 0, 0, 0])));

    let mut state = m.permute(&elements(&[5, 6, 7, 8, 2, 0, 0, 0]));
    state.splice(..4, elements(&[9, 1, 0, 0]));
    assert_eq!(sponge(&[5, 6, 7, 8, 9]), digest(&state));
    state[4] += 1u8;
    assert_eq!(sponge(&[5, 6, 7, 8, 9, 1, 0, 0]), digest(&state));
}

#[test]
fn circom_sponge() {
    let m = circom(3);
    let digest = |state: &[BigUint]| encode(&m.permute(state)[1..2], 32);
    assert_eq!(m.hash("sponge", &[]), digest(&elements(&[2, 1, 0])));
    assert_eq!(m.hash("sponge", &elements(&[5, 6])), digest(&elements(&[3, 5, 6])));

    let mut state = m.permute(&elements(&[2, 5, 6]));
    state.splice(1.., elements(&[7, 1]));
    assert_eq!(m.hash("sponge", &elements(&[5, 6, 7])), digest(&state));
    assert_eq!(m.leaf(&elements(&[5, 6, 7])), digest(&state));
}

#[test]
fn circom_nodes() {
    let (left, right) = (encode(&elements(&[5]), 32), encode(&elements(&[6]), 32));
    let node = |width| circom(width).node(&left, &right);
    assert_eq!(node(3), encode(&circom(3).permute(&elements(&[0, 5, 6]))[..1], 32));
    assert_eq!(node(5), encode(&circom(5).permute(&elements(&[10, 5, 6, 1, 0]))[1..2], 32));

    let capacity = &circom(2).permute(&elements(&[10, 5]))[0];
    assert_eq!(node(2), encode(&circom(2).permute(&[capacity + 1u8, 6u8.into()])[1..], 32));
}

#[test]
fn bytes_are_packed_under_their_own_tag() {
    let m = model("poseidon2-koalabear-t16-plonky3").unwrap();
    let state = elements(&[0x3f03_0201, 0b111, 1, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(m.hash_bytes(&[1, 2, 3, 0xff]), encode(&m.permute(&state)[..8], 4));
}

#[test]
fn file_of_one_chunk_under_a_sponge() {
    let m = circom(4);
    for (data, packed) in [(&[][..], 1), (&[0xab, 0xcd], 0x01_cdab)] {
        let top = &m.permute(&elements(&[6, packed, 1, 0]))[1];
        let message: BigUint = (BigUint::from(1u8) << 320) + (top << 64) + data.len();
        let base = BigUint::from(1u8) << 253;
        let state = [8u8.into(), &message % &base, &message / &base, 1u8.into()];
        assert_eq!(m.commit_file(data), encode(&m.permute(&state)[1..2], 32));
    }
}

#[test]
fn files_under_blake3() {
    let data: Vec<u8> = (0..2049).map(|i| (i % 251) as u8).collect();
    let leaf = |chunk| *blake3::keyed_hash(b"seastack file commitment v1 leaf", chunk).as_bytes();
    let node = |left: [u8; 32], right| *blake3::hash(&[left, right].concat()).as_bytes();
    let pair = node(leaf(&data[..1024]), leaf(&data[1024..2048]));
    let tops = [
        (0, leaf(&[])),
        (1024, leaf(&data[..1024])),
        (2048, pair),
        (2049, node(pair, node(leaf(&data[2048..]), [0; 32]))),
    ];
    for name in ["blake3", "blake3-koalabear"] {
        let m = model(name).unwrap();
        assert_eq!(m.hash_bytes(&data), blake3::hash(&data).as_bytes());
        for (len, top) in tops {
            let message = [&(len as u64).to_le_bytes()[..], &top].concat();
            let expected = blake3::keyed_hash(b"seastack file commitment v1 root", &message);
            assert_eq!(m.commit_file(&data[..len]), expected.as_bytes(), "{name}, {len} bytes");
        }
    }
}

#[test]
fn files_under_unkeyed_hashes() {
    type Hash = fn(&[u8]) -> Vec<u8>;
    let keccak: Hash = |message| Keccak256::digest(message).to_vec();
    let hashes: [(&str, Hash); 5] = [
        ("keccak256", keccak),
        ("keccak256-babybear", keccak),
        ("keccakf-goldilocks", keccak),
        ("sha3-256", |message| Sha3_256::digest(message).to_vec()),
        ("sha256", |message| Sha256::digest(message).to_vec()),
    ];
    let data = [7; 1025];
    for (name, hash) in hashes {
        let m = model(name).unwrap();
        assert_eq!(m.hash_parts("hash_bytes", &[b"a", b"bc"]), Some(hash(b"abc")), "{name}");
        let labelled = |purpose, message: &[u8]| {
            let label = format!("seastack file commitment v1 {purpose}");
            hash(&[label.as_bytes(), &[0; 96], message].concat())
        };
        let (left, right) = (labelled("leaf", &data[..1024]), labelled("leaf", &data[1024..]));
        let top = m.node(&left, &right);
        assert_eq!(top == hash(&[left, right].concat()), !name.starts_with("keccakf"), "{name}");
        let message = [&1025u64.to_le_bytes()[..], &top].concat();
        assert_eq!(m.commit_file(&data), labelled("root", &message), "{name}");
    }
}

#[test]
fn long_outputs_permute_between_rates() {
    let m = circom(3);
    let first = m.permute(&elements(&[2, 5, 1]));
    let second = m.permute(&first);
    assert_eq!(m.sponge(None, &elements(&[5]), 3), [&first[1..], &second[1..2]].concat());
    assert!(m.sponge(None, &elements(&[5]), 0).is_empty());
    assert_eq!(m.byte_sponge(None, &[5], 2), m.permute(&elements(&[4, 0x105, 1]))[1..]);
}

#[test]
fn a_separator_goes_first_with_its_length() {
    let m = circom(4);
    let output = |tag: u8, separator: u128, input: u16| {
        m.permute(&[tag.into(), separator.into(), input.into(), 1u8.into()]).split_off(1)
    };
    let separator = 0x01_cdab_0000_0000_0000_0002;
    assert_eq!(m.sponge(Some(&[0xab, 0xcd]), &elements(&[5]), 3), output(12, separator, 5));
    assert_eq!(m.byte_sponge(Some(&[0xab, 0xcd]), &[5], 3), output(14, separator, 0x105));
    assert_eq!(m.sponge(Some(&[]), &elements(&[5]), 3), output(12, 1 << 64, 5));
}

#[test]
fn unusual_layouts() {
    let tip5 = model("tip5-goldilocks-t16-twentyfirst").unwrap();
    let state = tip5.permute(&elements(&[5, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0]));
    assert_eq!(tip5.hash("sponge", &elements(&[5])), encode(&state[..5], 8));

    let miden = model("rpo-goldilocks-t12-miden019").unwrap();
    let state = miden.permute(&elements(&[2, 0, 0, 0, 5, 1, 0, 0, 0, 0, 0, 0]));
    assert_eq!(miden.hash("sponge", &elements(&[5])), encode(&state[4..8], 8));
}

#[test]
fn compressions_ignore_the_layout() {
    let m = circom(4);
    let lane = &m.permute(&elements(&[5, 6, 0, 0]))[0];
    assert_eq!(m.hash("truncated", &elements(&[5, 6])), encode(std::slice::from_ref(lane), 32));
    assert_eq!(m.hash("feed_forward", &elements(&[5, 6])), encode(&[lane + 5u8], 32));
    assert_eq!(m.try_hash("truncated", &elements(&[5, 6, 7])), None);
}

#[test]
fn mmo_feeds_forward_the_state_without_the_block() {
    let m = model("poseidon-koalabear-t16-leanmultisig").unwrap();
    let add = |x: &[BigUint], y: &[BigUint]| -> Vec<_> {
        x.iter().zip(y).map(|(a, b)| (a + b) % m.modulus().unwrap()).collect()
    };
    let first = m.permute(&elements(&[9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 0, 0, 0, 0]));
    let block = elements(&[9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let second = add(&m.permute(&add(&first, &block)), &first);
    assert_eq!(m.hash("mmo", &elements(&[9; 12])), encode(&first[..8], 4));
    assert_eq!(m.hash("mmo", &elements(&[9; 13])), encode(&second[..8], 4));
    assert_eq!(m.try_hash("mmo", &[]), None);
}

#[test]
fn leanmultisig_leaves_end_in_zeros() {
    let m = model("poseidon-koalabear-t16-leanmultisig").unwrap();
    for (len, padded_len) in [(0, 16), (8, 16), (16, 16), (17, 24)] {
        let padded = [vec![9; len], vec![0; padded_len - len]].concat();
        assert_eq!(m.leaf(&elements(&padded[..len])), m.hash("hash", &elements(&padded)));
    }
}

#[test]
fn solana_and_iden3_nodes_are_circom_nodes() {
    let (left, right) = (encode(&elements(&[5]), 32), encode(&elements(&[6]), 32));
    for name in ["poseidon-bn254-bytes-solana", "poseidon-bn254-sponge-iden3"] {
        assert_eq!(model(name).unwrap().node(&left, &right), circom(3).node(&left, &right));
    }
}

#[test]
fn gnark_refuses_an_unreduced_block() {
    let m = model("poseidon2-bn254-t2-gnark").unwrap();
    assert_eq!(m.hash_parts("hash_bytes", &[&m.modulus().unwrap().to_bytes_be()]), None);
}

#[test]
fn duplex_with_the_capacity_first() {
    let m = circom(3);
    let mut challenger = m.challenger(&[]);
    challenger.observe_digest(&encode(&elements(&[5]), 32));
    let first = m.permute(&elements(&[1, 5, 0]));
    assert_eq!(challenger.sample(), first[2]);
    challenger.observe(&[]);
    assert_eq!(challenger.sample(), first[1]);
    assert_eq!(challenger.sample(), m.permute(&first)[2]);
}

#[test]
fn keccakf_transcripts_use_keccak256() {
    let sample = |name| model(name).unwrap().challenger(b"seed").sample();
    assert_eq!(sample("keccakf-mersenne31"), sample("keccak256-mersenne31"));
}

#[test]
fn blake3_serialises_each_field_in_its_own_way() {
    // 2^32 mod p is 0x0ffffffe in BabyBear.
    for (field, stored, len) in
        [("babybear", 0x0fff_fffe, 4), ("mersenne31", 1, 4), ("goldilocks", 1, 8)]
    {
        let leaf = model(&format!("blake3-{field}")).unwrap().leaf(&elements(&[0, 1]));
        assert_eq!(leaf, blake3::hash(&encode(&elements(&[0, stored]), len)).as_bytes(), "{field}");
    }
}

#[test]
fn caps_and_shared_siblings_of_five_leaves() {
    let m = model(GOLDILOCKS).unwrap();
    let tree = m.tree(&[column(5)]);
    let leaf = |i| m.leaf(&elements(&[i]));
    let pair = |i| m.node(&leaf(i), &leaf(i + 1));
    let zero = || vec![0; 32];
    let last = m.node(&leaf(4), &zero());
    let right = m.node(&last, &zero());

    assert_eq!(tree.cap(3), [leaf(0), leaf(1), leaf(2), leaf(3), leaf(4), zero()]);
    assert_eq!(tree.cap(2), [pair(0), pair(2), last, zero()]);
    assert_eq!(tree.siblings(&[0, 1], 0), [pair(2), right]);
    assert_eq!(tree.siblings(&[4, 1, 4], 0), [leaf(0), zero(), pair(2), zero()]);
    assert_eq!(tree.siblings(&[3, 0], 1), [leaf(1), leaf(2)]);
    assert!(tree.siblings(&[2], 3).is_empty());
}

#[test]
#[should_panic(expected = "no level has 4 nodes")]
fn a_matrix_must_fit_a_level() {
    model(GOLDILOCKS).unwrap().tree(&[column(5), column(4)]);
}

#[test]
#[should_panic(expected = "not below the modulus")]
fn elements_are_not_reduced_silently() {
    let m = model(GOLDILOCKS).unwrap();
    m.leaf(&[m.modulus().unwrap().clone()]);
}
