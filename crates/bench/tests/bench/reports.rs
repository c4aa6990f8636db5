//! Tables, advice and the page.

use crate::*;

fn phase(name: &str) -> Value {
    json!({ "kind": "phase", "name": name })
}

#[test]
fn a_row_has_the_mean_the_deviation_and_the_throughput() {
    let samples = [(kind("batch"), vec![90.0, 100.0, 110.0]), (tree(14), vec![1e6, 3e6])];
    let run = run(&[subject("x", samples)]);
    assert_says(&Report::of(&run), "x 100 ns 10.0 ns 10.0 M/s");
    assert_says(&Report::of(&run), "x 2.00 ms 1.41 ms 1.05 GB/s");
}

#[test]
fn the_packing_counts_once() {
    let times =
        [(kind("batch"), 100.0), (kind("packing"), 10.0), (phase("p"), 50.0), (phase("q"), 70.0)];
    let run = run(&[subject("x", times.map(|(work, time)| (work, vec![time; 2])))]);
    for row in ["p 40.0 ns", "q 60.0 ns", "packing 10.0 ns", "sum 110 ns", "whole 100 ns"] {
        assert_says(&Report::of(&run), row);
    }
}

#[test]
fn the_advice_goes_by_the_tree_and_admits_a_tie() {
    let (mut bytes, mut broken) = (timed("bytes", 9.0, 1e5), timed("broken", 1.0, 1e4));
    (bytes["algebraic"], broken["comparison_only"]) = (false.into(), true.into());
    let others = [timed("loop", 50.0, 2e6), timed("tree", 99.0, 1e6), timed("twin", 99.0, 1.01e6)];
    let run = run(&[&others[..], &[bytes, broken]].concat());
    assert_says(
        &Report::of(&run),
        "If a circuit checks the hashes, use `tree` (2.10 GB/s; not clearly ahead of `twin`). If none does, use `bytes` (21.0 GB/s).",
    );
}

#[test]
fn the_page_escapes_every_name_and_loads_nothing() {
    let markup = "<script>\"'&";
    let leaf = json!({
        "kind": "leaf", "width": 8, "mode": markup, "rate": 8, "permutations": 1, "weak": true,
    });
    let subject = |works: &[Value]| {
        let mut subject = subject(markup, works.iter().map(|work| (work.clone(), around(5.0))));
        (subject["backend"], subject["field"]) = (markup.into(), markup.into());
        subject
    };
    let mut document = document(&[
        subject(&[tree(3), leaf.clone(), phase(markup)]),
        subject(&[tree(3), leaf, phase(markup), kind("packing"), kind("batch")]),
    ]);
    (document["machine"]["cpu"], document["machine"]["seastack"]) = (markup.into(), markup.into());
    let run = read(&document);
    let comparisons = [Report::within(&run, None), Report::between(&run, &run, None)];
    for report in comparisons.map(Result::unwrap).into_iter().chain([Report::of(&run)]) {
        let page = report.to_html();
        assert!(page.contains("&lt;script&gt;&quot;&#39;&amp;"));
        for unwanted in ["<script", "src=", "href=", "url(", "@import", "NaN"] {
            assert!(!page.contains(unwanted), "{unwanted} in {page}");
        }
    }
}
