//! Rectangles of a matrix, which can be cut both ways so that threads own different columns.

use core::marker::PhantomData;
use core::ops::Range;
use core::slice;

/// Shared access to the first `columns` items of `rows` rows that start `stride` items apart.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a, T> {
    start: *const T,
    rows: usize,
    columns: usize,
    /// At least `columns`, so the rows do not overlap.
    stride: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T: Copy> Grid<'a, T> {
    /// As many whole rows as `items` holds.
    #[inline]
    pub fn new(items: &'a [T], columns: usize) -> Self {
        let rows = items.len() / columns;
        Self { start: items.as_ptr(), rows, columns, stride: columns, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn rows(self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn columns(self) -> usize {
        self.columns
    }

    #[inline(always)]
    pub fn stride(self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn start(self) -> *const T {
        self.start
    }

    #[inline(always)]
    pub fn row(self, index: usize) -> &'a [T] {
        // SAFETY: the row is part of the rectangle.
        unsafe { slice::from_raw_parts(self.row_start(index), self.columns) }
    }

    #[inline(always)]
    fn row_start(self, index: usize) -> *const T {
        assert!(index < self.rows);
        self.start.wrapping_add(index * self.stride)
    }

    /// A rectangle within this one.
    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows);
        assert!(columns.start <= columns.end && columns.end <= self.columns);
        let start = self.start.wrapping_add(rows.start * self.stride + columns.start);
        Self { start, rows: rows.len(), columns: columns.len(), ..self }
    }
}

/// A [`Grid`] with exclusive access.
pub(crate) struct GridMut<'a, T>(Grid<'a, T>, PhantomData<&'a mut [T]>);

// SAFETY: it stands for one `&mut [T]` for each row.
unsafe impl<T: Send> Send for GridMut<'_, T> {}

impl<'a, T: Copy> GridMut<'a, T> {
    #[inline]
    pub fn new(items: &'a mut [T], columns: usize) -> Self {
        let (rows, start) = (items.len() / columns, items.as_mut_ptr().cast_const());
        Self(Grid { start, rows, columns, stride: columns, borrow: PhantomData }, PhantomData)
    }

    #[inline(always)]
    pub fn shared(&self) -> Grid<'_, T> {
        self.0
    }

    #[inline(always)]
    pub fn row(&mut self, index: usize) -> &mut [T] {
        // SAFETY: the row is part of the rectangle, which stays borrowed for as long as the slice.
        unsafe { slice::from_raw_parts_mut(self.0.row_start(index).cast_mut(), self.0.columns) }
    }

    #[inline]
    pub fn part(&mut self, rows: Range<usize>, columns: Range<usize>) -> GridMut<'_, T> {
        GridMut(self.0.part(rows, columns), PhantomData)
    }

    /// The rows before `at`, and the rest.
    #[inline]
    pub fn split_rows(self, at: usize) -> [Self; 2] {
        [0..at, at..self.0.rows].map(|rows| Self(self.0.part(rows, 0..self.0.columns), PhantomData))
    }

    /// The columns before `at`, and the rest.
    #[inline]
    pub fn split_columns(self, at: usize) -> [Self; 2] {
        [0..at, at..self.0.columns]
            .map(|columns| Self(self.0.part(0..self.0.rows, columns), PhantomData))
    }
}
