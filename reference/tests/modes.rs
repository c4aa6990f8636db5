//! What no other implementation has answers for, spelt out one permutation or node at a time.

use seastack_reference::{BigUint, Model, model};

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
fn near_misses_name_no_model() {
    for name in [
        "poseidon-bn254-t1-circom",
        "poseidon-bn254-t18-circom",
        "poseidon-bn254-t03-circom",
        "poseidon2-koalabear-t8-plonky3",
        "blake3-",
        "blake3-bn254",
    ] {
        assert!(model(name).is_none(), "{name}");
    }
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
