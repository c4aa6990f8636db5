//! The bound against `p3-security`, and against sums worked out apart from it.

use p3_security::SecurityAssumption::{self, JohnsonBound};
use p3_security::fri::query_phase_error;
use p3_security::proximity::alpha_ldr_m;

use crate::plan::bound::Code;
use crate::plan::{Goal, Level, Parameters, Shape, Size};

const SIZE: Size = Size { gates: 8936, count: 1 << 16, link_degree: (1 << 17) + 2 };

#[test]
fn the_terms_are_those_of_plonky3() {
    for (log_rows, log_blowup, m) in [(16, 1, 20), (12, 2, 3), (8, 6, 128), (1, 4, 10)] {
        let code = Code { rows: 1 << log_rows, fold: 4, log_blowup, m };
        let log_eta = -(log_blowup as f64) / 2.0 - (2.0 * m as f64).log2();
        let each = query_phase_error(alpha_ldr_m(log_blowup, m), 1, 0).bits();
        for (ours, theirs) in [
            (
                128.0 - code.exceptions().log2(),
                SecurityAssumption::prox_gaps_error_jb_at_m(log_rows, log_blowup, 128, 2, m),
            ),
            (
                code.batching(1),
                125.0 - JohnsonBound.list_size_bits_at_log_eta(log_rows, log_blowup, log_eta),
            ),
            (code.queries(100) - code.queries(0), 100.0 * each),
        ] {
            assert!((ours - theirs).abs() < 1e-9, "{ours} and {theirs}");
        }
    }
}

/// With every other term far stronger, each parameter in turn sets the security.
#[test]
fn each_term_counts() {
    let strong = Level {
        fold: 4,
        log_blowup: 2,
        samples: 2,
        queries: 512,
        fold_grinding: 24,
        query_grinding: 24,
    };
    let levels = vec![Level { fold: 8, log_blowup: 1, samples: 0, ..strong }, strong, strong];
    let bits = |link_degree, change: fn(&mut Parameters)| {
        let mut parameters = Parameters { grinding: 24, levels: levels.clone() };
        change(&mut parameters);
        let size = Size { link_degree, ..SIZE };
        parameters.proven_bits(size, &Shape::new(size, &parameters.levels).unwrap())
    };
    // The middle challenges: 31 times a list of 6.
    assert_eq!(bits(2, |_| {}), 120);
    // 2^30 links, times that list.
    assert_eq!(bits(1 << 30, |it| it.grinding = 0), 95);
    // 8 * 143,360 * 3.5^3 / 1.5 is 2^24.97, and 8 * 1,120 * 3.5^3 / 0.747 is 2^18.97.
    assert_eq!(bits(2, |it| it.levels[0].fold_grinding = 0), 103);
    assert_eq!(bits(2, |it| it.levels[2].fold_grinding = 0), 109);
    // 100 queries at 0.4944 bits, less 0.19, and 24 bits of work.
    assert_eq!(bits(2, |it| it.levels[0].queries = 100), 73);
    // 12^2 / 2 pairs, of 17 variables.
    assert_eq!(bits(2, |it| it.levels[1].samples = 1), 117);
    // 8 * 12 * 514, and at the end 8 * 512.
    assert_eq!(bits(2, |it| it.levels[0].query_grinding = 0), 112);
    assert_eq!(bits(2, |it| it.levels[2].query_grinding = 0), 116);
}

#[test]
fn every_plan_reaches_its_goal_and_can_be_read() {
    for (gates, count) in [(32, 1), (32, 1 << 26), (8936, 1), (8936, 70_000), (46_000, 1 << 22)] {
        for (security, log_blowup, max_grinding) in
            [(1, 1, 0), (80, 4, 0), (100, 1, 16), (100, 3, 16), (112, 1, 24)]
        {
            let (goal, size) = (
                Goal { security, log_blowup, max_grinding, queries: None },
                Size { gates, count, link_degree: 2 * count },
            );
            let (parameters, shape) = goal.plan(size).unwrap();
            assert!(parameters.proven_bits(size, &shape) >= security);
            assert!(
                parameters
                    .levels
                    .iter()
                    .all(|it| it.fold_grinding.max(it.query_grinding) <= max_grinding)
            );
            assert_eq!(Parameters::read(&mut &parameters.to_bytes()[..]), Ok(parameters));
        }
    }
}
