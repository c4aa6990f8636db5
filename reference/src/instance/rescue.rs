//! The constants of Rescue-Prime and Rescue-Prime Optimized.

use std::sync::Arc;

use num_bigint::BigUint;
use sha3::Shake256;

use super::shared_circulant;
use crate::field::Field;
use crate::matrix;
use crate::primitive::rescue::Rescue;
use crate::primitive::{AnyPermutation, shake};

pub fn prime(field: &Field, width: usize) -> AnyPermutation {
    let generator = BigUint::from(if field.name == "bn254" { 5u8 } else { 7 });
    let row = |i| (0..2 * width).map(|j| generator.pow((i * j) as u32) % &field.p).collect();
    let systematic = matrix::row_reduce(field, (0..width).map(row).collect());
    let matrix = matrix::transpose(&systematic).split_off(width);
    let constants = constants(field, &format!("Rescue-XLIX({},3,1,128)", field.p), 14, width);
    Arc::new(Rescue { field: field.clone(), constants, matrix, sboxes_last: false })
}

pub fn optimized(field: &Field, width: usize) -> AnyPermutation {
    let constants = constants(field, &format!("RPO({},12,4,128)", field.p), 7, width);
    let matrix = shared_circulant(width);
    Arc::new(Rescue { field: field.clone(), constants, matrix, sboxes_last: true })
}

fn constants(field: &Field, seed: &str, rounds: usize, width: usize) -> Vec<BigUint> {
    let words = shake::words::<Shake256>(seed.as_bytes(), field.element_len() + 1);
    words.map(|word| word % &field.p).take(2 * rounds * width).collect()
}
