//! The first codeword, which is never held whole unless it is small.
//!
//! It is encoded in two passes. The layers that a wire's higher bits span need only one block, so they follow its
//! witness while that is in the cache, and leave a *strip*. The other layers take a run of wires from each strip of a
//! group, and their output is hashed at once, as one part of its leaves. The next group then reuses the memory, and
//! the queries encode the strips again. That takes about as long as faulting in the memory that it saves, and
//! far less in a virtual machine.

use rayon::prelude::*;
use seastack_core::Blake3;
use seastack_core::binary::{Code, Line, Symbols};

use super::encode::Encoder;
use super::pages::Pages;
use super::witness::{Runner, Witness};
use crate::circuit::CHUNK;
use crate::merkle::MerkleTree;
use crate::plan::Shape;
use crate::protocol::Setting;
use crate::{Digest, Result};

const RUN: usize = Shape::WIRE_RUN;

/// One wire's lines in a block.
type Planes = [Line; 4];

pub(super) struct Strips<'a> {
    code: &'a Code,
    shape: &'a Shape,
    witness: &'a Witness<'a>,
    /// The lines of a strip.
    len: usize,
    /// Every strip, if one group has too few to keep the threads busy.
    kept: Option<Pages>,
}

impl<'a> Strips<'a> {
    pub fn new(code: &'a Code, setting: &'a Setting<'_>, witness: &'a Witness<'_>) -> Result<Self> {
        let (shape, len) = (&setting.shape, strip_len(setting));
        let kept = are_kept(shape).then(|| Pages::zeros(shape.blocks() * len)).transpose()?;
        Ok(Self { code, shape, witness, len, kept })
    }

    pub fn workspace_len(&self) -> usize {
        if self.kept.is_some() { 0 } else { self.len * self.shape.steps() }
    }

    pub fn commit(&mut self, workspace: &mut [Line]) -> MerkleTree {
        let (steps, blocks) = (self.shape.steps(), self.shape.blocks());
        let mut kept = self.kept.take();
        kept.iter_mut().for_each(|strips| self.encode_all(0, strips));
        let tree =
            MerkleTree::new(self.witness.kernels.backend(), self.len / 4 * steps, |digests| {
                for group in 0..self.shape.groups {
                    let (first, len) =
                        (group * steps, steps.min(blocks - group * steps) * self.len);
                    let strips = kept
                        .as_ref()
                        .map(|it| &it[first * self.len..][..len])
                        .unwrap_or_else(|| {
                            self.encode_all(first, &mut workspace[..len]);
                            &workspace[..len]
                        });
                    self.hash_group(group, strips, digests);
                }
            });
        self.kept = kept;
        tree
    }

    /// The queried leaves, one after another.
    pub fn leaves(&self, queries: &[usize], workspace: &mut [Line]) -> Vec<Line> {
        let (steps, blocks) = (self.shape.steps(), self.shape.blocks());
        let queried = |strip: &[Line]| {
            queries.iter().map(|leaf| self.wire_row(strip, leaf / steps)).collect()
        };
        let by_block: Vec<Vec<Planes>> = if let Some(strips) = &self.kept {
            strips.par_chunks(self.len).map(queried).collect()
        } else {
            let share = blocks.div_ceil(rayon::current_num_threads().min(steps));
            let firsts = (0..blocks).into_par_iter().step_by(share);
            let shares =
                firsts.zip(workspace.par_chunks_mut(self.len)).flat_map_iter(|(first, strip)| {
                    let (mut runner, mut scratch, queried) =
                        (self.witness.runner(false), Vec::new(), &queried);
                    (first..blocks).take(share).map(move |block| {
                        self.encode(block, strip, &mut runner, &mut scratch);
                        queried(strip)
                    })
                });
            shares.collect()
        };
        let of_group = |query: usize, blocks: &[Vec<Planes>]| {
            let mut rows: Vec<_> = blocks.iter().map(|rows| rows[query]).collect();
            rows.resize(steps, [Line::ZERO; 4]);
            self.one_row(&mut rows, queries[query])
        };
        let leaf = |query| by_block.chunks(steps).flat_map(move |blocks| of_group(query, blocks));
        (0..queries.len()).into_par_iter().flat_map_iter(leaf).collect()
    }

    fn encoder(&self, wires: usize) -> Encoder<'_> {
        Encoder { code: self.code, symbols: Symbols::Planes, row: 4 * wires }
    }

    /// The strips of consecutive blocks.
    fn encode_all(&self, first: usize, strips: &mut [Line]) {
        strips.par_chunks_mut(self.len).enumerate().for_each_init(
            || (self.witness.runner(false), Vec::new()),
            |(runner, scratch), (index, strip)| self.encode(first + index, strip, runner, scratch),
        );
    }

    fn encode(
        &self,
        block: usize,
        strip: &mut [Line],
        runner: &mut Runner<'_>,
        scratch: &mut Vec<Line>,
    ) {
        let message = &mut strip.as_chunks_mut::<4>().0[..self.shape.wires];
        for plane in 0..4 {
            let (tile, mut written) = (4 * block + plane, 0);
            if tile < self.shape.tiles() {
                runner.run(tile, |chunk| {
                    let places = message[written..].iter_mut().zip(&*chunk.products);
                    places.for_each(|(planes, &line)| planes[plane] = line);
                    written += CHUNK;
                });
            }
            message.iter_mut().skip(written).for_each(|planes| planes[plane] = Line::ZERO);
        }
        self.encoder(RUN).encode(strip, 4 * self.shape.wires, scratch);
    }

    /// Runs the last layers on a group's strips, and hashes its part of every leaf. Missing strips are zeros.
    fn hash_group(&self, group: usize, strips: &[Line], digests: &mut [Digest]) {
        let (steps, backend) = (self.shape.steps(), self.witness.kernels.backend());
        let start = || vec![[Line::ZERO; 4]; RUN * steps];
        digests.par_chunks_mut(RUN * steps).enumerate().for_each_init(
            start,
            |rows, (run, digests)| {
                for step in 0..steps {
                    let source = strips
                        .get(step * self.len + 4 * RUN * run..)
                        .and_then(<[Line]>::first_chunk);
                    let source = source.unwrap_or(&[Line::ZERO; 4 * RUN]).as_chunks().0;
                    rows[step..]
                        .iter_mut()
                        .step_by(steps)
                        .zip(source)
                        .for_each(|(row, planes): (_, &Planes)| row.copy_from_slice(planes));
                }
                self.encoder(1).transform(rows.as_flattened_mut(), run);
                let part = (group, self.shape.groups);
                Blake3::PLAIN.hash_part(
                    backend,
                    Line::bytes(rows.as_flattened()),
                    size_of::<Planes>(),
                    part,
                    digests,
                );
            },
        );
    }

    /// A strip's row of this number, once the layers within its run are done too.
    fn wire_row(&self, strip: &[Line], number: usize) -> Planes {
        let mut run: [Planes; RUN] = strip.as_chunks().0.as_chunks().0[number / RUN];
        self.one_row(&mut run, number)
    }

    /// Transforms the block that holds the row of this number, as far as that row needs.
    fn one_row(&self, rows: &mut [Planes], number: usize) -> Planes {
        let (block, place) = (number / rows.len(), number % rows.len());
        self.encoder(1).transform_part(rows.as_flattened_mut(), block, place..place + 1);
        rows[place]
    }
}

fn strip_len(setting: &Setting<'_>) -> usize {
    (4 * setting.shape.wires) << setting.parameters.levels[0].log_blowup
}

pub(super) fn are_kept(shape: &Shape) -> bool {
    shape.steps() < rayon::current_num_threads().max(2)
}

/// The lines that the strips take at a time.
pub(super) fn lines_held(setting: &Setting<'_>) -> usize {
    let shape = &setting.shape;
    strip_len(setting) * if are_kept(shape) { shape.blocks() } else { shape.steps() }
}
