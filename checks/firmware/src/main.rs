//! Writes what the firmware checks into the current folder.

mod answers;
#[path = "../../../firmware/stark/src/chain.rs"]
mod chain;
mod proof;

use std::fs;

fn main() -> anyhow::Result<()> {
    fs::write("answers.tape", answers::tape()?)?;
    Ok(fs::write("chain.proof", proof::claim_and_proof()?)?)
}
