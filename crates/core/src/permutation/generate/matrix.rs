//! The little linear algebra that deriving constants needs.
//!
//! A dependent crate compiles the generators once for each field. So they are written with a few loops that
//! stay out of line, where chains of iterators would each be compiled and optimised anew.

use alloc::vec::Vec;

use crate::field::Field;

/// A matrix, as its rows.
#[derive(Clone)]
pub(crate) struct Matrix<F>(pub Vec<Vec<F>>);

#[inline(never)]
pub(crate) fn list<T>(len: usize, entry: &mut dyn FnMut(usize) -> T) -> Vec<T> {
    (0..len).map(entry).collect()
}

#[inline(never)]
pub(crate) fn dot<F: Field>(a: &[F], b: &[F]) -> F {
    a.iter().zip(b).fold(F::ZERO, |sum, (&a, &b)| sum + a * b)
}

/// Adds `factor` times each term to its element of `sum`.
#[inline(never)]
pub(crate) fn add_scaled<F: Field>(sum: &mut [F], terms: &[F], factor: F) {
    sum.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += factor * term);
}

#[inline(never)]
pub(crate) fn integer<F: Field>(value: impl Into<i64>) -> F {
    let value = value.into();
    let magnitude = F::reduce(value.unsigned_abs().into());
    if value < 0 { -magnitude } else { magnitude }
}

/// The vector of `len` elements that is 1 at `index` and 0 elsewhere.
pub(crate) fn unit<F: Field>(len: usize, index: usize) -> Vec<F> {
    list(len, &mut |i| if i == index { F::ONE } else { F::ZERO })
}

impl<F: Field> Matrix<F> {
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> F) -> Self {
        Self(list(size, &mut |i| list(size, &mut |j| entry(i, j))))
    }

    /// The top left corner of the circulant matrix with this first row.
    pub fn circulant(size: usize, row: &[u32]) -> Self {
        Self::from_fn(size, |i, j| integer(row[(row.len() + j - i) % row.len()]))
    }

    /// All ones, plus a diagonal.
    pub fn ones_plus(diagonal: &[F]) -> Self {
        Self::from_fn(diagonal.len(), |i, j| if i == j { F::ONE + diagonal[i] } else { F::ONE })
    }

    /// `1 / (x[i] + y[j])`, unless some sum is zero.
    pub fn cauchy(x: &[F], y: &[F]) -> Option<Self> {
        let matrix = Self::from_fn(x.len(), |i, j| (x[i] + y[j]).inverse().unwrap_or(F::ZERO));
        (!matrix.0.concat().contains(&F::ZERO)).then_some(matrix)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn transpose(&self) -> Self {
        Self(list(self.0[0].len(), &mut |j| list(self.size(), &mut |i| self.0[i][j])))
    }

    /// The product with a column.
    pub fn apply(&self, column: &[F]) -> Vec<F> {
        list(self.size(), &mut |i| dot(&self.0[i], column))
    }

    pub fn times(&self, other: &Self) -> Self {
        let columns = other.transpose();
        Self(list(self.size(), &mut |i| columns.apply(&self.0[i])))
    }

    /// The inverse of a square matrix.
    pub fn inverse(&self) -> Option<Self> {
        let size = self.size();
        let mut both = Self(list(size, &mut |i| [self.0[i].clone(), unit(size, i)].concat()));
        (both.eliminate(size) == size).then(|| Self::from_fn(size, |i, j| both.0[i][size + j]))
    }

    pub fn rank(mut self) -> usize {
        self.eliminate(self.0[0].len())
    }

    /// The matrix whose rows are `first` and its next images under `step`.
    pub fn orbit(size: usize, mut first: Vec<F>, step: &dyn Fn(&[F]) -> Vec<F>) -> Self {
        Self(list(size, &mut |_| {
            let next = step(&first);
            core::mem::replace(&mut first, next)
        }))
    }

    /// Whether the first unit vector's images under the powers of the matrix span the whole space.
    pub fn spreads_first_element(&self) -> bool {
        Self::orbit(self.size(), unit(self.size(), 0), &|x| self.apply(x)).rank() == self.size()
    }

    /// Gauss-Jordan elimination on the first `columns`. Returns the number of pivots.
    pub fn eliminate(&mut self, columns: usize) -> usize {
        let (rows, mut rank) = (&mut self.0, 0);
        for column in 0..columns {
            let pivot = (rank..rows.len()).find_map(|j| Some((j, rows[j][column].inverse()?)));
            let Some((found, scale)) = pivot else { continue };
            rows.swap(rank, found);
            let pivot = list(rows[rank].len(), &mut |j| rows[rank][j] * scale);
            for row in &mut *rows {
                let factor = -row[column];
                add_scaled(row, &pivot, factor);
            }
            rows[rank] = pivot;
            rank += 1;
        }
        rank
    }
}
