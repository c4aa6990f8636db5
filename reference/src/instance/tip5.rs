//! The constants of Tip5 and Tip4'.

use std::sync::Arc;

use num_bigint::BigUint;

use super::shared_circulant;
use crate::field::Field;
use crate::primitive::tip5::{Tip5, from_montgomery};
use crate::primitive::{AnyPermutation, blake3};

const ROUNDS: usize = 5;

pub fn tip5(field: &Field, width: usize) -> AnyPermutation {
    labelled(b"Tip5", field, width)
}

pub fn tip4_prime(field: &Field, width: usize) -> AnyPermutation {
    labelled(b"Tip4'", field, width)
}

fn labelled(label: &[u8], field: &Field, width: usize) -> AnyPermutation {
    let constant = |index| {
        let digest = blake3::hash(&[label, &[index as u8]].concat());
        from_montgomery(field, BigUint::from_bytes_le(&digest[..16]))
    };
    let constants = (0..ROUNDS * width).map(constant).collect();
    Arc::new(Tip5 { field: field.clone(), constants, matrix: shared_circulant(width) })
}
