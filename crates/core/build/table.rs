//! Writes tables as Rust expressions.

use std::path::PathBuf;
use std::{env, fs};

use crate::field::fp256::Prime256;
use crate::field::monty31::Prime31;
use crate::field::{Field, Fp256, Goldilocks, Mersenne31, Monty31};

/// A field whose elements can be written as constants.
pub trait Literal: Field {
    /// The argument of `from_stored` that gives this element.
    fn literal(self) -> String;
}

impl<P: Prime31> Literal for Monty31<P> {
    fn literal(self) -> String {
        self.0.to_string()
    }
}

impl Literal for Mersenne31 {
    fn literal(self) -> String {
        self.0.to_string()
    }
}

impl Literal for Goldilocks {
    fn literal(self) -> String {
        self.0.to_string()
    }
}

impl<P: Prime256> Literal for Fp256<P> {
    fn literal(self) -> String {
        format!("{:?}", self.0)
    }
}

/// Writes `OUT_DIR/name.rs`.
pub fn write<F: Literal>(name: &str, table: &[F]) {
    let entries: Vec<String> =
        table.iter().map(|entry| format!("Element::from_stored({})", entry.literal())).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(format!("{name}.rs")), format!("[{}]", entries.join(",\n")))
        .expect("OUT_DIR is writable");
}
