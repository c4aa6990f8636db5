//! `check`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use seastack::output::Destination;
use seastack::{Hash, U256};
use seastack_circuits::files::KEY;
use seastack_circuits::{
    Claim, DEFAULT_MAX_WORK, DEFAULT_SECURITY, KeySource, MAX_KEY_BYTES, MAX_LEVELS,
    MAX_PROOF_BYTES, OpenedChunk, OpenedRows, Statement, Verifier,
};

use super::proofs::read_commitment;
use super::write_fact;
use crate::args::{Threads, count};
use crate::files;
use crate::outputs::{self, Force};

const INSECURE_BELOW: usize = 80;

const AFTER_HELP: &str = "\
Examples:
  seastack check chain.proof --statement chain.json
  seastack check chain.proof --statement chain.json --save-key chain.key
  seastack check chain.proof --statement chain.json --key chain.key";

/// The limit on work, for every command that verifies a file which may be recursive.
#[derive(Args)]
pub(super) struct Budget {
    /// Refuse a file whose keys take more units of work to derive; the refusal says how many
    #[arg(long, value_name = "N", value_parser = count, default_value_t = DEFAULT_MAX_WORK)]
    pub max_work: usize,
}

/// A stored key to verify with, or a place for the one that is derived.
#[derive(Args)]
pub(super) struct Keys {
    /// Use this key, which is faster. Whoever made it decides what passes, so it must be your own or trusted
    #[arg(long, value_name = "K", conflicts_with = "save_key")]
    key: Option<PathBuf>,

    /// If the proof is valid, write the key that was derived to K
    #[arg(long, value_name = "K")]
    save_key: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
}

impl Keys {
    /// Reads the stored key, or makes sure that the derived one can be saved. `inputs` are the command's other files.
    pub fn open<'a>(
        &'a self,
        inputs: impl Iterator<Item = &'a PathBuf> + Clone,
    ) -> Result<(KeySource, Option<Destination>)> {
        let inputs = inputs.chain(&self.key);
        files::check_stdin_once(inputs.clone())?;
        let destination = |path| self.force.destination(path, KEY, inputs);
        let saved = self.save_key.as_deref().map(destination).transpose()?;
        Ok((KeySource::new(self.key.as_deref().map(read_key).transpose()?, saved.is_some()), saved))
    }
}

/// Saves the key if that is wanted, and says what was found valid.
pub(super) fn report_valid(
    (key, saved): (Option<Vec<u8>>, Option<Destination>),
    out: &mut dyn Write,
    describe: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    outputs::write(saved.zip(key.as_deref()), out, |out| {
        writeln!(out, "valid")?;
        describe(out)?;
        key.iter()
            .try_for_each(|key| write_fact(out, "key", Hash::named("blake3")?.hash_bytes(key)?))
    })
}

/// Verify what `seastack prove` made, against a statement that you trust
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Check {
    /// The proof; - is standard input
    #[arg(value_name = "P")]
    proof: PathBuf,

    /// What it must prove. Without --key, the key is derived from this
    #[arg(long, value_name = "S")]
    statement: PathBuf,

    #[command(flatten)]
    keys: Keys,

    /// Refuse a statement of membership in any commitment but this: a file, or the JSON itself
    #[arg(long, value_name = "C")]
    commitment: Option<PathBuf>,

    /// Refuse a proof with fewer proven bits of security
    #[arg(long, value_name = "BITS", value_parser = count, default_value_t = DEFAULT_SECURITY)]
    security: usize,

    /// Refuse a proof with more levels; 1 takes no recursive proof
    #[arg(long, value_name = "N", value_parser = count, default_value_t = MAX_LEVELS)]
    max_levels: usize,

    #[command(flatten)]
    budget: Budget,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = Threads::parse)]
    threads: Option<Threads>,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (key, saved) =
            self.keys.open([&self.proof, &self.statement].into_iter().chain(&self.commitment))?;
        self.threads.map_or(Ok(()), Threads::start)?;
        let statement = read_statement(&self.statement)?;
        if let Some(trusted) = &self.commitment {
            statement.check_is_about(&read_commitment(trusted)?)?;
        }
        let verifier = Verifier::new()
            .security(self.security)
            .max_levels(self.max_levels)
            .max_work(self.budget.max_work);
        let proof = read_proof(&self.proof)?;
        let checked = verifier.check_with(&statement, &proof, key);
        let (bits, key) = checked.with_context(|| files::name(&self.proof))?;
        report_valid((key, saved), out, |out| describe(&statement, bits, out))
    }
}

pub(super) fn read_statement(path: &Path) -> Result<Statement> {
    Statement::from_json(files::open(path)?.0).with_context(|| files::name(path))
}

pub(super) fn read_proof(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_PROOF_BYTES, path)
}

pub(super) fn read_key(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_KEY_BYTES, path)
}

/// Reads one byte more than a file may have, so that its reader can refuse it.
fn read_up_to(limit: usize, path: &Path) -> Result<Vec<u8>> {
    let (mut input, mut bytes) = (files::open(path)?.0.take(limit as u64 + 1), Vec::new());
    input.read_to_end(&mut bytes).with_context(|| files::name(path))?;
    Ok(bytes)
}

pub(super) fn describe(statement: &Statement, bits: usize, out: &mut dyn Write) -> Result<()> {
    describe_claim(statement.claim(), out)?;
    write_fact(out, "commit hash", statement.commit_hash())?;
    write_security(bits, out)
}

fn describe_claim(claim: &Claim, out: &mut dyn Write) -> Result<()> {
    claim.hash().map(|hash| write_fact(out, "hash", hash)).transpose()?;
    match claim {
        Claim::Chain { count, start, end, .. } => {
            write_fact(out, "count", count)?;
            write_fact(out, "start", start)?;
            write_fact(out, "end", end)?;
        }
        Claim::Membership { commitment, openings } => {
            // A root binds neither the shape nor the rows, so they are part of what a reader must see.
            let sizes =
                commitment.matrices().iter().map(|it| format!("{} x {}", it.height, it.width));
            write_fact(out, "root", format_args!("{:x}", commitment.root()))?;
            write_fact(out, "matrices", sizes.collect::<Vec<_>>().join(", "))?;
            for OpenedRows { index, rows } in openings {
                let text =
                    |row: &Vec<U256>| row.iter().map(U256::to_string).collect::<Vec<_>>().join(" ");
                write_fact(
                    out,
                    &format!("row {index}"),
                    rows.iter().map(text).collect::<Vec<_>>().join("; "),
                )?;
            }
        }
        Claim::Chunks { commitment, chunks } => {
            write_fact(out, "root", format_args!("{:x}", commitment.root()))?;
            write_fact(out, "length", commitment.byte_length().unwrap_or(0))?;
            for OpenedChunk { index, bytes } in chunks {
                write_fact(out, &format!("chunk {index}"), seastack::json::print_bytes(bytes))?;
            }
        }
        Claim::Factorial { n, result } => {
            write_fact(out, "factorial", format_args!("{n}! = {result}"))?
        }
        Claim::All(claims) => {
            for (number, claim) in (1..).zip(claims) {
                write_fact(out, "claim", format_args!("{number} of {}", claims.len()))?;
                describe_claim(claim, out)?;
            }
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn write_security(bits: usize, out: &mut dyn Write) -> Result<()> {
    let warning = if bits < INSECURE_BELOW { ", which is INSECURE" } else { "" };
    write_fact(out, "security", format_args!("{bits} proven bits{warning}"))
}
