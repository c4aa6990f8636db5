//! A progress bar that appears only on a terminal, and only once the work has taken a while.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_millis(300);

pub struct Progress {
    activity: &'static str,
    total: Option<u64>,
    counts_bytes: bool,
    done: AtomicU64,
    /// When the bar is due, if there is a terminal to draw it on.
    due: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    /// `total` is in bytes. Pipes and devices report a length of 0, which counts as unknown.
    pub fn new(activity: &'static str, total: Option<u64>) -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self {
            activity,
            total: total.filter(|&total| total > 0),
            counts_bytes: true,
            done: AtomicU64::new(0),
            due,
            bar: OnceLock::new(),
        }
    }

    pub fn of_steps(activity: &'static str, total: u64) -> Self {
        let mut progress = Self::new(activity, Some(total));
        progress.counts_bytes = false;
        progress
    }

    pub fn advance(&self, amount: u64) {
        let Some(due) = self.due else { return };
        let done = self.done.fetch_add(amount, Ordering::Relaxed) + amount;
        if Instant::now() >= due {
            self.bar.get_or_init(|| self.new_bar()).set_position(done);
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let (bar, template) = match self.total {
            Some(total) if !self.counts_bytes => {
                (ProgressBar::new(total), "{msg} {wide_bar} {percent}%, {elapsed}")
            }
            Some(total) => {
                (ProgressBar::new(total), "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{msg} {spinner} {bytes}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        bar.with_style(style)
            .with_message(self.activity)
            .with_position(self.done.load(Ordering::Relaxed))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
