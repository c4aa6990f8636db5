use std::collections::HashSet;

use seastack_core::field::Field;
use seastack_core::mode::{ByteSponge, Domain, Sponge, pack_bytes, packed_len};
use seastack_core::{Backend, Mode, Permutation};
use seastack_reference::{Model, Sampler};

use crate::elements;

/// The last is longer than any rate.
const SEPARATORS: [Option<&[u8]>; 4] = [None, Some(b""), Some(b"my protocol"), Some(&[0xff; 100])];

fn sponge<'a, F: Field>(
    permutation: Permutation<'a, F>,
    separator: Option<&[u8]>,
) -> Sponge<'a, F> {
    separator.map_or(Sponge::new(permutation, Domain::Elements), |it| {
        Sponge::with_separator(permutation, it)
    })
}

fn byte_sponge<'a, F: Field>(
    permutation: Permutation<'a, F>,
    separator: Option<&[u8]>,
) -> ByteSponge<'a, F> {
    separator.map_or(ByteSponge::new(permutation, Domain::Bytes), |it| {
        ByteSponge::with_separator(permutation, it)
    })
}

#[test]
fn a_sponge_matches_the_reference_however_its_input_is_cut() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        let (rate, outputs) = (permutation.rate(), 2 * permutation.rate() + 1);
        let values = Sampler::new(12).elements(model.modulus().unwrap(), rate + 1);
        for separator in SEPARATORS {
            // Whatever the separator leaves of a block, one of these lengths fills it.
            for input in (0..=values.len()).map(|len| &values[..len]) {
                let expected: Vec<F> = elements(&model.sponge(separator, input, outputs));
                for backend in Backend::available() {
                    for piece in [1, 3, usize::MAX] {
                        let mut sponge = sponge(permutation, separator).with_backend(backend);
                        elements(input).chunks(piece).for_each(|piece| sponge.update(piece));
                        sponge.update(&[]);
                        let found: Vec<F> = sponge.finish().take(outputs).collect();
                        assert_eq!(found, expected, "{name}, {separator:?}, {input:?}, {backend}");
                    }
                }
            }
        }
    }
    for_each_layout!(check);
}

#[test]
fn a_byte_sponge_matches_the_reference_in_a_long_output() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, model: Model) {
        let mut sampler = Sampler::new(13);
        for (separator, len) in SEPARATORS.into_iter().zip([300, 0, 31, 64]) {
            let (bytes, outputs) = (sampler.bytes(len), 10 * permutation.rate() + 1);
            let expected: Vec<F> = elements(&model.byte_sponge(separator, &bytes, outputs));
            for backend in Backend::available() {
                let mut sponge = byte_sponge(permutation, separator).with_backend(backend);
                sampler.pieces(&bytes, 40).iter().for_each(|piece| sponge.update(piece));
                let found: Vec<F> = sponge.finish().take(outputs).collect();
                assert_eq!(found, expected, "{name}, {separator:?}, {backend}");
            }
        }
    }
    for_each_layout!(check);
}

#[test]
fn a_byte_sponge_hashes_the_packed_bytes_however_they_are_cut() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, _: Model) {
        let absorb = |pieces: &[&[u8]]| {
            let mut sponge = ByteSponge::new(permutation, Domain::Bytes);
            pieces.iter().for_each(|piece| sponge.update(piece));
            sponge.finish().take(permutation.digest_len()).collect::<Vec<F>>()
        };
        let mut sampler = Sampler::new(7);
        let bytes = sampler.bytes(300);
        let mut expected = vec![F::ZERO; permutation.digest_len()];
        for len in 0..=bytes.len() {
            let mut packed = vec![F::ZERO; packed_len::<F>(len)];
            pack_bytes(Backend::PORTABLE, &bytes[..len], &mut packed).unwrap();
            Mode::sponge(permutation, Domain::Bytes).hash(&packed, &mut expected).unwrap();
            assert_eq!(absorb(&sampler.pieces(&bytes[..len], 40)), expected, "{len}, {name}");
        }
        for (head, tail) in (0..=bytes.len()).map(|cut| bytes.split_at(cut)) {
            assert_eq!(absorb(&[head, tail]), expected, "cut at {}, {name}", head.len());
        }
    }
    for_each_layout!(check);
}

#[test]
fn nothing_moves_between_a_separator_and_the_input_unnoticed() {
    fn check<F: Field>(name: &str, permutation: Permutation<'_, F>, _: Model) {
        let mut seen = HashSet::new();
        let (text, size) = (b"\0\x01\0\0", permutation.digest_len());
        let cuts = (0..=text.len()).map(|cut| (Some(&text[..cut]), &text[cut..]));
        for (separator, input) in
            cuts.chain([(None, &text[..]), (None, &[]), (Some(&text[..0]), &[])])
        {
            let mut of_bytes = byte_sponge(permutation, separator);
            of_bytes.update(input);
            // The very elements that the bytes become.
            let mut packed = vec![F::ZERO; packed_len::<F>(input.len())];
            pack_bytes(Backend::PORTABLE, input, &mut packed).unwrap();
            let mut of_elements = sponge(permutation, separator);
            of_elements.update(&packed);
            for output in [of_bytes.finish(), of_elements.finish()] {
                assert!(seen.insert(Vec::from_iter(output.take(size))), "{name}, {separator:?}");
            }
        }
    }
    for_each_layout!(check);
}
