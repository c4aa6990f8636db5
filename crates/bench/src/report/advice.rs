//! Which hash to use, for each field.

use super::layout::{Group, Section};
use super::units;
use crate::compare::LEAST_IN_A_RUN;
use crate::run::{Run, Subject, Work};
use crate::statistics::{Ratio, Summary};

const NOTE: &str = "Among the hashes measured, and by speed alone. An existing circuit or verifier fixes the hash, and `seastack info` says how well each has been studied.";

pub(super) fn section(run: &Run) -> Option<Section> {
    let mut fields: Vec<&str> = Vec::new();
    for field in run.subjects.iter().map(Subject::field_name) {
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    let groups: Vec<Group> = fields.into_iter().filter_map(|field| group(run, field)).collect();
    (!groups.is_empty()).then(|| Section {
        title: "Which hash should I use on this machine?".to_owned(),
        note: NOTE.to_owned(),
        columns: &[],
        groups,
    })
}

fn group(run: &Run, field: &str) -> Option<Group> {
    let is_candidate = |it: &&Subject| it.field_name() == field && !it.comparison_only;
    let all: Vec<&Subject> = run.subjects.iter().filter(is_candidate).collect();
    let algebraic: Vec<&Subject> = all.iter().copied().filter(|it| it.algebraic).collect();
    let trees = all.first()?.works().filter(|work| matches!(work, Work::Commit { .. }));
    let tree = trees.filter(|work| all.iter().all(|it| it.samples(work).is_some())).max()?;

    let (overall, in_circuits) = (quickest(run, &all, tree)?, quickest(run, &algebraic, tree));
    let mut sentences = match in_circuits {
        Some(choice) if all.len() == algebraic.len() || choice == overall => {
            vec![format!("Use {choice}.")]
        }
        Some(choice) => vec![
            format!("If a circuit checks the hashes, use {choice}."),
            format!("If none does, use {overall}."),
        ],
        None => vec![format!("Use {overall}.")],
    };
    if algebraic.len() > 1 {
        let alone = quickest(run, &algebraic, &Work::Chain);
        sentences.extend(alone.map(|choice| format!("For one permutation at a time: {choice}.")));
    }
    Some(Group { title: format!("{field}, by {}", tree.label()), rows: Vec::new(), sentences })
}

/// Names the quickest with its speed, and the others that it does not clearly beat.
fn quickest(run: &Run, subjects: &[&Subject], work: &Work) -> Option<String> {
    let mut ranked: Vec<(f64, &Subject, &[f64])> = subjects
        .iter()
        .filter_map(|&it| it.samples(work).map(|times| (Summary::of(times).mean, it, times)))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (&(mean, best, best_times), others) = ranked.split_first()?;
    let is_close =
        |times| Ratio::welch(best_times, times, others.len()).quicker(LEAST_IN_A_RUN).is_none();
    let close = others.iter().filter(|it| it.1.hash != best.hash && is_close(it.2));
    let close: Vec<String> = close.map(|it| format!("`{}`", run.label(it.1))).collect();
    let speed = work.committed_bytes().map_or(units::time(mean), |it| units::byte_rate(it, mean));
    let caveat = match &close[..] {
        [] => String::new(),
        _ => format!("; not clearly ahead of {}", close.join(" or ")),
    };
    Some(format!("`{}` ({speed}{caveat})", run.label(best)))
}
