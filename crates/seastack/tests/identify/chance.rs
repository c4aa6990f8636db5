//! Digests that nothing made, and matches that prove little.

use seastack_reference::Sampler;

use super::*;

#[test]
fn random_digests_are_not_explained() {
    let mut sampler = Sampler::new(3);
    for len in [4, 8, 31, 32, 40].repeat(3) {
        let digest = format!("0x{}", hex::encode(sampler.bytes(len)));
        for input in [Input::Elements(numbers([4, 9])), Input::Bytes(vec![b"abc".into()])] {
            assert!(explain(&digest, &input).unwrap().is_empty(), "{digest}");
        }
    }
}

#[test]
fn the_chance_counts_every_comparison() {
    let input = Input::Elements(numbers([1, 2]));
    let elements = Hash::default().hash(&[1u8, 2]).unwrap().elements().unwrap();
    let chance = |part: &[U256]| simplest(&spaced(part), &input).coincidence.unwrap();
    let is_small = |hash: &Hash| hash.info().digest_elements == Some(8);
    let least = Hash::all().filter(is_small).count() as f64 / 2f64.powi(31);
    assert!((least..10.0 * least).contains(&chance(&elements[..1])));
    // Seven other places in each digest could have matched as well.
    assert!(chance(&elements[1..2]) > 7.0 * chance(&elements[..1]));
    assert!(chance(&elements[..2]) < 1e-15);
}

#[test]
fn what_was_not_hashed_explains_only_itself() {
    let input = Input::Elements(numbers([4, 9]));
    for digest in ["0", "4", "9", "4 9", "9 4 0 0", "0 0"] {
        assert!(explain(digest, &input).unwrap().is_empty(), "{digest}");
    }
    let found = simplest("4 9 0 0", &input);
    assert_eq!((found.functions[0].hash, found.coincidence), (named("plonky2"), None));

    let nothing = Input::Elements(Vec::new());
    assert!(explain("0 0", &nothing).unwrap().is_empty());
    assert_eq!(simplest("0 0 0 0", &nothing).coincidence, None);
}
