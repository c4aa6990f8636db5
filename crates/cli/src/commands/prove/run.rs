//! What the ways to prove share: settings, stages, files and the report.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use seastack::output::{Destination, Kind};
use seastack_circuits::files::PROOF;
use seastack_circuits::{DEFAULT_SECURITY, Proven, Prover, System, TableSize};
use serde_json::{Value, json};

use crate::args::count;
use crate::commands::check::describe;
use crate::commands::write_fact;
use crate::outputs::{self, Force};
use crate::stages::Stages;

#[derive(Args)]
pub struct Settings {
    /// The proven bits of security
    #[arg(long, value_name = "BITS", value_parser = count, default_value_t = DEFAULT_SECURITY)]
    security: usize,

    /// The proof system; auto takes the better one for the claim
    #[arg(long, value_name = "auto|fri|whir|binary", default_value_t = System::Auto)]
    system: System,

    /// 1 to 4; a greater one makes a smaller proof, in more time and memory [default: 1, and 2 for recursion by whir]
    #[arg(long, value_name = "N", value_parser = count, visible_alias = "log-inv-rate")]
    log_blowup: Option<usize>,

    /// Print a JSON object with the figures
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    force: Force,
}

/// Where the proof and its statement go, if anywhere, and the files that they must not replace.
pub struct Files {
    pub proof: Option<PathBuf>,
    /// With the kind of file that it may replace.
    pub statement: Option<(PathBuf, Kind)>,
    pub inputs: Vec<PathBuf>,
}

pub struct Run {
    settings: Settings,
    proof: Option<Destination>,
    statement: Option<Destination>,
    stages: Arc<Stages>,
    start: Instant,
}

impl Run {
    pub fn start(settings: Settings, files: Files) -> Result<Self> {
        let statement = files.statement.as_ref().map(|it| &it.0);
        outputs::check_distinct(&[("--out", files.proof.as_ref()), ("--statement", statement)])?;
        let destination =
            |(path, kind): (PathBuf, _)| settings.force.destination(&path, kind, &files.inputs);
        let proof = files.proof.zip(Some(PROOF));
        let proof = proof.map(destination).transpose()?;
        let statement = files.statement.map(destination).transpose()?;
        let stages = Arc::new(Stages::default());
        tracing::subscriber::set_global_default(stages.clone())?;
        Ok(Self { settings, proof, statement, stages, start: Instant::now() })
    }

    pub fn prover(&self) -> Prover {
        let prover = Prover::new().security(self.settings.security).system(self.settings.system);
        self.settings.log_blowup.map_or(prover, |log| prover.log_blowup(log))
    }

    pub fn finish(mut self, proven: &Proven, out: &mut dyn Write) -> Result<()> {
        let (seconds, text) =
            (self.start.elapsed().as_secs_f64(), proven.statement.to_json() + "\n");
        let proof = self.proof.take().zip(Some(&proven.proof[..]));
        let statement = self.statement.take().zip(Some(text.as_bytes()));
        outputs::write(proof.into_iter().chain(statement), out, |out| {
            self.describe(proven, seconds, out)
        })
    }

    fn describe(&self, proven: &Proven, seconds: f64, out: &mut dyn Write) -> Result<()> {
        let Proven { statement, proof, bits, system, tables, .. } = proven;
        if !self.settings.json {
            describe(statement, *bits, out)?;
            write_fact(out, "system", system)?;
            write_fact(out, "proof", format_args!("{} bytes, in {seconds:.2} s", proof.len()))?;
        }
        let figures = json!({
            "hash": statement.claim().hash().map(|hash| hash.name()),
            "commit_hash": statement.commit_hash().name(),
            "system": system.name(),
            "security_bits": bits,
            "proof_bytes": proof.len(),
            "seconds": seconds,
        });
        self.report(tables, figures, out)
    }

    /// `figures` are the other members of the JSON object.
    pub fn report(
        &self,
        tables: &[TableSize],
        mut figures: Value,
        out: &mut dyn Write,
    ) -> Result<()> {
        let cost: u64 = tables.iter().map(TableSize::cost).sum();
        if self.settings.json {
            let table =
                |it: &TableSize| json!({ "name": it.name, "width": it.width, "height": it.height });
            figures["tables"] = tables.iter().map(table).collect();
            (figures["cost"], figures["stages"]) = (cost.into(), self.stages.to_json());
            return Ok(writeln!(out, "{figures}")?);
        }
        for TableSize { name, width, height, .. } in tables {
            let (odd, log) = (height >> height.trailing_zeros(), height.trailing_zeros());
            let height = match (odd, log) {
                (_, 0) => odd.to_string(),
                (1, _) => format!("2^{log}"),
                _ => format!("{odd} x 2^{log}"),
            };
            write_fact(out, "table", format_args!("{width:>5} x {height:<9}  {name}"))?;
        }
        write_fact(out, "cost", format_args!("{:.3}e9", cost as f64 / 1e9))
    }
}
