//! Moves the 64-byte blocks and 32-byte digests of BLAKE3 and SHA-256 between memory and lanes.

use super::{GROUP, Simd};
use crate::arch::Words;

pub(crate) const BLOCK_LEN: usize = 64;

/// Loads one block from each of `count` inputs that start `stride` bytes apart: `len` bytes,
/// zero-padded to 64. Vector `j` gets word `j` of every block.
#[inline(always)]
pub(crate) fn load_block<W: Words>(
    simd: W::Simd,
    inputs: &[u8],
    stride: usize,
    len: usize,
    count: usize,
) -> [W; 16] {
    let mut copies;
    let (bytes, stride) = if inputs.len() < (W::COUNT - 1) * stride + BLOCK_LEN {
        copies = [[0; BLOCK_LEN]; GROUP];
        for (lane, copy) in copies[..count].iter_mut().enumerate() {
            copy[..len].copy_from_slice(&inputs[lane * stride..][..len]);
        }
        (copies.as_flattened(), BLOCK_LEN)
    } else {
        (inputs, stride)
    };
    let (front, back) =
        (W::load_columns(simd, bytes, stride), W::load_columns(simd, &bytes[32..], stride));
    let mut block = [front[0]; 16];
    for j in 0..8 {
        (block[j], block[j + 8]) = (front[j], back[j]);
    }
    if len < BLOCK_LEN {
        // The load also read the bytes after a short block, so mask them off.
        const MASKS: [[u8; BLOCK_LEN]; 2] = [[0xff; BLOCK_LEN], [0; BLOCK_LEN]];
        let masks = MASKS.as_flattened()[BLOCK_LEN - len..][..BLOCK_LEN].as_chunks().0;
        for j in 0..16 {
            block[j] = block[j].and(W::splat(simd, u32::from_le_bytes(masks[j])));
        }
    }
    block
}

/// While block `index` of the group at the start of `inputs` is hashed, fetches as many bytes of the
/// next group. The lanes' strided reads defeat the hardware prefetcher.
#[inline(always)]
pub(crate) fn prefetch_next_group<S: Simd>(simd: S, inputs: &[u8], stride: usize, index: usize) {
    let lanes = S::Words::COUNT;
    for line in 0..lanes {
        simd.prefetch(inputs, lanes * stride + (index * lanes + line) * BLOCK_LEN);
    }
}

/// Stores the first `digests.len()` lanes.
#[inline(always)]
pub(crate) fn store_digests<W: Words>(words: [W; 8], digests: &mut [[u8; 32]]) {
    if digests.len() == W::COUNT {
        W::store_columns(words, digests.as_flattened_mut(), 32);
    } else {
        let mut all = [[0; 32]; GROUP];
        W::store_columns(words, all.as_flattened_mut(), 32);
        digests.copy_from_slice(&all[..digests.len()]);
    }
}
