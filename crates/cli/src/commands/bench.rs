//! `bench`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use seastack::output::Kind;
use seastack::{Backend, Hash};
use seastack_bench::{PAGE_START, Plan, Report, Run, Study};

use crate::args::{Threads, count};
use crate::files;
use crate::outputs::{self, Force};
use crate::progress::Progress;

const AFTER_HELP: &str = "\
With no arguments it times the usual hashes of each field, in about 30 seconds.

Examples:
  seastack bench --hash sp1,blake3-koalabear --html report.html
  seastack bench --compare --hash sp1,leanmultisig
  seastack bench --compare --hash sp1 --backend portable,auto --log-leaves 12
  seastack bench --phases --hash sp1
  seastack bench --circuit --hash sp1
  seastack bench --hash sp1 --json > before.json
  seastack bench --compare before.json after.json";

/// Time hashes on this machine, and say which to use
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Bench {
    /// Runs saved with --json: one to show again, or two to compare; - is standard input
    #[arg(value_name = "RUN", num_args = 0..=2, conflicts_with = "Measuring")]
    saved: Vec<PathBuf>,

    #[command(flatten)]
    measuring: Measuring,

    /// Compare two hashes, two back ends or two saved runs by Welch's t-test
    #[arg(long)]
    compare: bool,

    /// The least difference that a comparison reports [default: 2, or 5 between saved runs]
    #[arg(long, value_name = "PERCENT", value_parser = fraction, requires = "compare")]
    least_difference: Option<f64>,

    /// Print a JSON object with every sample, in place of the tables
    #[arg(long)]
    json: bool,

    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
}

#[derive(Args)]
struct Measuring {
    /// Hashes from `seastack list`, separated by commas [default: the usual ones of each field]
    #[arg(long, value_name = "H", value_delimiter = ',')]
    hash: Vec<Hash>,

    /// auto, portable, avx2, avx512 or neon, separated by commas; one that the machine lacks is an
    /// error
    #[arg(long, value_name = "B", value_delimiter = ',', default_value = "auto", value_parser = cpu_backend)]
    backend: Vec<Backend>,

    /// The number of threads for commitments [default: one for each core]
    #[arg(long, value_name = "N", value_parser = Threads::parse)]
    threads: Option<Threads>,

    /// Commit to 2^N leaves, for each N [default: 14,16,18]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    log_leaves: Vec<u32>,

    /// The bytes in each row of a committed matrix
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 128)]
    row_bytes: usize,

    /// The number of sets of data
    #[arg(long, value_name = "N", default_value_t = 3)]
    seeds: u16,

    /// The number of samples for each seed
    #[arg(long, value_name = "N", default_value_t = 3)]
    repeats: u16,

    /// Instead time each phase of a permutation alone, and the whole
    #[arg(long, conflicts_with_all = ["log_leaves", "row_bytes"])]
    phases: bool,

    /// Instead time a wide leaf at rate 8, at the weak rate 12 with MMO, and at rate 16
    #[arg(long, conflicts_with_all = ["hash", "log_leaves", "row_bytes", "phases"])]
    leaves: bool,

    /// Also give each hash's cost inside a proof, which takes minutes
    #[arg(long, conflicts_with_all = ["phases", "leaves"])]
    circuit: bool,

    /// The hashes in each proof [default: as many as fill about 2^24 cells]
    #[arg(long, value_name = "N", value_parser = count, requires = "circuit")]
    calls: Option<usize>,
}

impl Bench {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        files::check_stdin_once(&self.saved)?;
        let destination =
            |path: &PathBuf| self.force.destination(path, Kind::Starting(PAGE_START), &self.saved);
        let destination = self.html.as_ref().map(destination).transpose()?;
        let first = match self.saved.first() {
            Some(path) => load(path)?,
            None => self.measuring.measure(self.compare)?,
        };
        let second = self.saved.get(1).map(|path| load(path)).transpose()?;
        let report = match &second {
            Some(second) => Report::between(&first, second, self.least_difference)?,
            None if self.compare => Report::within(&first, self.least_difference)?,
            None => Report::of(&first),
        };
        let page = if destination.is_some() { report.to_html() } else { String::new() };
        let printed = if self.json { report.to_json() + "\n" } else { report.to_text() };
        outputs::write(destination.zip(Some(page.as_bytes())), out, |out| {
            Ok(out.write_all(printed.as_bytes())?)
        })
    }
}

impl Measuring {
    fn measure(self, will_compare: bool) -> Result<Run> {
        let Self { hash: hashes, backend: backends, log_leaves, row_bytes, seeds, repeats, .. } =
            self;
        let study = match (self.phases, self.leaves) {
            (true, _) => Study::Phases,
            (_, true) => Study::Leaves,
            _ if self.circuit => {
                Study::Circuits { log_leaves, row_bytes, calls: self.calls.map(|it| it as u64) }
            }
            _ => Study::Overview { log_leaves, row_bytes },
        };
        let plan = Plan { study, hashes, backends, seeds, repeats };
        if will_compare {
            plan.check_comparable()?;
        }
        self.threads.map_or(Ok(()), Threads::start)?;
        let mut progress = None;
        plan.measure(&mut |total| {
            progress.get_or_insert_with(|| Progress::of_steps("measuring", total)).advance(1);
        })
    }
}

fn cpu_backend(name: &str) -> Result<Backend> {
    ensure!(
        !name.eq_ignore_ascii_case("cuda"),
        "the cuda back end is not available here: this command times the CPU, and bench/gpu in Seastack's repository a card"
    );
    Ok(name.parse()?)
}

fn load(path: &Path) -> Result<Run> {
    Run::from_json(files::open(path)?.0).with_context(|| files::name(path))
}

fn fraction(percent: &str) -> Result<f64> {
    let percent: f64 = percent.strip_suffix('%').unwrap_or(percent).parse()?;
    ensure!((0.0..=1000.0).contains(&percent), "it must be 0 to 1000");
    Ok(percent / 100.0)
}
