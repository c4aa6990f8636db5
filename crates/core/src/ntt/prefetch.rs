//! Fetches the next tile from memory, a line at a time, while the current one is transformed.

use crate::arch::{Grid, InstructionSet};

const LINE: usize = 64;

/// The cache lines of a rectangle that are still to be fetched.
#[derive(Clone, Copy)]
pub(super) struct Prefetcher {
    row: *const u8,
    /// Counts the current row too.
    rows: usize,
    row_bytes: usize,
    stride_bytes: usize,
    /// The next byte of the row to fetch.
    offset: usize,
    /// The ticks from one line to the next.
    interval: usize,
    countdown: usize,
}

impl Prefetcher {
    pub const IDLE: Self = Self {
        row: core::ptr::null(),
        rows: 0,
        row_bytes: 0,
        stride_bytes: 0,
        offset: 0,
        interval: 1,
        countdown: usize::MAX,
    };

    pub fn new<T: Copy>(grid: Grid<T>) -> Self {
        let (rows, columns) = (grid.rows(), grid.columns());
        let (rows, columns) =
            if columns == grid.stride() { (1, rows * columns) } else { (rows, columns) };
        // A row that starts within a line may end in one more.
        let row_bytes = columns * size_of::<T>() + grid.start().addr() % LINE;
        Self {
            row: grid.start().cast(),
            rows,
            row_bytes,
            stride_bytes: grid.stride() * size_of::<T>(),
            ..Self::IDLE
        }
    }

    /// Starts fetching, at a pace that finishes within `ticks` but at most a line a tick.
    pub fn spread_over(&mut self, ticks: usize) {
        if self.rows > 0 {
            self.interval = (ticks / (self.rows * self.row_bytes.div_ceil(LINE))).max(1);
            self.countdown = 1;
        }
    }

    #[inline(always)]
    pub fn tick(&mut self, simd: impl InstructionSet) {
        self.countdown -= 1;
        if self.countdown > 0 {
            return;
        }
        simd.prefetch_for_later(self.row.wrapping_add(self.offset));
        (self.offset, self.countdown) = (self.offset + LINE, self.interval);
        if self.offset >= self.row_bytes {
            (self.row, self.offset) = (self.row.wrapping_add(self.stride_bytes), 0);
            self.rows -= 1;
            if self.rows == 0 {
                self.countdown = usize::MAX;
            }
        }
    }
}
