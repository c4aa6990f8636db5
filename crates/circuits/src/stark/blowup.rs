//! The low-degree extension of a matrix's columns, in three passes over memory.
//!
//! A transform has layers within blocks of neighbouring rows, and layers across the blocks. The inverse
//! ends with the second kind and the forward one starts with it, so those make one pass.

use p3_field::{Field, PackedValue, TwoAdicField};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_util::reverse_bits_len;
use rayon::prelude::*;

use super::butterflies::Twiddles;
use super::lanes::{Vector, lanes};

/// The layers across the blocks run on a copy of this size. Two fit the smallest second-level caches.
const STRIP_BYTES: usize = 128 << 10;

/// A subgroup in bit-reversed order, times `first`, where `root(k)` generates the one of order `2^k`.
/// Each such list starts with the shorter ones.
fn reversed_powers<F: Field>(first: F, count: usize, root: impl Fn(usize) -> F) -> Vec<F> {
    let mut powers = Vec::with_capacity(count);
    powers.push(first);
    while powers.len() < count {
        let (half, root) = (powers.len(), root(powers.len().ilog2() as usize + 1));
        powers.extend_from_within(..);
        powers[half..].iter_mut().for_each(|power| *power *= root);
    }
    powers
}

/// The point of each row of a blown-up matrix, for at least a vector of them.
pub(super) fn points<F: TwoAdicField>(rows: usize) -> Vec<F> {
    reversed_powers(F::GENERATOR, rows.max(lanes::<F>()), F::two_adic_generator)
}

/// Takes each column as a polynomial's values on the subgroup, and evaluates it at the [`points`].
pub(super) fn blow_up<F: TwoAdicField>(
    matrix: &RowMajorMatrix<F>,
    log_blowup: usize,
) -> RowMajorMatrix<F> {
    let (width, log_height) = (matrix.width, matrix.height().ilog2() as usize);
    let mut result = RowMajorMatrix::new(F::zero_vec(matrix.values.len() << log_blowup), width);
    blow_up_from(&mut result, F::ONE, log_blowup, &|first, block| {
        for (row, cells) in (first..).zip(block.chunks_exact_mut(width)) {
            cells.copy_from_slice(
                &matrix.values[reverse_bits_len(row, log_height) * width..][..width],
            );
        }
    });
    result
}

/// The same in place, from values on the subgroup times `shift`. They lie in the first rows, in bit-reversed
/// order, once `fill` has had each block of those with the number of its first row.
pub(super) fn blow_up_from<F: TwoAdicField>(
    matrix: &mut RowMajorMatrix<F>,
    shift: F,
    log_blowup: usize,
    fill: &(dyn Fn(usize, &mut [F]) + Sync),
) {
    let _span = tracing::debug_span!("low-degree extension").entered();
    let log_height = matrix.height().ilog2() as usize - log_blowup;
    let (width, log_block) = (matrix.width, log_height.div_ceil(2));
    let (log_count, block_length) = (log_height - log_block, width << log_block);
    let (count, root) = (1 << log_count, F::two_adic_generator);
    let forward = reversed_powers(F::ONE, 1 << log_block, |log| root(log + 1));
    let backward = reversed_powers(F::ONE, 1 << log_block, |log| root(log + 1).inverse());
    // Each block is on a coset of the subgroup of its size.
    let from = reversed_powers(F::ONE, count, |log| root(log + log_block).inverse());
    let to =
        reversed_powers(F::GENERATOR / shift, count << log_blowup, |log| root(log + log_block));
    let values = &mut matrix.values;

    values.par_chunks_mut(block_length).zip(from).enumerate().for_each(
        |(index, (block, shift))| {
            fill(index << log_block, block);
            Twiddles::new(log_block, &backward, shift).join(block, 1);
        },
    );

    let inverse = Twiddles::new(log_count, &backward, F::ONE);
    let coset = |&shift: &F| Twiddles::new(log_count, &forward, shift.exp_power_of_2(log_block));
    let cosets: Vec<_> = to.iter().step_by(count).map(coset).collect();
    let scale = F::ONE.div_2exp_u64(log_height as u64);
    let strip = (STRIP_BYTES >> log_count).max(256) / size_of::<F>();
    let share = block_length.div_ceil(4 * rayon::current_num_threads()).next_multiple_of(strip);
    let mut tasks: Vec<Vec<&mut [F]>> = Vec::new();
    tasks.resize_with(block_length.div_ceil(share), Vec::new);
    for block in values.chunks_mut(block_length) {
        tasks.iter_mut().zip(block.chunks_mut(share)).for_each(|(task, part)| task.push(part));
    }
    tasks.into_par_iter().for_each(|mut parts| {
        let (mut coefficients, mut copy, length) = (Vec::new(), Vec::new(), parts[0].len());
        for cells in (0..length).step_by(strip).map(|start| start..length.min(start + strip)) {
            coefficients.clear();
            parts[..count].iter().for_each(|part| coefficients.extend(&part[cells.clone()]));
            inverse.join(&mut coefficients, 1);
            let (vectors, rest) = Vector::<F>::pack_slice_with_suffix_mut(&mut coefficients);
            vectors.iter_mut().for_each(|vector| *vector *= scale);
            rest.iter_mut().for_each(|value| *value *= scale);
            for (parts, coset) in parts.chunks_mut(count).zip(&cosets) {
                copy.clone_from(&coefficients);
                coset.split(&mut copy, 1);
                for (part, values) in parts.iter_mut().zip(copy.chunks_exact(cells.len())) {
                    part[cells.clone()].copy_from_slice(values);
                }
            }
        }
    });

    let blocks = values.par_chunks_mut(block_length).zip(to);
    blocks.for_each(|(block, shift)| Twiddles::new(log_block, &forward, shift).split(block, 1));
}
