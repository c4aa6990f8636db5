//! Runs every JSON file of known answers through the public API, on every back end of this machine.
//!
//! The files lie in this folder, or in the one that `SEASTACK_VECTORS` names, taken from the root
//! of the workspace if relative. An unknown file or section fails the run, so none goes unchecked.
//!
//! A new section needs an arm in [`check`]; a new way to name files, one in [`hash_name`].

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::{env, fs};

use seastack::{Backend, Digest, Hash, Matrix, Tree, U256};
use serde_json::{Map, Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The members of a file that are not sections of cases.
const METADATA: [&str; 7] = ["instance", "source", "obtained", "field", "modulus", "t", "modes"];

#[test]
fn known_answers() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = env::var_os("SEASTACK_VECTORS").map_or_else(own_folder, |to| workspace.join(to));
    if let Err(error) = run_folder(&folder) {
        panic!("in {}:\n{error}", folder.display());
    }
}

fn own_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/vectors")
}

/// Fails with one line for each file that does.
fn run_folder(folder: &Path) -> Result {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    require(!paths.is_empty(), "there are no JSON files")?;
    let failure = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        run_file(path, &stem).err().map(|error| format!("{stem}: {error}"))
    };
    let failures: Vec<String> = paths.iter().filter_map(failure).collect();
    require(failures.is_empty(), &failures.join("\n"))
}

fn run_file(path: &Path, stem: &str) -> Result {
    let mut file: Map<String, Value> = serde_json::from_slice(&fs::read(path)?)?;
    let modulus = element(file.get("modulus").ok_or("there is no modulus")?)?;
    file.retain(|member, _| !METADATA.contains(&member.as_str()));
    require(!file.is_empty(), "there are no sections")?;
    for (section, cases) in &file {
        let cases = cases.as_array().filter(|cases| !cases.is_empty());
        for (index, case) in cases.ok_or(format!("{section} has no cases"))?.iter().enumerate() {
            let hash = Hash::named(&hash_name(stem, case))?;
            same(hash.info().field.map(|field| field.modulus), Some(modulus))?;
            for backend in Backend::available() {
                check(hash.with_backend(backend), section, case)
                    .map_err(|error| format!("{section}[{index}] on {backend}: {error}"))?;
            }
        }
    }
    Ok(())
}

/// The hash that a case of the file called `stem` is about.
fn hash_name(stem: &str, case: &Value) -> String {
    match stem.split('-').collect::<Vec<_>>()[..] {
        ["merkle", family, field, "plonky3"] => format!("{family}-{field}"),
        ["merkle", ref name @ ..] => name.join("-"),
        [family, field, _widths, ref origin @ ..] if case["t"].is_number() => {
            format!("{family}-{field}-t{}-{}", case["t"], origin.join("-"))
        }
        _ => stem.to_owned(),
    }
}

fn check(hash: Hash, section: &str, case: &Value) -> Result {
    let (input, output) = (|| elements(&case["input"]), &case["output"]);
    match section {
        "permutation" => same(hash.permute(&input()?)?, elements(output)?),
        "hash" | "hash_pad10" => check_mode(hash, section, &input()?, &digest(hash, output)?),
        "hash_ex" => {
            let state = [elements(&case["initial_state"])?, input()?].concat();
            let mut outputs = hash.hash_in_mode(section, &state)?.elements().unwrap_or_default();
            outputs.truncate(number(&case["n_outputs"])?);
            same(outputs, elements(output)?)
        }
        "compress" => {
            let (left, right) = (digest(hash, &case["left"])?, digest(hash, &case["right"])?);
            same(hash.compress(&left, &right)?, digest(hash, output)?)
        }
        "tree" => check_tree(hash, case),
        _ => Err("unknown section".into()),
    }
}

/// One input never reaches a vector kernel, so the mode of leaves also hashes a batch of copies.
fn check_mode(hash: Hash, mode: &str, input: &[U256], expected: &Digest) -> Result {
    same(&hash.hash_in_mode(mode, input)?, expected)?;
    let info = hash.info();
    let of_leaves = info.modes.iter().find(|mode| Some(mode.description) == info.leaf_mode);
    if of_leaves.is_some_and(|found| found.name == mode) && !input.is_empty() {
        let rows = input.repeat(32);
        let tree = Tree::commit_with_cap(hash, [Matrix::new(&rows, input.len())?], 5)?;
        tree.commitment().cap().iter().try_for_each(|leaf| same(leaf, expected))?;
    }
    Ok(())
}

fn check_tree(hash: Hash, case: &Value) -> Result {
    let digests = |value| list(value, |item| digest(hash, item));
    let data = list(&case["matrices"], |it| Ok((elements(&it["values"])?, number(&it["width"])?)))?;
    let matrices = data.iter().map(|(values, width)| Ok(Matrix::new(values, *width)?));
    let cap_height = number(&case["cap_height"])?;
    let tree = Tree::commit_with_cap(hash, matrices.collect::<Result<Vec<_>>>()?, cap_height)?;
    match cap_height {
        0 => same(tree.root(), &digest(hash, &case["root"])?)?,
        _ => same(tree.commitment().cap(), &digests(&case["cap"])?)?,
    }
    for opening in case["openings"].as_array().ok_or("there are no openings")? {
        let proof = tree.open(&[number(&opening["index"])?])?;
        same(proof.openings()[0].rows(), Some(&list(&opening["rows"], elements)?))?;
        same(proof.siblings(), &digests(&opening["siblings"])?)?;
        tree.commitment().verify(&proof)?;
    }
    Ok(())
}

fn require(condition: bool, otherwise: &str) -> Result {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

fn same<T: PartialEq + Debug>(found: T, expected: T) -> Result {
    require(found == expected, &format!("found {found:?}, expected {expected:?}"))
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    value.as_array().ok_or_else(|| format!("{value} is not a list"))?.iter().map(item).collect()
}

fn number(value: &Value) -> Result<usize> {
    Ok(serde_json::from_value(value.clone())?)
}

fn text(value: &Value) -> Result<&str> {
    Ok(value.as_str().ok_or_else(|| format!("{value} is not a string"))?)
}

fn element(value: &Value) -> Result<U256> {
    Ok(text(value)?.parse()?)
}

/// A list of elements, or one alone.
fn elements(value: &Value) -> Result<Vec<U256>> {
    if value.is_string() { Ok(vec![element(value)?]) } else { list(value, element) }
}

fn digest(hash: Hash, value: &Value) -> Result<Digest> {
    Ok(match hash.info().digest_elements {
        Some(_) => hash.digest_from_elements(&elements(value)?)?,
        None => hash.digest_from_le_bytes(&hex::decode(text(value)?.trim_start_matches("0x"))?)?,
    })
}

#[test]
fn nothing_passes_unchecked() -> Result {
    const KNOWN: &str = "poseidon2-goldilocks-t8-plonky3.json";
    let good: Value = serde_json::from_slice(&fs::read(own_folder().join(KNOWN))?)?;
    let with = |member: &str, value| {
        let mut file = good.clone();
        file[member] = value;
        file
    };
    for (name, file, complaint) in [
        ("notes.txt", good.clone(), "no JSON files"),
        ("unheard-of.json", good.clone(), "no hash is named"),
        (KNOWN, json!({"modulus": good["modulus"]}), "no sections"),
        (KNOWN, with("squeeze", good["hash"].clone()), "unknown section"),
        (KNOWN, with("hash", json!([])), "hash has no cases"),
        (KNOWN, with("hash", good["hash_pad10"].clone()), "hash[0] on portable: found"),
        (KNOWN, with("modulus", json!("0x7f000001")), "expected Some(2130706433)"),
    ] {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(name), file.to_string())?;
        let error = run_folder(folder.path()).expect_err(complaint).to_string();
        assert!(error.contains(complaint), "{error}");
    }
    Ok(())
}
