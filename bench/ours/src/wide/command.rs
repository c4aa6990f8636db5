//! Each feature through the `seastack` command, in a temporary folder.

use std::fmt::Display;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail, ensure};
use bench_harness::{Job, WideCase, bytes, job};
use seastack::Hash;
use seastack::membership::NodeHash;

use super::data;

const PROGRAM: &str = "target/command/release/seastack";
const MESSAGE: &str = "--message 1,1,1,1,1,1,1,1";

/// The time of a process that does nothing, which counts towards the floor.
pub fn start() -> Result<Job> {
    repeat(tempfile::tempdir()?, "--version".into(), &[])
}

pub fn prepare(case: &WideCase) -> Result<Job> {
    let WideCase { feature, hash, input, size, .. } = case;
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    let matrices = |extension| {
        let widths = joined(case.matrices.iter().map(|matrix| matrix.1), ",");
        let widths = if extension == ".bin" { format!("--width {widths}") } else { String::new() };
        let paths = data::write_matrices(case, folder, extension)?;
        anyhow::Ok(format!("{widths} --matrix {}", joined(paths, " ")))
    };
    let keygen = format!("xmss keygen --slots {size} --out secret --public-key public");
    let sign = format!("xmss sign --key secret --slot 7 {MESSAGE}");
    let line = match feature.as_str() {
        "commit bytes" | "hash bytes" => {
            std::fs::write(folder.join("bytes"), bytes(*size))?;
            let mode =
                if Hash::named(hash)?.info().permutation.is_some() { "--mode sponge" } else { "" };
            match feature.as_str() {
                "commit bytes" => format!("commit --hash {hash} bytes"),
                _ => format!("hash --hash {hash} {mode} --file bytes"),
            }
        }
        "open saved" | "verify JSON" => {
            let (matrices, indices) = (matrices(".bin")?, joined(&case.indices, " "));
            let open = format!("open --tree tree --index {indices} {matrices}");
            let commitment =
                run(folder, &format!("commit --hash {hash} --tree tree --json {matrices}"))?;
            std::fs::write(folder.join("commitment"), commitment)?;
            std::fs::write(folder.join("proof"), run(folder, &open)?)?;
            if feature == "open saved" {
                open
            } else {
                "verify proof --commitment commitment".into()
            }
        }
        "build" | "prove saved" => {
            let (node_hash, copies) =
                (NodeHash::named(hash, None)?, if input == "smt" { 2 } else { 1 });
            let row = |leaf| {
                std::iter::repeat_n(node_hash.digest(leaf).to_string().replace(' ', ","), copies)
            };
            std::fs::write(
                folder.join("leaves"),
                data::text(data::leaves(*size).into_iter().map(row)),
            )?;
            let build = format!("tree root --kind {input} --hash {hash} leaves");
            run(folder, &format!("{build} --tree tree"))?;
            if feature == "build" { build } else { "tree prove --tree tree --index 7".into() }
        }
        "identify" => {
            let inputs: Vec<_> = (1..=*size as u64).collect();
            let digest = Hash::named(hash)?.hash_in_mode("sponge", &inputs)?;
            format!("identify --digest {digest} {}", joined(inputs, " "))
        }
        "XMSS keygen" => return repeat(temporary, keygen, &["secret", "public"]),
        "XMSS sign" | "XMSS verify" => {
            run(folder, &keygen)?;
            std::fs::write(folder.join("signature"), run(folder, &sign)?)?;
            let verify = format!("xmss verify signature --public-key public --slot 7 {MESSAGE}");
            if feature == "XMSS sign" { sign } else { verify }
        }
        _ => match feature.strip_prefix("commit ") {
            Some(extension) => format!("commit --hash {hash} {}", matrices(extension)?),
            None => bail!("no feature is named {feature}"),
        },
    };
    repeat(temporary, line, &[])
}

/// `outputs` are files that the command would not replace.
fn repeat(folder: tempfile::TempDir, line: String, outputs: &'static [&str]) -> Result<Job> {
    let work = move || {
        outputs.iter().for_each(|name| _ = std::fs::remove_file(folder.path().join(name)));
        run(folder.path(), &line).expect("the command must succeed")
    };
    Ok(job(work, |_| Vec::new()))
}

fn run(folder: &Path, line: &str) -> Result<Vec<u8>> {
    let mut command = Command::new(std::path::absolute(PROGRAM)?);
    let output =
        command.args(line.split_whitespace()).current_dir(folder).stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
