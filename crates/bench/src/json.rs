//! Runs and comparisons as JSON. `docs/bench.md` defines them.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::compare::Comparison;
use crate::run::{MAX_LOG_LEAVES, MAX_SUBJECTS, Measurement, Run, Subject, Work};
use crate::statistics::Summary;

const RUN_FORMAT: &str = "seastack-bench";
const COMPARISON_FORMAT: &str = "seastack-bench-comparison";
const VERSION: u32 = 1;

const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_MEASUREMENTS: usize = 64;
const MAX_TEXT: usize = 200;

pub(crate) fn print(run: Option<&Run>, comparison: Option<&Comparison>) -> String {
    #[derive(Serialize)]
    struct Document<'a> {
        format: &'static str,
        version: u32,
        #[serde(flatten)]
        run: Option<&'a Run>,
        #[serde(skip_serializing_if = "Option::is_none")]
        comparison: Option<&'a Comparison>,
    }
    let format = if run.is_some() { RUN_FORMAT } else { COMPARISON_FORMAT };
    serde_json::to_string(&Document { format, version: VERSION, run, comparison })
        .expect("documents hold only strings, numbers and lists")
}

/// With figures for other programs. A reader here derives them again from the samples.
impl Serialize for Measurement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Summary { mean, deviation } = Summary::of(&self.samples_ns);
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("work", &self.work)?;
        object.serialize_entry("mean_ns", &mean)?;
        object.serialize_entry("deviation_ns", &deviation)?;
        object.serialize_entry("per_second", &(1e9 / mean))?;
        if let Some(bytes) = self.work.committed_bytes() {
            object.serialize_entry("bytes_per_second", &(bytes * 1e9 / mean))?;
        }
        object.serialize_entry("samples_ns", &self.samples_ns)?;
        object.end()
    }
}

impl Run {
    /// Reads a saved run: as UTF-8, or as its byte-order mark says, since some shells redirect to
    /// UTF-16.
    pub fn from_json(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        read(&bytes).context("not a valid benchmark run")
    }
}

fn read(bytes: &[u8]) -> Result<Run> {
    /// Read first, so that another kind of file is named as such.
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Heading {
        format: Option<String>,
        version: Option<u32>,
    }
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "the file is larger than 256 MiB");
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!text.trim().is_empty(), "the file is empty");
    ensure!(text.trim_start().starts_with('{'), "it is not what `seastack bench --json` prints");
    let Heading { format, version } = parse(&text)?;
    ensure!(!is_malformed, "the text is not {}", encoding.name());
    match format.as_deref() {
        Some(RUN_FORMAT) => {}
        Some(COMPARISON_FORMAT) => bail!("it is a comparison of two runs, and has no samples"),
        _ => bail!("its format is not \"{RUN_FORMAT}\""),
    }
    let version = version.context("it has no format version")?;
    ensure!(
        version == VERSION,
        "it has format version {version}, and this release reads only version {VERSION}"
    );
    let run = parse(&text)?;
    check(&run)?;
    Ok(run)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let message = cause.to_string();
        let ends_in_number =
            text.ends_with(['.', 'e', '-']) && message.starts_with("invalid number");
        if cause.is_eof() || ends_in_number {
            return anyhow!("the file is truncated");
        }
        // The parser quotes its input at any length, and names Rust's types.
        let reason = message.rsplit_once(" at line ").map_or(&message[..], |(reason, _)| reason);
        let reason = match reason.rsplit_once(", expected ") {
            Some((found, "u32" | "usize")) => format!("{found}, expected a whole number"),
            Some((found, "f64")) => format!("{found}, expected a number"),
            _ => reason.to_owned(),
        };
        let reason: String = reason.chars().filter(|c| !c.is_control()).take(MAX_TEXT).collect();
        anyhow!("line {}, column {}: {reason}", cause.line(), cause.column())
    })
}

fn check(run: &Run) -> Result<()> {
    check_text(&run.machine.cpu).context("machine.cpu")?;
    check_text(&run.machine.seastack).context("machine.seastack")?;
    check_samples(&run.yardstick_ns).context("yardstick_ns")?;
    let count = run.subjects.len();
    ensure!((1..=MAX_SUBJECTS).contains(&count), "it needs 1 to {MAX_SUBJECTS} subjects");
    run.subjects.iter().enumerate().try_for_each(|(index, subject)| {
        check_subject(subject).with_context(|| format!("subjects[{index}]"))
    })
}

fn check_subject(subject: &Subject) -> Result<()> {
    [&subject.hash, &subject.backend, subject.field_name()].into_iter().try_for_each(check_text)?;
    let count = subject.measurements.len();
    ensure!(
        (1..=MAX_MEASUREMENTS).contains(&count),
        "it needs 1 to {MAX_MEASUREMENTS} measurements"
    );
    for (index, Measurement { work, samples_ns }) in subject.measurements.iter().enumerate() {
        let check = || {
            ensure!(!subject.works().take(index).any(|it| it == work), "its work comes twice");
            check_work(work)?;
            check_samples(samples_ns)
        };
        check().with_context(|| format!("measurements[{index}]"))?;
    }
    Ok(())
}

fn check_work(work: &Work) -> Result<()> {
    match work {
        Work::Phase { name: text } | Work::Leaf { mode: text, .. } => check_text(text),
        Work::Commit { log_leaves, .. } if *log_leaves > MAX_LOG_LEAVES => {
            bail!("log_leaves is above {MAX_LOG_LEAVES}")
        }
        _ => Ok(()),
    }
}

/// Control characters would reach the terminal.
fn check_text(text: &str) -> Result<()> {
    ensure!(text.len() <= MAX_TEXT, "a name is longer than {MAX_TEXT} bytes");
    ensure!(!text.contains(char::is_control), "a name has a control character");
    Ok(())
}

fn check_samples(samples: &[f64]) -> Result<()> {
    ensure!(samples.len() >= 2, "it needs at least 2 samples");
    let wrong = samples.iter().find(|time| !(1e-3..=1e15).contains(*time));
    wrong.map_or(Ok(()), |time| bail!("{time:?} is not a time from 0.001 to 1e15 nanoseconds"))
}
