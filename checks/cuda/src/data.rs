//! Seeded input.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use seastack::{FieldInfo, U256};

pub fn bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    StdRng::seed_from_u64(len as u64).fill_bytes(&mut bytes);
    bytes
}

/// Below every 31-bit p.
pub fn words(len: usize) -> Vec<u32> {
    bytes(4 * len).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) >> 2).collect()
}

/// Rows of zeros and of p - 1, then edge values among random ones.
pub fn rows(field: FieldInfo, height: usize, width: usize) -> Vec<U256> {
    let [low, second, third, fourth] = field.modulus.to_limbs();
    let below_p = |by: u64| match low.checked_sub(by) {
        Some(low) => U256::from_limbs([low, second, third, fourth]),
        None => U256::ZERO,
    };
    let edges = [U256::ZERO, below_p(1), 1u64.into(), below_p(2), 0x3fff_ffffu64.into()];
    let random = bytes(33 * height * width);
    let value = |(index, bytes): (usize, &[u8])| {
        let edge = if index < 2 * width { index / width } else { usize::from(bytes[32] % 16) };
        let mut bytes = bytes[..field.element_bytes].to_vec();
        while U256::from_le_slice(&bytes).is_some_and(|value| value >= field.modulus) {
            bytes[field.element_bytes - 1] /= 2;
        }
        edges.get(edge).copied().or(U256::from_le_slice(&bytes)).unwrap_or_default()
    };
    random.chunks(33).enumerate().map(value).collect()
}
