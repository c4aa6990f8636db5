//! Inputs, in memory and in files.

use std::path::Path;

use anyhow::{Context, Result};
use bench_harness::{WideCase, values};
use seastack::{Hash, U256};

/// The elements of each matrix, with its height and width. They live as long as the process.
pub fn matrices<T>(
    case: &WideCase,
    convert: fn(u64) -> T,
) -> Result<Vec<(&'static [T], usize, usize)>> {
    let field = Hash::named(&case.hash)?.info().field.context("the hash has no field")?;
    let modulus = field.modulus.to_u64().unwrap_or(u64::MAX);
    let elements = |count| &*Vec::from_iter(values(count, modulus).map(convert)).leak();
    Ok(case
        .matrices
        .iter()
        .map(|&(height, width)| (elements(height * width), height, width))
        .collect())
}

/// Values that are nodes for every hash: each 32-bit word has 29 bits.
pub fn leaves(count: usize) -> Vec<U256> {
    let limbs: Vec<_> = values(4 * count, u64::MAX).map(|it| it & 0x1fff_ffff_1fff_ffff).collect();
    limbs.as_chunks().0.iter().copied().map(U256::from_limbs).collect()
}

/// Writes each matrix into `folder`, and returns the paths. A `.npy` file has NumPy's default type.
pub fn write_matrices(case: &WideCase, folder: &Path, extension: &str) -> Result<Vec<String>> {
    let write = |(number, (values, height, width)): (usize, (&[u64], usize, usize))| {
        let bytes: Vec<u8> = match extension {
            ".bin" => values.iter().flat_map(|&it| (it as u32).to_le_bytes()).collect(),
            ".npy" => {
                let header = format!(
                    "{{'descr': '<i8', 'fortran_order': False, 'shape': ({height}, {width}), }}"
                );
                let header =
                    [&b"\x93NUMPY\x01\x00\x76\x00"[..], format!("{header:117}\n").as_bytes()]
                        .concat();
                header.into_iter().chain(values.iter().flat_map(|it| it.to_le_bytes())).collect()
            }
            _ => text(values.chunks(width).map(|row| row.iter().map(u64::to_string))).into(),
        };
        let path = folder.join(format!("{number}{extension}"));
        std::fs::write(&path, bytes)?;
        Ok(path.display().to_string())
    };
    matrices(case, |it| it)?.into_iter().enumerate().map(write).collect()
}

/// Rows as lines of comma-separated values.
pub fn text(rows: impl Iterator<Item = impl Iterator<Item = String>>) -> String {
    rows.map(|row| Vec::from_iter(row).join(",") + "\n").collect()
}
