//! Makes proofs of claims.

mod commit;
mod encode;
mod opening;
mod pages;
pub(crate) mod stages;
mod strips;
mod sumcheck;
pub(crate) mod witness;
mod zerocheck;

use seastack_core::binary::Kernels;
use seastack_core::{Backend, Blake3};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use tracing::info_span;

use self::witness::Witness;
use crate::circuit::Circuit;
use crate::claims::{batch_len, record};
use crate::error::ensure;
use crate::hashes::Step;
use crate::plan::{Goal, TILE};
use crate::protocol::Setting;
use crate::{Claim, DEFAULT_SECURITY, Digest, Hash, Result, Tree};

/// The settings with which to prove.
///
/// Proving runs on the current rayon pool, and gives the same bytes on any, and on any CPU. It reports its stages as
/// [`tracing`] spans.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Prover {
    goal: Goal,
    context: Digest,
    kernels: Kernels,
    memory_limit: Option<u64>,
}

/// What a [`Prover`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The contents of a proof file.
    pub bytes: Vec<u8>,
    /// The proven bits of security.
    pub bits: usize,
    /// The gates of each hash, and so the bits that are committed for it.
    pub gates: usize,
    /// The hashes.
    pub count: usize,
}

impl Default for Prover {
    fn default() -> Self {
        Self::new()
    }
}

impl Prover {
    /// With [`DEFAULT_SECURITY`], an empty context, and the fastest kernels of this CPU.
    pub fn new() -> Self {
        let goal =
            Goal { security: DEFAULT_SECURITY, log_blowup: 1, max_grinding: 16, queries: None };
        Self {
            goal,
            context: Blake3::PLAIN.hash(&[]),
            kernels: Kernels::best(),
            memory_limit: None,
        }
    }

    /// The proven bits of security to reach. Past what the field allows, proving fails with
    /// [`SecurityOutOfReach`](crate::Error::SecurityOutOfReach), before it has done any work.
    pub fn security(self, security: usize) -> Self {
        Self { goal: Goal { security, ..self.goal }, ..self }
    }

    /// From 1, the default, to 4. A greater blow-up makes a smaller proof, in more time and memory.
    pub fn log_blowup(self, log_blowup: usize) -> Self {
        Self { goal: Goal { log_blowup, ..self.goal }, ..self }
    }

    /// The most bits of proof of work at any one place, up to 24. The default is 16. Each further bit raises the
    /// security that can be reached by about one.
    pub fn max_grinding(self, max_grinding: usize) -> Self {
        Self { goal: Goal { max_grinding, ..self.goal }, ..self }
    }

    /// Exactly so many queries of each codeword, up to 512, and no proof of work, **whatever the security**. It is for
    /// tests and comparisons.
    pub fn queries(self, queries: usize) -> Self {
        Self { goal: Goal { queries: Some(queries), ..self.goal }, ..self }
    }

    /// Binds proofs to bytes of your own, which the [verifier](crate::Verifier::context) must be given too.
    pub fn context(self, context: &[u8]) -> Self {
        Self { context: Blake3::PLAIN.hash(context), ..self }
    }

    /// Uses no registers wider than the back end's.
    pub fn backend(self, backend: Backend) -> Self {
        self.kernels(Kernels::of(backend))
    }

    /// For tests and benchmarks of each set.
    #[doc(hidden)]
    pub fn kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    /// A proof that is estimated to need more bytes is refused before it starts. The default is what the machine has
    /// available, whatever limits a container or `ulimit` sets.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Hashes `start`, and each digest again, `count` times in all. It returns where that ends, and a proof of the
    /// [chain](Claim::Chain).
    pub fn chain(&self, hash: Hash, start: Digest, count: u64) -> Result<(Digest, Proof)> {
        let circuit = &hash.circuit(Step::Chain);
        // The end is filled in once the proof is known to fit.
        let setting = self.plan(circuit, Claim::Chain { start, count, end: start })?;
        let span = info_span!("inputs").entered();
        let mut end = start;
        let links = (0..count).map(|_| {
            let next = hash.of_digest(&end);
            std::mem::replace(&mut end, next)
        });
        let witness =
            Witness::new(self.kernels, circuit, links.collect::<Vec<_>>().as_flattened())?;
        drop(span);
        Ok((
            end,
            prove(Setting { claim: Claim::Chain { start, count, end }, ..setting }, &witness)?,
        ))
    }

    /// Compresses each of the consecutive inputs. It returns the outputs, and a proof of the [batch](Claim::Batch).
    /// Each constant of [`Hash`](struct@Hash) says what its inputs are.
    pub fn batch(&self, hash: Hash, inputs: &[u8]) -> Result<(Vec<u8>, Proof)> {
        let circuit = &hash.circuit(Step::Compression);
        let zeros = vec![0; batch_len(circuit, inputs)? * record(circuit)[1]];
        let setting = self.plan(circuit, Claim::Batch { inputs, outputs: &zeros })?;
        let span = info_span!("inputs").entered();
        let witness = Witness::new(self.kernels, circuit, inputs)?;
        let outputs = witness.outputs(circuit.input_words);
        drop(span);
        let proof = prove(
            Setting { claim: Claim::Batch { inputs, outputs: &outputs }, ..setting },
            &witness,
        )?;
        Ok((outputs, proof))
    }

    /// Proves a [tree](Claim::Tree). `supplied` are its supplied nodes in the order of their parents, left before right.
    pub fn tree(&self, hash: Hash, tree: &Tree, supplied: &[Digest]) -> Result<Proof> {
        let circuit = &hash.circuit(Step::Node);
        let setting = self.plan(circuit, Claim::Tree(tree))?;
        let witness = || Witness::new(self.kernels, circuit, &tree.inputs(hash, supplied)?);
        prove(setting, &info_span!("inputs").in_scope(witness)?)
    }

    pub(crate) fn plan<'a>(&self, circuit: &'a Circuit, claim: Claim<'a>) -> Result<Setting<'a>> {
        let (parameters, shape) = self.goal.plan(claim.size(circuit)?)?;
        let setting = Setting {
            kernels: self.kernels,
            context: self.context,
            circuit,
            claim,
            parameters,
            shape,
        };
        let (needed, available) =
            (memory(&setting) as u64, self.memory_limit.unwrap_or_else(available_memory));
        let gibibytes = |bytes: u64| bytes as f64 / f64::from(1 << 30);
        let digits = if needed < 1 << 30 { 3 } else { 1 };
        ensure!(
            needed <= available,
            InvalidInput,
            "the proof needs about {:.digits$} GiB of memory, and {:.digits$} GiB is available",
            gibibytes(needed),
            gibibytes(available)
        );
        Ok(setting)
    }
}

fn prove(setting: Setting<'_>, witness: &Witness<'_>) -> Result<Proof> {
    let size = setting.claim.size(setting.circuit)?;
    let bits = setting.parameters.proven_bits(size, &setting.shape);
    Ok(Proof {
        bytes: stages::prove(&setting, witness)?,
        bits,
        gates: size.gates,
        count: size.count,
    })
}

/// An estimate of the peak, in bytes.
fn memory(setting: &Setting<'_>) -> usize {
    let Setting { circuit, ref parameters, ref shape, .. } = *setting;
    let (count, log_blowup) = (shape.tiles() * TILE, parameters.levels[0].log_blowup);
    let (strips, rows) = (strips::lines_held(setting), zerocheck::workspace_len(setting));
    // Strips that are kept do not share their memory with the zerocheck.
    let large = 64 * if strips::are_kept(shape) { strips + rows } else { strips.max(rows) };
    let inputs = 2 * count * circuit.bytes(circuit.ports.iter().map(Vec::len).sum());
    let (tree, merge) =
        ((64 * shape.rows[0]) << log_blowup, 64 * count * (3 + circuit.ports.len()));
    let opening = shape.rows[0] * (96 + (48 << log_blowup));
    let scratch = rayon::current_num_threads().min(shape.tiles()) * (256 * shape.wires + (2 << 20));
    large + inputs + tree + merge.max(opening) + scratch
}

/// A system that does not say limits nothing.
fn available_memory() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    Some(System::new_with_specifics(memory).available_memory())
        .filter(|&it| it > 0)
        .unwrap_or(u64::MAX)
}
