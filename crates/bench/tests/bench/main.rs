//! Reports of runs with made-up samples, and runs of tiny sizes. Nothing here depends on timing.

mod comparisons;
mod measuring;
mod reports;
mod saved;
mod welch;

use seastack_bench::{Report, Run};
use serde_json::{Value, json};

/// Nine samples within 1% of `mean`.
fn around(mean: f64) -> Vec<f64> {
    (-4..=4).map(|step| mean * f64::from(400 + step) / 400.0).collect()
}

fn kind(name: &str) -> Value {
    json!({ "kind": name })
}

fn tree(log_leaves: u32) -> Value {
    json!({ "kind": "commit", "log_leaves": log_leaves, "leaf_bytes": 128 })
}

fn subject(hash: &str, measurements: impl IntoIterator<Item = (Value, Vec<f64>)>) -> Value {
    let measurements = measurements
        .into_iter()
        .map(|(work, samples)| json!({ "work": work, "samples_ns": samples }));
    json!({
        "hash": hash, "backend": "portable", "field": "koalabear", "algebraic": true,
        "comparison_only": false, "measurements": measurements.collect::<Vec<_>>(),
    })
}

/// A subject with a batch and a tree of about these times.
fn timed(hash: &str, batch: f64, commit: f64) -> Value {
    subject(hash, [(kind("batch"), around(batch)), (tree(14), around(commit))])
}

fn document(subjects: &[Value]) -> Value {
    json!({
        "format": "seastack-bench", "version": 1,
        "machine": { "cpu": "Abacus", "threads": 2, "seastack": "0.1.0", "debug_build": false },
        "yardstick_ns": around(1e6), "subjects": subjects,
    })
}

fn read(document: &Value) -> Run {
    Run::from_json(document.to_string().as_bytes()).unwrap()
}

fn run(subjects: &[Value]) -> Run {
    read(&document(subjects))
}

fn to_value(report: &Report<'_>) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

/// Line breaks and the padding of columns do not count.
#[track_caller]
fn assert_says(report: &Report<'_>, words: &str) {
    let text = report.to_text();
    assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{text}");
}
