//! Shares the search for a proof of work among the caller's threads.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

/// A search for fewer bits ends about as soon as other threads could wake.
const LEAST_SHARED_BITS: usize = 10;

/// Finds the lowest witness of `bits` bits below `end`, given `find`, which finds the lowest in a range.
///
/// `on_threads` must call its argument once on each of the threads, and return the lowest of the results.
pub fn find_lowest<T>(
    bits: usize,
    end: u64,
    threads: usize,
    find: impl Fn(Range<u64>) -> Option<T> + Sync,
    on_threads: impl FnOnce(&(dyn Fn() -> Option<T> + Sync)) -> Option<T>,
) -> Option<T> {
    if threads == 1 || bits < LEAST_SHARED_BITS {
        return find(0..end);
    }
    // Each thread wastes up to a task beyond the witness, so a task is about 1/64 of the expected work.
    let task_candidates = 1 << (bits - 6).clamp(6, 10);
    let tasks = usize::try_from(end.div_ceil(task_candidates)).unwrap_or(usize::MAX);
    let (next_task, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    // Tasks are taken in order and always finished, so none below a witness is left out.
    on_threads(&|| {
        let mut found = None;
        while found.is_none() && !is_over.load(Relaxed) {
            let task = next_task.fetch_add(1, Relaxed);
            if task >= tasks {
                break;
            }
            let start = task as u64 * task_candidates;
            found = find(start..end.min(start.saturating_add(task_candidates)));
        }
        is_over.store(true, Relaxed);
        found
    })
}

#[test]
fn the_lowest_is_found_at_the_edges_of_tasks_and_of_the_field() {
    for bits in [0, LEAST_SHARED_BITS, 13, 63] {
        for end in [1, 1023, 1024, 1025, u64::MAX] {
            for lowest in [0, 63, 64, 127, 128, 1022, 1023, 1024, 1025] {
                let find = |mut range: Range<u64>| range.find(|&candidate| candidate >= lowest);
                let found =
                    find_lowest(bits, end, 3, find, |search| (0..3).filter_map(|_| search()).min());
                assert_eq!(found, (lowest < end).then_some(lowest), "{lowest} of {end}");
            }
        }
    }
}
