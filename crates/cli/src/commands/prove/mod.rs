//! `prove`.

mod join;
mod recursion;
mod run;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use seastack::Hash;
use seastack_circuits::files::STATEMENT;
use seastack_circuits::{Proven, Prover};

use self::join::Join;
use self::recursion::Recursion;
use self::run::{Files, Run, Settings};
use super::digests::parse_digest;
use super::proofs::Opening;
use crate::args::{HashChoice, Machine, count};

/// Prove hashes; the proofs are not zero-knowledge
#[derive(Subcommand)]
pub enum Prove {
    Hashes(Hashes),
    Membership(Membership),
    Recursion(Recursion),
    Join(Join),
}

/// Prove where hashing a digest again and again ends
#[derive(Args)]
#[command(
    after_help = "Example:\n  seastack prove hashes --hash sp1 --count 1000 --out chain.proof --statement chain.json"
)]
pub struct Hashes {
    #[command(flatten)]
    choice: HashChoice,

    /// The number of hashes
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    count: usize,

    /// The first digest: its elements, or one 0x string of bytes [default: zeros]
    #[arg(long, value_name = "X", num_args = 1.., value_delimiter = ',', allow_negative_numbers = true)]
    start: Vec<String>,

    #[command(flatten)]
    proving: Proving,

    #[command(flatten)]
    machine: Machine,
}

/// Prove that rows or chunks belong to a commitment; chunks need BLAKE3, SHA-256 or Keccak
#[derive(Args)]
#[command(
    after_help = "Example:\n  seastack prove membership --matrix trace.csv --tree trace.tree --index 0 5 --out rows.proof --statement rows.json"
)]
pub struct Membership {
    #[command(flatten)]
    opening: Opening,

    #[command(flatten)]
    proving: Proving,
}

#[derive(Args)]
struct Proving {
    /// Write the proof to P
    #[arg(long, value_name = "P")]
    out: PathBuf,

    /// Write what it proves to S, as JSON
    #[arg(long, value_name = "S")]
    statement: PathBuf,

    /// The hash of the proof's own trees and challenges, over the same field; naming a field keeps the proof in it
    #[arg(long, value_name = "H", default_value = "blake3")]
    commit_hash: Hash,

    #[command(flatten)]
    settings: Settings,
}

impl Prove {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Hashes(Hashes { choice, count, start, proving, machine }) => {
                let hash = machine.prepare_cpu(choice.hash())?;
                let start = (!start.is_empty()).then(|| parse_digest(hash, &start));
                let start = start.transpose().context("--start")?;
                let prove = |prover: Prover| match &start {
                    Some(start) => prover.chain(hash, start, count as u64),
                    None => prover.chain_from_zeros(hash, count as u64),
                };
                proving.run(hash, Vec::new(), prove, out)
            }
            Self::Membership(Membership { opening, proving }) => {
                let (commitment, proof) = opening.open()?;
                let inputs: Vec<_> = opening.paths().cloned().collect();
                let prove = |prover: Prover| prover.membership(&commitment, &proof);
                proving.run(commitment.hash(), inputs, prove, out)
            }
            Self::Recursion(command) => command.run(out),
            Self::Join(command) => command.run(out),
        }
    }
}

impl Proving {
    fn run(
        self,
        hash: Hash,
        inputs: Vec<PathBuf>,
        prove: impl FnOnce(Prover) -> seastack::Result<Proven>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let statement = Some((self.statement, STATEMENT));
        let files = Files { proof: Some(self.out), statement, inputs };
        let run = Run::start(self.settings, files)?;
        let proven =
            prove(run.prover().commit_hash(self.commit_hash.with_backend(hash.backend())))?;
        run.finish(&proven, out)
    }
}
