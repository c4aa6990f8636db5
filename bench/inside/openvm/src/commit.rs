//! OpenVM's commitment to a stacked trace, by Seastack's transform and hashes.

use openvm_cpu_backend::merkle::CpuMerkleTree;
use openvm_stark_backend::prover::{ColMajorMatrix, MatrixDimensions};
use p3_baby_bear::BabyBear;
use p3_dft::TwoAdicSubgroupDft;
use p3_matrix::dense::RowMajorMatrix;
use p3_matrix::util::reverse_matrix_index_bits;
use rayon::prelude::*;
use seastack_plonky3::{Dft, Digest, Hash, zeroed};

/// The rows or nodes of one parallel task.
const TASK: usize = 1024;

/// Each run of `2^l_skip` rows is a polynomial's values. The message has its coefficients, summed over subsets.
fn write_message(
    columns: &ColMajorMatrix<BabyBear>,
    l_skip: usize,
    first: usize,
    message: &mut [BabyBear],
) {
    let (height, width, run) = (columns.height(), columns.width(), 1 << l_skip);
    // The runs lie side by side, so that one transform takes them all.
    let span = message.len() / run;
    let mut runs = zeroed(message.len());
    for (index, column) in columns.values.chunks(height).enumerate() {
        for (row, &value) in column[first..][..message.len() / width].iter().enumerate() {
            runs[(row & (run - 1)) * span + (row >> l_skip) * width + index] = value;
        }
    }
    let mut runs = Dft::default().idft_batch(RowMajorMatrix::new(runs, span)).values;
    for bit in 0..l_skip {
        for pair in runs.chunks_mut(span << (bit + 1)) {
            let (without, with) = pair.split_at_mut(span << bit);
            with.iter_mut().zip(without).for_each(|(sum, term)| *sum += *term);
        }
    }
    for (row, values) in message.chunks_mut(width).enumerate() {
        values
            .copy_from_slice(&runs[(row & (run - 1)) * span + (row >> l_skip) * width..][..width]);
    }
}

pub fn encode(
    columns: &ColMajorMatrix<BabyBear>,
    l_skip: usize,
    log_blowup: usize,
) -> RowMajorMatrix<BabyBear> {
    let (len, width, rows) = (columns.values.len(), columns.width(), TASK.max(1 << l_skip));
    let mut codeword = RowMajorMatrix::new(zeroed(len << log_blowup), width);
    let parts = codeword.values[..len].par_chunks_mut(rows * width).enumerate();
    parts.for_each(|(part, message)| write_message(columns, l_skip, part * rows, message));
    Dft::default().evaluate_in_place(&mut codeword, log_blowup);
    reverse_matrix_index_bits(&mut codeword);
    codeword
}

/// Joins the nodes that lie `stride` apart, in each run of twice as many.
fn parents<D: Digest<BabyBear>>(hash: Hash<BabyBear, D>, nodes: &[D], stride: usize) -> Vec<D> {
    let mut parents = vec![D::default(); nodes.len() / 2];
    parents.par_chunks_mut(TASK).enumerate().for_each(|(task, parents)| {
        let lefts =
            (task * TASK..).take(parents.len()).map(|index| index + (index & !(stride - 1)));
        let pairs: Vec<_> = lefts.map(|left| [nodes[left], nodes[left + stride]]).collect();
        hash.hash_pairs(&pairs, parents);
    });
    parents
}

/// The rows that one query opens lie evenly apart, and are joined first.
pub fn tree<D: Digest<BabyBear>>(
    [leaves, nodes]: [Hash<BabyBear, D>; 2],
    codeword: RowMajorMatrix<BabyBear>,
    rows_per_query: usize,
) -> CpuMerkleTree<BabyBear, D> {
    let (width, queries) = (codeword.width, codeword.height() / rows_per_query);
    let mut level = vec![D::default(); codeword.height()];
    let tasks = codeword.values.par_chunks(TASK * width).zip(level.par_chunks_mut(TASK));
    tasks.for_each(|(rows, digests)| leaves.hash_rows(rows, width, digests));
    while level.len() > queries {
        level = parents(nodes, &level, queries);
    }
    let above = |level: &Vec<D>| (level.len() > 1).then(|| parents(nodes, level, 1));
    let levels = std::iter::successors(Some(level), above).collect();
    // SAFETY: the levels are those over this matrix, as OpenVM's own tree has them.
    unsafe { CpuMerkleTree::from_raw_parts(codeword, levels, rows_per_query) }
}
