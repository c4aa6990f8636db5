//! The features that are timed, with their inputs and interfaces.

use bench_harness::{WideCase, values};

use super::floor::{self, Function};
use super::floor::{
    BLAKE3, BLAKE3_31, CIRCOM, CODEX, GOLDILOCKS, KECCAK_31, KOALABEAR, SHA3, SHA256,
};
use crate::sides::Interface;

const ROWS: [usize; 2] = [301, 100_003];
const WIDE_ROWS: [usize; 2] = [301, 20_011];
const BYTES: [usize; 2] = [3_001, 20_000_003];
const STREAM: [usize; 2] = [3_001, 300_007];
const LEAVES: [usize; 2] = [301, 10_007];
const CALLS: [usize; 2] = [11, 1_009];

/// A feature, its hash, its input, a small and a large size, and the initials of its interfaces.
#[rustfmt::skip]
const TABLE: &[(&str, Function, &str, [usize; 2], &str)] = &[
    ("commit",         KOALABEAR,  "x 37",     ROWS,         "RTP"),
    ("commit",         KOALABEAR,  "x 3",      ROWS,         "RTP"),
    ("commit",         KOALABEAR,  "mixed",    ROWS,         "RTP"),
    ("commit",         GOLDILOCKS, "x 37",     WIDE_ROWS,    "RT"),
    ("commit",         BLAKE3_31,  "mixed",    ROWS,         "RT"),
    ("commit",         KECCAK_31,  "x 37",     ROWS,         "R"),
    ("commit int64",   KOALABEAR,  "x 37",     ROWS,         "RP"),
    ("commit columns", KOALABEAR,  "x 37",     ROWS,         "RP"),
    ("commit .bin",    KOALABEAR,  "mixed",    ROWS,         "RC"),
    ("commit .npy",    KOALABEAR,  "x 37",     ROWS,         "RC"),
    ("commit .csv",    KOALABEAR,  "x 37",     ROWS,         "RC"),
    ("commit bytes",   KOALABEAR,  "",         BYTES,        "RCP"),
    ("commit bytes",   BLAKE3,     "",         BYTES,        "RCP"),
    ("commit bytes",   SHA256,     "",         BYTES,        "RCP"),
    ("open",           KOALABEAR,  "mixed",    ROWS,         "RTP"),
    ("open saved",     KOALABEAR,  "mixed",    ROWS,         "RC"),
    ("verify",         KOALABEAR,  "mixed",    ROWS,         "RTP"),
    ("verify",         BLAKE3_31,  "mixed",    ROWS,         "RT"),
    ("verify JSON",    KOALABEAR,  "mixed",    ROWS,         "RCPJ"),
    ("verify each",    KOALABEAR,  "mixed",    WIDE_ROWS,    "RTP"),
    ("hash each",      KOALABEAR,  "x 13",     CALLS,        "RPJ"),
    ("hash each",      CIRCOM,     "x 2",      CALLS,        "RPJ"),
    ("hash rows",      KOALABEAR,  "x 13",     WIDE_ROWS,    "RPJ"),
    ("hash rows",      CIRCOM,     "x 2",      LEAVES,       "RPJ"),
    ("hash rows mmo",  KOALABEAR,  "x 37",     WIDE_ROWS,    "R"),
    ("permute many",   KOALABEAR,  "x 16",     WIDE_ROWS,    "RP"),
    ("sponge",         KOALABEAR,  "x 13",     CALLS,        "RP"),
    ("hash bytes",     KOALABEAR,  "",         STREAM,       "RCPJ"),
    ("hash bytes",     BLAKE3,     "",         BYTES,        "RCP"),
    ("hash bytes",     SHA3,       "",         STREAM,       "RCP"),
    ("hash bytes",     SHA256,     "",         BYTES,        "RCP"),
    ("challenges",     KOALABEAR,  "",         CALLS,        "RT"),
    ("challenges",     BLAKE3_31,  "",         CALLS,        "RT"),
    ("grind",          KOALABEAR,  "",         [5, 13],      "RT"),
    ("grind",          BLAKE3_31,  "",         [5, 13],      "RT"),
    ("build",          CIRCOM,     "lean-imt", LEAVES,       "RCPJ"),
    ("build",          CIRCOM,     "imt",      LEAVES,       "RCPJ"),
    ("build",          CIRCOM,     "smt",      LEAVES,       "RCPJ"),
    ("build",          CODEX,      "codex",    LEAVES,       "RCPJ"),
    ("build",          KOALABEAR,  "lean-imt", ROWS,         "RCP"),
    ("build",          SHA256,     "lean-imt", ROWS,         "RP"),
    ("build",          SHA256,     "smt",      ROWS,         "R"),
    ("update",         CIRCOM,     "lean-imt", LEAVES,       "RPJ"),
    ("update",         CIRCOM,     "imt",      LEAVES,       "RPJ"),
    ("update",         CIRCOM,     "smt",      LEAVES,       "RPJ"),
    ("update",         KOALABEAR,  "lean-imt", LEAVES,       "R"),
    ("prove, verify",  CIRCOM,     "lean-imt", LEAVES,       "RPJ"),
    ("prove, verify",  CIRCOM,     "imt",      LEAVES,       "RPJ"),
    ("prove, verify",  CIRCOM,     "smt",      LEAVES,       "RPJ"),
    ("prove, verify",  CODEX,      "codex",    LEAVES,       "RPJ"),
    ("prove, verify",  KOALABEAR,  "lean-imt", LEAVES,       "R"),
    ("prove saved",    CIRCOM,     "lean-imt", LEAVES,       "C"),
    ("identify",       CIRCOM,     "",         [3, 29],      "RCP"),
    ("XMSS keygen",    floor::XMSS, "",        [37, 1_009],  "RC"),
    ("XMSS sign",      floor::XMSS, "",        [37, 1_009],  "RC"),
    ("XMSS verify",    floor::XMSS, "",        [37, 1_009],  "RC"),
];

pub fn all(threads: usize) -> Vec<(WideCase, Interface)> {
    let mut all = Vec::new();
    for &(feature, function, input, sizes, initials) in TABLE {
        for size in sizes {
            let mut case = WideCase {
                feature: feature.into(),
                hash: function.name.into(),
                input: input.into(),
                size,
                matrices: matrices(input, size),
                indices: indices(feature, size),
                floor: Vec::new(),
                threads,
            };
            case.floor = floor::of(&case, function);
            let has = |interface: &Interface| initials.contains(&format!("{interface:?}")[..1]);
            all.extend(Interface::ALL.into_iter().filter(has).map(|it| (case.clone(), it)));
        }
    }
    all
}

fn matrices(input: &str, height: usize) -> Vec<(usize, usize)> {
    if input == "mixed" {
        return vec![(height, 13), (height, 6), (height.div_ceil(2), 21), (height.div_ceil(8), 5)];
    }
    let width = input.strip_prefix("x ").and_then(|width| width.parse().ok());
    width.map(|width| (height, width)).into_iter().collect()
}

/// Scattered and distinct: up to a thousand for one call, or up to 40 for a call each.
fn indices(feature: &str, size: usize) -> Vec<usize> {
    let most =
        if matches!(feature, "open" | "open saved" | "verify" | "verify JSON") { 1000 } else { 40 };
    let mut indices: Vec<_> =
        values(most.min(size / 8), size as u64).map(|it| it as usize).collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}
