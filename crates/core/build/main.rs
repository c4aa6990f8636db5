//! Runs the crate's own generator, and writes each table that `permutation::instances` includes.

#![allow(clippy::needless_range_loop, reason = "as in the library")]

extern crate alloc;

#[allow(
    dead_code,
    unused_imports,
    unused_macros,
    unexpected_cfgs,
    reason = "the library uses the rest"
)]
#[path = "../src"]
mod library {
    pub mod field;
    pub mod generate;
    pub mod grain;
    pub mod published;
    pub mod uint;

    pub mod blake3 {
        pub mod compress;
    }

    pub mod keccak {
        pub mod permutation;
    }

    pub mod lanes {
        pub mod integer;
        pub mod vector;
    }
}

mod table;

use library::*;

use crate::field::{BabyBear, Bls12381, Bn254, Goldilocks, KoalaBear, Mersenne31, Stark252};

/// The source is the one list of instances: each names its table in a string.
const INSTANCES: &str = include_str!("../src/permutation/instances.rs");

fn main() {
    println!("cargo::rerun-if-changed=build");
    // Operating systems and firmware are built without SSE, and have not saved the vector registers.
    println!("cargo::rustc-check-cfg=cfg(x86_vectors)");
    let target = |name| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if target("ARCH") == "x86_64" && target("FEATURE").split(',').any(|feature| feature == "sse2") {
        println!("cargo::rustc-cfg=x86_vectors");
    }
    // Microcontrollers and their like. WebAssembly has 32-bit addresses, but 64-bit arithmetic.
    println!("cargo::rustc-check-cfg=cfg(narrow_cpu)");
    if target("POINTER_WIDTH") == "32" && target("ARCH") != "wasm32" {
        println!("cargo::rustc-cfg=narrow_cpu");
    }
    println!("cargo::rustc-check-cfg=cfg(has_umaal)");
    if target("ARCH") == "arm" && has_umaal() {
        println!("cargo::rustc-cfg=has_umaal");
    }
    for name in INSTANCES.lines().filter_map(|line| line.split_once("\" => ")?.0.rsplit('"').next())
    {
        match name.split('-').nth(1) {
            Some("koalabear") => table::write::<KoalaBear>(name),
            Some("babybear") => table::write::<BabyBear>(name),
            Some("mersenne31") => table::write::<Mersenne31>(name),
            Some("goldilocks") => table::write::<Goldilocks>(name),
            Some("bn254") => table::write::<Bn254>(name),
            Some("bls12381") => table::write::<Bls12381>(name),
            Some("stark252") => table::write::<Stark252>(name),
            _ => panic!("{name} names no field"),
        }
    }
}

/// Stable Rust does not tell of Arm's DSP extension. Armv8-M has it only if the flags say so.
fn has_umaal() -> bool {
    let [target, flags] =
        ["TARGET", "CARGO_ENCODED_RUSTFLAGS"].map(|it| std::env::var(it).unwrap_or_default());
    let always = ["thumbv7em-", "thumbv7neon-", "armv7"].iter().any(|it| target.starts_with(it));
    let values = |option: &'static str| {
        let settings = flags.split('\x1f').filter_map(move |flag| flag.split_once(option));
        settings.flat_map(|(_, values)| values.split(','))
    };
    let cpus = ["cortex-m33", "cortex-m35p", "cortex-m55", "cortex-m85"];
    let by_cpu = values("target-cpu=").next_back().is_some_and(|cpu| cpus.contains(&cpu));
    let by_feature = values("target-feature=").rfind(|it| matches!(*it, "+dsp" | "-dsp"));
    by_feature.map_or(always || by_cpu, |feature| feature == "+dsp")
}
