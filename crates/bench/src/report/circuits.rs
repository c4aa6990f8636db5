//! Each hash's cost inside a proof, beside its cost outside.

use super::layout::{Mark, Row, Section, Tone, grouped};
use super::units;
use crate::run::{Run, Subject, Work};
use crate::statistics::Summary;

const NOTE: &str = "Each proof is of a chain of hashes, at 100 proven bits with BLAKE3 commitments. Columns include the lookups' own, and area is the cells of one call; in the binary system a cell is one bit. `native` and `proving` are for one call, `checking` and `proof` for them all.";
const SCALAR: &str = " The prover's arithmetic was scalar.";

pub(super) fn section(run: &Run) -> Option<Section> {
    let rows =
        run.subjects.iter().filter_map(|it| Some((it.field_name().to_owned(), row(run, it)?)));
    let groups = grouped(rows);
    let mut circuits = run.subjects.iter().filter_map(|subject| subject.circuit.as_ref());
    let remark = if circuits.all(|circuit| circuit.vector_arithmetic) { "" } else { SCALAR };
    (!groups.is_empty()).then(|| Section {
        title: "Inside a proof".to_owned(),
        note: [NOTE, remark].concat(),
        columns: &[
            "native",
            "system",
            "columns",
            "lookups",
            "constraints",
            "degree",
            "area x degree",
            "calls",
            "proving",
            "deviation",
            "checking",
            "proof",
        ],
        groups,
    })
}

fn row(run: &Run, subject: &Subject) -> Option<Row> {
    let circuit = subject.circuit.as_ref()?;
    let calls = subject.works().find_map(|work| match *work {
        Work::Prove { calls } => Some(calls),
        _ => None,
    })?;
    let summary = |work| subject.samples(&work).map(Summary::of);
    let proving = summary(Work::Prove { calls })?;
    let cells = vec![
        units::time(summary(Work::Batch)?.mean),
        circuit.system.clone().unwrap_or_default(),
        (u64::from(circuit.columns) + u64::from(circuit.lookup_columns)).to_string(),
        circuit.lookups.to_string(),
        circuit.constraints.to_string(),
        circuit.degree.to_string(),
        (circuit.cells() * u128::from(circuit.degree)).to_string(),
        calls.to_string(),
        units::time(proving.mean),
        units::time(proving.deviation),
        units::time(summary(Work::Check { calls })?.mean),
        units::bytes(circuit.proof_bytes as f64),
    ];
    let tone = if subject.algebraic { Tone::Plain } else { Tone::Muted };
    Some(Row { label: run.label(subject), cells, mark: Mark::Bar(proving), tone })
}
