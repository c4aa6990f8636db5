//! Shares a pass among threads, and cuts each thread's share into tiles.

use core::ops::Range;

use super::Threads;
use crate::arch::GridMut;

/// A task takes some tens of microseconds at least, which pays for waking a thread.
const LEAST_TASK_BYTES: usize = 128 << 10;

/// More than one, in case a thread is late or slow.
const TASKS_PER_THREAD: usize = 4;

/// Where a matrix may be cut.
#[derive(Clone, Copy)]
pub(super) struct Cuts {
    /// The rows that belong together, a power of two.
    pub rows: usize,
    /// Columns are cut at multiples of this.
    pub unit: usize,
    /// The most units in a strip. If the last unit may be incomplete, this must be at least 4, so that
    /// it never makes a strip by itself.
    pub most_units: usize,
}

/// The rectangle of a matrix that one thread works on.
pub(super) struct Task<'a, F> {
    pub grid: GridMut<'a, F>,
    pub first_row: usize,
    pub first_column: usize,
}

/// Where a tile is within a task.
#[derive(Clone)]
pub(super) struct Place {
    pub row: usize,
    pub columns: Range<usize>,
}

/// Calls `work` on tasks that together cover a matrix with this many columns.
pub(super) fn share<F: Copy + Send>(
    values: &mut [F],
    columns: usize,
    cuts: Cuts,
    threads: &dyn Threads,
    work: &(dyn Fn(Task<F>) + Sync),
) {
    let most = size_of_val(values) / LEAST_TASK_BYTES;
    let tasks = if most < 2 || threads.count() == 1 {
        1
    } else {
        most.min(threads.count() * TASKS_PER_THREAD)
    };
    Task { grid: GridMut::new(values, columns), first_row: 0, first_column: 0 }
        .share(tasks, cuts, threads, work);
}

impl<F: Copy + Send> Task<'_, F> {
    /// Halves the task until there are about `tasks` of it.
    fn share(
        self,
        tasks: usize,
        cuts: Cuts,
        threads: &dyn Threads,
        work: &(dyn Fn(Task<F>) + Sync),
    ) {
        let Self { first_row, first_column, .. } = self;
        let (rows, units) =
            (self.grid.shared().rows() / 2, self.grid.shared().columns() / cuts.unit / 2);
        let ([left, right], rows, columns) = if tasks > 1 && rows >= cuts.rows {
            (self.grid.split_rows(rows), rows, 0)
        } else if tasks > 1 && units > 0 {
            (self.grid.split_columns(units * cuts.unit), 0, units * cuts.unit)
        } else {
            return work(self);
        };
        let mut left = Some(Self { grid: left, first_row, first_column });
        let mut right = Some(Self {
            grid: right,
            first_row: first_row + rows,
            first_column: first_column + columns,
        });
        let run = |half: &mut Option<Self>| {
            half.take().expect("each half runs once").share(tasks.div_ceil(2), cuts, threads, work)
        };
        threads.join(&mut || run(&mut left), &mut || run(&mut right));
    }

    /// Cuts the columns into strips of about equal width, of which none is wider than the first.
    pub fn places(&self, cuts: Cuts) -> impl Iterator<Item = Place> + Clone + use<F> {
        let (rows, columns) = (self.grid.shared().rows(), self.grid.shared().columns());
        let units = columns.div_ceil(cuts.unit);
        let strips = units.div_ceil(cuts.most_units);
        let (narrow, wider) = (units / strips, units % strips);
        let edge =
            move |strip: usize| ((narrow * strip + wider.min(strip)) * cuts.unit).min(columns);
        (0..rows).step_by(cuts.rows).flat_map(move |row| {
            (0..strips).map(move |strip| Place { row, columns: edge(strip)..edge(strip + 1) })
        })
    }
}
