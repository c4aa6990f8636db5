//! Verdicts.

use crate::*;

const DISAGREE: &str = "The permutation loop and the tree disagree";
const NONE: &str = "No difference found.";

#[test]
fn a_run_does_not_differ_from_itself() {
    let run = run(&[timed("x", 100.0, 1e6), timed("y", 50.0, 2e6)]);
    let report = Report::between(&run, &run, Some(0.0)).unwrap();
    assert_eq!(report.to_text().matches(NONE).count(), 2);
}

#[test]
fn noise_alone_seldom_makes_a_difference_in_any_of_many_tests() {
    let mut state = 1u64;
    let mut noise = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        100.0 + (state >> 58) as f64
    };
    let mut side =
        || subject("x", (0..20).map(|size| (tree(size), (0..9).map(|_| noise()).collect())));
    let alarms = (0..100).filter(|_| {
        let run = run(&[side(), side()]);
        !Report::within(&run, Some(0.0)).unwrap().to_text().contains(NONE)
    });
    // About 5 are expected, and about 64 without the correction.
    assert!(alarms.count() <= 15);
}

#[test]
fn a_difference_must_be_worth_reporting() {
    let (x, y) = (timed("x", 100.0, 1e6), timed("x", 104.0, 1.04e6));
    let both = run(&[x.clone(), y.clone()]);
    assert_says(&Report::within(&both, None).unwrap(), "A is quicker in 2 of 2");
    assert_says(&Report::within(&both, Some(0.1)).unwrap(), NONE);
    assert_says(&Report::between(&run(&[x]), &run(&[y]), None).unwrap(), NONE);
}

#[test]
fn drift_of_the_machine_is_not_a_difference() {
    let (before, mut after) =
        (run(&[timed("x", 100.0, 1e6)]), document(&[timed("x", 120.0, 1.2e6)]));
    assert_says(&Report::between(&read(&after), &before, None).unwrap(), "B is quicker in 2 of 2");
    after["yardstick_ns"] = around(1.2e6).into();
    for words in ["a fixed loop took 1.20 times as long", NONE] {
        assert_says(&Report::between(&before, &read(&after), None).unwrap(), words);
    }
    after["machine"]["cpu"] = "Slide rule".into();
    for words in ["different CPUs", "A is quicker in 2 of 2"] {
        assert_says(&Report::between(&before, &read(&after), None).unwrap(), words);
    }
}

#[test]
fn the_loop_and_the_tree_can_disagree() {
    for (batch, commit, disagree) in
        [(90.0, 1.2e6, true), (90.0, 0.8e6, false), (100.0, 2e6, false)]
    {
        let run = run(&[timed("x", 100.0, 1e6), timed("y", batch, commit)]);
        let report = Report::within(&run, None).unwrap();
        assert_eq!(to_value(&report)["comparison"]["pairs"][0]["loop_and_tree_disagree"], disagree);
        assert_eq!(report.to_text().contains(DISAGREE), disagree);
        if disagree {
            assert_says(&report, "B wins the independent permutations, but A commits quicker");
        }
    }
}

#[test]
fn runs_are_matched_by_name_and_what_is_left_out_is_counted() {
    let a = run(&[timed("x", 100.0, 1e6), timed("y", 500.0, 5e6)]);
    let b = run(&[timed("y", 500.0, 5e6), timed("z", 100.0, 1e6)]);
    for words in ["A: y on portable; B: y on portable", "4 of the 8 measurements", NONE] {
        assert_says(&Report::between(&a, &b, None).unwrap(), words);
    }
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let of =
        |hashes: &[&str]| run(&hashes.iter().map(|it| timed(it, 1.0, 1.0)).collect::<Vec<_>>());
    let complaint = |report: anyhow::Result<Report<'_>>| report.err().unwrap().to_string();
    for hashes in [&["x"][..], &["x", "y", "z"], &["w", "x", "y", "z"]] {
        assert!(complaint(Report::within(&of(hashes), None)).contains("needs two hashes"));
    }
    assert!(complaint(Report::between(&of(&["x", "y"]), &of(&["z"]), None)).contains("no hash in"));
    let chain = run(&[subject("x", [(kind("chain"), around(1.0))])]);
    assert!(complaint(Report::between(&of(&["x"]), &chain, None)).contains("no kind of work"));
}
