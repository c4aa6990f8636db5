//! What the targets share.

mod allocator;

use std::path::Path;

pub use allocator::{limit_allocations, limit_allocations_to};

/// A stored sample of one of the crates.
#[macro_export]
macro_rules! stored {
    ($package:literal, $name:literal) => {
        &include_bytes!(concat!("../../crates/", $package, "/tests/stored/", $name))[..]
    };
}

/// Two files in one input: a line of JSON, and the rest.
pub fn two_files(input: &[u8]) -> (&[u8], &[u8]) {
    input.split_at(input.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1))
}

/// For readers that take a path.
pub fn with_file<T>(suffix: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}
