//! A saved run of `seastack bench`, and every report on it.

#![no_main]

use seastack_bench::{Report, Run};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    seastack_fuzz::limit_allocations(input);
    let Ok(run) = Run::from_json(input) else { return };
    let reports =
        [Ok(Report::of(&run)), Report::within(&run, None), Report::between(&run, &run, None)];
    for report in reports.iter().flatten() {
        assert!(!report.to_html().contains("<script"));
        let _ = (report.to_text(), report.to_json());
    }
});
