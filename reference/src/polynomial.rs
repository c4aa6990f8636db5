//! Berlekamp's test of irreducibility. Coefficients run from the constant term upwards.

use num_bigint::BigUint;

use crate::field::Field;
use crate::matrix::{self, Matrix};

/// Whether `x^t - sum(recurrence[i] x^i)` is irreducible, for t of at least 2.
///
/// Modulo that polynomial, raising to the power p is linear. The map is injective when no factor
/// repeats, and the space that it fixes has one dimension for each distinct factor.
pub fn is_irreducible(field: &Field, recurrence: &[BigUint]) -> bool {
    let degree = recurrence.len();
    let multiply = |a: &[BigUint], b: &[BigUint]| multiply_modulo(field, recurrence, a, b);
    let monomial = |k: usize| (0..degree).map(|i| (i == k).into()).collect::<Vec<BigUint>>();

    let mut x_to_p = monomial(0);
    for bit in (0..field.p.bits()).rev() {
        x_to_p = multiply(&x_to_p, &x_to_p);
        if field.p.bit(bit) {
            x_to_p = multiply(&x_to_p, &monomial(1));
        }
    }
    let frobenius: Matrix =
        std::iter::successors(Some(monomial(0)), |row| Some(multiply(row, &x_to_p)))
            .take(degree)
            .collect();
    let displacement =
        matrix::square(degree, |i, j| field.subtract(&frobenius[i][j], &(i == j).into()));
    matrix::rank(field, displacement) == degree - 1 && matrix::rank(field, frobenius) == degree
}

fn multiply_modulo(
    field: &Field,
    recurrence: &[BigUint],
    a: &[BigUint],
    b: &[BigUint],
) -> Vec<BigUint> {
    let degree = recurrence.len();
    let mut product = vec![BigUint::ZERO; 2 * degree - 1];
    for (i, x) in a.iter().enumerate() {
        for (j, y) in b.iter().enumerate() {
            product[i + j] += x * y;
        }
    }
    while product.len() > degree {
        let top = product.pop().unwrap() % &field.p;
        for (x, c) in product.iter_mut().rev().zip(recurrence.iter().rev()) {
            *x += &top * c;
        }
    }
    product.into_iter().map(|x| x % &field.p).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_without_roots_are_found() {
        // -1 is not a square here, and 5 is not a cube.
        let field = Field::named("mersenne31").unwrap();
        let irreducible = |recurrence: &[i64]| {
            let recurrence: Vec<_> = recurrence.iter().map(|&c| field.fraction(c, 1)).collect();
            is_irreducible(&field, &recurrence)
        };
        assert!(irreducible(&[-1, 0]), "x^2 + 1");
        assert!(irreducible(&[5, 0, 0]), "x^3 - 5");
        assert!(!irreducible(&[1, 0]), "(x - 1)(x + 1)");
        assert!(!irreducible(&[-1, 0, -2, 0]), "(x^2 + 1)^2");
        assert!(!irreducible(&[-4, 0, -5, 0]), "(x^2 + 1)(x^2 + 4)");
    }
}
