//! What to measure.

use crate::workload;
use anyhow::{Result, ensure};
use seastack::{Backend, CHUNK_BYTES, Hash};

use crate::circuit::usual_calls;
use crate::compare::pairs_in_run;
use crate::run::{MAX_LOG_LEAVES, MAX_SUBJECTS, Work};

/// For each common field, the hashes that provers use over it and the quickest hash of bytes.
const USUAL_HASHES: &[&str] = &[
    "poseidon2-koalabear-t16-plonky3",
    "poseidon2-koalabear-t24-plonky3",
    "poseidon-koalabear-t16-plonky3",
    "blake3-koalabear",
    "keccak256-koalabear",
    "poseidon2-babybear-t16-plonky3",
    "poseidon2-babybear-t24-plonky3",
    "blake3-babybear",
    "poseidon2-mersenne31-t16-plonky3",
    "monolith-mersenne31-t16-plonky3",
    "blake3-mersenne31",
    "poseidon2-goldilocks-t12-plonky3",
    "poseidon-goldilocks-t12-plonky2",
    "monolith-goldilocks-t12-plonky3",
    "blake3-goldilocks",
    "poseidon-bn254-t3-circom",
    "poseidon2-bn254-t4-barretenberg",
];

/// One of each design that has a table, over each field, and the hashes that are proved over bits.
const CIRCUIT_HASHES: &[&str] = &[
    "poseidon2-koalabear-t16-plonky3",
    "poseidon-koalabear-t16-plonky3",
    "blake3-koalabear",
    "poseidon2-goldilocks-t12-plonky3",
    "poseidon-goldilocks-t12-plonky2",
    "monolith-goldilocks-t12-plonky3",
    "tip5-goldilocks-t16-twentyfirst",
    "blake3-goldilocks",
    "keccak256-goldilocks",
    "blake3",
    "sha256",
    "keccak256",
];

const USUAL_LOG_LEAVES: &[u32] = &[14, 16, 18];

/// Poseidon and Poseidon2, each at widths 16 and 24.
const LEAF_HASHES: &[&str] = &[
    LEANMULTISIG,
    "poseidon-koalabear-t24-plonky3",
    "poseidon2-koalabear-t16-plonky3",
    "poseidon2-koalabear-t24-plonky3",
];

const LEANMULTISIG: &str = "poseidon-koalabear-t16-leanmultisig";
const LEAF_WIDTHS: [usize; 4] = [16, 48, 128, 480];
const MMO_RATE: usize = 12;

const MAX_COMMITTED_BYTES: u64 = 4 << 30;

/// The hashes, back ends and work of a run.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What to time.
    pub study: Study,
    /// If there are none, the study chooses.
    pub hashes: Vec<Hash>,
    /// Each hash runs on each of these.
    pub backends: Vec<Backend>,
    /// How many sets of data to use.
    pub seeds: u16,
    /// How many samples to take with each.
    pub repeats: u16,
}

/// What to time.
#[derive(Clone, Debug)]
pub enum Study {
    /// Chains, batches and whole commitments.
    Overview {
        /// The base-2 logarithms of the trees' sizes. If there are none, the usual ones.
        log_leaves: Vec<u32>,
        /// The length of a matrix's rows.
        row_bytes: usize,
    },
    /// The overview, and a proof of a chain of each hash.
    Circuits {
        /// As in the overview.
        log_leaves: Vec<u32>,
        /// As in the overview.
        row_bytes: usize,
        /// The chain's length, if not the usual one for the size of the hash's table.
        calls: Option<u64>,
    },
    /// Each phase of a permutation, and the whole.
    Phases,
    /// The three ways to hash a wide leaf, with hashes of its own.
    Leaves,
}

impl Plan {
    /// Refuses, before any time is spent, a plan whose run could not be compared within itself.
    pub fn check_comparable(&self) -> Result<()> {
        let subjects = self.subjects()?;
        let names = subjects.iter().map(|(hash, _)| (hash.name(), hash.backend().name()));
        pairs_in_run(&names.collect::<Vec<_>>()).map(drop)
    }

    /// Each hash on each back end, with its work.
    pub(crate) fn subjects(&self) -> Result<Vec<(Hash, Vec<Work>)>> {
        let mut subjects = Vec::new();
        for hash in self.chosen_hashes()? {
            let works = self.works(hash)?;
            subjects.extend(self.backends.iter().map(|&on| (hash.with_backend(on), works.clone())));
        }
        ensure!(
            (1..=MAX_SUBJECTS).contains(&subjects.len()),
            "a run takes 1 to {MAX_SUBJECTS} pairs of a hash and a back end"
        );
        Ok(subjects)
    }

    fn chosen_hashes(&self) -> Result<Vec<Hash>> {
        let named = |names: &[&str]| -> Result<Vec<Hash>> {
            names.iter().map(|name| Ok(Hash::named(name)?)).collect()
        };
        match self.study {
            Study::Leaves => named(LEAF_HASHES),
            _ if !self.hashes.is_empty() => Ok(self.hashes.clone()),
            Study::Overview { .. } => named(USUAL_HASHES),
            Study::Circuits { .. } => named(CIRCUIT_HASHES),
            Study::Phases => {
                let usual = named(USUAL_HASHES)?.into_iter();
                Ok(usual.filter(|&hash| !workload::phases(hash).is_empty()).collect())
            }
        }
    }

    fn works(&self, hash: Hash) -> Result<Vec<Work>> {
        match &self.study {
            Study::Overview { log_leaves, row_bytes }
            | Study::Circuits { log_leaves, row_bytes, .. } => {
                let mut works = vec![Work::Chain, Work::Batch];
                for log_leaves in self.sizes(hash, log_leaves) {
                    works.push(commitment(hash, log_leaves, *row_bytes)?);
                }
                if let Study::Circuits { calls, .. } = self.study {
                    let calls = calls.unwrap_or(usual_calls(hash)?);
                    works.extend([Work::Prove { calls }, Work::Check { calls }]);
                }
                Ok(works)
            }
            Study::Phases => phases(hash),
            Study::Leaves => Ok(leaves(hash)),
        }
    }

    fn sizes(&self, hash: Hash, asked: &[u32]) -> Vec<u32> {
        let mut sizes = if asked.is_empty() { USUAL_LOG_LEAVES } else { asked }.to_vec();
        // Over a large field, the larger trees would take longer than the rest of the usual run.
        let is_slow = hash.info().field.is_some_and(|field| field.element_bytes > 8);
        if is_slow && asked.is_empty() && self.hashes.is_empty() {
            sizes.truncate(1);
        }
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }
}

fn commitment(hash: Hash, log_leaves: u32, row_bytes: usize) -> Result<Work> {
    let field = hash.info().field;
    let leaf_bytes = field.map_or(CHUNK_BYTES, |_| row_bytes);
    let element_bytes = field.map_or(1, |field| field.element_bytes);
    ensure!(
        leaf_bytes > 0 && leaf_bytes.is_multiple_of(element_bytes),
        "the bytes in a row of {hash} must be a positive multiple of {element_bytes}, not {leaf_bytes}"
    );
    ensure!(
        log_leaves <= MAX_LOG_LEAVES,
        "a tree may have up to 2^{MAX_LOG_LEAVES} leaves, not 2^{log_leaves}"
    );
    ensure!(
        leaf_bytes as u64 <= MAX_COMMITTED_BYTES >> log_leaves,
        "2^{log_leaves} leaves of {leaf_bytes} bytes are more than the limit of 4 GiB"
    );
    Ok(Work::Commit { log_leaves, leaf_bytes })
}

fn phases(hash: Hash) -> Result<Vec<Work>> {
    let names = workload::phases(hash);
    ensure!(!names.is_empty(), "{hash} has no phases; Poseidon, Poseidon2 and Monolith do");
    let phases = names.iter().map(|&name| Work::Phase { name: name.to_owned() });
    Ok([Work::Batch, Work::Packing].into_iter().chain(phases).collect())
}

fn leaves(hash: Hash) -> Vec<Work> {
    let info = hash.info();
    let own = info.permutation.map(|it| (info.modes[0].name, it.rate, false));
    let mmo = info.modes.iter().find(|mode| mode.name == "mmo");
    let ways = own.into_iter().chain(mmo.map(|mode| (mode.name, MMO_RATE, mode.weak)));
    let of_widths = |(mode, rate, weak): (&'static str, usize, bool)| {
        // leanMultisig's first permutation takes two blocks.
        let saved = usize::from(info.name == LEANMULTISIG && mode == "hash");
        LEAF_WIDTHS.map(|width| {
            let permutations = width.div_ceil(rate) - saved;
            Work::Leaf { width, mode: mode.to_owned(), rate, permutations, weak }
        })
    };
    ways.flat_map(of_widths).collect()
}
