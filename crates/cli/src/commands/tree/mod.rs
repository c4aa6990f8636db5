//! `tree`: the membership trees of applications.

mod changes;
mod proofs;
mod source;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use seastack::membership::SavedTree;

use self::source::Source;
use crate::files::{self, Output};

/// Build membership trees as Semaphore, RLN, circomlib and Codex do, and prove their leaves
#[derive(Subcommand)]
pub enum Tree {
    Root(Root),
    Prove(proofs::Prove),
    Verify(proofs::Verify),
    /// Add leaves to a saved tree, or keys and values to a sparse one, and print the new root
    #[command(after_help = "Examples:
  seastack tree insert --tree group.tree 6 7
  seastack tree insert --tree group.tree --file leaves.txt")]
    Insert(changes::Change),
    /// Replace leaves of a saved tree, each given after its index or key, and print the new root
    #[command(after_help = "Example:\n  seastack tree update --tree group.tree 0 100 3 103")]
    Update(changes::Change),
    /// Set the leaves at some indices to zero, or take keys out of a sparse tree, and print the new root
    #[command(after_help = "Example:\n  seastack tree remove --tree group.tree 2")]
    Remove(changes::Change),
    Export(Export),
}

impl Tree {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Root(command) => command.run(out),
            Self::Prove(command) => command.run(out),
            Self::Verify(command) => command.run(out),
            Self::Insert(command) => command.run(changes::Verb::Insert, out),
            Self::Update(command) => command.run(changes::Verb::Update, out),
            Self::Remove(command) => command.run(changes::Verb::Remove, out),
            Self::Export(command) => command.run(out),
        }
    }
}

/// Print a tree's root. With both FILE and --tree, also save the tree
#[derive(Args)]
#[command(after_help = "Examples:
  seastack tree root --kind lean-imt leaves.txt --tree group.tree
  seastack tree root --kind imt --depth 20 --hash noir leaves.txt")]
pub struct Root {
    #[command(flatten)]
    source: Source,

    /// Print the root in hex
    #[arg(long)]
    hex: bool,
}

impl Root {
    fn run(self, out: &mut dyn Write) -> Result<()> {
        let destination = self.source.file.as_ref().and(self.source.tree.as_deref());
        let inputs = self.source.file.as_slice();
        destination.map_or(Ok(()), |path| Output::check(path, inputs))?;
        let tree = self.source.read()?;
        match destination {
            Some(path) => {
                let _turn = path.is_file().then(|| files::lock(path)).transpose()?;
                save(&tree, path, inputs)?;
            }
            None => ensure!(tree.root().is_some(), "an empty tree of this kind has no root"),
        }
        write_root(out, &tree, self.hex)
    }
}

/// Print a lean tree as zk-kit exports it, or the JSON list of another tree's leaves or entries
#[derive(Args)]
#[command(after_help = "Example:\n  seastack tree export --tree group.tree > group.json")]
pub struct Export {
    #[command(flatten)]
    source: Source,

    /// Write to F, not to standard output
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
}

impl Export {
    fn run(self, out: &mut dyn Write) -> Result<()> {
        let text = match self.source.read_one()? {
            SavedTree::Leaves(tree) => tree.export(),
            SavedTree::Sparse(tree) => tree.export(),
        };
        self.source.write(&(text + "\n"), self.out.as_deref(), out)
    }
}

fn save(tree: &SavedTree, path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let mut file = Output::create(path, inputs)?;
    tree.save(file.writer()).with_context(|| format!("cannot write {}", path.display()))?;
    file.finish()
}

/// An empty tree may have no root, and then nothing is written.
fn write_root(out: &mut dyn Write, tree: &SavedTree, in_hex: bool) -> Result<()> {
    match tree.root().map(|root| tree.hash().digest(root)) {
        Some(root) if in_hex => writeln!(out, "{root:x}")?,
        Some(root) => writeln!(out, "{root}")?,
        None => {}
    }
    Ok(())
}
