//! Tells the source which line of Plonky3 it is built for. Each crate in `lines` shares both.

use std::env;

/// Oldest first. SP1's fork is numbered 0.4, but left Plonky3 well before that.
const LINES: [&str; 7] = ["succinct", "0.4", "0.5", "0.6", "0.7", "0.8", "0.9"];

fn main() {
    let package = env::var("CARGO_PKG_NAME").expect("Cargo sets it");
    let line = package.strip_prefix("seastack-plonky3-").unwrap_or("0.8").replace('-', ".");
    let index = LINES.iter().position(|&it| it == line).expect("the package is named for a line");
    println!("cargo::rerun-if-env-changed=CARGO_PKG_NAME");
    println!("cargo::rustc-check-cfg=cfg(line, since, values(any()))");
    println!("cargo::rustc-cfg=line={line:?}");
    for earlier in &LINES[..=index] {
        println!("cargo::rustc-cfg=since={earlier:?}");
    }
}
