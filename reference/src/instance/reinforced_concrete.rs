//! The constants and tables of Reinforced Concrete.

use std::sync::Arc;

use num_bigint::BigUint;

use super::stored;
use crate::field::Field;
use crate::matrix;
use crate::primitive::reinforced_concrete::{Bars, CONCRETE_LAYERS, ReinforcedConcrete};
use crate::primitive::{AnyPermutation, shake};

pub fn zoo(field: &Field, width: usize) -> AnyPermutation {
    let elements = shake::labelled_elements("ReinforcedConcrete", field);
    let constants = elements.take(CONCRETE_LAYERS * width).collect();
    let matrix = matrix::ones_plus_identity(width);
    Arc::new(ReinforcedConcrete { field: field.clone(), constants, matrix, bars: bars(field.name) })
}

/// The Bars layer of Reinforced Concrete alone, over `bn254` or `bls12381`.
///
/// Its boundary digits are hard to reach through the whole permutation.
pub fn bars_layer(field_name: &str, state: &[BigUint]) -> Vec<BigUint> {
    bars(field_name).layer(state)
}

fn bars(field_name: &str) -> Bars {
    let file = format!("reinforcedconcrete-{field_name}-t3-zoo");
    let table = |path| stored::table(&file, path).iter().map(|x| x.try_into().unwrap()).collect();
    Bars { bases: table("/bases_most_significant_first"), sbox: table("/sbox") }
}
