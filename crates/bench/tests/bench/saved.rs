//! Reading runs back.

use crate::*;

fn sample() -> Value {
    document(&[timed("x", 100.0, 1e6), timed("y", 400.0, 2e6)])
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, complaint: &str) {
    let message = format!("{:#}", Run::from_json(bytes.as_ref()).unwrap_err());
    assert!(message.contains(complaint), "{message}");
}

#[test]
fn a_run_comes_back_with_or_without_its_comparison() {
    let run = read(&sample());
    for report in [Report::of(&run), Report::within(&run, None).unwrap()] {
        assert_eq!(Run::from_json(report.to_json().as_bytes()).unwrap(), run);
    }
    assert_refused(
        Report::between(&run, &run, None).unwrap().to_json(),
        "a comparison of two runs",
    );
}

#[test]
fn a_byte_order_mark_gives_the_encoding() {
    let text = format!("\u{feff}{:#}\r\n", sample());
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(Run::from_json(bytes).unwrap(), read(&sample()));
    }
}

#[test]
fn every_prefix_is_called_truncated() {
    let text = Report::of(&read(&sample())).to_json();
    assert_refused("", "the file is empty");
    (1..text.len()).for_each(|len| assert_refused(&text[..len], "the file is truncated"));
}

#[test]
fn a_bad_member_is_named() {
    assert_refused("AMD EPYC, 2 threads", "not what `seastack bench --json` prints");
    let samples = "/subjects/1/measurements/0/samples_ns";
    for (place, value, complaint) in [
        ("/format", json!("seastack-proof"), "its format is not \"seastack-bench\""),
        ("/version", json!(2), "format version 2, and this release reads only version 1"),
        ("/machine", json!({}), "missing field `cpu`"),
        ("/machine/threads", json!(-1), "expected a whole number"),
        ("/yardstick_ns", json!([]), "yardstick_ns: it needs at least 2 samples"),
        ("/subjects", json!([]), "1 to 1024 subjects"),
        ("/subjects/0/hash", json!("\u{1b}[2J"), "subjects[0]: a name has a control character"),
        ("/subjects/0/measurements/1/work", kind("batch"), "its work comes twice"),
        ("/subjects/0/measurements/1/work", kind("nap"), "unknown variant `nap`"),
        ("/subjects/0/measurements/1/work", tree(64), "log_leaves is above 26"),
        (samples, json!([1]), "subjects[1]: measurements[0]: it needs at least 2 samples"),
        (samples, json!([1, 0]), "0.0 is not a time"),
        (samples, json!([1, 1e300]), "1e300 is not a time"),
        (samples, json!([1, "2"]), "expected a number"),
    ] {
        let mut document = sample();
        *document.pointer_mut(place).unwrap() = value;
        assert_refused(document.to_string(), complaint);
    }
}

#[test]
fn a_run_of_version_1_is_still_read() {
    let run = Run::from_json(&include_bytes!("../stored/run-v1.json")[..]).unwrap();
    assert!(Report::within(&run, None).unwrap().to_text().contains("blake3-koalabear"));
}
