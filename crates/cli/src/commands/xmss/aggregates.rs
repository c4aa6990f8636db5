//! Making, joining and verifying aggregates.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use seastack::Hash;
use seastack_circuits::DEFAULT_SECURITY;
use seastack_xmss::{Group, Message, PublicKey, Statement, Verifier};
use serde_json::json;

use super::{Settings, Subject, check_distinct, message, read, slot};
use crate::args::{Threads, count};
use crate::commands::check::{read_proof, write_security};
use crate::commands::prove::note_scalar_arithmetic;
use crate::commands::write_fact;
use crate::files::{self, Output};
use crate::stages::Stages;

#[derive(Args)]
struct Outputs {
    /// The aggregate
    #[arg(long, value_name = "P")]
    out: PathBuf,

    /// Also write who signed what, for `verify-aggregate` and `join`
    #[arg(long, value_name = "S")]
    statement: Option<PathBuf>,
}

impl Outputs {
    fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        files::check_stdin_once(inputs)?;
        let is_one = self.statement.as_ref().is_some_and(|it| files::is_same_output(&self.out, it));
        ensure!(!is_one, "--out and --statement must be two files");
        self.statement.iter().chain([&self.out]).try_for_each(|path| Output::check(path, inputs))
    }

    /// Shows the stages of `prove`, and then writes and describes what it made.
    fn make(
        &self,
        inputs: &[PathBuf],
        json: bool,
        out: &mut dyn Write,
        prove: impl FnOnce() -> seastack::Result<seastack_xmss::Aggregate>,
    ) -> Result<()> {
        note_scalar_arithmetic();
        let (stages, start) = (Arc::new(Stages::default()), Instant::now());
        tracing::subscriber::set_global_default(stages.clone())?;
        let seastack_xmss::Aggregate { statement, proof, commit_hash, bits, .. } = prove()?;
        let (seconds, text) = (start.elapsed().as_secs_f64(), statement.to_json() + "\n");
        let mut outputs = vec![(self.out.as_path(), &proof[..])];
        outputs.extend(self.statement.as_deref().map(|path| (path, text.as_bytes())));
        files::write_all(&outputs, inputs)?;

        if json {
            let figures = json!({
                "n_signatures": statement.groups().iter().map(|it| it.keys().len()).sum::<usize>(),
                "commit_hash": commit_hash.name(),
                "security_bits": bits,
                "proof_bytes": proof.len(),
                "seconds": seconds,
                "stages": stages.to_json(),
            });
            return Ok(writeln!(out, "{figures}")?);
        }
        describe(&statement, bits, out)?;
        write_fact(out, "commit hash", commit_hash)?;
        write_fact(out, "proof", format_args!("{} bytes, in {seconds:.2} s", proof.len()))
    }
}

/// What bounds the work that a stranger's aggregate can cause.
#[derive(Args)]
struct Limits {
    /// Refuse an aggregate that commits with another hash
    #[arg(long, value_name = "H")]
    commit_hash: Option<Hash>,

    /// Refuse an aggregate of more proofs; 1 takes no join, whose key takes time to derive
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 255)]
    max_proofs: usize,
}

impl Limits {
    fn verifier(&self) -> Verifier {
        let verifier = Verifier::new().max_proofs(self.max_proofs);
        self.commit_hash.map_or(verifier, |hash| verifier.commit_hash(hash))
    }
}

fn describe(statement: &Statement, bits: usize, out: &mut dyn Write) -> Result<()> {
    for group in statement.groups() {
        let (count, slot, message) = (group.keys().len(), group.slot(), group.message());
        write_fact(out, "signers", format_args!("{count}, in slot {slot}, of {message}"))?;
    }
    write_security(bits, out)
}

/// In parallel, but the error is that of the first file that has one.
fn read_each<T: Send>(
    paths: &[PathBuf],
    read: impl Fn(&PathBuf) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    paths.par_iter().map(&read).collect::<Vec<_>>().into_iter().collect()
}

/// Turn signatures on one message and slot into one proof
#[derive(Args)]
#[command(
    after_help = "Example:\n  seastack xmss aggregate a.signature --slot 7 --message 1,2,3,4,5,6,7,8 --out a.proof --statement a.json"
)]
pub struct Aggregate {
    /// Signatures by distinct keys, or folders of them
    #[arg(value_name = "F", required = true)]
    signatures: Vec<PathBuf>,

    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    outputs: Outputs,

    /// The proof's own hash; blake3 is quicker, but far dearer to join [default: poseidon-koalabear-t16-plonky3]
    #[arg(long, value_name = "H")]
    commit_hash: Option<Hash>,

    #[command(flatten)]
    settings: Settings,
}

impl Aggregate {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let paths = files::expand_folders(&self.signatures)?;
        self.outputs.check(&paths)?;
        let aggregator = self.settings.aggregator(self.commit_hash)?;
        aggregator.check_count(paths.len())?;
        let signatures = read_each(&paths, |path| {
            self.subject.verified(path, None).map(|it| (it.public_key, it.signature))
        })?;
        check_distinct(&paths, signatures.iter().map(|it| it.0))?;
        let Subject { slot, message } = self.subject;
        self.outputs.make(&paths, self.settings.json, out, || {
            aggregator.aggregate(slot, &message, &signatures)
        })
    }
}

/// Turn two aggregates into one that covers the signers of both
///
/// Both must have the security that is asked of the join.
#[derive(Args)]
#[command(
    after_help = "Example:\n  seastack xmss join a.proof a.json b.proof b.json --out both.proof --statement both.json"
)]
pub struct Join {
    /// An aggregate and its statement, and then another two. The messages and slots may differ
    #[arg(value_names = ["P1", "S1", "P2", "S2"], num_args = 4, required = true, action = clap::ArgAction::Set)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    outputs: Outputs,

    #[command(flatten)]
    settings: Settings,
}

impl Join {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        self.outputs.check(&self.inputs)?;
        let verifier = self.limits.verifier().security(self.settings.security);
        let aggregator = self.settings.aggregator(None)?.joining(verifier);
        let pair = |at: usize| {
            anyhow::Ok((
                read(&self.inputs[at + 1], Statement::from_json)?,
                read_proof(&self.inputs[at])?,
            ))
        };
        let pairs = [pair(0)?, pair(2)?];
        let join =
            || aggregator.join(pairs.each_ref().map(|(statement, proof)| (statement, &proof[..])));
        self.outputs.make(&self.inputs, self.settings.json, out, join)
    }
}

/// Verify an aggregate, against a message, a slot and keys that you trust
#[derive(Args)]
#[command(after_help = "Examples:
  seastack xmss verify-aggregate a.proof --slot 7 --message 1,2,3,4,5,6,7,8 --public-keys a.public
  seastack xmss verify-aggregate a.proof --statement a.json")]
pub struct Verify {
    /// The aggregate; - is standard input
    #[arg(value_name = "P")]
    proof: PathBuf,

    /// The slot
    #[arg(long, value_name = "S", value_parser = slot, required_unless_present = "statement")]
    slot: Option<u32>,

    /// The message: eight elements
    #[arg(long, value_name = "M", value_parser = message, required_unless_present = "statement")]
    message: Option<Message>,

    /// The key of every signer, in any order: files, or folders of them
    #[arg(long, value_name = "K", num_args = 1.., required_unless_present = "statement")]
    public_keys: Vec<PathBuf>,

    /// All three in one file instead, which may have several messages
    #[arg(long, value_name = "S", conflicts_with_all = ["slot", "message", "public_keys"])]
    statement: Option<PathBuf>,

    /// Refuse an aggregate with fewer proven bits of security
    #[arg(long, value_name = "BITS", value_parser = count, default_value_t = DEFAULT_SECURITY)]
    security: usize,

    #[command(flatten)]
    limits: Limits,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = Threads::parse)]
    threads: Option<Threads>,
}

impl Verify {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        files::check_stdin_once(
            self.public_keys.iter().chain(&self.statement).chain([&self.proof]),
        )?;
        self.threads.map_or(Ok(()), Threads::start)?;
        let statement = match (&self.statement, self.slot.zip(self.message)) {
            (Some(path), _) => read(path, Statement::from_json)?,
            (None, subject) => {
                let (slot, message) =
                    subject.context("give --slot and --message, or --statement")?;
                let paths = files::expand_folders(&self.public_keys)?;
                let keys = read_each(&paths, |path| read(path, PublicKey::from_json))?;
                check_distinct(&paths, keys.iter().copied())?;
                Group::new(slot, message, &keys)?.into()
            }
        };
        let verifier = self.limits.verifier().security(self.security);
        let bits = verifier
            .check(&statement, &read_proof(&self.proof)?)
            .with_context(|| files::name(&self.proof))?;
        writeln!(out, "valid")?;
        describe(&statement, bits, out)
    }
}
