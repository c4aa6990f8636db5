//! `permute`, `hash` and `compress`: each prints one line.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use seastack::{Digest, U256};

use crate::args::{HashChoice, Machine};
use crate::files;
use crate::progress::Progress;

#[derive(Args)]
struct Notation {
    /// Print elements in hex
    #[arg(long)]
    hex: bool,
}

impl Notation {
    fn write(&self, out: &mut dyn Write, digest: &Digest) -> Result<()> {
        Ok(if self.hex { writeln!(out, "{digest:x}") } else { writeln!(out, "{digest}") }?)
    }
}

/// Apply a permutation to one state
#[derive(Args)]
#[command(after_help = "Example:\n  seastack permute --hash circom 0 1 2")]
pub struct Permute {
    #[command(flatten)]
    choice: HashChoice,

    /// The state, in decimal or 0x hex
    #[arg(value_name = "X", allow_negative_numbers = true)]
    state: Vec<U256>,

    #[command(flatten)]
    notation: Notation,
}

impl Permute {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let hash = self.choice.hash;
        let width = 2 + 2 * hash.info().field.map_or(0, |field| field.element_bytes);
        let show = |value: &U256| {
            if self.notation.hex { format!("{value:#0width$x}") } else { value.to_string() }
        };
        Ok(writeln!(
            out,
            "{}",
            hash.permute(&self.state)?.iter().map(show).collect::<Vec<_>>().join(" ")
        )?)
    }
}

/// Hash field elements, a text or a file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  seastack hash --hash circom 1 2\n  seastack hash --hash blake3 --text hello"
)]
pub struct Hash {
    #[command(flatten)]
    choice: HashChoice,

    /// A mode from `seastack info` [default: the first]
    #[arg(long, value_name = "M", conflicts_with_all = ["text", "file"])]
    mode: Option<String>,

    /// Field elements, in decimal or 0x hex
    #[arg(value_name = "X", allow_negative_numbers = true, conflicts_with_all = ["text", "file"])]
    inputs: Vec<U256>,

    /// Hash the UTF-8 bytes of S
    #[arg(long, value_name = "S", allow_hyphen_values = true, conflicts_with = "file")]
    text: Option<String>,

    /// Hash the bytes of F; - is standard input
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,

    #[command(flatten)]
    notation: Notation,

    #[command(flatten)]
    machine: Machine,
}

impl Hash {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let hash = self.machine.prepare(self.choice.hash)?;
        let digest = match (self.text, self.file, self.mode) {
            (Some(text), ..) => hash.hash_bytes(text.as_bytes())?,
            (_, Some(path), _) => {
                let (input, length) = files::open(&path)?;
                let input = Watched(input, Progress::new("hashing", length));
                hash.hash_reader(input).with_context(|| files::name(&path))?
            }
            (.., Some(mode)) => hash.hash_in_mode(&mode, &self.inputs)?,
            (None, None, None) => hash.hash(&self.inputs)?,
        };
        self.notation.write(out, &digest)
    }
}

struct Watched(Box<dyn Read>, Progress);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.advance(count as u64))
    }
}

/// Join two digests as a node of a tree does
#[derive(Args)]
#[command(
    after_help = "Example:\n  seastack compress --hash poseidon2-goldilocks-t8-plonky3 1 2 3 4 5 6 7 8"
)]
pub struct Compress {
    #[command(flatten)]
    choice: HashChoice,

    /// The left digest's elements, then the right's; or two 0x strings of bytes
    #[arg(value_name = "X", allow_negative_numbers = true)]
    digests: Vec<String>,

    #[command(flatten)]
    notation: Notation,
}

impl Compress {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (hash, found) = (self.choice.hash, self.digests.len());
        let words = hash.info().digest_elements.unwrap_or(1);
        ensure!(
            found == 2 * words,
            "{hash} compresses two digests, which take {} arguments, not {found}",
            2 * words
        );
        let (left, right) = self.digests.split_at(words);
        let left = parse_digest(hash, left).context("the left digest")?;
        let right = parse_digest(hash, right).context("the right digest")?;
        self.notation.write(out, &hash.compress(&left, &right)?)
    }
}

fn parse_digest(hash: seastack::Hash, words: &[String]) -> Result<Digest> {
    if hash.info().digest_elements.is_none() {
        let digits = words[0].strip_prefix("0x").or(words[0].strip_prefix("0X"));
        let bytes = digits.and_then(|digits| hex::decode(digits).ok());
        return Ok(hash
            .digest_from_le_bytes(&bytes.context("write 0x and two hex digits for each byte")?)?);
    }
    let parse = |word: &String| word.parse().with_context(|| format!("{word:?} is not an element"));
    Ok(hash.digest_from_elements(&words.iter().map(parse).collect::<Result<Vec<U256>>>()?)?)
}
