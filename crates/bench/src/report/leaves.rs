//! The three ways to hash a wide leaf.

use super::layout::{Row, Section, Tone, grouped};
use super::units;
use crate::run::{Run, Work};

const NOTE: &str = "The time for each leaf of a batch, on one thread. Rate 12 with MMO is weak: it falls short of the collision resistance of the others, as `seastack audit` shows.";

pub(super) fn section(run: &Run) -> Option<Section> {
    let mut rows = Vec::new();
    for subject in &run.subjects {
        for measurement in &subject.measurements {
            let Work::Leaf { width, ref mode, rate, permutations, weak } = measurement.work else {
                continue;
            };
            let feed_forward = if mode == "mmo" { " MMO" } else { "" };
            let (warning, tone) = if weak { (" (weak)", Tone::Weak) } else { ("", Tone::Plain) };
            let label = format!("{}, rate {rate}{feed_forward}{warning}", run.label(subject));
            let more = |mean| vec![permutations.to_string(), units::rate(mean)];
            rows.push((width, Row { tone, ..Row::timed(label, &measurement.samples_ns, more) }));
        }
    }
    let rows = rows.into_iter().map(|(width, row)| (format!("rows of {width} elements"), row));
    let groups = grouped(rows);
    (!groups.is_empty()).then(|| Section {
        title: "Ways to hash a wide leaf".to_owned(),
        note: NOTE.to_owned(),
        columns: &["mean", "deviation", "permutations", "leaves"],
        groups,
    })
}
