//! The times of chains, batches and commitments.

use std::collections::BTreeSet;

use super::layout::{Row, Section, Tone, grouped};
use super::units;
use crate::run::{Run, Subject, Work};

pub(super) fn sections(run: &Run) -> Vec<Section> {
    // A batch that was timed beside its phases is shown with those.
    let subjects = || run.subjects.iter().filter(|it| it.samples(&Work::Packing).is_none());
    let works: BTreeSet<&Work> = subjects().flat_map(Subject::works).collect();
    let section = |work: &Work| {
        let (title, note) = heading(work)?;
        let rows =
            subjects().filter_map(|it| Some((it.field_name().to_owned(), row(run, it, work)?)));
        let columns = &["mean", "deviation", "throughput"];
        Some(Section { title, note: note.to_owned(), columns, groups: grouped(rows) })
    };
    works.into_iter().filter_map(section).collect()
}

fn heading(work: &Work) -> Option<(String, &'static str)> {
    match work {
        Work::Chain => Some((
            "One permutation, in a dependent chain".to_owned(),
            "Each waits for the last, as in a challenger. A byte hash takes one 64-byte block.",
        )),
        Work::Batch => Some((
            "Independent permutations".to_owned(),
            "The time for each of a batch, on one thread. A byte hash takes 64-byte blocks.",
        )),
        Work::Commit { .. } => Some((format!("Commitment to {}", work.label()), "")),
        _ => None,
    }
}

fn row(run: &Run, subject: &Subject, work: &Work) -> Option<Row> {
    let throughput = |mean| match work.committed_bytes() {
        Some(bytes) => vec![units::byte_rate(bytes, mean)],
        None => vec![units::rate(mean)],
    };
    let row = Row::timed(run.label(subject), subject.samples(work)?, throughput);
    Some(if subject.algebraic { row } else { Row { tone: Tone::Muted, ..row } })
}
