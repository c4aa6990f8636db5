//! Work on seeded data, ready to be timed. It serves `seastack-bench`, and may change in any release.

use std::hint::black_box;
use std::iter::repeat_with;

use seastack_core::field::Field;
use seastack_core::{Backend, Mode, Permutation, U256, hazmat};

use crate::error::{ensure, error};
use crate::{CHUNK_BYTES, Committer, Hash, Matrix, Result, Tree, Value};

/// The steps of a chain in one run.
const CHAIN: usize = 32;

/// The states or rows of a batch: whole vectors of them, and few enough to stay in the cache.
const BATCH: usize = 256;

/// What to do. For a hash of bytes, one block of 64 bytes stands for a permutation.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Task<'a> {
    /// Permutations that each wait for the one before.
    Chain,
    /// Independent permutations.
    Batch,
    /// A batch with only the phase of this index in [`phases`], or with none.
    Phase(Option<usize>),
    /// A batch of rows, hashed in the named mode even if that is weak.
    Rows { mode: &'a str, width: usize },
    /// A whole tree. A hash without a field commits to a file, whose leaves are its chunks.
    Commit { leaves: usize, leaf_bytes: usize },
}

/// A task with its data, in the form that the kernels take.
pub struct Workload {
    items: usize,
    run: Box<dyn FnMut() -> Result<()>>,
}

/// The names of the parts of the permutation that can run alone.
pub fn phases(hash: Hash) -> &'static [&'static str] {
    hash.engine().phases()
}

impl Workload {
    /// Makes the data from `seed`.
    pub fn new(hash: Hash, task: Task<'_>, seed: u64) -> Result<Self> {
        hash.engine().workload(hash, task, Seeded(seed))
    }

    /// The permutations, rows or trees in one run.
    pub fn items(&self) -> usize {
        self.items
    }

    /// Does the task once.
    pub fn run(&mut self) -> Result<()> {
        (self.run)()
    }

    fn of(items: usize, run: impl FnMut() -> Result<()> + 'static) -> Result<Self> {
        Ok(Self { items, run: Box::new(run) })
    }
}

pub(super) fn chain<F: Field>(
    permutation: Permutation<'static, F>,
    backend: Backend,
    data: Seeded,
) -> Result<Workload> {
    let mut state = data.elements(permutation.width())?;
    Workload::of(CHAIN, move || {
        Ok((0..CHAIN).try_for_each(|_| permutation.permute_many(backend, black_box(&mut state)))?)
    })
}

pub(super) fn batch<F: Field>(
    permutation: Permutation<'static, F>,
    backend: Backend,
    data: Seeded,
) -> Result<Workload> {
    let mut states = data.elements(BATCH * permutation.width())?;
    Workload::of(BATCH, move || Ok(permutation.permute_many(backend, black_box(&mut states))?))
}

pub(super) fn phase<F: Field>(
    permutation: Permutation<'static, F>,
    phase: Option<usize>,
    backend: Backend,
    data: Seeded,
) -> Result<Workload> {
    let mut states = data.elements(BATCH * permutation.width())?;
    Workload::of(BATCH, move || {
        Ok(hazmat::run_phase(permutation, phase, backend, black_box(&mut states))?)
    })
}

pub(super) fn rows<F: Field>(
    mode: Mode<'static, F>,
    width: usize,
    backend: Backend,
    data: Seeded,
) -> Result<Workload> {
    let rows = data.elements(BATCH.saturating_mul(width))?;
    let mut digests = vec![F::ZERO; BATCH * mode.digest_len()];
    Workload::of(BATCH, move || {
        Ok(mode.hash_rows(backend, black_box(&rows), width, black_box(&mut digests))?)
    })
}

pub(super) fn matrix_commitment<F: Field + Value>(
    hash: Hash,
    leaves: usize,
    leaf_bytes: usize,
    data: Seeded,
) -> Result<Workload> {
    ensure!(
        leaf_bytes.is_multiple_of(F::BYTES),
        InvalidInput,
        "the bytes in a row of {hash} must be a multiple of {}, not {leaf_bytes}",
        F::BYTES
    );
    let width = leaf_bytes / F::BYTES;
    let values = data.elements::<F>(leaves.saturating_mul(width))?;
    Workload::of(1, move || {
        black_box(Tree::commit(hash, [Matrix::new(&values, width)?])?);
        Ok(())
    })
}

pub(super) fn file_commitment(hash: Hash, leaves: usize, data: Seeded) -> Result<Workload> {
    let bytes = data.bytes(leaves.saturating_mul(CHUNK_BYTES))?;
    Workload::of(1, move || {
        black_box(Committer::new(hash).commit_bytes(&bytes[..])?);
        Ok(())
    })
}

/// Each digest becomes half of the next block.
pub(super) fn block_chain(hash: Hash, data: Seeded) -> Result<Workload> {
    let (mut block, mut digest) = (data.bytes(64)?, [0; 32]);
    Workload::of(CHAIN, move || {
        for _ in 0..CHAIN {
            hash.engine().hash_nodes(hash.backend, black_box(&block), &mut digest)?;
            block[..32].copy_from_slice(&digest);
        }
        Ok(())
    })
}

pub(super) fn block_batch(hash: Hash, data: Seeded) -> Result<Workload> {
    let (blocks, mut digests) = (data.bytes(64 * BATCH)?, vec![0; 32 * BATCH]);
    Workload::of(BATCH, move || {
        hash.engine().hash_nodes(hash.backend, black_box(&blocks), black_box(&mut digests))
    })
}

/// The SplitMix64 generator.
pub(crate) struct Seeded(u64);

impl Seeded {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// An affine recurrence, which is much quicker than reducing an integer for each element.
    fn elements<F: Field>(mut self, count: usize) -> Result<Vec<F>> {
        let [mut element, factor, term] =
            [(); 3].map(|()| F::reduce(U256::from_limbs([(); 4].map(|()| self.word()))));
        tiled(count, || {
            element = element * factor + term;
            element
        })
    }

    fn bytes(mut self, count: usize) -> Result<Vec<u8>> {
        tiled(count, || self.word() as u8)
    }
}

/// Repeats a pattern, since drawing every value of a large matrix can take longer than hashing it.
fn tiled<T: Copy>(count: usize, draw: impl FnMut() -> T) -> Result<Vec<T>> {
    /// A prime, so that rows repeat only after as many of them.
    const PERIOD: usize = 8191;
    let mut values = Vec::new();
    values
        .try_reserve_exact(count)
        .map_err(|_| error!(InvalidInput, "there is not enough memory for {count} values"))?;
    values.extend(repeat_with(draw).take(count.min(PERIOD)));
    while values.len() < count {
        values.extend_from_within(..PERIOD.min(count - values.len()));
    }
    Ok(values)
}
