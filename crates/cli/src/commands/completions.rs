//! `completions`.

use std::io::Write;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use seastack::Hash;

/// Print a script that completes commands, options and the names of hashes
#[derive(Args)]
#[command(after_help = "Example:\n  seastack completions bash > seastack.bash")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        // The generator panics if it cannot write.
        let (mut command, mut script) = (with_hash_names(crate::Cli::command()), Vec::new());
        clap_complete::generate(self.shell, &mut command, "seastack", &mut script);
        Ok(out.write_all(&script)?)
    }
}

/// The real parser takes more than any list: other letter cases, and users' own instances.
fn with_hash_names(command: Command) -> Command {
    let names =
        || Hash::all().flat_map(|hash| hash.info().aliases.into_iter().chain([hash.name()]));
    command.mut_subcommands(with_hash_names).mut_args(|argument| match argument.get_id().as_str() {
        "hash" | "commit_hash" => argument.value_parser(PossibleValuesParser::new(names())),
        _ => argument,
    })
}
