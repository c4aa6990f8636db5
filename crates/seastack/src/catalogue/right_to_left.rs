//! leanMultisig's leaves. A row is absorbed from its end, where a prover pads it with zeros, so the
//! state after those zeros is computed once.

use std::sync::{Mutex, PoisonError};

use seastack_core::field::{Field, KoalaBear};
use seastack_core::permutation::POSEIDON_KOALABEAR_T16_LEANMULTISIG as PERMUTATION;
use seastack_core::{Backend, Mode};

use crate::Result;

const BLOCK: usize = 8;

type Block = [KoalaBear; BLOCK];

/// Hashes rows as if zeros filled them to two or more whole blocks.
pub(super) fn hash_leaves(
    backend: Backend,
    rows: &[KoalaBear],
    width: usize,
    digests: &mut [KoalaBear],
) -> Result<()> {
    let blocks = width.div_ceil(BLOCK).max(2);
    let suffix;
    let (mode, taken) = match blocks - used_columns(rows, width).div_ceil(BLOCK) {
        0 | 1 => (Mode::right_to_left(PERMUTATION), blocks * BLOCK),
        zeros => {
            suffix = digest_of_zeros(zeros)?;
            (Mode::right_to_left_before(PERMUTATION, &suffix)?, (blocks - zeros) * BLOCK)
        }
    };
    if taken == width {
        return Ok(mode.hash_rows(backend, rows, width, digests)?);
    }
    let mut resized = Vec::with_capacity(rows.len() / width * taken);
    for (index, row) in rows.chunks(width).enumerate() {
        resized.extend_from_slice(&row[..width.min(taken)]);
        resized.resize((index + 1) * taken, KoalaBear::ZERO);
    }
    Ok(mode.hash_rows(backend, &resized, taken, digests)?)
}

/// The number of columns before those that are zero in every row.
fn used_columns(rows: &[KoalaBear], width: usize) -> usize {
    rows.chunks(width).fold(0, |used, row| {
        let last = row[used..].iter().rposition(|&element| element != KoalaBear::ZERO);
        last.map_or(used, |last| used + last + 1)
    })
}

/// Of two or more blocks. The cache takes as much memory as the longest run of zeros in one row.
fn digest_of_zeros(blocks: usize) -> Result<Block> {
    static CHAIN: Mutex<Vec<Block>> = Mutex::new(Vec::new());
    let mut chain = CHAIN.lock().unwrap_or_else(PoisonError::into_inner);
    while chain.len() < blocks - 1 {
        let (zeros, mut next) = ([KoalaBear::ZERO; BLOCK], [KoalaBear::ZERO; BLOCK]);
        let pair = [chain.last().copied().unwrap_or(zeros), zeros];
        Mode::feed_forward(PERMUTATION).hash(pair.as_flattened(), &mut next)?;
        chain.push(next);
    }
    Ok(chain[blocks - 2])
}
