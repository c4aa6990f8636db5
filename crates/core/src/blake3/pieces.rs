//! The one BLAKE3 kernel: a chunk or a parent node in each lane.

use super::compress::compress;
use crate::arch::Words;
use crate::batch::blocks::{BLOCK_LEN, load_block, prefetch_next_group, store_digests};
use crate::batch::{Backend, GROUP, Kernel, Simd};

/// Pieces of `len` bytes, a chunk at most, that start `stride` bytes apart.
#[derive(Clone, Copy)]
pub(super) struct Pieces<'a> {
    /// Without a key, each piece goes on from the chaining value that `out` holds.
    pub key: Option<&'a [u32; 8]>,
    pub bytes: &'a [u8],
    pub stride: usize,
    pub len: usize,
    pub counter: u64,
    /// The increment of the chunk counter from one piece to the next.
    pub counter_step: u64,
    /// The flags for the first block, for every block, and for the last block.
    pub flags: [u32; 3],
}

impl Pieces<'_> {
    /// Writes the chaining value of as many pieces as `out` has room for.
    pub fn hash(self, backend: Backend, out: &mut [[u8; 32]]) {
        backend.for_count(out.len()).run(Hash { pieces: self, out });
    }

    /// The counters' low and high words, from piece `first` on.
    #[inline(always)]
    fn counters<W: Words>(&self, simd: W::Simd, first: usize) -> (W, W) {
        if self.counter_step == 0 {
            return (
                W::splat(simd, self.counter as u32),
                W::splat(simd, (self.counter >> 32) as u32),
            );
        }
        let (mut low, mut high) = ([[0; 4]; GROUP], [[0; 4]; GROUP]);
        for lane in 0..W::COUNT {
            let counter = self.counter + (first + lane) as u64 * self.counter_step;
            (low[lane], high[lane]) =
                ((counter as u32).to_le_bytes(), ((counter >> 32) as u32).to_le_bytes());
        }
        (W::load(simd, low.as_flattened()), W::load(simd, high.as_flattened()))
    }
}

struct Hash<'a> {
    pieces: Pieces<'a>,
    out: &'a mut [[u8; 32]],
}

impl Kernel for Hash<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { pieces, out } = self;
        let lanes = S::Words::COUNT;
        let last = pieces.len.saturating_sub(1) / BLOCK_LEN;
        for (group, out) in out.chunks_mut(lanes).enumerate() {
            let bytes = &pieces.bytes[group * lanes * pieces.stride..];
            let (counter_low, counter_high) = pieces.counters::<S::Words>(simd, group * lanes);
            let mut chain = [counter_low; 8];
            if let Some(key) = pieces.key {
                for i in 0..8 {
                    chain[i] = Words::splat(simd, key[i]);
                }
            } else if cfg!(feature = "binary") {
                // Only that feature goes on, and a microcontroller has no room for code that it never runs.
                let mut all = [[0; 32]; GROUP];
                all[..out.len()].copy_from_slice(out);
                chain = Words::load_columns(simd, all.as_flattened(), 32);
            }
            for index in 0..last + 1 {
                prefetch_next_group(simd, bytes, pieces.stride, index);
                let len = (pieces.len - index * BLOCK_LEN).min(BLOCK_LEN);
                let block =
                    load_block(simd, &bytes[index * BLOCK_LEN..], pieces.stride, len, out.len());
                let [first_flags, mut flags, last_flags] = pieces.flags;
                flags |= if index == 0 { first_flags } else { 0 };
                flags |= if index == last { last_flags } else { 0 };
                let parameters = [
                    counter_low,
                    counter_high,
                    Words::splat(simd, len as u32),
                    Words::splat(simd, flags),
                ];
                compress(simd, &mut chain, &block, parameters);
            }
            store_digests(chain, out);
        }
    }
}
