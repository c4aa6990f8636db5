//! Matrices over a prime field, as lists of rows that act on columns.

use num_bigint::BigUint;

use crate::field::Field;

pub type Matrix = Vec<Vec<BigUint>>;

pub fn square<T: Into<BigUint>>(size: usize, entry: impl Fn(usize, usize) -> T) -> Matrix {
    (0..size).map(|i| (0..size).map(|j| entry(i, j).into()).collect()).collect()
}

pub fn circulant<T: Clone + Into<BigUint>>(first_row: &[T]) -> Matrix {
    let size = first_row.len();
    square(size, |i, j| first_row[(size + j - i) % size].clone())
}

pub fn ones_plus_identity(size: usize) -> Matrix {
    square(size, |i, j| 1 + u8::from(i == j))
}

/// The entries `1 / (x + y)`, unless some sum is zero.
pub fn cauchy(field: &Field, xs: &[BigUint], ys: &[BigUint]) -> Option<Matrix> {
    xs.iter().map(|x| ys.iter().map(|y| (x + y).modinv(&field.p)).collect()).collect()
}

pub fn transpose(matrix: &[Vec<BigUint>]) -> Matrix {
    (0..matrix[0].len()).map(|j| matrix.iter().map(|row| row[j].clone()).collect()).collect()
}

pub fn apply(field: &Field, matrix: &[Vec<BigUint>], x: &[BigUint]) -> Vec<BigUint> {
    let dot = |row: &Vec<BigUint>| row.iter().zip(x).map(|(a, b)| a * b).sum::<BigUint>();
    matrix.iter().map(|row| dot(row) % &field.p).collect()
}

/// `matrix` to the powers 1, 2, 3 and so on.
pub fn powers(field: &Field, matrix: &[Vec<BigUint>]) -> impl Iterator<Item = Matrix> {
    let columns = transpose(matrix);
    let next = move |power: &Matrix| power.iter().map(|row| apply(field, &columns, row)).collect();
    std::iter::successors(Some(matrix.to_vec()), move |power| Some(next(power)))
}

/// The reduced row echelon form, without its zero rows.
pub fn row_reduce(field: &Field, mut rows: Matrix) -> Matrix {
    let mut rank = 0;
    for column in 0..rows[0].len() {
        let Some(found) = (rank..rows.len()).find(|&i| rows[i][column] != BigUint::ZERO) else {
            continue;
        };
        let scale = field.inverse(&rows[found][column]);
        let pivot: Vec<_> = rows.remove(found).iter().map(|x| x * &scale % &field.p).collect();
        for row in &mut rows {
            let factor = &field.p - &row[column];
            for (x, y) in row.iter_mut().zip(&pivot).skip(column) {
                *x = (&factor * y + &*x) % &field.p;
            }
        }
        rows.insert(rank, pivot);
        rank += 1;
    }
    rows.truncate(rank);
    rows
}

pub fn inverse(field: &Field, matrix: &[Vec<BigUint>]) -> Matrix {
    let size = matrix.len();
    let identity = square(size, |i, j| i == j);
    let joined = matrix.iter().zip(&identity).map(|(left, right)| [&left[..], right].concat());
    row_reduce(field, joined.collect()).iter().map(|row| row[size..].to_vec()).collect()
}

pub fn rank(field: &Field, rows: Matrix) -> usize {
    row_reduce(field, rows).len()
}

/// The first `count` of e0, M e0, M^2 e0 and so on, where e0 is the first unit vector.
fn krylov(field: &Field, matrix: &[Vec<BigUint>], count: usize) -> Matrix {
    let unit = (0..matrix.len()).map(|i| (i == 0).into()).collect();
    let next = |vector: &Vec<BigUint>| Some(apply(field, matrix, vector));
    std::iter::successors(Some(unit), next).take(count).collect()
}

/// Whether the images of the first unit vector under `matrix` span the whole space.
pub fn first_unit_is_cyclic(field: &Field, matrix: &[Vec<BigUint>]) -> bool {
    rank(field, krylov(field, matrix, matrix.len())) == matrix.len()
}

/// The c for which the characteristic polynomial is `x^t - sum(c[i] x^i)`.
///
/// `None` if the first unit vector is not cyclic, which shows that the polynomial is reducible.
pub fn characteristic_recurrence(field: &Field, matrix: &[Vec<BigUint>]) -> Option<Vec<BigUint>> {
    let size = matrix.len();
    first_unit_is_cyclic(field, matrix).then(|| {
        let solved = row_reduce(field, transpose(&krylov(field, matrix, size + 1)));
        solved.iter().map(|row| row[size].clone()).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangular_matrix_is_cyclic_in_one_direction() {
        let field = Field::named("babybear").unwrap();
        let lower = square(2, |i, j| [[2u8, 0], [1, 3]][i][j]);
        // (x - 2)(x - 3) = x^2 - (5x - 6)
        let recurrence = vec![field.fraction(-6, 1), 5u8.into()];
        assert_eq!(characteristic_recurrence(&field, &lower), Some(recurrence));
        assert_eq!(characteristic_recurrence(&field, &transpose(&lower)), None);
    }
}
