//! Poseidon and Poseidon2 of any shape, with matrices found by search.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigUint;

use super::poseidon2::{draw_diagonal, with_horizen_matrices};
use crate::field::Field;
use crate::matrix::{self, Matrix, first_unit_is_cyclic};
use crate::polynomial;
use crate::primitive::grain::{Grain, SboxTag};
use crate::primitive::poseidon::Poseidon;
use crate::primitive::poseidon2::Poseidon2;
use crate::primitive::{AnyPermutation, Shape};

pub fn poseidon(shape: Shape) -> AnyPermutation {
    let mut grain = Grain::new(&shape, SboxTag::Zero);
    let constants = grain.checked(shape.rounds() * shape.width);
    let candidates = std::iter::repeat_with(|| grain.reduced(2 * shape.width));
    let matrix =
        candidates.filter_map(|points| sound_cauchy(&shape.field, &points)).next().unwrap();
    Arc::new(Poseidon { shape, constants, matrix, partial_lane: 0 })
}

/// The Cauchy matrix of `points`, if no subspace keeps the partial S-box idle for ever.
fn sound_cauchy(field: &Field, points: &[BigUint]) -> Option<Matrix> {
    let (xs, ys) = points.split_at(points.len() / 2);
    let matrix = matrix::cauchy(field, xs, ys)?;
    let is_sound = BTreeSet::from_iter(points).len() == points.len()
        && first_unit_is_cyclic(field, &matrix::transpose(&matrix))
        && matrix::powers(field, &matrix)
            .take(4 * xs.len())
            .all(|power| first_unit_is_cyclic(field, &power));
    is_sound.then_some(matrix)
}

pub fn poseidon2(shape: Shape) -> AnyPermutation {
    let (field, width) = (shape.field.clone(), shape.width);
    let mut grain = Grain::new(&shape, SboxTag::Zero);
    let constants = grain.checked(Poseidon2::constant_count(&shape));
    let mut candidates = std::iter::repeat_with(|| draw_diagonal(&field, &mut grain, width));
    let search = || candidates.find(|diagonal| powers_are_irreducible(&field, diagonal)).unwrap();
    Arc::new(with_horizen_matrices(shape, constants, search))
}

/// Whether the first 2t powers of the internal matrix have irreducible characteristic polynomials.
///
/// Once the matrix has one, each power's is a power of an irreducible polynomial, and so it is
/// irreducible exactly when a vector is cyclic.
fn powers_are_irreducible(field: &Field, diagonal: &[BigUint]) -> bool {
    let entry = |i: usize, j| (&diagonal[i] * u8::from(i == j) + 1u8) % &field.p;
    let internal = matrix::square(diagonal.len(), entry);
    matrix::characteristic_recurrence(field, &internal)
        .is_some_and(|recurrence| polynomial::is_irreducible(field, &recurrence))
        && matrix::powers(field, &internal)
            .take(2 * diagonal.len())
            .all(|power| first_unit_is_cyclic(field, &power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsound_points_are_rejected() {
        let field = Field::named("koalabear").unwrap();
        let accepts = |points: [i64; 4]| {
            sound_cauchy(&field, &points.map(|x| field.fraction(x, 1))).is_some()
        };
        assert!(accepts([1, 2, 3, 4]));
        assert!(!accepts([1, 2, 3, 1]), "a repeated point");
        assert!(!accepts([1, 2, 3, -2]), "a zero sum");
        assert!(!accepts([1, 2, 3, -6]), "the trace is zero, so the square is scalar");
    }

    #[test]
    fn a_diagonal_must_stay_irreducible_in_its_powers() {
        let field = Field::named("mersenne31").unwrap();
        let accepts =
            |d: [i64; 2]| powers_are_irreducible(&field, &d.map(|x| field.fraction(x, 1)));
        // Both have the discriminant 20, which is not a square. The second has a scalar square.
        assert!(accepts([5, 1]));
        assert!(!accepts([1, -3]));
    }
}
