use seastack_core::field::Field;
use seastack_core::mode::{ByteSponge, Domain, pack_bytes, packed_len};
use seastack_core::permutation::*;
use seastack_core::{Backend, Mode};
use seastack_reference::{BigUint, Model, Sampler, edge_values, model};

use crate::{BATCH, big, elements};

/// Calls a generic function with each permutation, and the model whose name its own spells.
macro_rules! for_each_permutation {
    ($check:ident) => {
        for_each_permutation!($check:
            POSEIDON2_KOALABEAR_T16_PLONKY3 POSEIDON2_KOALABEAR_T24_PLONKY3
            POSEIDON2_BABYBEAR_T16_PLONKY3 POSEIDON2_BABYBEAR_T24_PLONKY3
            POSEIDON2_MERSENNE31_T16_PLONKY3 POSEIDON2_MERSENNE31_T24_PLONKY3
            POSEIDON2_GOLDILOCKS_T8_PLONKY3 POSEIDON2_GOLDILOCKS_T12_PLONKY3
            POSEIDON2_GOLDILOCKS_T16_PLONKY3
            // circom's widths share their code. The catalogue's tests run them all.
            POSEIDON_BN254_T2_CIRCOM POSEIDON_BN254_T3_CIRCOM POSEIDON_BN254_T17_CIRCOM
        )
    };
    ($check:ident: $($name:ident)*) => {{
        $($check($name, model(&stringify!($name).to_lowercase().replace('_', "-")).unwrap());)*
    }};
}

#[test]
fn every_batch_of_states_matches_the_reference() {
    fn check<F: Field>(permutation: Permutation<'_, F>, model: Model) {
        let (p, width) = (model.modulus().unwrap(), permutation.width());
        let mut states = Sampler::new(4).elements(p, BATCH * width);
        states.extend(edge_values(p).into_iter().flat_map(|edge| vec![edge; width]));
        let expected: Vec<_> = states.chunks(width).flat_map(|it| model.permute(it)).collect();
        let (states, expected) = (elements::<F>(&states), elements::<F>(&expected));

        let mut singly = states.clone();
        singly.chunks_mut(width).for_each(|state| permutation.permute(state).unwrap());
        assert_eq!(singly, expected, "{permutation:?}");
        for backend in Backend::available() {
            for count in (0..=BATCH).chain([states.len() / width]) {
                let mut batch = states[..count * width].to_vec();
                permutation.permute_many(backend, &mut batch).unwrap();
                assert_eq!(
                    batch,
                    expected[..batch.len()],
                    "{count} of {permutation:?} on {backend}"
                );
            }
        }
    }
    for_each_permutation!(check);
}

/// Too many states for the reference, so that a carry which is seldom lost has a chance to show.
#[test]
fn back_ends_agree_on_many_states() {
    fn check<F: Field>(permutation: Permutation<'_, F>, model: Model) {
        let (width, count) = (permutation.width(), if F::BYTES <= 8 { 4096 } else { 64 });
        let states = elements(&Sampler::new(5).elements(model.modulus().unwrap(), count * width));
        let mut expected = states.clone();
        expected.chunks_mut(width).for_each(|state| permutation.permute(state).unwrap());
        for backend in Backend::available() {
            let mut batch = states.clone();
            permutation.permute_many(backend, &mut batch).unwrap();
            assert!(batch == expected, "{permutation:?} on {backend}");
        }
    }
    for_each_permutation!(check);
}

#[test]
fn every_mode_hashes_a_batch_as_it_hashes_each_row() {
    fn check<F: Field>(permutation: Permutation<'_, F>, model: Model) {
        let (rate, size) = (permutation.rate(), permutation.digest_len());
        let values = Sampler::new(6).elements(model.modulus().unwrap(), BATCH * (2 * rate + 1));
        let values: Vec<F> = elements(&values);
        for (name, mode, widths) in [
            ("padding-free", Mode::padding_free(permutation), &[0, rate, 2 * rate + 1][..]),
            ("pad10", Mode::pad10(permutation), &[0, rate, rate + 1]),
            ("sponge", Mode::sponge(permutation, Domain::Node), &[rate - 1, 2 * rate]),
            ("truncated", Mode::truncated(permutation), &[2 * size]),
            ("circom", Mode::circom(permutation), &[rate]),
            ("circom_ex", Mode::circom_ex(permutation), &[permutation.width()]),
        ] {
            for &width in widths {
                let mut expected = vec![F::ZERO; BATCH * mode.digest_len()];
                for (row, digest) in expected.chunks_mut(mode.digest_len()).enumerate() {
                    mode.hash(&values[row * width..][..width], digest).unwrap();
                }
                for backend in Backend::available() {
                    for count in [0, 1, 3, 15, BATCH] {
                        let mut found = vec![F::ONE; count * mode.digest_len()];
                        mode.hash_rows(backend, &values[..count * width], width, &mut found)
                            .unwrap();
                        let case = format!("{count} x {width}, {name} {permutation:?}, {backend}");
                        assert_eq!(found, expected[..found.len()], "{case}");
                    }
                }
            }
        }
    }
    for_each_permutation!(check);
}

#[test]
fn a_byte_sponge_hashes_the_packed_bytes_however_they_are_cut() {
    fn check<F: Field>(permutation: Permutation<'_, F>, model: Model) {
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
            assert_eq!(
                absorb(&sampler.pieces(&bytes[..len], 40)),
                expected,
                "{len}, {permutation:?}"
            );
        }
        for (head, tail) in (0..=bytes.len()).map(|cut| bytes.split_at(cut)) {
            assert_eq!(absorb(&[head, tail]), expected, "cut at {}, {permutation:?}", head.len());
        }
        let reference = model.hash_bytes(&bytes);
        let reference = reference.chunks(F::BYTES).map(BigUint::from_bytes_le);
        assert!(reference.eq(expected.iter().map(|x| big(x.to_uint()))), "{permutation:?}");
    }
    for_each_permutation!(check);
}
