//! Writes tables as Rust expressions.

use std::path::PathBuf;
use std::{env, fs};

use crate::field::{Field, Representation};
use crate::permutation::generate::Instance;

/// Writes `OUT_DIR/name.rs`: a `PermutationInfo`, a slice of slices of `Element`, and the same of `Prepared`.
pub fn write<F: Field>(name: &str, instance: Instance<F>) {
    let prepared = if crate::target::has_x86_vectors() { instance.prepared() } else { Vec::new() };
    let prepared: String = prepared.iter().map(|list| format!("&{list:?},\n")).collect();
    let Instance { info, table, x86_lists, .. } = instance;
    let r = (F::ONE + F::ONE).pow((8 * F::BYTES as u64).into());
    let literal = |&entry: &F| match F::REPRESENTATION {
        Representation::Montgomery256 => format!("{:?}", (entry * r).to_uint().to_limbs()),
        Representation::Montgomery31 => (entry * r).to_string(),
        Representation::Mersenne31 | Representation::Goldilocks => entry.to_string(),
    };
    let part = |part: &Vec<F>| {
        let entries = part.iter().map(|it| format!("Element::from_stored({}),\n", literal(it)));
        format!("&[{}],\n", entries.collect::<String>())
    };
    let x86_parts = x86_lists.iter().map(|list| format!("#[cfg(adx)] {}", part(list)));
    let parts: String = table.iter().map(part).chain(x86_parts).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(format!("{name}.rs")), format!("({info:?}, &[{parts}], &[{prepared}])"))
        .expect("OUT_DIR is writable");
}
