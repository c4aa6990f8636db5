//! The README's chart: one bar for each ratio on one thread.

use std::fmt::Write;

use bench_harness::{SHA3, Work};

use crate::{Comparison, cases};

const ROW: usize = 22;
const LABELS: f64 = 370.0;
const BARS: f64 = 300.0;

pub fn svg(comparisons: &[Comparison]) -> Result<String, std::fmt::Error> {
    let hashing = comparisons.iter().filter(|it| {
        matches!(it.case.work, Work::Commit { .. } | Work::Tree { .. } | Work::Chain | Work::Batch)
    });
    let shown: Vec<_> = hashing.filter(|it| it.case.threads == 1 && it.case.peer != SHA3).collect();
    let scale = BARS / shown.iter().map(|it| it.ratio).fold(1.0, f64::max);
    let (width, height) = (LABELS + BARS + 150.0, ROW * (shown.len() + 2));
    let mut svg = String::new();
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="8" y="18" font-size="14" font-weight="bold">The best peer's time over Seastack's, on one thread</text>"##
    )?;
    for (row, Comparison { case, ratio, .. }) in shown.into_iter().enumerate() {
        let (top, length) = (ROW * row + 32, ratio * scale);
        let (baseline, work) = (top + 12, cases::describe(case.work));
        let colour = if *ratio < 1.0 { "#c0603c" } else { "#2f7f93" };
        writeln!(
            svg,
            r#"<text x="8" y="{baseline}">{}</text><text x="{}" y="{baseline}" text-anchor="end">{work}</text>
<rect x="{LABELS}" y="{top}" width="{length:.1}" height="15" fill="{colour}"/><text x="{:.1}" y="{baseline}">{ratio:.2} ({})</text>"#,
            case.hash,
            LABELS - 8.0,
            LABELS + length.max(scale) + 6.0,
            case.peer,
        )?;
    }
    let (even, bottom) = (LABELS + scale, height - 10);
    writeln!(
        svg,
        r##"<path d="M{even:.1} 28V{bottom}" stroke="#222" stroke-dasharray="3"/></svg>"##
    )?;
    Ok(svg)
}
