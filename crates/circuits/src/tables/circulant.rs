//! A circulant matrix, applied through a Fourier transform.
//!
//! The product is a multiplication of polynomials modulo `z^n - 1`. Butterflies split that modulus
//! as long as its degree is even, which leaves factors `z^m - w` of degree 1 or 3. At width 16 each
//! transform takes 17 multiplications, and the products between them 16.

use p3_field::{Algebra, TwoAdicField};

#[derive(Debug)]
pub(super) struct Circulant<F> {
    /// The degree of the last factors. It is the width if nothing is split.
    degree: usize,
    /// The root that splits block `b` of any level.
    roots: Vec<F>,
    inverse_roots: Vec<F>,
    /// A small matrix for each factor, divided by the number of factors.
    products: Vec<F>,
    /// Row, column and value of what the matrix has beyond a circulant. Plonky2's has one such entry.
    excess: Vec<(usize, usize, F)>,
}

impl<F: TwoAdicField> Circulant<F> {
    /// The width must be an even number that divides 48.
    pub fn new(matrix: &[Vec<F>]) -> Self {
        let width = matrix.len();
        assert!(width.is_multiple_of(2) && 48usize.is_multiple_of(width));
        let levels = width.trailing_zeros();
        let (degree, factors) = (width >> levels, 1usize << levels);
        let generator = F::two_adic_generator(levels as usize);
        let reversed = |block: u32| (2 * block).reverse_bits() >> (u32::BITS - levels);
        let roots: Vec<F> = (0..factors as u32 / 2)
            .map(|block| generator.exp_u64(reversed(block).into()))
            .collect();

        let mut kernel: Vec<F> =
            (0..width).map(|i| matrix[(i + width - 1) % width][width - 1]).collect();
        let places = (0..width).flat_map(|row| (0..width).map(move |column| (row, column)));
        let excess = places.map(|(i, j)| (i, j, matrix[i][j] - kernel[(i + width - j) % width]));
        let mut circulant = Self {
            degree,
            inverse_roots: roots.iter().map(F::inverse).collect(),
            roots,
            products: Vec::new(),
            excess: excess.filter(|&(.., value)| value != F::ZERO).collect(),
        };

        circulant.split(&mut kernel);
        let scale = F::from_usize(factors).inverse();
        for (factor, kernel) in kernel.chunks(degree).enumerate() {
            let root = circulant.roots[factor / 2];
            let wrap = if factor % 2 == 0 { root } else { -root };
            for i in 0..degree {
                let entry = |j| if j <= i { kernel[i - j] } else { wrap * kernel[degree + i - j] };
                circulant.products.extend((0..degree).map(|j| scale * entry(j)));
            }
        }
        circulant
    }

    /// The plain product, to measure the transform against.
    pub fn dense(matrix: &[Vec<F>]) -> Self {
        let (roots, inverse_roots, excess) = Default::default();
        Self { degree: matrix.len(), roots, inverse_roots, products: matrix.concat(), excess }
    }

    pub fn apply<V: Algebra<F>>(&self, state: &mut [V]) {
        let excess: Vec<V> =
            self.excess.iter().map(|&(_, column, value)| state[column].clone() * value).collect();
        self.split(state);
        match self.degree {
            1 => state.iter_mut().zip(&self.products).for_each(|(x, &product)| *x *= product),
            3 => {
                let matrices = self.products.as_chunks().0.as_chunks::<3>().0;
                for (x, matrix) in state.as_chunks_mut::<3>().0.iter_mut().zip(matrices) {
                    *x = matrix.each_ref().map(|row| V::mixed_dot_product(x, row));
                }
            }
            width => {
                let before = state.to_vec();
                let rows = state.iter_mut().zip(self.products.chunks(width));
                rows.for_each(|(x, row)| *x = V::batched_linear_combination(&before, row));
            }
        }
        self.join(state);
        self.excess.iter().zip(excess).for_each(|(&(row, ..), value)| state[row] += value);
    }

    fn split<V: Algebra<F>>(&self, values: &mut [V]) {
        let mut size = values.len();
        while size > self.degree {
            for (block, values) in values.chunks_exact_mut(size).enumerate() {
                let (low, high) = values.split_at_mut(size / 2);
                for (low, high) in low.iter_mut().zip(high) {
                    if block > 0 {
                        *high *= self.roots[block];
                    }
                    butterfly(low, high);
                }
            }
            size /= 2;
        }
    }

    /// Undoes `split`, but for a factor of 2 at each level.
    fn join<V: Algebra<F>>(&self, values: &mut [V]) {
        let mut size = self.degree;
        while size < values.len() {
            size *= 2;
            for (block, values) in values.chunks_exact_mut(size).enumerate() {
                let (low, high) = values.split_at_mut(size / 2);
                for (low, high) in low.iter_mut().zip(high) {
                    butterfly(low, high);
                    if block > 0 {
                        *high *= self.inverse_roots[block];
                    }
                }
            }
        }
    }
}

#[inline]
fn butterfly<V: p3_field::PrimeCharacteristicRing>(low: &mut V, high: &mut V) {
    (*low, *high) = (low.clone() + high.clone(), low.clone() - high.clone());
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Arc;

    use p3_air::symbolic::{BaseEntry, SymbolicExpr, SymbolicExpression, SymbolicVariable};
    use p3_koala_bear::KoalaBear as F;
    use seastack::Hash;

    use super::Circulant;
    use crate::catalogue::element;

    /// Counts each shared node once, as evaluation does.
    fn products(expression: &SymbolicExpression<F>, seen: &mut HashSet<[usize; 3]>) -> usize {
        let (kind, x, y) = match expression {
            SymbolicExpr::Leaf(_) => return 0,
            SymbolicExpr::Neg { x, .. } => (0, x, x),
            SymbolicExpr::Add { x, y, .. } => (1, x, y),
            SymbolicExpr::Sub { x, y, .. } => (2, x, y),
            SymbolicExpr::Mul { x, y, .. } => (3, x, y),
        };
        if !seen.insert([kind, Arc::as_ptr(x).addr(), Arc::as_ptr(y).addr()]) {
            return 0;
        }
        usize::from(kind == 3) + products(x, seen) + products(y, seen)
    }

    #[test]
    fn poseidons_matrix_takes_50_multiplications() {
        for (name, expected) in
            [("poseidon-koalabear-t16-plonky3", 50), ("poseidon-koalabear-t24-plonky3", 102)]
        {
            let matrix = Hash::named(name).unwrap().constants().unwrap().map(element::<F>).matrix;
            let column = |index| SymbolicVariable::new(BaseEntry::Main { offset: 0 }, index).into();
            let mut state: Vec<SymbolicExpression<F>> = (0..matrix.len()).map(column).collect();
            Circulant::new(&matrix).apply(&mut state);
            let mut seen = HashSet::new();
            assert_eq!(state.iter().map(|x| products(x, &mut seen)).sum::<usize>(), expected);
        }
    }
}
