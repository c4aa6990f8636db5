//! Lists the core's permutations from their definitions, so that a new one cannot go unchecked.

use std::path::Path;
use std::{env, fs};

const INSTANCES: &str = "../../crates/core/src/permutation/instances.rs";

fn main() {
    println!("cargo::rerun-if-changed={INSTANCES}");
    let source = fs::read_to_string(INSTANCES).expect(INSTANCES);
    let is_constant = |name: &&str| {
        name.contains('_') && name.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'))
    };
    let names = source.lines().filter_map(|line| line.split_once(':')?.0.split(' ').next_back());
    let names: Vec<_> = names.filter(is_constant).collect();
    let list = format!("each!({})", names.join(" "));
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("permutations.rs"), list).unwrap();
}
