use seastack_core::field::{Field, KoalaBear};
use seastack_core::mode::pack_bytes;
use seastack_core::permutation::POSEIDON2_KOALABEAR_T16_PLONKY3;
use seastack_core::{
    Backend, Blake3, DecodeError, Keccak, Mode, Sha256, U256, decode_le, encode_le,
};

#[test]
fn a_slice_of_the_wrong_length_is_an_error() {
    let (permutation, on) = (POSEIDON2_KOALABEAR_T16_PLONKY3, Backend::best());
    let (free, pair) = (Mode::padding_free(permutation), Mode::truncated(permutation));
    let zeros = |count| vec![KoalaBear::ZERO; count];
    let two = || [[0; 32]; 2];
    #[rustfmt::skip]
    let cases = [
        (permutation.permute(&mut zeros(15)), "state elements: got 15, expected 16"),
        (permutation.permute(&mut zeros(32)), "state elements: got 32, expected 16"),
        (permutation.permute_many(on, &mut zeros(17)), "state elements: got 17"),
        (pair.hash(&zeros(15), &mut zeros(8)), "inputs: got 15, expected 16"),
        (pair.hash_rows(on, &zeros(17), 17, &mut zeros(8)), "inputs: got 17, expected 16"),
        (free.hash(&zeros(3), &mut zeros(9)), "digest elements: got 9, expected 8"),
        (free.hash_rows(on, &zeros(6), 3, &mut zeros(15)), "digest elements: got 15"),
        (free.hash_rows(on, &zeros(7), 3, &mut zeros(16)), "row elements: got 7, expected 6"),
        (free.hash_rows(on, &[], usize::MAX / 2 + 1, &mut zeros(16)), "row elements: got 0"),
        (Mode::right_to_left(permutation).hash(&zeros(8), &mut zeros(8)), "got 8, expected at least 16"),
        (Mode::right_to_left(permutation).hash(&zeros(17), &mut zeros(8)), "got 17, expected 24"),
        (Mode::right_to_left_before(permutation, &zeros(7)).map(drop), "got 7, expected 8"),
        (pack_bytes(on, &[0; 4], &mut zeros(1)), "packed elements: got 1, expected 2"),
        (encode_le(on, &zeros(2), &mut [0; 9]), "bytes: got 9, expected 8"),
        (Blake3::PLAIN.hash_many(on, &[0; 7], 3, &mut two()), "input bytes: got 7, expected 6"),
        (Blake3::PLAIN.hash_many(on, &[], usize::MAX / 2 + 1, &mut two()), "input bytes: got 0"),
        (Keccak::SHA3_256.hash_many(on, &[0; 7], 3, &mut two()), "input bytes: got 7, expected 6"),
        (Keccak::SHA3_256.hash_many(on, &[], usize::MAX / 2 + 1, &mut two()), "input bytes: got 0"),
        (Sha256.hash_many(on, &[0; 7], 3, &mut two()), "input bytes: got 7, expected 6"),
        (Sha256.hash_many(on, &[], usize::MAX / 2 + 1, &mut two()), "input bytes: got 0"),
        (Sha256.hash_integers(on, &[U256::ZERO; 3], 2, &mut [U256::ZERO]), "integers: got 3, expected 2"),
    ];
    for (result, complaint) in cases {
        let error = result.expect_err(complaint).to_string();
        assert!(error.contains(complaint), "{error}");
    }
    assert!(matches!(decode_le(on, &[0; 7], &mut zeros(2)), Err(DecodeError::Length(_))));
}
