//! The values of a matrix's columns outside their domain, as weighted sums of its rows.

use p3_matrix::dense::RowMajorMatrix;
use rayon::prelude::*;
use seastack_core::field::Field;
use seastack_core::vector::{Accumulator, HasFactor, MAX_TERMS, Vector, VectorKernel};
use seastack_plonky3::zeroed;

use super::Context;
use crate::ProofField;
use crate::machine::{Assembler, Element, Input};

/// The sums of a row's columns are padded to this, a whole number of any vector.
const PADDING: usize = 16;

/// For each point `x` of a blown-up matrix's first coset, `x / (z - x)` for each `z` of `points`.
pub(super) fn weights<F: ProofField>(
    context: &Context<F>,
    log_height: usize,
    points: &[Element<F>],
) -> RowMajorMatrix<F> {
    let mut assembler = Assembler::new(&context.extension);
    let x = Element::base(assembler.cell(0, 0));
    let gaps: Vec<_> = points.iter().map(|&z| assembler.minus(z, x)).collect();
    let inverses = assembler.inverses(&gaps);
    let weights: Vec<_> = inverses.into_iter().map(|inverse| assembler.times(x, inverse)).collect();
    let outputs = context.extension.flatten(&weights);
    let mut cells = zeroed(outputs.len() << log_height);
    assembler.finish(&outputs).run(
        context.backend,
        &[Input::new(&context.points, 1)],
        0,
        &mut cells,
    );
    RowMajorMatrix::new(cells, outputs.len())
}

/// For each column, the coordinates of its sum under the weights of each of the first `points`.
pub(super) fn sums<F: ProofField>(
    context: &Context<F>,
    matrix: &RowMajorMatrix<F>,
    weights: &RowMajorMatrix<F>,
    points: usize,
) -> Vec<Vec<F>> {
    let (degree, width, padded) =
        (context.extension.degree, matrix.width, matrix.width.next_multiple_of(PADDING));
    let height = weights.values.len() / weights.width;
    let rows =
        (height / (4 * rayon::current_num_threads())).max(16 * MAX_TERMS).next_power_of_two();
    let task = |(index, weights_of_task): (usize, &[F])| {
        let (mut sums, mut factors, mut copy) =
            (F::zero_vec(points * degree * padded), Vec::new(), Vec::new());
        let firsts = (index * rows..).step_by(MAX_TERMS);
        for (first, block) in
            firsts.zip(F::as_residues(weights_of_task).chunks(MAX_TERMS * weights.width))
        {
            let (mut cells, length) = (
                F::as_residues(&matrix.values[first * width..]),
                block.len() / weights.width * width,
            );
            if cells.len() < length + PADDING {
                copy.splice(.., cells.iter().copied().chain([Field::ZERO; PADDING]));
                cells = &copy;
            }
            for (point, sums) in
                F::as_residues_mut(&mut sums).chunks_mut(degree * padded).enumerate()
            {
                factors.clear();
                for row in block.chunks_exact(weights.width) {
                    factors.extend(
                        row[point * degree..][..degree].iter().map(|weight| weight.factor()),
                    );
                }
                F::weigh_rows(
                    context.backend,
                    WeighRows { cells, width, factors: &factors, degree, sums },
                );
            }
        }
        sums
    };
    let tasks: Vec<_> =
        weights.values.par_chunks(rows * weights.width).enumerate().map(task).collect();
    let sum = |part: usize, column| tasks.iter().map(|sums| sums[part * padded + column]).sum();
    let point = |point: usize| {
        (0..width * degree).map(|i| sum(point * degree + i % degree, i / degree)).collect()
    };
    (0..points).map(point).collect()
}

/// Adds an even number of rows, each times its weight, to a row of sums for each coordinate of the weights.
/// The vectors lie along the rows, and the last one reaches into the next row. Those lanes are never read.
pub struct WeighRows<'a, C: HasFactor> {
    cells: &'a [C],
    width: usize,
    /// The coordinates of each row's weight.
    factors: &'a [C::Factor],
    degree: usize,
    sums: &'a mut [C],
}

impl<C: HasFactor> VectorKernel<C> for WeighRows<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Field = C>>(self, token: V::Token) {
        match (C::BYTES, self.degree) {
            (8, 2) => self.run_with::<V, 2>(token),
            (8, 3) => self.run_with::<V, 3>(token),
            (4, 4) => self.run_with::<V, 4>(token),
            (4, 5) => self.run_with::<V, 5>(token),
            _ => unreachable!("a key has no other extension"),
        }
    }
}

impl<C: HasFactor> WeighRows<'_, C> {
    #[inline(always)]
    fn run_with<V: Vector<Field = C>, const DEGREE: usize>(self, token: V::Token) {
        let Self { cells, width, factors, sums, .. } = self;
        let (twos, padded) =
            (factors.as_chunks::<DEGREE>().0.as_chunks::<2>().0, sums.len() / DEGREE);
        for column in (0..width).step_by(V::LANES) {
            let mut totals = [V::Multiples::new(V::load(token, &sums[column..])); DEGREE];
            for part in 1..DEGREE {
                totals[part] = V::Multiples::new(V::load(token, &sums[part * padded + column..]));
            }
            let mut start = column;
            for two in twos {
                for weight in two {
                    V::prefetch(token, cells, start + MAX_TERMS * width);
                    let vector = V::load(token, &cells[start..]);
                    for part in 0..DEGREE {
                        totals[part] = totals[part].add(vector, &weight[part]);
                    }
                    start += width;
                }
                for total in &mut totals {
                    *total = total.carry();
                }
            }
            for part in 0..DEGREE {
                totals[part].finish().store(&mut sums[part * padded + column..]);
            }
        }
    }
}
