//! Shows the stages of a proof as they end, from its `tracing` spans.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Spans inside the stages, by their names and ours. Several of one may be open at a time.
const PARTS: [(&str, &str); 6] = [
    ("low-degree extension", "FFTs"),
    ("Merkle trees", "Merkle trees"),
    ("lookups", "lookups"),
    ("constraints", "constraints"),
    ("openings", "openings"),
    ("FRI", "FRI"),
];

#[derive(Default)]
pub struct Stages(Mutex<State>);

#[derive(Default)]
struct State {
    /// One for each name. A span's id is its place here, plus one.
    timers: Vec<Timer>,
    ended: Vec<Value>,
}

struct Timer {
    name: &'static str,
    open: usize,
    since: Instant,
    total: Duration,
}

impl Stages {
    /// The name, seconds and peak memory of each stage that has ended.
    pub fn to_json(&self) -> Value {
        self.state().ended.clone().into()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn part(name: &str) -> Option<&'static str> {
    PARTS.iter().find(|part| part.0 == name).map(|part| part.1)
}

impl State {
    fn end_stage(&mut self, index: usize) {
        let seconds = |timer: &mut Timer| std::mem::take(&mut timer.total).as_secs_f64();
        let (name, total) = (self.timers[index].name, seconds(&mut self.timers[index]));
        let peak = peak_memory();
        let mut line = format!("{name:<9} {total:>7.2} s");
        line.extend(peak.map(|bytes| format!(" {:>6} MiB at peak", bytes >> 20)));
        let parts = self.timers.iter_mut().filter_map(|it| Some((part(it.name)?, seconds(it))));
        let parts = parts.filter(|&(_, seconds)| seconds >= 0.005);
        let parts: Vec<_> = parts.map(|(name, seconds)| format!("{name} {seconds:.2} s")).collect();
        line.extend((!parts.is_empty()).then(|| format!("  ({})", parts.join(", "))));
        crate::tell(format_args!("{line}"));
        self.ended.push(json!({ "name": name, "seconds": total, "peak_bytes": peak }));
    }
}

impl Subscriber for Stages {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        let is_ours = ["seastack_binary", "seastack_circuits", "seastack_prover", "seastack_xmss"]
            .iter()
            .any(|it| metadata.target().starts_with(it));
        metadata.is_span() && (is_ours || part(metadata.name()).is_some())
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let (name, timers) = (span.metadata().name(), &mut self.state().timers);
        let index = timers.iter().position(|timer| timer.name == name).unwrap_or(timers.len());
        if index == timers.len() {
            timers.push(Timer { name, open: 0, since: Instant::now(), total: Duration::ZERO });
        }
        Id::from_u64(index as u64 + 1)
    }

    fn enter(&self, span: &Id) {
        let timer = &mut self.state().timers[span.into_u64() as usize - 1];
        if timer.open == 0 {
            timer.since = Instant::now();
        }
        timer.open += 1;
    }

    fn exit(&self, span: &Id) {
        let (index, mut state) = (span.into_u64() as usize - 1, self.state());
        let timer = &mut state.timers[index];
        timer.open -= 1;
        if timer.open == 0 {
            timer.total += timer.since.elapsed();
            if part(timer.name).is_none() {
                state.end_stage(index);
            }
        }
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}

/// The most that this process has had resident, where the system tells: on Linux.
pub fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.trim().strip_suffix(" kB")?.parse().ok().map(|kibibytes: u64| kibibytes << 10)
}
