//! Figures to three significant digits, with their units.

pub(super) fn time(nanoseconds: f64) -> String {
    scaled(nanoseconds, &[" ns", " us", " ms", " s"])
}

/// How many fit in a second.
pub(super) fn rate(nanoseconds: f64) -> String {
    scaled(1e9 / nanoseconds, &[" /s", " k/s", " M/s", " G/s"])
}

pub(super) fn byte_rate(bytes: f64, nanoseconds: f64) -> String {
    scaled(bytes * 1e9 / nanoseconds, &[" B/s", " kB/s", " MB/s", " GB/s"])
}

pub(super) fn bytes(count: f64) -> String {
    scaled(count, &[" B", " kB", " MB"])
}

fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value.abs() >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1e3, unit + 1);
    }
    let decimals = usize::from(value.abs() < 99.95) + usize::from(value.abs() < 9.995);
    format!("{value:.decimals$}{}", units[unit])
}
