//! The ways to write a digest, and what is refused.

use seastack::ErrorKind;
use seastack::identify::Deviation::*;
use seastack::identify::{MAX_BYTES, MAX_INPUTS};

use super::*;

fn input() -> Input {
    Input::Elements(numbers([1, 2]))
}

#[test]
fn lists_are_read_as_programs_print_them() {
    let digest = named("plonky2").hash(&[1u8, 2]).unwrap();
    let elements = digest.elements().unwrap();
    let each = |show: fn(&U256) -> String| elements.iter().map(show).collect::<Vec<_>>().join(",");
    for text in [
        format!("{digest:x}\n"),
        each(U256::to_string),
        format!("{elements:#?}"),
        format!("[{}]", each(|it| format!("\"{it:#x}\""))),
        format!("[ {} ]", each(|it| format!("{it}n"))),
        format!("({})", each(|it| format!("GoldilocksField({it})"))),
        format!("HashOut {{ elements: {elements:?} }}"),
        format!("BigUint64Array(4) {elements:?}"),
    ] {
        let found = simplest(&text, &input());
        assert_eq!(
            (&found.output, found.part, found.deviations),
            (&digest, 0..4, vec![]),
            "{text}"
        );
    }
}

#[test]
fn elements_may_be_joined_or_cut() {
    let digest = named("rpo").hash(&[1u8, 2]).unwrap();
    let (bytes, in_hex) = (digest.as_le_bytes(), format!("{digest:x}"));
    let number = BigUint::from_bytes_le(bytes).to_string();
    let wide = named("circom").hash(&[1u8, 2]).unwrap();
    let limbs = format!("BigInt({:?})", wide.elements().unwrap()[0].to_limbs());
    for (text, output, expected) in [
        (hex::encode(bytes), &digest, &[OutputJoinedLittleEndian][..]),
        (format!("{bytes:?}"), &digest, &[OutputJoinedLittleEndian]),
        (in_hex.replace(" 0x", ""), &digest, &[OutputJoinedBigEndian]),
        (number, &digest, &[OutputJoinedLittleEndian, OutputByteOrder]),
        (limbs, &wide, &[OutputLimbs]),
    ] {
        let found = simplest(&text, &input());
        assert_eq!((&found.output, &found.deviations[..]), (output, expected), "{text}");
    }
}

#[test]
fn the_start_of_a_digest_is_enough() {
    let elements = Hash::default().hash(&[1u8, 2]).unwrap().elements().unwrap();
    assert_eq!(simplest(&spaced(&elements[..3]), &input()).part, 0..3);
    let signature = Input::Bytes(vec![b"transfer(address,uint256)".into()]);
    assert_eq!(simplest("0xa9059cbb", &signature).part, 0..4);
    assert!(explain("0xa9059c", &signature).unwrap().is_empty());
}

#[test]
fn what_is_no_digest_is_refused() {
    let (large, long) = ("9".repeat(78), "1,".repeat(10_000));
    for text in ["", " ", "[]", "0x", "n", "-5", "1.5", "0xzz", "1 two", "é", "Fr(", &large, &long]
    {
        assert_eq!(explain(text, &input()).unwrap_err().kind(), ErrorKind::InvalidInput, "{text}");
    }
}

#[test]
fn the_limits_are_exact() {
    let elements = |extra| Input::Elements(vec![U256::ZERO; MAX_INPUTS + extra]);
    let strings = |extra| Input::Bytes(vec![vec![1]; MAX_INPUTS + extra]);
    let bytes = |extra| Input::Bytes(vec![vec![1; MAX_BYTES - 1], vec![2; 1 + extra]]);
    for input in [elements, strings, bytes] {
        assert!(explain("1", &input(0)).unwrap().is_empty());
        assert!(explain("1", &input(1)).unwrap_err().to_string().contains("at most"));
    }
}
