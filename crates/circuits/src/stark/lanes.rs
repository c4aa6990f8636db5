//! Between the rows of a matrix and vectors that hold one row in each lane.

use std::hint::black_box;

use p3_field::{
    Algebra, BasedVectorSpace, ExtensionField, Field, PackedFieldPow2, PackedValue,
    PrimeCharacteristicRing, batch_multiplicative_inverse_general, invert_packed_extension,
};
use p3_matrix::dense::RowMajorMatrix;

use crate::ProofField;

pub(super) type Vector<F> = <F as Field>::Packing;
pub(super) type Extended<F, E> = <E as ExtensionField<F>>::ExtensionPacking;

/// AVX-512's, for a field of 31 bits.
const MOST_LANES: usize = 16;

const LINE_BYTES: usize = 64;

pub(super) const fn lanes<F: Field>() -> usize {
    const { assert!(Vector::<F>::WIDTH <= MOST_LANES) };
    Vector::<F>::WIDTH
}

/// The values from `start` on, with zeros past the end.
#[inline]
pub(super) fn load<F: Field>(values: &[F], start: usize) -> Vector<F> {
    #[cold]
    fn padded<F: Field>(values: &[F], start: usize) -> Vector<F> {
        Vector::<F>::from_fn(|lane| values.get(start + lane).copied().unwrap_or_default())
    }
    match values.get(start..start + lanes::<F>()) {
        Some(values) => *Vector::<F>::from_slice(values),
        None => padded(values, start),
    }
}

#[inline(always)]
fn transpose<P: PackedFieldPow2>(square: &mut [P; MOST_LANES]) {
    #[inline(always)]
    fn swap_blocks<const SIZE: usize, P: PackedFieldPow2>(square: &mut [P; MOST_LANES]) {
        if SIZE < P::WIDTH {
            for pair in 0..P::WIDTH / 2 {
                let i = pair / SIZE * 2 * SIZE + pair % SIZE;
                (square[i], square[i + SIZE]) = square[i].interleave(square[i + SIZE], SIZE);
            }
        }
    }
    swap_blocks::<1, P>(square);
    swap_blocks::<2, P>(square);
    swap_blocks::<4, P>(square);
    swap_blocks::<8, P>(square);
}

/// Fills `columns` with the matrix's from `first` on. Each lane gets the row that `row` names for it.
pub(super) fn gather<F: ProofField>(
    matrix: &RowMajorMatrix<F>,
    row: impl Fn(usize) -> usize,
    first: usize,
    columns: &mut [Vector<F>],
) {
    let mut starts = [0; MOST_LANES];
    (0..lanes::<F>()).for_each(|lane| starts[lane] = row(lane) * matrix.width + first);
    if lanes::<F>() == 1 {
        let row = &matrix.values[starts[0]..][..columns.len()];
        return columns.copy_from_slice(Vector::<F>::pack_slice(row));
    }
    // Squares jump between rows, which defeats the CPU's prefetching. This asks for every line at once.
    for &start in &starts[..lanes::<F>()] {
        let row = &matrix.values[start..][..columns.len()];
        row.iter().step_by(LINE_BYTES / size_of::<F>()).for_each(|&cell| _ = black_box(cell));
    }
    // A square may reach into the next row. Those columns are dropped.
    let square = |offset: usize| {
        let mut square = [Vector::<F>::ZERO; MOST_LANES];
        (0..lanes::<F>()).for_each(|i| square[i] = load(&matrix.values, starts[i] + offset));
        transpose(&mut square);
        square
    };
    let (whole, rest) = columns.split_at_mut(columns.len() / lanes::<F>() * lanes::<F>());
    for (index, columns) in whole.chunks_exact_mut(lanes::<F>()).enumerate() {
        columns.copy_from_slice(&square(index * lanes::<F>())[..lanes::<F>()]);
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&square(whole.len())[..rest.len()]);
    }
}

/// Writes each lane to the start of a row of `width` values, for as many rows as there are.
pub(crate) fn scatter<F: ProofField>(columns: &[Vector<F>], rows: &mut [F], width: usize) {
    if lanes::<F>() == 1 {
        return rows[..columns.len()].copy_from_slice(Vector::<F>::unpack_slice(columns));
    }
    let mut write = |offset: usize, columns: &[Vector<F>]| {
        let mut square = [Vector::<F>::ZERO; MOST_LANES];
        square[..columns.len()].copy_from_slice(columns);
        transpose(&mut square);
        for (lane, vector) in square[..lanes::<F>()].iter().enumerate() {
            let start = lane * width + offset;
            if let Some(cells) = rows.get_mut(start..start + columns.len()) {
                cells.copy_from_slice(&vector.as_slice()[..columns.len()]);
            }
        }
    };
    let Some(last) = columns.len().checked_sub(lanes::<F>()) else { return write(0, columns) };
    // The last square overlaps the one before, so that all are whole.
    for offset in (0..columns.len()).step_by(lanes::<F>()).map(|offset| offset.min(last)) {
        write(offset, &columns[offset..][..lanes::<F>()]);
    }
}

/// The sum of `value(i)` times `weights[i]`. Up to four products share a reduction.
#[inline(always)]
pub(super) fn weigh<F: Field, E: ExtensionField<F>>(
    value: impl Fn(usize) -> Vector<F>,
    weights: &[E],
) -> Extended<F, E> {
    #[inline(always)]
    fn few<const N: usize, F: Field, E: ExtensionField<F>>(
        values: [Vector<F>; N],
        weights: [&E; N],
    ) -> Extended<F, E> {
        extended::<F, E>(
            #[inline(always)]
            |part| {
                let weights = weights.map(|weight| weight.as_basis_coefficients_slice()[part]);
                Vector::<F>::mixed_dot_product(&values, &weights)
            },
        )
    }
    let (fours, rest) = weights.as_chunks::<4>();
    let last = |i| value(4 * fours.len() + i);
    let mut sum = match rest {
        [a] => few([last(0)], [a]),
        [a, b] => few([last(0), last(1)], [a, b]),
        [a, b, c] => few([last(0), last(1), last(2)], [a, b, c]),
        _ => Extended::<F, E>::ZERO,
    };
    for (index, weights) in fours.iter().enumerate() {
        let i = 4 * index;
        sum += few([value(i), value(i + 1), value(i + 2), value(i + 3)], weights.each_ref());
    }
    sum
}

/// The largest extension's.
const MOST_PARTS: usize = 8;

/// Computes the parts before Plonky3 sees them: it leaves a long closure out of line.
#[inline(always)]
pub(super) fn extended<F: Field, E: ExtensionField<F>>(
    part: impl Fn(usize) -> Vector<F>,
) -> Extended<F, E> {
    const { assert!(E::DIMENSION <= MOST_PARTS) };
    let mut parts = [Vector::<F>::ZERO; MOST_PARTS];
    for (index, slot) in parts[..E::DIMENSION].iter_mut().enumerate() {
        *slot = part(index);
    }
    Extended::<F, E>::from_basis_coefficients_fn(|index| parts[index])
}

/// Of values that are zero in no lane.
pub(super) fn invert<F: Field, E: ExtensionField<F>>(
    values: &[Extended<F, E>],
    inverses: &mut [Extended<F, E>],
) {
    batch_multiplicative_inverse_general(values, inverses, invert_packed_extension::<F, E>);
}
