//! The instances of Monolith. Their sources differ only in the matrix at width 24.

use std::collections::BTreeSet;
use std::sync::Arc;

use sha3::Shake128;

use super::{shared_circulant, stored};
use crate::field::Field;
use crate::matrix::{self, Matrix};
use crate::primitive::monolith::{Monolith, ROUNDS, limb_sizes};
use crate::primitive::{AnyPermutation, shake};

pub fn zoo(field: &Field, width: usize) -> AnyPermutation {
    with_matrix(field, if width == 24 { circulant_corner(width) } else { shared_circulant(width) })
}

pub fn plonky3(field: &Field, width: usize) -> AnyPermutation {
    with_matrix(field, if width == 24 { cauchy(field, width) } else { shared_circulant(width) })
}

fn with_matrix(field: &Field, matrix: Matrix) -> AnyPermutation {
    let width = matrix.len();
    let words =
        shake::words::<Shake128>(&seed(field, width, &limb_sizes(field)), field.element_len());
    let constants = words.filter(|x| x < &field.p).take((ROUNDS - 1) * width).collect();
    Arc::new(Monolith { field: field.clone(), constants, matrix })
}

fn seed(field: &Field, width: usize, suffix: &[u8]) -> Vec<u8> {
    [b"Monolith", &[width as u8, ROUNDS as u8][..], &field.p.to_bytes_le(), suffix].concat()
}

fn circulant_corner(width: usize) -> Matrix {
    let row = stored::table("monolith-mersenne31-t24-zoo", "/circulant32_first_row");
    let whole = matrix::circulant(&row);
    matrix::square(width, |i, j| whole[i][j].clone())
}

fn cauchy(field: &Field, width: usize) -> Matrix {
    let mut seen = BTreeSet::new();
    let (xs, ys): (Vec<_>, Vec<_>) =
        shake::words::<Shake128>(&seed(field, width, b"\x10\x0fMDS"), 4)
            .map(|word| (&word % (1u32 << 22), &word % (1u32 << 29)))
            .filter(|(x, _)| seen.insert(x.clone()))
            .take(width)
            .unzip();
    matrix::cauchy(field, &xs, &ys).unwrap()
}
