//! Means, deviations and Welch's t-test. Every list of samples has at least two.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The chance that any interval of one comparison misses its true value.
const FAMILY_ERROR: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub mean: f64,
    pub deviation: f64,
}

impl Summary {
    pub fn of(samples: &[f64]) -> Self {
        Self { mean: samples.mean(), deviation: samples.variance().max(0.0).sqrt() }
    }
}

/// How many times as long the second of two things takes.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Ratio {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
    /// Missing if no sample differs from the others on its side.
    pub t: Option<f64>,
    pub degrees_of_freedom: Option<f64>,
    /// Two-sided, and for this test alone.
    pub p: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    A,
    B,
}

impl Ratio {
    /// Welch's test on the logarithms, which turns a difference into a ratio and tames the long
    /// tail of interrupted samples. The interval has Bonferroni's correction for `tests` tests.
    pub fn welch(a: &[f64], b: &[f64], tests: usize) -> Self {
        let [(mean_a, spread_a, freedom_a), (mean_b, spread_b, freedom_b)] = [a, b].map(|times| {
            let logarithms: Vec<f64> = times.iter().map(|time| time.ln()).collect();
            let (Summary { mean, deviation }, count) =
                (Summary::of(&logarithms), times.len() as f64);
            (mean, deviation.powi(2) / count, count - 1.0)
        });
        let (difference, error) = (mean_b - mean_a, (spread_a + spread_b).sqrt());
        let freedom = error.powi(4) / (spread_a.powi(2) / freedom_a + spread_b.powi(2) / freedom_b);
        let ratio = difference.exp();
        // An error this small is only the rounding of equal samples.
        let Some(student) = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| error > 1e-12) else {
            let p = if difference.abs() > 1e-12 { 0.0 } else { 1.0 };
            return Self { ratio, low: ratio, high: ratio, t: None, degrees_of_freedom: None, p };
        };
        let reach = error * student.inverse_cdf(1.0 - FAMILY_ERROR / 2.0 / tests.max(1) as f64);
        let t = difference / error;
        Self {
            ratio,
            low: (difference - reach).exp(),
            high: (difference + reach).exp().min(f64::MAX),
            t: Some(t),
            degrees_of_freedom: Some(freedom),
            p: 2.0 * student.sf(t.abs()),
        }
    }

    /// The side that is quicker by more than the fraction `least`, over the whole interval.
    pub fn quicker(&self, least: f64) -> Option<Side> {
        if self.low > 1.0 + least {
            Some(Side::A)
        } else {
            (self.high < 1.0 / (1.0 + least)).then_some(Side::B)
        }
    }
}
