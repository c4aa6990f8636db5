//! SHAKE as an endless source of little-endian integers.

use num_bigint::BigUint;
use sha3::digest::{ExtendableOutput, XofReader};

use crate::field::Field;

pub fn words<Shake: Default + ExtendableOutput>(
    seed: &[u8],
    word_len: usize,
) -> impl Iterator<Item = BigUint> + use<Shake> {
    let mut shake = Shake::default();
    shake.update(seed);
    let mut reader = shake.finalize_xof();
    std::iter::repeat_with(move || {
        let mut word = vec![0; word_len];
        reader.read(&mut word);
        BigUint::from_bytes_le(&word)
    })
}

/// The elements that Reinforced Concrete and Griffin draw.
pub fn labelled_elements(label: &str, field: &Field) -> impl Iterator<Item = BigUint> {
    let seed = [label.as_bytes(), &field.p.to_bytes_le()].concat();
    let bound = BigUint::from(1u8) << field.bits();
    words::<sha3::Shake128>(&seed, 32).map(move |word| word % &bound).filter(|x| x < &field.p)
}
