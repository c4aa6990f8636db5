//! The little linear algebra that deriving constants needs.

use crate::field::Field;

/// A square matrix, as its rows.
#[derive(Clone)]
pub struct Matrix<F>(pub Vec<Vec<F>>);

impl<F: Field> Matrix<F> {
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> F) -> Self {
        Self((0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()).collect())
    }

    fn identity(size: usize) -> Self {
        Self::from_fn(size, |i, j| if i == j { F::ONE } else { F::ZERO })
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn transpose(&self) -> Self {
        Self::from_fn(self.size(), |i, j| self.0[j][i])
    }

    /// The product with a column.
    pub fn apply(&self, column: &[F]) -> Vec<F> {
        let dot = |row: &Vec<F>| row.iter().zip(column).fold(F::ZERO, |sum, (&a, &b)| sum + a * b);
        self.0.iter().map(dot).collect()
    }

    pub fn times(&self, other: &Self) -> Self {
        let columns = other.transpose();
        Self(self.0.iter().map(|row| columns.apply(row)).collect())
    }

    pub fn pow(&self, exponent: usize) -> Self {
        match exponent {
            0 => Self::identity(self.size()),
            1 => self.clone(),
            _ if exponent % 2 == 1 => self.pow(exponent - 1).times(self),
            _ => self.times(self).pow(exponent / 2),
        }
    }

    /// Gauss-Jordan elimination.
    pub fn inverse(&self) -> Self {
        let size = self.size();
        let beside_identity = self.0.iter().zip(Self::identity(size).0);
        let mut rows: Vec<Vec<F>> =
            beside_identity.map(|(row, unit)| [row, &unit[..]].concat()).collect();
        for i in 0..size {
            let (found, scale) = (i..size)
                .find_map(|j| Some((j, rows[j][i].inverse()?)))
                .expect("the matrix is invertible");
            rows.swap(i, found);
            let pivot: Vec<F> = rows[i].iter().map(|&entry| entry * scale).collect();
            for row in &mut rows {
                let factor = row[i];
                row.iter_mut().zip(&pivot).for_each(|(entry, &pivot)| *entry -= factor * pivot);
            }
            rows[i] = pivot;
        }
        Self(rows.iter().map(|row| row[size..].to_vec()).collect())
    }
}
