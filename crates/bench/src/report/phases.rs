//! Each phase of a permutation, against the whole.

use super::layout::{Group, Row, Section, Tone};
use crate::run::{Run, Subject, Work};
use crate::statistics::Summary;

const NOTE: &str = "Each phase runs alone on a batch, and is shown without the packing into vector lanes and back. Where the sum exceeds the whole, the CPU overlaps the phases.";

pub(super) fn section(run: &Run) -> Option<Section> {
    let groups: Vec<Group> = run.subjects.iter().filter_map(|it| group(run, it)).collect();
    (!groups.is_empty()).then(|| Section {
        title: "Phases of a permutation".to_owned(),
        note: NOTE.to_owned(),
        columns: &["mean", "deviation", "of the whole"],
        groups,
    })
}

fn group(run: &Run, subject: &Subject) -> Option<Group> {
    let (packing, whole) = (subject.samples(&Work::Packing)?, subject.samples(&Work::Batch)?);
    let whole_mean = Summary::of(whole).mean;
    let row = |label: &str, samples: &[f64], tone| {
        let share = |mean: f64| vec![format!("{:.0}%", 100.0 * mean / whole_mean)];
        Row { tone, ..Row::timed(label.to_owned(), samples, share) }
    };
    let (mut rows, mut sum) = (Vec::new(), packing.to_vec());
    for measurement in &subject.measurements {
        let Work::Phase { name } = &measurement.work else { continue };
        let alone: Vec<f64> = measurement
            .samples_ns
            .iter()
            .zip(packing)
            .map(|(with, packing)| with - packing)
            .collect();
        sum = sum.iter().zip(&alone).map(|(sum, alone)| sum + alone).collect();
        rows.push(row(name, &alone, Tone::Muted));
    }
    rows.push(row("packing", packing, Tone::Muted));
    rows.push(row("sum", &sum, Tone::Plain));
    rows.push(row("contiguous whole", whole, Tone::Plain));
    Some(Group { title: run.label(subject), rows, sentences: Vec::new() })
}
