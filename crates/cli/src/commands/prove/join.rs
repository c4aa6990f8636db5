//! `prove join`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use seastack::Hash;
use seastack_circuits::Statement;
use seastack_circuits::files::STATEMENT;

use super::run::{Files, Run, Settings};
use crate::args::Machine;
use crate::commands::check::{Budget, read_proof, read_statement};
use crate::files;

const AFTER_HELP: &str = "\
Both proofs must have one commit hash, which serves the join too. A permutation is far cheaper to join than BLAKE3.

Examples:
  seastack prove hashes --hash sp1 --count 100 --commit-hash sp1 --out one.proof --statement one.json
  seastack prove hashes --hash sp1 --count 200 --commit-hash sp1 --out two.proof --statement two.json
  seastack prove join one.proof one.json two.proof two.json --out chains.proof --statement chains.json
  seastack check chains.proof --statement chains.json";

/// Prove that two proofs verify, which proves the claims of both
#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("system", |it| it.value_name("auto|fri|whir")))]
pub struct Join {
    /// A proof and its statement, and then another two. Either may be a join
    #[arg(value_names = ["P1", "S1", "P2", "S2"], num_args = 4, required = true, action = clap::ArgAction::Set)]
    inputs: Vec<PathBuf>,

    /// Write the join to P
    #[arg(long, value_name = "P")]
    out: PathBuf,

    /// Write what it proves to S, as JSON
    #[arg(long, value_name = "S")]
    statement: PathBuf,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    machine: Machine,
}

impl Join {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        files::check_stdin_once(&self.inputs)?;
        let backend = self.machine.prepare_cpu(Hash::named("blake3")?)?.backend();
        let read = |first: usize| -> Result<_> {
            let (proof, given) =
                (read_proof(&self.inputs[first])?, read_statement(&self.inputs[first + 1])?);
            Ok((
                Statement::new(given.claim().clone(), given.commit_hash().with_backend(backend))?,
                proof,
            ))
        };
        let (first, second) = (read(0)?, read(2)?);
        let statement = Some((self.statement, STATEMENT));
        let run = Run::start(
            self.settings,
            Files { proof: Some(self.out), statement, inputs: self.inputs },
        )?;
        let prover = run.prover().max_work(self.budget.max_work);
        let proven = prover.join([(&first.0, &first.1), (&second.0, &second.1)])?;
        run.finish(&proven, out)
    }
}
