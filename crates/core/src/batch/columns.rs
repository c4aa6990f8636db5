//! Transposes between the caller's row-major data and the column layout that SIMD kernels need.

use core::ops::Range;

use super::{Backend, GROUP, Kernel, MAX_WIDTH, PREFETCH_BYTES, Simd};
use crate::arch::{Bits, Longs, Words, cast};
use crate::field::Field;

/// Several states side by side: element `i` of state `lane` is `values[i * stride + lane]`.
pub(crate) struct Columns<'a, F> {
    pub values: &'a mut [F],
    /// 1 or [`GROUP`].
    pub stride: usize,
    /// The number of states in use. The remaining lanes hold arbitrary valid elements.
    pub count: usize,
    pub backend: Backend,
    pub phases: Phases,
}

/// A bit mask of the permutation's phases to run. Only benchmarks skip any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Phases(pub u8);

impl Phases {
    pub const ALL: Self = Self(u8::MAX);

    #[inline(always)]
    pub fn has(self, phase: usize) -> bool {
        self.0 >> phase & 1 == 1
    }
}

/// Room for a group of states, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub(crate) struct GroupBuffer<F>([F; MAX_WIDTH * GROUP]);

impl<F: Field> GroupBuffer<F> {
    pub fn new() -> Self {
        Self([F::ZERO; MAX_WIDTH * GROUP])
    }

    /// Views the buffer as `count` states of `width` elements, without clearing it.
    pub fn states(&mut self, backend: Backend, width: usize, count: usize) -> Columns<'_, F> {
        Columns {
            values: &mut self.0[..width * GROUP],
            stride: GROUP,
            count,
            backend,
            phases: Phases::ALL,
        }
    }
}

/// The same `width` columns of several rows: row `r` starts at `values[r * stride]`.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, F> {
    pub values: &'a [F],
    pub stride: usize,
    pub width: usize,
}

impl<F: Copy> Rows<'_, F> {
    /// Splits into the first `width` columns, or all if there are fewer, and the rest.
    pub fn split(self, width: usize) -> (Self, Self) {
        let width = width.min(self.width);
        let rest = Self { values: &self.values[width..], width: self.width - width, ..self };
        (Self { width, ..self }, rest)
    }

    /// Splits off the last `width` columns, which are the second result.
    pub fn split_end(self, width: usize) -> (Self, Self) {
        self.split(self.width.saturating_sub(width))
    }
}

impl<'a, F: Field> Columns<'a, F> {
    pub fn single(backend: Backend, state: &'a mut [F]) -> Self {
        Self { values: state, stride: 1, count: 1, backend, phases: Phases::ALL }
    }

    /// The number of elements in a state.
    pub fn width(&self) -> usize {
        if self.stride == 1 { self.values.len() } else { self.values.len() / GROUP }
    }

    /// If there are too few states to benefit from one state per lane, calls `permute` on each. Returns
    /// false, leaving the work to the caller, if there are more or if `permute` returns false.
    #[inline(always)]
    pub fn one_by_one(&mut self, permute: impl Fn(Backend, &mut [F]) -> bool) -> bool {
        const MOST: usize = 4;
        if self.count > MOST || self.phases != Phases::ALL {
            return false;
        }
        if self.stride == 1 {
            return permute(self.backend, self.values);
        }
        let state = &mut [F::ZERO; MAX_WIDTH][..self.width()];
        (0..self.count).all(|lane| {
            state.iter_mut().enumerate().for_each(|(i, element)| *element = self.element(i)[lane]);
            let taken = permute(self.backend, state);
            state.iter().enumerate().for_each(|(i, &element)| self.element(i)[lane] = element);
            taken
        })
    }

    /// Element `index` of every state.
    pub fn element(&mut self, index: usize) -> &mut [F] {
        &mut self.values[index * self.stride..][..self.stride]
    }

    /// Overwrites the elements from `first` on with one row for each state.
    // A call would copy `rows` with wide loads, which stall until the last permutation has finished.
    #[cfg_attr(x86_vectors, inline(always))]
    pub fn read(&mut self, first: usize, rows: Rows<'_, F>) {
        if self.stride == 1 {
            return self.values[first..][..rows.width].copy_from_slice(&rows.values[..rows.width]);
        }
        self.backend.run(Read { columns: self, first, rows });
    }

    /// Adds one row to each state's elements from `first` on.
    pub fn add(&mut self, first: usize, rows: Rows<'_, F>) {
        let count = self.count;
        if const { F::BYTES <= 8 } && self.stride > 1 {
            return self.backend.run(Add { columns: self, first, rows });
        }
        for column in 0..rows.width {
            for (lane, element) in self.element(first + column)[..count].iter_mut().enumerate() {
                *element += rows.values[lane * rows.stride + column];
            }
        }
    }

    /// The elements at `indices` of every state.
    pub fn elements(&mut self, indices: Range<usize>) -> &mut [F] {
        &mut self.values[indices.start * self.stride..indices.end * self.stride]
    }

    /// In every state, copies the elements in `from` to the positions that start at `to`.
    pub fn copy_within(&mut self, from: Range<usize>, to: usize) {
        self.values.copy_within(from.start * self.stride..from.end * self.stride, to * self.stride);
    }

    /// Writes `width` elements of each state, from `first` on, as consecutive rows.
    pub fn write(&self, first: usize, width: usize, rows: &mut [F]) {
        if self.stride == 1 {
            return rows[..width].copy_from_slice(&self.values[first..][..width]);
        }
        self.backend.run(Write { columns: self, first, width, rows });
    }
}

struct Read<'a, 'b, F> {
    columns: &'a mut Columns<'b, F>,
    first: usize,
    rows: Rows<'a, F>,
}

impl<F: Field> Kernel for Read<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { columns, first, rows } = self;
        let target = &mut columns.values.as_chunks_mut::<GROUP>().0[first..][..rows.width];
        // The usual sizes are constants, which removes the loops and most bounds checks.
        match (columns.count, rows.width) {
            (GROUP, 8) if const { has_vectors::<S, F>() } => {
                transpose(simd, rows, GROUP, &mut target[..8])
            }
            (GROUP, 16) if const { has_vectors::<S, F>() } => {
                transpose(simd, rows, GROUP, &mut target[..16])
            }
            (count, _) => transpose(simd, rows, count, target),
        }
    }
}

struct Add<'a, 'b, F> {
    columns: &'a mut Columns<'b, F>,
    first: usize,
    rows: Rows<'a, F>,
}

impl<F: Field> Kernel for Add<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { columns, first, mut rows } = self;
        let target = &mut columns.values.as_chunks_mut::<GROUP>().0[first..][..rows.width];
        let mut addends = [[F::ZERO; GROUP]; 8];
        for target in target.chunks_mut(8) {
            let block;
            (block, rows) = rows.split(8);
            transpose(simd, block, columns.count, &mut addends[..target.len()]);
            // The compiler vectorises this loop.
            for (element, &addend) in
                target.as_flattened_mut().iter_mut().zip(addends.as_flattened())
            {
                *element += addend;
            }
        }
    }
}

/// Whether the instruction set transposes this field's elements in vectors.
const fn has_vectors<S: Simd, F: Field>() -> bool {
    (F::BYTES == 4 && S::Words::COUNT > 1) || (F::BYTES == 8 && S::Longs::BYTES > 16)
}

/// Copies `count` rows into the lanes of `target`, which has one item for each of their columns.
#[inline(always)]
fn transpose<S: Simd, F: Field>(
    simd: S,
    rows: Rows<'_, F>,
    count: usize,
    target: &mut [[F; GROUP]],
) {
    let (bytes, row_bytes) = (cast::bytes(rows.values), rows.stride * F::BYTES);
    // Prefetch as much as is read, at least one group ahead.
    let ahead = PREFETCH_BYTES.max(GROUP * row_bytes);
    for lane in 0..GROUP {
        simd.prefetch(bytes, ahead + lane * row_bytes);
    }
    if const { !has_vectors::<S, F>() } {
        return copy_rows(rows, 0, 0..count, target);
    }
    let lanes = if F::BYTES == 4 { S::Words::COUNT } else { S::Longs::BYTES / 8 };
    // A vector transposition takes 32 bytes of each row. Beyond the wanted columns and rows it finds
    // other valid elements, so only the end of the slice needs another way.
    for (index, target) in target.chunks_mut(32 / F::BYTES).enumerate() {
        for lane in (0..count).step_by(lanes) {
            let source = &bytes[lane * row_bytes + 32 * index..];
            if source.len() < (lanes - 1) * row_bytes + 32 {
                copy_rows(rows, 32 / F::BYTES * index, lane..count, target);
                break;
            } else if F::BYTES == 4 {
                store_first(S::Words::load_columns(simd, source, row_bytes), lane, target);
            } else {
                store_first(S::Longs::load_long_columns(simd, source, row_bytes), lane, target);
            }
        }
    }
}

/// Stores as many vectors as `target` has items, each from `lane` on.
#[inline(always)]
fn store_first<V: Bits, F: Field, const N: usize>(
    vectors: [V; N],
    lane: usize,
    target: &mut [[F; GROUP]],
) {
    for j in 0..N {
        if let Some(target) = target.get_mut(j) {
            vectors[j].store(cast::bytes_mut(&mut target[lane..]));
        }
    }
}

/// [`transpose`] an element at a time, for the rows in `lanes` and the columns from `column` on.
#[inline(never)]
fn copy_rows<F: Field>(
    rows: Rows<'_, F>,
    column: usize,
    lanes: Range<usize>,
    target: &mut [[F; GROUP]],
) {
    for lane in lanes.start..lanes.end.min(GROUP) {
        for (target, &element) in target.iter_mut().zip(&rows.values[lane * rows.stride + column..])
        {
            target[lane] = element;
        }
    }
}

struct Write<'a, 'b, F> {
    columns: &'a Columns<'b, F>,
    first: usize,
    width: usize,
    rows: &'a mut [F],
}

impl<F: Field> Kernel for Write<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { columns, first, width, rows } = self;
        let source = &columns.values.as_chunks::<GROUP>().0[first..][..width];
        // As in `Read`, the usual size is a constant: here a full group of digests of 32 bytes.
        if const { has_vectors::<S, F>() } && columns.count == GROUP && width * F::BYTES == 32 {
            let width = 32 / F::BYTES;
            transpose_back(simd, &source[..width], GROUP, &mut rows[..GROUP * width]);
        } else {
            transpose_back(simd, source, columns.count, rows);
        }
    }
}

/// Copies the first `count` lanes of `source`, which has one item for each column, to consecutive rows.
#[inline(always)]
fn transpose_back<S: Simd, F: Field>(simd: S, source: &[[F; GROUP]], count: usize, rows: &mut [F]) {
    let width = source.len();
    let fills_vectors =
        F::BYTES == 4 && S::Words::COUNT > 1 && count.is_multiple_of(S::Words::COUNT);
    let vector_width = if fills_vectors { width / 8 * 8 } else { 0 };
    let (by_vector, singly) = source.split_at(vector_width);
    for (index, source) in by_vector.as_chunks::<8>().0.iter().enumerate() {
        for lane in (0..count.min(GROUP)).step_by(S::Words::COUNT) {
            let mut vectors = [S::Words::splat(simd, 0); 8];
            for j in 0..8 {
                vectors[j] = Bits::load(simd, cast::bytes(&source[j][lane..]));
            }
            let target = cast::bytes_mut(&mut rows[lane * width + 8 * index..]);
            Words::store_columns(vectors, target, 4 * width);
        }
    }
    for (index, source) in singly.as_chunks::<4>().0.iter().enumerate() {
        for lane in 0..count.min(GROUP) {
            let row = &mut rows[lane * width + vector_width + 4 * index..][..4];
            for j in 0..4 {
                row[j] = source[j][lane];
            }
        }
    }
    for column in width / 4 * 4..width {
        for lane in 0..count.min(GROUP) {
            rows[lane * width + column] = source[column][lane];
        }
    }
}
