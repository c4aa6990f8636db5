//! `prove recursion`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use seastack::Hash;
use seastack::output::Kind;
use seastack_circuits::files::STATEMENT;
use seastack_circuits::{Claim, Prover, Statement};
use serde_json::json;

use super::run::{Files, Run, Settings};
use crate::args::Machine;
use crate::commands::check::{Budget, read_proof, read_statement};
use crate::files;

const AFTER_HELP: &str = "\
Without --proof it first proves 5! with 3 queries, which is insecure.

Examples:
  seastack prove recursion --hash blake3 --out outer.proof
  seastack prove recursion --proof chain.proof --statement chain.json --out outer.proof
  seastack check outer.proof --statement chain.json";

/// Prove that a proof verifies, which proves its statement again
#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("system", |it| it.value_name("auto|fri|whir")))]
pub struct Recursion {
    /// The inner proof, from `seastack prove`. Its commit hash serves the outer one too
    #[arg(long, value_name = "P", requires = "statement", conflicts_with = "hash")]
    proof: Option<PathBuf>,

    /// What P proves; without --proof, where to write the factorial's statement
    #[arg(long, value_name = "S")]
    statement: Option<PathBuf>,

    /// The hash of the factorial's proof and of the outer one
    #[arg(long, value_name = "H", default_value = "blake3")]
    hash: Hash,

    /// Write the outer proof to Q
    #[arg(long, value_name = "Q", required_unless_present = "execute_only")]
    out: Option<PathBuf>,

    /// Run the circuit and give its size, but prove nothing and write no file
    #[arg(long)]
    execute_only: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    machine: Machine,
}

impl Recursion {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let hash = self.machine.prepare_cpu(self.hash)?;
        let (given, files) = match (self.proof, self.statement) {
            (Some(proof), Some(statement)) => {
                files::check_stdin_once([&proof, &statement])?;
                let given = (read_statement(&statement)?, read_proof(&proof)?);
                (
                    Some(given),
                    Files { proof: self.out, statement: None, inputs: vec![proof, statement] },
                )
            }
            (_, statement) => {
                let statement = statement.map(|path| {
                    let kind = kind_to_replace(&path);
                    (path, kind)
                });
                (None, Files { proof: self.out, statement, inputs: Vec::new() })
            }
        };
        let run = Run::start(self.settings, files)?;
        let (statement, proof) = match given {
            Some((statement, proof)) => {
                let commit_hash = statement.commit_hash().with_backend(hash.backend());
                (Statement::new(statement.claim().clone(), commit_hash)?, proof)
            }
            None => {
                let inner =
                    Prover::new().commit_hash(hash).log_blowup(2).queries(3).factorial(5)?;
                let bytes = inner.proof.len();
                crate::tell(format_args!(
                    "proved 5! in {bytes} bytes, with 3 queries, which is insecure"
                ));
                (inner.statement, inner.proof)
            }
        };
        let prover = run.prover().max_work(self.budget.max_work);
        if self.execute_only {
            let tables = prover.size_recursion(&statement, &proof)?;
            return run.report(
                &tables,
                json!({ "commit_hash": statement.commit_hash().name() }),
                out,
            );
        }
        let proven = prover.recurse(&statement, &proof)?;
        run.finish(&proven, out)
    }
}

/// The factorial's statement replaces only another of its own. Any other was meant as the input that
/// goes with `--proof`.
fn kind_to_replace(path: &Path) -> Kind {
    let is_factorial = path.is_file()
        && read_statement(path).is_ok_and(|it| matches!(it.claim(), Claim::Factorial { .. }));
    if is_factorial { STATEMENT } else { Kind::Irreplaceable }
}
