//! Weighted sums of bits.
//!
//! A *plane* is a vector whose bytes each hold the same eight of the bits that one sum weighs. Each of the sums' 16
//! bytes is then a sum of 8 x 8 matrices on planes, and a transposition turns those 16 vectors into elements.

use std::vec::Vec;

use super::{Gf128, Kernels, Line, dispatch};
use crate::arch::carryless::{Carryless, Unit};
use crate::arch::{cast, unroll};

/// A weight for each of some bits, prepared for one set of kernels.
#[derive(Clone, Debug)]
pub struct Weights {
    kernels: Kernels,
    count: usize,
    /// For each eight weights, one matrix for each byte of the sum.
    matrices: Vec<u64>,
}

impl Weights {
    /// The weights must be a multiple of 16 in number.
    pub fn new(kernels: Kernels, weights: &[Gf128]) -> Self {
        assert!(weights.len().is_multiple_of(16));
        let mut matrices = Vec::new();
        for eight in weights.as_chunks::<8>().0 {
            let bytes = eight.map(|weight| weight.0.to_le_bytes());
            let columns: [u64; 16] =
                core::array::from_fn(|place| u64::from_le_bytes(bytes.map(|it| it[place])));
            dispatch!(kernels, |unit| push_matrices(unit, &columns, &mut matrices));
        }
        Self { kernels, count: weights.len(), matrices }
    }

    /// `rows` has a row of equal length for each weight. This writes, for each instance of each line of a row, the
    /// weighted sum of its bits in all the rows. So `sums` is 128 times as long as a row. The rows are
    /// left transposed.
    pub fn combine(&self, rows: &mut [Line], sums: &mut [Line]) {
        assert_eq!(128 * rows.len(), self.count * sums.len());
        dispatch!(self.kernels, |unit| combine(unit, &self.matrices, rows, sums))
    }

    /// There are 128 weights. This adds to each element of `sums` the weighted sum of the bits of the same element of
    /// `table`, which has a multiple of 16 lines.
    pub fn add_mapped(&self, table: &[Line], sums: &mut [Line]) {
        assert!(self.count == 128 && table.len() == sums.len() && table.len().is_multiple_of(16));
        dispatch!(self.kernels, |unit| add_mapped(unit, &self.matrices, table, sums))
    }
}

impl Kernels {
    /// Transposes the 128 x 128 bits of each lane. So an element for each of 512 instances becomes a line for each
    /// of its bits, and the reverse.
    pub fn transpose(self, lines: &mut [Line; 128]) {
        dispatch!(self, |unit| transpose(unit, lines))
    }
}

#[inline(always)]
pub(super) fn push_matrices<V: Carryless>(_: Unit<V>, columns: &[u64], matrices: &mut Vec<u64>) {
    for &columns in columns {
        matrices.extend_from_slice(cast::view(&[V::matrix(columns)]));
    }
}

#[inline(always)]
fn combine<V: Carryless>(unit: Unit<V>, matrices: &[u64], rows: &mut [Line], sums: &mut [Line]) {
    let matrices = cast::view::<_, [V::Matrix; 16]>(matrices);
    let (width, rows, sums) =
        (sums.len() / 128 * V::PARTS, unit.view_mut(rows), unit.view_mut(sums));
    for column in 0..width {
        for rows in rows.chunks_exact_mut(8 * width) {
            let mut bytes = [rows[column]; 8];
            unroll!(row < 8 => bytes[row] = rows[row * width + column]);
            transpose_bits(unit, &mut bytes);
            unroll!(bit < 8 => rows[bit * width + column] = bytes[bit]);
        }
        let first = column / V::PARTS * 128 * V::PARTS + column % V::PARTS;
        for bit in 0..8 {
            let elements = weigh(unit, matrices, &rows[bit * width + column..], 8 * width);
            let sums = &mut sums[first + bit * V::PARTS..][..=120 * V::PARTS];
            unroll!(byte < 16 => sums[8 * byte * V::PARTS] = elements[byte]);
        }
    }
}

#[inline(always)]
fn add_mapped<V: Carryless>(unit: Unit<V>, matrices: &[u64], table: &[Line], sums: &mut [Line]) {
    let matrices = cast::view::<_, [V::Matrix; 16]>(matrices);
    let sums = unit.view_mut(sums).as_chunks_mut::<16>().0;
    for (sums, &elements) in sums.iter_mut().zip(unit.view(table).as_chunks().0) {
        let images = weigh(unit, matrices, &transpose_bytes(elements), 1);
        unroll!(i < 16 => sums[i] = sums[i] ^ images[i]);
    }
}

#[inline(always)]
fn transpose<V: Carryless>(unit: Unit<V>, lines: &mut [Line; 128]) {
    let vectors = unit.view_mut(lines);
    for part in 0..V::PARTS {
        let mut planes = [[unit.splat(0); 16]; 8];
        for plane in 0..16 {
            let mut bytes = [unit.splat(0); 8];
            unroll!(row < 8 => bytes[row] = vectors[(8 * plane + row) * V::PARTS + part]);
            transpose_bits(unit, &mut bytes);
            unroll!(bit < 8 => planes[bit][plane] = bytes[bit]);
        }
        for bit in 0..8 {
            let elements = transpose_bytes(planes[bit]);
            unroll!(byte < 16 => vectors[(8 * byte + bit) * V::PARTS + part] = elements[byte]);
        }
    }
}

/// Vector `i` gets the sums of the bytes in place `i` of each lane. The planes lie `stride` apart. It takes
/// two at a time, since AVX-512 adds
/// three values in one instruction.
#[inline(always)]
fn weigh<V: Carryless>(
    unit: Unit<V>,
    matrices: &[[V::Matrix; 16]],
    planes: &[V],
    stride: usize,
) -> [V; 16] {
    let mut bytes = [unit.splat(0); 16];
    for first in (0..16).step_by(V::SUMS) {
        let mut sums = [unit.splat(0); 16];
        for (pair, [low, high]) in matrices.as_chunks().0.iter().enumerate() {
            let (x, y) =
                (planes[2 * pair * stride].operand(), planes[(2 * pair + 1) * stride].operand());
            unroll!(i < V::SUMS => {
                sums[i] = sums[i] ^ V::apply(x, &low[first + i]) ^ V::apply(y, &high[first + i]);
            });
        }
        unroll!(i < V::SUMS => bytes[first + i] = sums[i]);
    }
    transpose_bytes(bytes)
}

/// Swaps bit `j` of each byte of vector `i` with bit `i` of that byte of vector `j`.
#[inline(always)]
fn transpose_bits<V: Carryless>(unit: Unit<V>, vectors: &mut [V; 8]) {
    swap_bits::<V, 1>(unit, vectors);
    swap_bits::<V, 2>(unit, vectors);
    swap_bits::<V, 4>(unit, vectors);
}

#[inline(always)]
fn swap_bits<V: Carryless, const DISTANCE: usize>(unit: Unit<V>, vectors: &mut [V; 8]) {
    let (bits, lower_bits) = (DISTANCE as u32, unit.splat(u128::MAX / ((1 << DISTANCE) + 1)));
    unroll!(i < 8 => if i & DISTANCE == 0 {
        let swapped = (vectors[i].shift_right64(bits) ^ vectors[i | DISTANCE]) & lower_bits;
        vectors[i] = vectors[i] ^ swapped.shift_left64(bits);
        vectors[i | DISTANCE] = vectors[i | DISTANCE] ^ swapped;
    });
}

/// Swaps byte `j` of each lane of vector `i` with byte `i` of that lane of vector `j`.
#[inline(always)]
fn transpose_bytes<V: Carryless>(vectors: [V; 16]) -> [V; 16] {
    interleave(interleave(interleave(interleave(vectors))))
}

#[inline(always)]
fn interleave<V: Carryless>(vectors: [V; 16]) -> [V; 16] {
    let mut mixed = vectors;
    unroll!(i < 8 => [mixed[2 * i], mixed[2 * i + 1]] = vectors[i].interleave_bytes(vectors[i + 8]));
    mixed
}
