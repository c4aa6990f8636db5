//! Poseidon2's condition on its internal matrix.

use alloc::vec::Vec;

use crate::field::Field;
use crate::permutation::generate::matrix::{Matrix, add_scaled, integer, list, unit};

/// Whether each power of `Matrix::ones_plus(diagonal)`, up to twice its size, has an irreducible
/// characteristic polynomial. This rules out invariant subspace trails through the partial rounds.
pub(super) fn has_no_invariant_subspace<F: Field>(diagonal: &[F]) -> bool {
    let size = diagonal.len();
    let ring = Ring(characteristic_polynomial(diagonal));
    let (one, x) = (unit(size, 0), unit(size, 1));

    // The Frobenius map, raising to the p-th power, is linear. This is its matrix.
    let x_to_p = ring.to_the_p(&x);
    let frobenius = Matrix::orbit(size, one, &|power| ring.multiply(power, &x_to_p)).transpose();
    let period_is_full = |element: &Vec<F>| {
        let conjugates = Matrix::orbit(size, frobenius.apply(element), &|x| frobenius.apply(x));
        conjugates.0.iter().position(|conjugate| conjugate == element) == Some(size - 1)
    };
    // A finite Frobenius period rules out repeated factors, and Berlekamp's rank counts the distinct ones.
    let moved = Matrix::from_fn(size, |i, j| frobenius.0[i][j] - integer(i == j));
    let powers = || Matrix::orbit(2 * size, x.clone(), &|power| ring.multiply(power, &x)).0;
    // Most candidates fail on `x` itself, before its powers are computed.
    period_is_full(&x) && powers()[1..].iter().all(period_is_full) && moved.rank() == size - 1
}

/// Lowest coefficient first. Each entry `d` takes `(A, B)` to `((x - d) A, (x - d) B - A)`, where
/// `A` is the polynomial of the diagonal alone.
fn characteristic_polynomial<F: Field>(diagonal: &[F]) -> Vec<F> {
    let times_factor = |terms: &[F], d: F| {
        list(terms.len(), &mut |i| if i == 0 { F::ZERO } else { terms[i - 1] } - d * terms[i])
    };
    let (mut bare, mut whole) = (unit(diagonal.len() + 1, 0), unit(diagonal.len() + 1, 0));
    for &d in diagonal {
        whole = times_factor(&whole, d);
        add_scaled(&mut whole, &bare, -F::ONE);
        bare = times_factor(&bare, d);
    }
    whole
}

/// Polynomials modulo a monic one.
struct Ring<F>(Vec<F>);

impl<F: Field> Ring<F> {
    fn multiply(&self, a: &[F], b: &[F]) -> Vec<F> {
        let mut sum = alloc::vec![F::ZERO; a.len()];
        for &factor in b.iter().rev() {
            sum.insert(0, F::ZERO);
            let overflow = sum.pop().unwrap_or_default();
            add_scaled(&mut sum, &self.0, -overflow);
            add_scaled(&mut sum, a, factor);
        }
        sum
    }

    fn to_the_p(&self, x: &[F]) -> Vec<F> {
        let p = F::MODULUS.to_limbs();
        (0..F::MODULUS.bits() as usize).rev().fold(unit(x.len(), 0), |power, bit| {
            let square = self.multiply(&power, &power);
            if p[bit / 64] >> (bit % 64) & 1 == 1 { self.multiply(&square, x) } else { square }
        })
    }
}
