//! Gives the linker the board's map of memory.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let is_arm = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|it| it == "arm");
    let map = if is_arm { include_str!("mps2-an505.x") } else { include_str!("virt.x") };
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rustc-link-search={}", folder.display());
    fs::write(folder.join("memory.x"), map)
}
