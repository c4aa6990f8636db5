use seastack_core::field::Field;
use seastack_core::mode::{pack_bytes, packed_len};
use seastack_core::{Backend, DecodeError, decode_le, encode_le};
use seastack_reference::{BigUint, Sampler, edge_values};

use crate::{BATCH, big, elements, uint};

fn samples(p: &BigUint) -> Vec<BigUint> {
    [edge_values(p), Sampler::new(2).elements(p, 100)].concat()
}

fn encode<F: Field>(values: &[BigUint]) -> Vec<u8> {
    values.iter().flat_map(|x| uint(x).to_le_bytes().into_iter().take(F::BYTES)).collect()
}

/// Results are compared as elements, so one that is right but not fully reduced fails too.
#[test]
fn arithmetic_matches_big_integers() {
    fn check<F: Field>() {
        let (name, p) = (F::NAME, &big(F::MODULUS));
        let element = |x: BigUint| F::from_uint(uint(&(x % p))).unwrap();
        let samples = samples(p);
        for x in &samples {
            let a = element(x.clone());
            assert_eq!((a.to_uint(), a.to_string()), (uint(x), x.to_string()), "{name}");
            assert_eq!([-a, a.square()], [p - x, x * x].map(element), "{name}: {x}");
            assert_eq!(a.inverse(), x.modinv(p).map(element), "{name}: 1 / {x}");
            for (y, b) in samples.iter().zip(elements::<F>(&samples)) {
                let expected = [x + y, x + p - y, x * y].map(element);
                assert_eq!([a + b, a - b, a * b], expected, "{name}: {x} and {y}");
            }
            for y in samples.iter().step_by(40) {
                assert_eq!(a.pow(uint(y)), element(x.modpow(y, p)), "{name}: {x} to the {y}");
            }
        }
    }
    for_each_field!(check);
}

#[test]
fn only_reduce_takes_values_from_p_up() {
    fn check<F: Field>() {
        let (p, one) = (&big(F::MODULUS), BigUint::from(1u8));
        let beyond = [32, 64, 128, 255].map(|k| (&one << k) + 1u8).into_iter().filter(|x| x > p);
        for x in samples(p).iter().map(|x| x + p).chain(beyond).chain([(&one << 256) - 1u8]) {
            assert_eq!(F::from_uint(uint(&x)), None, "{}: {x}", F::NAME);
            assert_eq!(big(F::reduce(uint(&x)).to_uint()), &x % p, "{}: {x}", F::NAME);
        }
    }
    for_each_field!(check);
}

#[test]
fn slices_are_encoded_canonically() {
    fn check<F: Field>() {
        let values = samples(&big(F::MODULUS));
        for backend in Backend::available() {
            for values in (0..=values.len()).map(|count| &values[..count]) {
                let mut decoded = vec![F::ONE; values.len()];
                decode_le(backend, &encode::<F>(values), &mut decoded).unwrap();
                assert_eq!(decoded, elements(values), "{} on {backend}", F::NAME);
                let mut bytes = vec![1; values.len() * F::BYTES];
                encode_le(backend, &decoded, &mut bytes).unwrap();
                assert_eq!(bytes, encode::<F>(values), "{} on {backend}", F::NAME);
            }
        }
    }
    for_each_field!(check);
}

#[test]
fn decoding_finds_the_first_value_from_p_up_in_any_lane() {
    fn check<F: Field>() {
        let all_ones = BigUint::from_bytes_le(&vec![0xff; F::BYTES]);
        for bad in [big(F::MODULUS), big(F::MODULUS) + 1u8, all_ones] {
            for index in 0..2 * BATCH {
                let mut values = vec![BigUint::ZERO; 2 * BATCH];
                values[index] = bad.clone();
                for backend in Backend::available() {
                    let found =
                        decode_le(backend, &encode::<F>(&values), &mut [F::ZERO; 2 * BATCH]);
                    assert_eq!(found, Err(DecodeError::NotBelowModulus { index }), "{bad}");
                }
            }
        }
    }
    for_each_field!(check);
}

#[test]
fn packed_digits_spell_the_bytes_and_a_closing_bit() {
    fn check<F: Field>() {
        let bits = F::MODULUS.bits() as usize - 1;
        let mask = (BigUint::from(1u8) << bits) - 1u8;
        for source in [Sampler::new(3).bytes(600), vec![0; 600], vec![0xff; 600]] {
            for len in 0..=source.len() {
                let closed = BigUint::from_bytes_le(&[&source[..len], &[1]].concat());
                let digits = (0..=8 * len).step_by(bits).map(|start| &closed >> start & &mask);
                let expected: Vec<F> = elements(&digits.collect::<Vec<_>>());
                for backend in Backend::available() {
                    let mut packed = vec![F::ONE; packed_len::<F>(len)];
                    pack_bytes(backend, &source[..len], &mut packed).unwrap();
                    assert_eq!(packed, expected, "{len} bytes in {} on {backend}", F::NAME);
                }
            }
        }
    }
    for_each_field!(check);
}
