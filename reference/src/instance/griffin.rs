//! The constants of Griffin.

use std::sync::Arc;

use crate::field::Field;
use crate::matrix;
use crate::primitive::griffin::{Griffin, ROUNDS};
use crate::primitive::{AnyPermutation, shake};

pub fn zoo(field: &Field, width: usize) -> AnyPermutation {
    let mut elements = shake::labelled_elements("Griffin", field);
    let constants = elements.by_ref().take((ROUNDS - 1) * width).collect();
    let (alpha, beta) = (elements.next().unwrap(), elements.next().unwrap());
    // The first pair serves in both fields, so there is no search.
    let discriminant = field.subtract(&alpha.pow(2), &(&beta * 4u8));
    assert_eq!(discriminant.modpow(&(&field.p / 2u8), &field.p), &field.p - 1u8);
    let matrix = matrix::ones_plus_identity(width);
    Arc::new(Griffin { field: field.clone(), constants, matrix, alpha, beta })
}
