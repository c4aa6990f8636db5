//! The adapters against Plonky3's own parts.

mod adapters;
mod catalogue;
mod challengers;
mod dft;
mod forging;
mod guide;
mod hiding;
mod proofs;
#[path = "../../../core/tests/core/rounding.rs"]
mod rounding;
mod security;
mod stock;
mod tables;
mod trees;
mod whir;

use p3_field::PrimeField64;
use p3_matrix::dense::RowMajorMatrix;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// Random, with a fair share of edge values. Sums leave some in forms that are not canonical.
fn elements<F: PrimeField64>(count: usize, seed: u64) -> Vec<F> {
    let mut rng = SmallRng::seed_from_u64(seed);
    let is_plain = seed.is_multiple_of(2);
    let element = |_| match rng.random_range(if is_plain { 3..4 } else { 0..8 }) {
        0 => F::NEG_ONE + F::from_u8(rng.random_range(0..4)),
        1 => -F::ZERO,
        2 => F::from_u64((1 << 32) - 2 + rng.random_range(0..4)),
        _ => F::from_u64(rng.random::<u64>() % F::ORDER_U64),
    };
    (0..count).map(element).collect()
}

fn matrix<F: PrimeField64>(height: usize, width: usize, seed: u64) -> RowMajorMatrix<F> {
    RowMajorMatrix::new(elements(height * width, seed), width)
}

/// Matrices that fit one tree, and indices into it.
#[derive(Clone, Debug)]
struct Batch {
    sizes: Vec<(usize, usize)>,
    cap_height: usize,
    indices: Vec<usize>,
    seed: u64,
}

impl Batch {
    fn matrices<F: PrimeField64>(&self) -> Vec<RowMajorMatrix<F>> {
        let matrices = self.sizes.iter().zip(0..);
        matrices.map(|(&(height, width), i)| matrix(height, width, self.seed + i)).collect()
    }

    fn dimensions(&self) -> Vec<p3_matrix::Dimensions> {
        self.sizes.iter().map(|&(height, width)| p3_matrix::Dimensions { width, height }).collect()
    }
}

fn batches() -> impl Strategy<Value = Batch> {
    let tallest = prop_oneof![1..40usize, 40..700usize, (0..11u32).prop_map(|log| 1 << log)];
    let others = prop::collection::vec((0..6u32, 1..20usize), 0..4);
    let indices = prop::collection::vec(0..1usize << 20, 1..30);
    let parts = (tallest, 1..70usize, others, 0..4usize, indices, 0..1u64 << 32);
    parts.prop_map(|(tallest, width, others, cap_height, indices, seed)| {
        let mut sizes: Vec<_> =
            others.iter().map(|&(level, width)| (tallest.div_ceil(1 << level), width)).collect();
        sizes.insert(seed as usize % (sizes.len() + 1), (tallest, width));
        // The stock tree panics unless its cap's level, filled to an even size, is a power of two.
        let depth = tallest.next_power_of_two().ilog2() as usize;
        let shortest = sizes.iter().map(|size| size.0.next_power_of_two()).min().unwrap();
        let fits = |cap: &usize| {
            let nodes = tallest.div_ceil(1 << depth.saturating_sub(*cap));
            nodes <= shortest && nodes.next_multiple_of(2).is_power_of_two()
        };
        let cap_height = (0..=cap_height).rev().find(fits).unwrap();
        Batch { sizes, cap_height, indices: indices.iter().map(|i| i % tallest).collect(), seed }
    })
}

/// In a binary and in a readable format, which Plonky3's types treat differently.
fn serialised(value: &impl Serialize) -> (Vec<u8>, String) {
    (postcard::to_allocvec(value).unwrap(), serde_json::to_string(value).unwrap())
}

/// As if sent to another program.
fn sent<T: DeserializeOwned>(value: &impl Serialize) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
