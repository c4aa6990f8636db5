//! `list`, `info`, `permute`, `hash` and `compress`.

use seastack::Hash;
use seastack_reference::{BigUint, model};

use crate::Shell;

/// Elements of `size` bytes as a line of decimal numbers.
fn decimal(digest: &[u8], size: usize) -> String {
    let elements = digest.chunks(size).map(|bytes| BigUint::from_bytes_le(bytes).to_string());
    elements.collect::<Vec<_>>().join(" ") + "\n"
}

#[test]
fn list_and_info_cover_the_catalogue() {
    let shell = Shell::new();
    let (text, json) = (shell.ok("list"), shell.json("list --json"));
    let names: Vec<_> = Hash::all().map(|hash| hash.name()).collect();
    assert_eq!(Vec::from_iter(text.lines().filter_map(|line| line.split(' ').next())), names);
    assert_eq!(Vec::from_iter(json.as_array().unwrap().iter().map(|it| &it["name"])), names);
    for (position, info) in Hash::all().map(|hash| hash.info()).enumerate() {
        let text = shell.ok(&format!("info {}", info.name.to_uppercase()));
        let facts = info.modes.iter().map(|mode| mode.name).chain([info.name, info.origin]);
        facts
            .chain(info.notes.iter().copied())
            .for_each(|fact| assert!(text.contains(fact), "{text}"));
        assert_eq!(shell.json(&format!("info {} --json", info.name)), json[position]);
    }
}

#[test]
fn circom_prints_what_circomlib_does() {
    let decimal = "7853200120776062878684798364095072458815029376092732009249414926327459813530";
    let hex = "0x115cc0f5e7d690413df64c6b9662e9cf2a3617f2743245519e19607a4417189a";
    let shell = Shell::new();
    for (line, count) in [("hash 1 2", 1), ("compress 0x1 0X02", 1), ("permute 0 1 2", 3)] {
        for (flag, first) in [("", decimal), ("--hex", hex)] {
            let output = shell.ok(&format!("{line} --hash Circom {flag}"));
            let words: Vec<_> = output.strip_suffix('\n').unwrap().split(' ').collect();
            assert_eq!((words[0], words.len()), (first, count), "{line} {flag}");
        }
    }
}

#[test]
fn the_default_hash_matches_the_reference() {
    let (shell, model) = (Shell::new(), model("poseidon2-koalabear-t16-plonky3").unwrap());
    let values: Vec<BigUint> = (1..=16u32).map(BigUint::from).collect();
    let bytes: Vec<u8> = (1..=16u32).flat_map(u32::to_le_bytes).collect();
    let numbers = decimal(&bytes, 4);
    for (line, expected) in [
        (format!("hash {numbers}"), model.hash("hash", &values)),
        (format!("hash --mode hash-pad10 {numbers}"), model.hash("hash_pad10", &values)),
        (format!("hash --mode sponge {numbers}"), model.hash("sponge", &values)),
        (format!("compress {numbers}"), model.node(&bytes[..32], &bytes[32..])),
        ("hash --text -né".to_owned(), model.hash_bytes("-né".as_bytes())),
        ("hash --file data".to_owned(), model.hash_bytes(&shell.read("data"))),
        ("hash --file - < m.csv".to_owned(), model.hash_bytes(&shell.read("m.csv"))),
    ] {
        assert_eq!(shell.ok(&line), decimal(&expected, 4), "{line}");
    }
    let state = shell.ok(&format!("permute {numbers}"));
    assert!(state.split_whitespace().eq(model.permute(&values).iter().map(BigUint::to_string)));
}

#[test]
fn a_byte_digest_is_0x_and_its_bytes() {
    let (shell, model) = (Shell::new(), model("blake3").unwrap());
    let line = |digest: &[u8]| format!("0x{}\n", hex::encode(digest));
    let [left, right] = [b"abc", b"xyz"].map(|text| model.hash_bytes(text));
    assert_eq!(shell.ok("hash --hash blake3 --text abc"), line(&left));
    let parent = shell.ok(&format!("compress --hash blake3 {} {}", line(&left), line(&right)));
    assert_eq!(parent, line(&model.node(&left, &right)));
}

#[test]
fn bad_input_exits_with_2() {
    let shell = Shell::new();
    for (line, complaint) in [
        ("info cirkom", "the nearest are circom"),
        ("commit data --hash poseidon2-babybear", "poseidon2-babybear-t16-plonky3"),
        ("hash 1 2130706433", "value 2: 2130706433 is not below the koalabear modulus"),
        ("hash -1", "negative"),
        ("hash 1.2E+18", "not a whole number"),
        ("hash --mode squeeze 1", "it has hash, hash_pad10, sponge"),
        ("hash --hash circom", "1 to 16 elements, not 0"),
        ("hash --hash blake3 1", "blake3-koalabear"),
        ("hash --file absent", "absent"),
        ("hash --file .", "is a folder"),
        ("permute 1 2", "exactly 16 elements, not 2"),
        ("permute --hash blake3 1", "no permutation"),
        ("compress 1 2", "16 arguments, not 2"),
        ("compress --hash circom 1 x", "the right digest"),
        ("compress --hash blake3 0x00 0x00", "32 bytes, not 1"),
        ("compress --hash blake3 1 2", "two hex digits for each byte"),
    ] {
        shell.fails(line, 2, complaint);
    }
}
