use seastack_core::{ParseUintError, U256};
use seastack_reference::{BigUint, Sampler};

use crate::uint;

/// Both sides of every power of two and of ten, and a random value of every length.
fn values() -> Vec<BigUint> {
    let mut sampler = Sampler::new(1);
    let powers = (0..=256).map(|k| BigUint::from(1u8) << k);
    let powers = powers.chain((0..78).map(|k| BigUint::from(10u8).pow(k)));
    let random = (0..256).map(|k| BigUint::from_bytes_le(&sampler.bytes(32)) >> k);
    powers.flat_map(|x| [&x - 1u8, &x + 1u8, x]).chain(random).filter(|x| x.bits() <= 256).collect()
}

#[test]
fn printing_and_parsing_match_big_integers() {
    for x in values() {
        let u = uint(&x);
        assert_eq!(
            format!("{u} {u:?} {u:>80} {u:x} {u:#066x}"),
            format!("{x} {x:?} {x:>80} {x:x} {x:#066x}")
        );
        for text in [format!("{x}"), format!("{x:0100}"), format!("{x:#x}"), format!("0X{x:080X}")]
        {
            assert_eq!(text.parse(), Ok(u), "{text}");
        }
    }
}

#[test]
fn conversions_and_order_match_big_integers() {
    let values = values();
    for x in &values {
        let u = uint(x);
        assert_eq!(BigUint::from_bytes_be(&u.to_be_bytes()), *x);
        assert_eq!(U256::from_be_bytes(u.to_be_bytes()), u);
        assert_eq!((u64::from(u.bits()), u.to_u64()), (x.bits(), x.try_into().ok()), "{x}");
        assert!(u128::try_from(x).ok().is_none_or(|small| U256::from(small) == u), "{x}");
        assert!(values.iter().step_by(7).all(|y| u.cmp(&uint(y)) == x.cmp(y)), "{x}");
    }
    assert_eq!(U256::from_le_slice(&[0; 33]), None);
}

#[test]
fn other_texts_are_refused() {
    let limit = BigUint::from(1u8) << 256;
    let too_large = [format!("{limit}"), format!("{limit:#x}"), "9".repeat(1000)];
    let not_digits =
        ["+1", "-", " 1", "1 ", "1.0", "1e3", "1_000", "ff", "0xg", "0x-1", "0b1", "١"];
    for (error, texts) in [
        (ParseUintError::Empty, &["", "0x"][..]),
        (ParseUintError::Negative, &["-1", "-0", "-0x1"]),
        (ParseUintError::InvalidDigit, &not_digits),
        (ParseUintError::TooLarge, &too_large.each_ref().map(String::as_str)),
    ] {
        texts.iter().for_each(|text| assert_eq!(text.parse::<U256>(), Err(error), "{text:?}"));
    }
}
