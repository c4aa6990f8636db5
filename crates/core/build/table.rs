//! Writes tables as Rust expressions.

use std::path::PathBuf;
use std::{env, fs};

use crate::field::fp256::{Prime256, limbs};
use crate::field::monty31::Prime31;
use crate::field::{Field, Fp256, Goldilocks, Mersenne31, Monty31};
use crate::permutation::generate::Instance;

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
        format!("{:?}", limbs::to_longs(self.0))
    }
}

/// Writes `OUT_DIR/name.rs`: a `PermutationInfo`, and a slice of slices of `Element`.
pub fn write<F: Literal>(name: &str, Instance { info, table, x86_lists, .. }: Instance<F>) {
    let part = |part: &Vec<F>| {
        let entries =
            part.iter().map(|entry| format!("Element::from_stored({}),\n", entry.literal()));
        format!("&[{}],\n", entries.collect::<String>())
    };
    let x86_parts = x86_lists.iter().map(|list| format!("#[cfg(adx)] {}", part(list)));
    let parts: String = table.iter().map(part).chain(x86_parts).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(format!("{name}.rs")), format!("({info:?}, &[{parts}])"))
        .expect("OUT_DIR is writable");
}
