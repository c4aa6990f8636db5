//! Makes the two sides take turns, checks that they agree, and prints the ratios.

mod cases;
mod chart;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_harness::{Answer, Case, PERMUTATIONS, SHA3, Work};
use clap::Parser;
use serde::Serialize;

/// Compare Seastack with its peers. A ratio is the peer's time over Seastack's.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Options {
    /// Run only the cases whose hash or work contains one of these
    filters: Vec<String>,

    /// Heights of the matrices, as powers of two
    #[arg(long, value_delimiter = ',', default_value = "18", value_parser = clap::value_parser!(u32).range(0..=30))]
    log_rows: Vec<u32>,

    /// Widths of the matrices [default: 64 for 31-bit fields, 8 for Goldilocks]
    #[arg(long, value_delimiter = ',')]
    width: Vec<usize>,

    /// Numbers of threads
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,

    /// Turns for each side, of which the fastest counts
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,

    /// Print a JSON list
    #[arg(long)]
    json: bool,

    /// Also draw the ratios as SVG in this file, relative to `bench/`
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    #[arg(long, hide = true)]
    ours: PathBuf,

    #[arg(long, hide = true)]
    peers: PathBuf,
}

#[derive(Serialize)]
struct Comparison {
    #[serde(flatten)]
    case: Case,
    peer_seconds: f64,
    seastack_seconds: f64,
    ratio: f64,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut cases = cases::all(&options.log_rows, &options.width, &options.threads);
    cases.retain(|case| {
        let label = format!("{} {}", case.hash, cases::describe(case.work));
        options.filters.is_empty() || options.filters.iter().any(|filter| label.contains(filter))
    });
    ensure!(!cases.is_empty(), "no case matches");

    if !options.json {
        print_row(["hash", "work", "threads", "peer", "its time", "ours", "ratio"]);
    }
    let mut all = Vec::new();
    for case in cases {
        let comparison = compare(&options, case)?;
        if !options.json {
            comparison.print();
        }
        all.push(comparison);
    }
    if options.json {
        println!("{}", serde_json::to_string_pretty(&all)?);
    }
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::svg(&all)?).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

impl Comparison {
    fn print(&self) {
        let Case { hash, work, peer, threads } = &self.case;
        let (theirs, ours) = (duration(self.peer_seconds), duration(self.seastack_seconds));
        let (work, ratio) = (cases::describe(*work), format!("{:.2}", self.ratio));
        print_row([hash, &work, &threads.to_string(), peer, &theirs, &ours, &ratio]);
    }
}

fn print_row([hash, work, threads, peer, theirs, ours, ratio]: [&str; 7]) {
    println!("{hash:33} {work:18} {threads:>7}  {peer:16} {theirs:>10} {ours:>10} {ratio:>6}");
}

/// Each case gets fresh processes, so that none inherits another's heap.
fn compare(options: &Options, case: Case) -> Result<Comparison> {
    let (mut peers, mut ours) = (Side::start(&options.peers)?, Side::start(&options.ours)?);
    let (mut peer_seconds, mut seastack_seconds) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..options.turns {
        let (peer, seastack) = (peers.ask(&case)?, ours.ask(&case)?);
        ensure!(
            case.peer == SHA3 || peer.output == seastack.output,
            "the two sides disagree on {case:?}"
        );
        peer_seconds = peer_seconds.min(peer.seconds);
        seastack_seconds = seastack_seconds.min(seastack.seconds);
    }
    if !matches!(case.work, Work::Commit { .. }) {
        peer_seconds /= PERMUTATIONS as f64;
        seastack_seconds /= PERMUTATIONS as f64;
    }
    Ok(Comparison { case, peer_seconds, seastack_seconds, ratio: peer_seconds / seastack_seconds })
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} us", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}

struct Side(Child);

impl Side {
    fn start(program: &Path) -> Result<Self> {
        let child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        child.map(Self).with_context(|| format!("cannot start {}", program.display()))
    }

    fn ask(&mut self, case: &Case) -> Result<Answer> {
        let pipes = self.0.stdin.as_mut().zip(self.0.stdout.as_mut());
        let (requests, answers) = pipes.context("the side has stopped")?;
        writeln!(requests, "{}", serde_json::to_string(case)?)?;
        let answer =
            BufReader::new(answers).lines().next().context("the side gave no answer")??;
        Ok(serde_json::from_str(&answer)?)
    }
}

impl Drop for Side {
    /// Waiting closes the side's input, which ends it.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
