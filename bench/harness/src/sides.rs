//! The processes that take turns.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_harness::{Answer, Case, Task, Work};

/// A command line, relative to `bench/`, and the argument of `bench/build` that makes it.
#[derive(Clone, Copy)]
pub struct Program {
    pub build: &'static str,
    command: &'static str,
    argument: &'static str,
}

const fn program(build: &'static str, command: &'static str) -> Program {
    Program { build, command, argument: "" }
}

const PEERS: Program = program("peers", "target/native/peers/bench-peers");
const OURS: Program = program("ours", "target/default/release/bench-ours");
const AIRS: Program = program("native-provers", "target/native/release/bench-airs");
const NATIVE_PROVERS: Program = program("native-provers", "target/native/release/bench-provers");
const PROVERS: Program = program("provers", "target/default/release/bench-provers");
const PYTHON: Program = program("python", "target/python/bin/python python/side.py");
const JAVASCRIPT: Program = program("js", "node js/side.js");

/// The peer's program, Seastack's, and any variant.
pub fn programs(work: Work) -> Vec<Program> {
    let both = |program, argument| vec![Program { argument, ..program }, program];
    match work {
        Work::Commit { .. } => vec![PEERS, OURS, Program { argument: "mmcs", ..OURS }],
        Work::Chain | Work::Batch => vec![PEERS, OURS],
        Work::Calls { .. } => both(AIRS, "stock"),
        Work::Prove { native: true, .. } => both(NATIVE_PROVERS, "stock"),
        Work::Prove { native: false, .. } => both(PROVERS, "stock"),
        Work::Python(Task::Hash) => both(PYTHON, "peer"),
        Work::Python(_) => vec![OURS, PYTHON],
        Work::JavaScript(_) => both(JAVASCRIPT, "peer"),
    }
}

pub fn build(name: &str) -> Result<()> {
    ensure!(Command::new("./build").arg(name).status()?.success(), "cannot build {name}");
    Ok(())
}

pub struct Side(Child);

impl Side {
    pub fn start(program: Program, threads: usize) -> Result<Self> {
        let mut words = program.command.split(' ').chain([program.argument]);
        let child = Command::new(words.next().unwrap_or_default())
            .args(words)
            .env("RAYON_NUM_THREADS", threads.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        child.map(Self).with_context(|| format!("cannot start {}", program.command))
    }

    pub fn ask(&mut self, case: &Case) -> Result<Answer> {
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
