//! Known answers. The test is on logarithms, so the samples are the exponentials of known data.

use crate::*;

/// The first of `tests` equal tests.
fn welch(a: &[f64], b: &[f64], tests: u32) -> Value {
    let side = |logarithms: &[f64]| {
        let samples: Vec<f64> = logarithms.iter().map(|value| value.exp()).collect();
        subject("hash", (0..tests).map(|size| (tree(size), samples.clone())))
    };
    let run = run(&[side(a), side(b)]);
    to_value(&Report::within(&run, None).unwrap())["comparison"]["pairs"][0]["tests"][0].take()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        (found.as_f64().unwrap() / expected - 1.0).abs() < tolerance,
        "{found}, not {expected}"
    );
}

#[test]
fn the_sleep_data_of_students_paper() {
    let a = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    let test = welch(&a, &b, 1);
    assert_near(&test["t"], 1.8608, 1e-4);
    assert_near(&test["degrees_of_freedom"], 17.776, 1e-4);
    assert_near(&test["p"], 0.07939, 1e-4);
    assert_near(&test["low"], (-0.2054832f64).exp(), 1e-5);
    assert_near(&test["high"], 3.3654832f64.exp(), 1e-5);
}

#[test]
fn unequal_counts_and_variances() {
    // The squared errors of the means are 1/3 and 2.
    let test = welch(&[1.0, 2.0, 3.0], &[2.0, 4.0, 6.0, 8.0, 10.0], 1);
    assert_near(&test["t"], 4.0 / (7.0f64 / 3.0).sqrt(), 1e-9);
    assert_near(&test["degrees_of_freedom"], 98.0 / 19.0, 1e-9);
}

#[test]
fn more_tests_widen_each_interval() {
    let samples = [0.0, 0.0, 0.0, 2.0, 2.0, 2.0];
    // The 97.5% and 99.5% points of Student's distribution with 10 degrees of freedom.
    for (tests, point) in [(1, 2.228139), (5, 3.169273)] {
        assert_near(&welch(&samples, &samples, tests)["high"], (point * 0.4f64.sqrt()).exp(), 1e-5);
    }
}

#[test]
fn samples_that_do_not_vary() {
    let (same, other) = (welch(&[1.0; 3], &[1.0; 7], 1), welch(&[1.0; 3], &[2.0; 3], 1));
    assert_eq!((&same["p"], &same["quicker"]), (&json!(1.0), &Value::Null));
    assert_eq!((&other["p"], &other["quicker"]), (&json!(0.0), &json!("a")));
}
