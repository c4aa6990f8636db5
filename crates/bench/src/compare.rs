//! Which of two hashes, back ends or runs is quicker.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::run::{Run, Subject, Work};
use crate::statistics::{Ratio, Side, Summary};

/// Where data happens to lie in memory can move a time this much, in every sample alike.
pub(crate) const LEAST_IN_A_RUN: f64 = 0.02;

/// Runs do not alternate, so their samples cannot show what changed in between.
const LEAST_BETWEEN_RUNS: f64 = 0.05;

#[derive(Serialize)]
pub(crate) struct Comparison {
    /// The fraction that a difference must exceed to be reported.
    pub least_difference: f64,
    pub warnings: Vec<String>,
    pub pairs: Vec<Pair>,
}

#[derive(Serialize)]
pub(crate) struct Pair {
    pub a: String,
    pub b: String,
    pub tests: Vec<Test>,
    pub loop_and_tree_disagree: bool,
}

#[derive(Serialize)]
pub(crate) struct Test {
    pub work: Work,
    pub a_mean_ns: f64,
    pub b_mean_ns: f64,
    #[serde(flatten)]
    pub b_over_a: Ratio,
    pub quicker: Option<Side>,
}

type Subjects<'a> = (&'a Subject, &'a Subject);

/// The indices of what to compare among these hashes and back ends: the two that there are, or the
/// two back ends of each hash.
pub(crate) fn pairs_in_run(subjects: &[(&str, &str)]) -> Result<Vec<(usize, usize)>> {
    let (pairs, rest) = subjects.as_chunks::<2>();
    let backends = |[a, b]: &[(&str, &str); 2]| [a.1.to_owned(), b.1.to_owned()];
    let is_by_backend =
        |pair: &[(&str, &str); 2]| pair[0].0 == pair[1].0 && backends(pair) == backends(&pairs[0]);
    ensure!(
        rest.is_empty() && (pairs.len() == 1 || pairs.iter().all(is_by_backend)),
        "a comparison needs two hashes, two back ends or two saved runs"
    );
    Ok((0..pairs.len()).map(|pair| (2 * pair, 2 * pair + 1)).collect())
}

impl Comparison {
    pub fn within(run: &Run, least: Option<f64>) -> Result<Self> {
        let names: Vec<_> = run.subjects.iter().map(|it| (&it.hash[..], &it.backend[..])).collect();
        let pairs = pairs_in_run(&names)?.into_iter();
        let pairs: Vec<_> = pairs.map(|(a, b)| (&run.subjects[a], &run.subjects[b])).collect();
        Self::of(&pairs, [run, run], least.unwrap_or(LEAST_IN_A_RUN), Vec::new())
    }

    pub fn between(a: &Run, b: &Run, least: Option<f64>) -> Result<Self> {
        let (mut least, mut warnings) = (least.unwrap_or(LEAST_BETWEEN_RUNS), Vec::new());
        let (first, second) = (&a.machine, &b.machine);
        let changes = [
            (first.cpu != second.cpu, "The runs come from different CPUs."),
            (first.threads != second.threads, "The runs have different numbers of threads."),
            (first.debug_build != second.debug_build, "Only one run comes from a debug build."),
        ];
        warnings.extend(changes.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        if first.cpu == second.cpu && first.debug_build == second.debug_build {
            let ratio = Ratio::welch(&a.yardstick_ns, &b.yardstick_ns, 1).ratio;
            let drift = ratio.max(ratio.recip()) - 1.0;
            least = (1.0 + least) * (1.0 + drift) - 1.0;
            if drift > LEAST_IN_A_RUN {
                warnings.push(format!(
                    "The machine drifted: a fixed loop took {ratio:.2} times as long in B as in A. The least difference allows for that."
                ));
            }
        }
        let pairs = pairs_between(a, b)?;
        Self::of(&pairs, [a, b], least, warnings)
    }

    fn of(
        pairs: &[Subjects<'_>],
        runs: [&Run; 2],
        least: f64,
        mut warnings: Vec<String>,
    ) -> Result<Self> {
        let tests: usize = pairs.iter().map(|&pair| shared_work(pair).count()).sum();
        ensure!(tests > 0, "the two sides have no kind of work in common");
        let measurements = |run: &Run| run.subjects.iter().flat_map(Subject::works).count();
        let is_one_run = std::ptr::eq(runs[0], runs[1]);
        let all = measurements(runs[0]) + if is_one_run { 0 } else { measurements(runs[1]) };
        if all > 2 * tests {
            warnings.push(format!(
                "Left out for lack of a counterpart: {} of the {all} measurements.",
                all - 2 * tests
            ));
        }
        let pairs = pairs.iter().map(|&pair| Pair::of(pair, tests, least));
        let pairs = pairs.filter(|pair| !pair.tests.is_empty()).collect();
        Ok(Self { least_difference: least, warnings, pairs })
    }
}

/// Matches by hash and back end; failing that by hash; failing that, two lone subjects.
fn pairs_between<'a>(a: &'a Run, b: &'a Run) -> Result<Vec<Subjects<'a>>> {
    type Rule<'a> = &'a dyn Fn(&Subject, &Subject) -> bool;
    let rules: [Rule<'_>; 3] =
        [&|x, y| x.hash == y.hash && x.backend == y.backend, &|x, y| x.hash == y.hash, &|_, _| {
            a.subjects.len() == 1 && b.subjects.len() == 1
        }];
    for matches in rules {
        let mut unused: Vec<&Subject> = b.subjects.iter().collect();
        let with_counterpart = |subject| {
            let index = unused.iter().position(|other| matches(subject, other))?;
            Some((subject, unused.remove(index)))
        };
        let pairs: Vec<_> = a.subjects.iter().filter_map(with_counterpart).collect();
        if !pairs.is_empty() {
            return Ok(pairs);
        }
    }
    bail!("the two runs have no hash in common")
}

fn shared_work<'a>((a, b): Subjects<'a>) -> impl Iterator<Item = (&'a Work, &'a [f64], &'a [f64])> {
    a.measurements
        .iter()
        .filter_map(|it| Some((&it.work, &it.samples_ns[..], b.samples(&it.work)?)))
}

impl Pair {
    fn of(subjects: Subjects<'_>, all_tests: usize, least: f64) -> Self {
        let test = |(work, a, b): (&Work, &[f64], &[f64])| {
            let b_over_a = Ratio::welch(a, b, all_tests);
            Test {
                work: work.clone(),
                a_mean_ns: Summary::of(a).mean,
                b_mean_ns: Summary::of(b).mean,
                b_over_a,
                quicker: b_over_a.quicker(least),
            }
        };
        let tests: Vec<Test> = shared_work(subjects).map(test).collect();
        let loop_and_tree_disagree = disagreement(&tests).is_some();
        let (a, b) = (subjects.0.with_backend(), subjects.1.with_backend());
        Self { a, b, tests, loop_and_tree_disagree }
    }
}

/// A permutation loop and a tree that have opposite winners: the batch and the largest, if several.
pub(crate) fn disagreement(tests: &[Test]) -> Option<(&Test, &Test)> {
    let decided = || tests.iter().rev().filter(|test| test.quicker.is_some());
    decided().filter(|test| matches!(test.work, Work::Chain | Work::Batch)).find_map(|looped| {
        let mut trees = decided().filter(|test| matches!(test.work, Work::Commit { .. }));
        Some((looped, trees.find(|tree| tree.quicker != looped.quicker)?))
    })
}
