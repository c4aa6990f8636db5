//! Runs long work without the GIL, and ends it on Ctrl-C.
//!
//! Python handles signals only on its main thread, between its own steps. So the work goes to a pool,
//! and the calling thread looks for signals while it waits. Brief work stays on the calling thread.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use seastack::{Error, ErrorKind, Hash};

use crate::errors::OrRaise;

const PATIENCE: Duration = Duration::from_millis(50);

/// The pool, and the process that made it. The lock is taken only under the GIL, so no fork happens while
/// it is held.
fn known_pool(_: Python<'_>) -> MutexGuard<'static, Option<(u32, Arc<ThreadPool>)>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads do not survive `fork`, so each process makes a pool of its own, and none uses rayon's global one.
fn pool(py: Python<'_>) -> PyResult<Arc<ThreadPool>> {
    let (mut known, process) = (known_pool(py), std::process::id());
    if let Some((_, pool)) = known.as_ref().filter(|(owner, _)| *owner == process) {
        return Ok(pool.clone());
    }
    // Dropping a parent's pool would take locks that its threads may have held.
    std::mem::forget(known.take());
    // Without a handler, a panic would end the interpreter.
    let pool = ThreadPoolBuilder::new()
        .thread_name(|index| format!("seastack-{index}"))
        .panic_handler(drop)
        .build();
    let pool =
        pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
    Ok(known.insert((process, Arc::new(pool))).1.clone())
}

/// Waits for a result, or for a signal's handler to raise an exception.
fn wait<T>(result: &Receiver<T>) -> PyResult<T> {
    loop {
        match result.recv_timeout(PATIENCE) {
            Ok(value) => return Ok(value),
            Err(RecvTimeoutError::Timeout) => {
                Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work has failed"));
            }
        }
    }
}

pub fn check(stop: &AtomicBool) -> Result<(), Error> {
    if stop.load(Ordering::Relaxed) {
        Err(Error::new(ErrorKind::Stopped, "stopped"))
    } else {
        Ok(())
    }
}

/// For work that gives up soon after `stop` is set. The flag is clear again afterwards.
pub fn stoppable<T: Send>(
    py: Python<'_>,
    stop: &AtomicBool,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let pool = pool(py)?;
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| drop(sender.send(work())));
            wait(&receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed))
        })
    });
    stop.store(false, Ordering::Relaxed);
    result?.or_raise()
}

/// Whether so many bytes take about 250 microseconds to hash, or less. The slowest hashes take some
/// milliseconds.
pub fn is_brief(hash: Hash, bytes: usize) -> bool {
    bytes <= 256 * hash.entry().bytes_per_microsecond()
}

/// [`stoppable`], unless the work [is brief](is_brief): waking the pool and waiting for it would then be
/// much of its time.
pub fn stoppable_unless<T: Send>(
    py: Python<'_>,
    is_brief: bool,
    stop: &AtomicBool,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    if is_brief && is_own_pool() { py.detach(work).or_raise() } else { stoppable(py, stop, work) }
}

/// Makes the calling thread a pool of one, if it can, so that its work stays out of rayon's global pool.
/// rayon never frees such a pool, so only the first threads to ask get one.
fn is_own_pool() -> bool {
    const MOST_POOLS: usize = 64;
    static POOLS: AtomicUsize = AtomicUsize::new(0);
    thread_local! {
        static IS_POOL: bool = POOLS.fetch_add(1, Ordering::Relaxed) < MOST_POOLS
            && ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().map(std::mem::forget).is_ok();
    }
    IS_POOL.with(|&is_pool| is_pool)
}

/// For work that cannot be stopped. After Ctrl-C it runs to its end unheeded, and later work gets a
/// new pool.
pub fn abandonable<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    pool(py)?.spawn(move || drop(sender.send(work())));
    py.detach(move || wait(&receiver)).inspect_err(|_| *known_pool(py) = None)?.or_raise()
}

/// Calls `work` on ranges that cover `0..count`. They grow until one takes long enough to hide its costs.
pub fn in_steps(
    py: Python<'_>,
    count: usize,
    mut work: impl FnMut(Range<usize>) -> Result<(), Error> + Send,
) -> PyResult<()> {
    let stop = AtomicBool::new(false);
    stoppable(py, &stop, || {
        let (mut start, mut step) = (0, 1 << 10);
        while start < count {
            check(&stop)?;
            let (end, began) = (count.min(start + step), Instant::now());
            work(start..end)?;
            (start, step) = (end, if began.elapsed() < PATIENCE { 4 * step } else { step });
        }
        Ok(())
    })
}
