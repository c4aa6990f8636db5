//! `tree prove` and `tree verify`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use seastack::membership::{CircuitInput, Language, LeafProof, NodeHash, SavedTree, SparseProof};
use seastack::{Error, ErrorKind, U256};

use super::source::{Parameters, Source};
use crate::args::count;
use crate::files;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The proof, as zk-kit or circomlibjs has it
    Json,
    /// A circuit's input.json
    Circom,
    /// A circuit's Prover.toml
    Noir,
}

/// Prove a leaf, or that a key of a sparse tree is present or absent
#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true), after_help = "Examples:
  seastack tree prove --tree group.tree --index 3 > proof.json
  seastack tree prove --tree group.tree --leaf 4 --format circom --circuit-depth 20 > input.json")]
pub struct Prove {
    #[command(flatten)]
    source: Source,

    /// The leaf's index, counted from 0
    #[arg(long, value_name = "I", value_parser = count, group = "subject", allow_negative_numbers = true)]
    index: Option<usize>,

    /// The leaf's value; the first such leaf is proved
    #[arg(long, value_name = "X", group = "subject")]
    leaf: Option<String>,

    /// The key, in a sparse tree
    #[arg(long, value_name = "X", group = "subject")]
    key: Option<String>,

    /// What to write
    #[arg(long, value_name = "FORM", default_value = "json")]
    format: Format,

    /// Pad a circuit's input to this depth [default: the least that fits]
    #[arg(long, value_name = "D", value_parser = count)]
    circuit_depth: Option<usize>,

    /// Give inputs of the circuit other names, separated by commas
    #[arg(long, value_name = "OLD=NEW", value_delimiter = ',')]
    rename: Vec<String>,

    /// Write to P, not to standard output
    #[arg(long, value_name = "P")]
    out: Option<PathBuf>,
}

impl Prove {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let language = match self.format {
            Format::Json => None,
            Format::Circom => Some(Language::Circom),
            Format::Noir => Some(Language::Noir),
        };
        ensure!(
            language.is_some() || (self.circuit_depth.is_none() && self.rename.is_empty()),
            "--circuit-depth and --rename need --format circom or noir"
        );
        let damaged = |cause: Error| {
            Error::new(ErrorKind::DamagedTree, format_args!("the tree is damaged: {cause}"))
        };
        let (json, input) = match self.source.read_one()? {
            SavedTree::Leaves(tree) => {
                let index = match (self.index, node(tree.hash(), "--leaf", &self.leaf)?) {
                    (Some(index), _) => index,
                    (_, Some(leaf)) => tree
                        .index_of(leaf)
                        .with_context(|| format!("the tree has no leaf {leaf}"))?,
                    _ => bail!("only a sparse tree has keys; give --index or --leaf"),
                };
                let proof = tree.prove(index)?;
                tree.verify(&proof).map_err(damaged)?;
                (proof.to_json(), language.map(|it| proof.circuit_input(it, self.circuit_depth)))
            }
            SavedTree::Sparse(tree) => {
                let key =
                    node(tree.hash(), "--key", &self.key)?.context("a sparse tree needs --key")?;
                let proof = tree.prove(key)?;
                tree.verify(key, &proof).map_err(damaged)?;
                (
                    proof.to_json(),
                    language
                        .map(|it| proof.circuit_input(tree.root(), key, it, self.circuit_depth)),
                )
            }
        };
        let text = match input {
            Some(input) => self.renamed(input?).context("--rename")?.to_string(),
            None => json + "\n",
        };
        self.source.write(&text, self.out.as_deref(), out)
    }

    fn renamed(&self, mut input: CircuitInput) -> Result<CircuitInput> {
        for pair in &self.rename {
            let (old, new) = pair.split_once('=').context("write OLD=NEW")?;
            input.rename(old, new)?;
        }
        Ok(input)
    }
}

fn node(hash: &NodeHash, option: &'static str, text: &Option<String>) -> Result<Option<U256>> {
    text.as_ref().map(|text| hash.parse(text)).transpose().context(option)
}

/// Check a proof against a saved tree, or against a root and the tree's parameters
///
/// Neither the root nor the shape is taken from the proof.
#[derive(Args)]
#[command(after_help = "Example:\n  seastack tree verify proof.json --tree group.tree")]
pub struct Verify {
    /// What `seastack tree prove`, zk-kit or circomlibjs wrote; - is standard input
    proof: PathBuf,

    /// A saved tree
    #[arg(long, value_name = "T", required_unless_present = "root", conflicts_with_all = ["root", "size"])]
    tree: Option<PathBuf>,

    /// The root that you trust
    #[arg(long, value_name = "R", requires = "kind")]
    root: Option<String>,

    /// The tree's number of leaves. Without it, an inner node of a lean tree passes as a leaf
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "key")]
    size: Option<usize>,

    /// Fail unless the proof is of this leaf, or gives the key this value
    #[arg(long, value_name = "X", visible_alias = "value")]
    leaf: Option<String>,

    /// The key, in a sparse tree
    #[arg(long, value_name = "X")]
    key: Option<String>,

    /// Fail unless the proof shows that the key is absent
    #[arg(long, requires = "key", conflicts_with = "leaf")]
    absent: bool,

    #[command(flatten)]
    parameters: Parameters,
}

impl Verify {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        files::check_stdin_once(self.tree.iter().chain([&self.proof]))?;
        let (hash, layout, root, size) = match &self.tree {
            Some(path) => match self.parameters.load(path)? {
                SavedTree::Leaves(tree) => {
                    (tree.hash().clone(), Some(tree.layout()), tree.root(), Some(tree.len()))
                }
                SavedTree::Sparse(tree) => (tree.hash().clone(), None, Some(tree.root()), None),
            },
            None => {
                let (hash, layout) = self.parameters.resolve()?;
                let root = node(&hash, "--root", &self.root)?;
                (hash, layout, root, self.size)
            }
        };
        let invalid = |reason: &str| Error::new(ErrorKind::InvalidProof, reason);
        let root = root.ok_or_else(|| invalid("the tree is empty"))?;
        let (key, expected) =
            (node(&hash, "--key", &self.key)?, node(&hash, "--leaf", &self.leaf)?);
        let (input, name) = (files::open(&self.proof)?.0, || files::name(&self.proof));

        let (found, claim) = match (layout, key) {
            (Some(layout), None) => {
                let proof = LeafProof::from_json(input).with_context(name)?;
                proof.verify(&hash, layout, root, size.map(|size| size as u64))?;
                (Some(proof.leaf), format!("leaf {}", hash.digest(proof.leaf)))
            }
            (None, Some(key)) => {
                let value =
                    SparseProof::from_json(input).with_context(name)?.verify(&hash, root, key)?;
                let state = value.map_or("is absent".to_owned(), |it| {
                    format!("has the value {}", hash.digest(it))
                });
                (value, format!("key {} {state}", hash.digest(key)))
            }
            (Some(_), Some(_)) => bail!("only a sparse tree has keys; leave out --key"),
            (None, None) => bail!("a sparse tree's proof does not name its key; give --key"),
        };
        if (expected.is_some() || self.absent) && found != expected {
            bail!(invalid(&format!("it proves something else: {claim}")));
        }
        Ok(writeln!(out, "valid: {claim}")?)
    }
}
