//! Writes the firmware's known answers into the current folder: the origins' own for each permutation, and
//! the reference's for edge values and modes.

use std::fs;

use anyhow::{Context, Result, ensure};
use seastack_reference::{BigUint, Model, Sampler, edge_values, model};
use serde_json::Value;

const VECTORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/seastack/tests/vectors");

/// The firmware's list. It has a line for each hash, with the hash's name and its modes' in quotes.
const LIST: &str = include_str!("../../../firmware/checks/src/lib.rs");

#[derive(Default)]
struct Tape(Vec<u8>);

impl Tape {
    fn push(&mut self, name: &str, mode: &str, input: &[u8], output: &[u8]) {
        for field in [name.as_bytes(), mode.as_bytes(), input, output] {
            self.0.extend((field.len() as u32).to_le_bytes().iter().chain(field));
        }
    }
}

fn main() -> Result<()> {
    let (mut tape, mut sampler) = (Tape::default(), Sampler::new(10));
    for line in LIST.lines().filter(|line| line.starts_with("    \"")) {
        let mut quoted = line.split('"').skip(1).step_by(2);
        let name = quoted.next().context("a line starts with a name")?;
        let hash = model(name).with_context(|| format!("the reference lacks {name}"))?;
        let (p, width) = hash.modulus().zip(hash.width()).context("it is a permutation")?;
        let encode = |elements: &[BigUint]| encode(elements, p);
        for [input, output] in published(name, width)? {
            tape.push(name, "permutation", &encode(&input), &encode(&output));
        }
        let edges = edge_values(p).into_iter().map(|edge| vec![edge; width]);
        for input in edges.chain((0..8).map(|_| sampler.elements(p, width))) {
            tape.push(name, "permutation", &encode(&input), &encode(&hash.permute(&input)));
        }
        for mode in ["sponge", "feed_forward"].into_iter().chain(quoted) {
            for input in inputs(&hash, mode, p, width, &mut sampler) {
                tape.push(name, mode, &encode(&input), &hash.hash(mode, &input));
            }
        }
    }
    let blake3 = model("blake3").context("the reference lacks BLAKE3")?;
    for length in [0, 1, 64, 65, 1024, 1025, 4097] {
        for input in [vec![0; length], vec![0xff; length], sampler.bytes(length)] {
            tape.push("blake3", "permutation", &input, &blake3.hash_bytes(&input));
        }
    }
    Ok(fs::write("answers.tape", tape.0)?)
}

fn encode(elements: &[BigUint], p: &BigUint) -> Vec<u8> {
    let size = (p.bits() as usize).div_ceil(8).next_power_of_two();
    let padded = |element: &BigUint| element.to_bytes_le().into_iter().chain([0; 32]).take(size);
    elements.iter().flat_map(padded).collect()
}

/// Four inputs of each length, up to a block beyond the state, that the mode takes.
fn inputs(
    hash: &Model,
    mode: &str,
    p: &BigUint,
    width: usize,
    sampler: &mut Sampler,
) -> Vec<Vec<BigUint>> {
    let mut lengths = vec![1, 2, 8, width - 1, width, width + 1, 16];
    lengths.retain(|&length| {
        length <= width + 1 && hash.try_hash(mode, &vec![BigUint::ZERO; length]).is_some()
    });
    lengths.sort_unstable();
    lengths.dedup();
    let four = |length| {
        [
            vec![BigUint::ZERO; length],
            vec![p - 1u8; length],
            sampler.elements(p, length),
            sampler.elements(p, length),
        ]
    };
    lengths.into_iter().flat_map(four).collect()
}

/// A file is named for its hash, or for a range of widths such as `t2to9`.
fn published(name: &str, width: usize) -> Result<Vec<[Vec<BigUint>; 2]>> {
    let (start, end) = name.split_once(&format!("-t{width}-")).context("a name has its width")?;
    let mut cases = Vec::new();
    for entry in fs::read_dir(VECTORS)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if file.starts_with(&format!("{start}-t")) && file.ends_with(&format!("-{end}.json")) {
            let file: Value = serde_json::from_slice(&fs::read(&path)?)?;
            let all = file["permutation"].as_array().into_iter().flatten();
            let all = all
                .filter_map(|case| Some([elements(&case["input"])?, elements(&case["output"])?]));
            cases.extend(all.filter(|[input, _]| input.len() == width));
        }
    }
    ensure!(!cases.is_empty(), "{name} has no published answers");
    Ok(cases)
}

fn elements(list: &Value) -> Option<Vec<BigUint>> {
    let element =
        |text: &Value| BigUint::parse_bytes(text.as_str()?.strip_prefix("0x")?.as_bytes(), 16);
    list.as_array()?.iter().map(element).collect()
}
