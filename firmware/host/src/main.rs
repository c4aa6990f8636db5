//! Writes what the firmware checks into the current folder.

mod answers;
mod chain;

use std::fs;

fn main() -> anyhow::Result<()> {
    fs::write("answers.tape", answers::tape()?)?;
    Ok(fs::write("chain.proof", chain::claim_and_proof()?)?)
}
