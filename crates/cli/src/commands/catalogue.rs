//! `list` and `info`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use seastack::{Hash, HashInfo, ModeInfo};
use serde_json::{Value, json};

use super::write_fact;

/// List the hashes
#[derive(Args)]
#[command(after_help = "Example:\n  seastack list")]
pub struct List {
    /// Print a JSON list of objects
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let all: Vec<HashInfo> = Hash::all().map(|hash| hash.info()).collect();
        if self.json {
            return Ok(writeln!(out, "{:#}", all.iter().map(to_json).collect::<Value>())?);
        }
        let column = all.iter().map(|info| info.name.len()).max().unwrap_or(0);
        for info in &all {
            write!(out, "{:column$}  {}", info.name, info.origin)?;
            if info.name == Hash::default().name() {
                write!(out, " (the default)")?;
            }
            if !info.aliases.is_empty() {
                write!(out, " (short: {})", info.aliases.join(", "))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// Show a hash's parameters, origin, modes and security notes
#[derive(Args)]
#[command(after_help = "Example:\n  seastack info circom")]
pub struct Info {
    /// A name from `seastack list`
    hash: Hash,

    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let info = self.hash.info();
        if self.json {
            return Ok(writeln!(out, "{:#}", to_json(&info))?);
        }
        write_fact(out, "name", info.name)?;
        if !info.aliases.is_empty() {
            write_fact(out, "short name", info.aliases.join(", "))?;
        }
        write_fact(out, "family", info.family)?;
        write_fact(out, "matches", info.origin)?;
        if let Some(field) = info.field {
            write_fact(out, "field", format_args!("{}, p = {}", field.name, field.modulus))?;
        }
        if let Some(permutation) = info.permutation {
            let (width, rate) = (permutation.width, permutation.rate);
            write_fact(
                out,
                "state",
                format_args!("width {width}: rate {rate}, capacity {}", width - rate),
            )?;
            let (full, partial) = (permutation.full_rounds, permutation.partial_rounds);
            write_fact(out, "rounds", format_args!("{full} full, {partial} partial"))?;
        }
        match info.digest_elements {
            Some(1) => write_fact(out, "digest", "1 element")?,
            Some(elements) => write_fact(out, "digest", format_args!("{elements} elements"))?,
            None => write_fact(out, "digest", format_args!("{} bytes", info.digest_bytes))?,
        }
        for (position, mode) in info.modes.iter().enumerate() {
            let default = if position == 0 { " (the default)" } else { "" };
            write_fact(
                out,
                "mode",
                format_args!("{}{default}: {}; {}", mode.name, mode.description, inputs(mode)),
            )?;
        }
        write_fact(out, "bytes", info.byte_mode)?;
        if let Some(leaf_mode) = info.leaf_mode {
            write_fact(out, "leaves", leaf_mode)?;
        }
        write_fact(out, "nodes", info.node_mode)?;
        info.notes.iter().try_for_each(|note| write_fact(out, "note", note))
    }
}

fn inputs(mode: &ModeInfo) -> String {
    match (*mode.inputs.start(), *mode.inputs.end()) {
        (0, usize::MAX) => "any number of inputs".to_owned(),
        (1, 1) => "1 input".to_owned(),
        (least, usize::MAX) => format!("{least} or more inputs"),
        (least, most) if least == most => format!("{least} inputs"),
        (least, most) => format!("{least} to {most} inputs"),
    }
}

fn to_json(info: &HashInfo) -> Value {
    let modes = info.modes.iter().map(|mode| {
        let (least, most) = (*mode.inputs.start(), *mode.inputs.end());
        json!({
            "name": mode.name,
            "description": mode.description,
            "min_inputs": least,
            "max_inputs": (most != usize::MAX).then_some(most),
        })
    });
    json!({
        "name": info.name,
        "aliases": info.aliases,
        "family": info.family,
        "origin": info.origin,
        "field": info.field.map(|field| field.name),
        "modulus": info.field.map(|field| format!("{:#x}", field.modulus)),
        "width": info.permutation.map(|permutation| permutation.width),
        "rate": info.permutation.map(|permutation| permutation.rate),
        "full_rounds": info.permutation.map(|permutation| permutation.full_rounds),
        "partial_rounds": info.permutation.map(|permutation| permutation.partial_rounds),
        "digest_elements": info.digest_elements,
        "digest_bytes": info.digest_bytes,
        "modes": modes.collect::<Value>(),
        "byte_mode": info.byte_mode,
        "leaf_mode": info.leaf_mode,
        "node_mode": info.node_mode,
        "notes": info.notes,
    })
}
