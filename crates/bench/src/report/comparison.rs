//! A comparison's tests and its conclusions.

use super::layout::{Group, Mark, Row, Section, Tone};
use super::units;
use crate::compare::{Comparison, Pair, Test, disagreement};
use crate::statistics::{Ratio, Side};

pub(super) fn section(comparison: &Comparison) -> Section {
    let method = format!(
        "Welch's t-test on the logarithms of the times. The intervals hold together with 95% confidence. A side is quicker if the whole interval puts it more than {:.1}% ahead.",
        100.0 * comparison.least_difference
    );
    Section {
        title: "Comparison".to_owned(),
        note: [&[method], &comparison.warnings[..]].concat().join(" "),
        columns: &["A", "B", "B / A", "interval", "p", "quicker"],
        groups: comparison.pairs.iter().map(group).collect(),
    }
}

fn group(pair: &Pair) -> Group {
    Group {
        title: format!("A: {}; B: {}", pair.a, pair.b),
        rows: pair.tests.iter().map(row).collect(),
        sentences: conclusions(&pair.tests),
    }
}

fn row(test: &Test) -> Row {
    let Ratio { ratio, low, high, p, .. } = test.b_over_a;
    let high = if high < 1e4 { format!("{high:.3}") } else { format!("{high:.0e}") };
    let cells = vec![
        units::time(test.a_mean_ns),
        units::time(test.b_mean_ns),
        format!("{ratio:.3}"),
        format!("{low:.3} to {high}"),
        if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") },
        winner(test).to_owned(),
    ];
    let tone = if test.quicker.is_some() { Tone::Plain } else { Tone::Muted };
    Row { label: test.work.label(), cells, mark: Mark::Interval(test.b_over_a), tone }
}

fn winner(test: &Test) -> &'static str {
    match test.quicker {
        Some(Side::A) => "A",
        Some(Side::B) => "B",
        None => "-",
    }
}

fn conclusions(tests: &[Test]) -> Vec<String> {
    let wins = |side| tests.iter().filter(|test| test.quicker == Some(side)).count();
    let all = tests.len();
    let score = match (wins(Side::A), wins(Side::B)) {
        (0, 0) => "No difference found.".to_owned(),
        (a, 0) => format!("A is quicker in {a} of {all}, and B in none."),
        (0, b) => format!("B is quicker in {b} of {all}, and A in none."),
        (a, b) => format!("A is quicker in {a} of {all}, and B in {b}."),
    };
    let warning = disagreement(tests).map(|(looped, tree)| {
        format!(
            "The permutation loop and the tree disagree: {} wins the {}, but {} commits quicker to {}. For commitments, go by the tree.",
            winner(looped),
            looped.work.label(),
            winner(tree),
            tree.work.label()
        )
    });
    [score].into_iter().chain(warning).collect()
}
