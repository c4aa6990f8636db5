//! Reed-Solomon encoding of any number of rows, at as many points as are wanted.

use std::ops::Range;

use rayon::prelude::*;
use seastack_core::binary::{Code, Line, Symbols};

/// A block of up to so many lines stays in the first-level cache.
const CACHED: usize = 512;
/// A block of more lines is worth sharing among threads.
const SHARED: usize = 1 << 13;

/// The additive transform on rows of one length. Each step takes a block down to single rows.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    pub code: &'a Code,
    pub symbols: Symbols,
    /// The lines of a row.
    pub row: usize,
}

impl Encoder<'_> {
    /// `lines` starts with a message of `len` lines, and ends up as its values at the first points. It must be at least
    /// twice as long.
    ///
    /// The message is a power of two of rows and a shorter rest. So each block of the codeword starts as that first
    /// part, plus the rest times the block's point, and no zeros are transformed. `rest` is scratch space.
    pub fn encode(self, lines: &mut [Line], len: usize, rest: &mut Vec<Line>) {
        let block_len = self.row << (len / self.row).ilog2();
        let (first, later) = lines.split_at_mut(block_len);
        let (whole, last) = later.split_at_mut(later.len() / block_len * block_len);
        let last_block = 1 + whole.len() / block_len;
        rest.clear();
        rest.extend_from_slice(&whole[..len - block_len]);
        let start = |lines: &mut [Line], block| {
            lines.copy_from_slice(first);
            self.code.add_twiddled(self.symbols, &mut lines[..rest.len()], rest, block);
        };
        if !last.is_empty() {
            // The last block is cut short, and borrows the room of the second.
            let borrowed = &mut whole[..block_len];
            start(borrowed, last_block);
            self.transform_part(borrowed, last_block, 0..last.len() / self.row);
            last.copy_from_slice(&borrowed[..last.len()]);
        }
        whole.par_chunks_mut(block_len).enumerate().for_each(|(index, lines)| {
            start(lines, index + 1);
            self.transform(lines, index + 1);
        });
        self.transform(first, 0);
    }

    /// Takes a block through all its layers, two at a time and depth first.
    pub fn transform(self, lines: &mut [Line], block: usize) {
        let layers = (lines.len() / self.row).ilog2() as usize;
        if lines.len() <= CACHED || layers <= 2 {
            return self.code.transform(self.symbols, lines, block, layers);
        }
        let (now, len) = (2 - layers % 2, lines.len());
        self.code.transform(self.symbols, lines, block, now);
        let child = |(index, lines)| self.transform(lines, (block << now) + index);
        if len > SHARED {
            lines.par_chunks_mut(len >> now).enumerate().for_each(child);
        } else {
            lines.chunks_mut(len >> now).enumerate().for_each(child);
        }
    }

    /// As [`transform`](Self::transform), but only the wanted rows come out right.
    pub fn transform_part(self, lines: &mut [Line], block: usize, wanted: Range<usize>) {
        let (rows, half) = (lines.len() / self.row, lines.len() / self.row / 2);
        if wanted.len() == rows {
            return self.transform(lines, block);
        }
        let (wants_low, wants_high) = (wanted.start < half, wanted.end > half);
        if wants_high {
            self.code.transform(self.symbols, lines, block, 1);
        }
        let (low, high) = lines.split_at_mut(half * self.row);
        if wants_high {
            self.transform_part(
                high,
                2 * block + 1,
                wanted.start.saturating_sub(half)..wanted.end - half,
            );
        } else {
            self.code.add_twiddled(self.symbols, low, high, 2 * block);
        }
        if wants_low {
            self.transform_part(low, 2 * block, wanted.start..wanted.end.min(half));
        }
    }
}
