//! The content of a report, which the table and the page share.

use super::units;
use crate::statistics::{Ratio, Summary};

pub(super) struct Section {
    pub title: String,
    pub note: String,
    /// The headings of the cells. With none, the section is only sentences.
    pub columns: &'static [&'static str],
    pub groups: Vec<Group>,
}

/// Rows whose marks share a scale, and what follows from them.
pub(super) struct Group {
    pub title: String,
    pub rows: Vec<Row>,
    pub sentences: Vec<String>,
}

pub(super) struct Row {
    pub label: String,
    pub cells: Vec<String>,
    pub mark: Mark,
    pub tone: Tone,
}

pub(super) enum Mark {
    Bar(Summary),
    Interval(Ratio),
}

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Plain,
    Muted,
    Weak,
}

impl Row {
    /// A bar, whose cells are the mean, the deviation and then `more`.
    pub fn timed(label: String, samples: &[f64], more: impl FnOnce(f64) -> Vec<String>) -> Self {
        let summary = Summary::of(samples);
        let mut cells = vec![units::time(summary.mean), units::time(summary.deviation)];
        cells.extend(more(summary.mean));
        Self { label, cells, mark: Mark::Bar(summary), tone: Tone::Plain }
    }
}

/// Collects rows under their titles, in the order in which those first come.
pub(super) fn grouped(rows: impl IntoIterator<Item = (String, Row)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (title, row) in rows {
        match groups.iter_mut().find(|group| group.title == title) {
            Some(group) => group.rows.push(row),
            None => groups.push(Group { title, rows: vec![row], sentences: Vec::new() }),
        }
    }
    groups
}
