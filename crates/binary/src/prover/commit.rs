//! The codewords and their trees.
//!
//! The first is encoded in two passes. The layers that the wires' higher bits span need only one block, so they follow
//! its witness while that is in the cache, and leave a *strip*. The other layers take a few rows from every strip,
//! whose leaves are hashed at once. They are not stored: a query runs those layers again.

use rayon::prelude::*;
use seastack_core::binary::{Code, Line, Symbols};

use super::encode::Encoder;
use super::pages::Pages;
use super::witness::Witness;
use crate::Result;
use crate::circuit::CHUNK;
use crate::merkle::{MerkleTree, hash_each};
use crate::plan::{Level, Shape};
use crate::table::Table;
use crate::transcript::Writer;

const RUN: usize = Shape::WIRE_RUN;
/// The lines of a strip's row: four planes of a run of wires.
const STRIP_ROW: usize = 4 * RUN;

pub(super) struct Commitment<'a> {
    tree: MerkleTree,
    leaves: Leaves<'a>,
}

enum Leaves<'a> {
    First(Strips<'a>),
    /// With the lines of each.
    Later(Pages, usize),
}

impl<'a> Commitment<'a> {
    pub fn of_witness(
        code: &'a Code,
        shape: &'a Shape,
        level: Level,
        witness: &Witness<'_>,
    ) -> Result<Self> {
        let strips = Strips::new(code, shape, level, witness)?;
        let (backend, each) = (witness.kernels.backend(), RUN << shape.step_variables);
        let tree = MerkleTree::new(backend, shape.rows[0] << level.log_blowup, |digests| {
            digests.par_chunks_mut(each).enumerate().for_each_init(
                Vec::new,
                |leaves, (row, digests)| {
                    strips.gather(row, leaves).transform(leaves, row);
                    hash_each(backend, Line::bytes(leaves), digests);
                },
            );
        });
        Ok(Self { tree, leaves: Leaves::First(strips) })
    }

    /// A leaf spans the polynomial's first variables.
    pub fn of_polynomial(code: &Code, level: Level, polynomial: &Table) -> Result<Self> {
        let (len, row, backend) =
            (polynomial.len() / 4, 1 << (level.fold - 2), polynomial.kernels().backend());
        let mut lines = Pages::zeros(len << level.log_blowup)?;
        lines[..len].copy_from_slice(&polynomial.lines()[..len]);
        Encoder { code, symbols: Symbols::Elements, row }.encode(&mut lines, len, &mut Vec::new());
        let tree = MerkleTree::new(backend, lines.len() / row, |digests| {
            let pieces = digests.par_chunks_mut(1024).zip(lines.par_chunks(1024 * row));
            pieces.for_each(|(digests, leaves)| hash_each(backend, Line::bytes(leaves), digests));
        });
        Ok(Self { tree, leaves: Leaves::Later(lines, row) })
    }

    pub fn send_root(&self, writer: &mut Writer) {
        writer.send_bytes(self.tree.root());
    }

    pub fn send_opening(&self, queries: &[usize], writer: &mut Writer) {
        let leaves: Vec<_> = match &self.leaves {
            Leaves::First(strips) => queries
                .par_iter()
                .map_init(Vec::new, |scratch, &it| strips.leaf(it, scratch))
                .collect(),
            Leaves::Later(lines, row) => {
                queries.iter().map(|it| lines[it * row..][..*row].to_vec()).collect()
            }
        };
        self.tree.send_opening(queries, Line::bytes(&leaves.concat()), writer);
    }
}

struct Strips<'a> {
    code: &'a Code,
    shape: &'a Shape,
    lines: Pages,
    strip_len: usize,
}

impl<'a> Strips<'a> {
    fn new(code: &'a Code, shape: &'a Shape, level: Level, witness: &Witness<'_>) -> Result<Self> {
        let (len, tiles) = (4 * shape.wires, shape.tiles());
        let strip_len = len << level.log_blowup;
        let mut lines = Pages::zeros(tiles.div_ceil(4) * strip_len)?;
        let encoder = Encoder { code, symbols: Symbols::Planes(RUN), row: STRIP_ROW };
        lines.par_chunks_mut(strip_len).enumerate().for_each_init(
            || (witness.runner(false), Vec::new()),
            |(runner, scratch), (block, strip)| {
                for (plane, tile) in (4 * block..tiles).take(4).enumerate() {
                    runner.run(tile, |chunk| {
                        let rows = strip[4 * CHUNK * chunk.index..len].chunks_mut(STRIP_ROW);
                        for (row, run) in rows.zip(chunk.products.as_chunks::<RUN>().0) {
                            row[plane * RUN..][..RUN].copy_from_slice(run);
                        }
                    });
                }
                encoder.encode(strip, len, scratch);
            },
        );
        Ok(Self { code, shape, lines, strip_len })
    }

    /// Lays this row of every strip out as a block of leaves, and returns the encoder of its last layers.
    fn gather(&self, row: usize, leaves: &mut Vec<Line>) -> Encoder<'_> {
        let Shape { groups, step_variables, .. } = *self.shape;
        let (steps, leaf) = (1 << step_variables, self.shape.leaf_lines());
        leaves.resize(RUN * steps * leaf, Line::ZERO);
        for block in 0..groups * steps {
            let (group, step) = (block / steps, block % steps);
            let source = self.lines.get(block * self.strip_len + row * STRIP_ROW..);
            let source = source.and_then(<[Line]>::first_chunk).unwrap_or(&[Line::ZERO; STRIP_ROW]);
            for (plane, run) in source.as_chunks::<RUN>().0.iter().enumerate() {
                let places =
                    leaves[step * leaf + plane * groups + group..].iter_mut().step_by(steps * leaf);
                places.zip(run).for_each(|(place, line)| *place = *line);
            }
        }
        Encoder { code: self.code, symbols: Symbols::Planes(groups), row: leaf }
    }

    fn leaf(&self, index: usize, scratch: &mut Vec<Line>) -> Vec<Line> {
        let each = RUN << self.shape.step_variables;
        let (row, place) = (index / each, index % each);
        let encoder = self.gather(row, scratch);
        encoder.transform_part(scratch, row, place..place + 1);
        scratch[place * encoder.row..][..encoder.row].to_vec()
    }
}
