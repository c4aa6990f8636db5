//! The witness, which is kept as its inputs alone. Running a tile again costs less than reading its wires from memory.

use rayon::prelude::*;
use seastack_core::binary::{Kernels, Line, Machine};

use super::pages::Pages;
use crate::Result;
use crate::circuit::{CHUNK, Circuit};
use crate::plan::TILE;

pub(crate) struct Witness<'a> {
    pub kernels: Kernels,
    pub circuit: &'a Circuit,
    /// The instances whose constants are not zero. The others have no inputs either, so all their bits are zero.
    pub active: usize,
    /// For each tile, a line for each bit of the input.
    inputs: Pages,
    /// Wires to falsify, as a gate and an instance each.
    #[cfg(test)]
    pub flips: Vec<(usize, usize)>,
}

/// A chunk of gates in one tile.
pub(super) struct Chunk<'a> {
    pub index: usize,
    /// The first factors and the second ones, if they were asked for. Each comes after as many lines of scratch space.
    pub factors: [&'a mut [Line]; 2],
    pub products: &'a mut [Line],
}

/// Runs tiles on one thread.
pub(super) struct Runner<'a> {
    witness: &'a Witness<'a>,
    machine: Machine,
    factors: Option<[Vec<Line>; 2]>,
    products: Vec<Line>,
}

/// The gates by which an instruction may run past its chunk.
const OVERRUN: usize = 64;

impl<'a> Witness<'a> {
    /// `inputs` has the bytes of each instance in turn.
    pub fn new(kernels: Kernels, circuit: &'a Circuit, inputs: &[u8]) -> Result<Self> {
        let each = circuit.bytes(circuit.input_words);
        let active = inputs.len() / each;
        let mut lines = Pages::zeros(active.div_ceil(TILE) * 8 * each)?;
        lines.par_chunks_mut(8 * each).zip(inputs.par_chunks(TILE * each)).for_each(
            |(lines, inputs)| {
                for (first, lines) in (0..).step_by(16).zip(lines.chunks_mut(128)) {
                    let (mut square, len) = ([Line::ZERO; 128], lines.len() / 8);
                    for (element, input) in
                        Line::bytes_mut(&mut square).chunks_mut(16).zip(inputs.chunks(each))
                    {
                        element[..len].copy_from_slice(&input[first..][..len]);
                    }
                    kernels.transpose(&mut square);
                    lines
                        .iter_mut()
                        .enumerate()
                        .for_each(|(bit, line)| *line = square[circuit.place(bit)]);
                }
            },
        );
        Ok(Self {
            kernels,
            circuit,
            active,
            inputs: lines,
            #[cfg(test)]
            flips: Vec::new(),
        })
    }

    /// The bytes of the first port from this word on, for each instance in turn.
    pub fn outputs(&self, first_word: usize) -> Vec<u8> {
        let each = self.circuit.bytes(self.circuit.ports[0].len() - first_word);
        let mut outputs = vec![0; self.active * each];
        let tiles = outputs.par_chunks_mut((TILE * each).max(1)).enumerate();
        tiles.for_each_init(
            || self.runner(false),
            |runner, (tile, outputs)| {
                runner.run(tile, |_| {});
                let port = runner.port(0);
                for (first, lines) in
                    (0..).step_by(16).zip(port[first_word * self.circuit.bits..].chunks(128))
                {
                    let (mut square, len) = ([Line::ZERO; 128], lines.len() / 8);
                    lines
                        .iter()
                        .enumerate()
                        .for_each(|(bit, line)| square[self.circuit.place(bit)] = *line);
                    self.kernels.transpose(&mut square);
                    for (element, output) in
                        Line::bytes(&square).chunks(16).zip(outputs.chunks_mut(each))
                    {
                        output[first..][..len].copy_from_slice(&element[..len]);
                    }
                }
            },
        );
        outputs
    }

    pub(super) fn runner(&self, with_factors: bool) -> Runner<'_> {
        Runner {
            witness: self,
            machine: Machine::new(self.kernels, self.circuit.bits, self.circuit.slots),
            factors: with_factors.then(|| [0; 2].map(|_| vec![Line::ZERO; 2 * CHUNK + OVERRUN])),
            products: vec![Line::ZERO; CHUNK + OVERRUN],
        }
    }

    /// A bit for each of the tile's instances that is active.
    fn active_line(&self, tile: usize) -> Line {
        let count = self.active.saturating_sub(tile * TILE).min(TILE);
        Line(
            [0, 1, 2, 3].map(|lane| u128::MAX.unbounded_shr(128 - ((count + 3 - lane) / 4) as u32)),
        )
    }
}

impl Runner<'_> {
    /// Hands over each chunk while it is in the cache. Zeros fill the last.
    pub fn run(&mut self, tile: usize, mut each: impl FnMut(Chunk<'_>)) {
        let Witness { circuit, ref inputs, .. } = *self.witness;
        let input_bits = circuit.input_words * circuit.bits;
        let inputs = (&inputs[tile * input_bits..][..input_bits], &self.witness.active_line(tile));
        let mut filled = 0;
        for (index, instructions) in circuit.chunks.iter().enumerate() {
            let program = &circuit.program[instructions.clone()];
            let factors =
                self.factors.as_mut().map(|it| it.each_mut().map(|it| &mut it[CHUNK + filled..]));
            filled += self.machine.run(program, inputs, factors, &mut self.products[filled..]);
            self.gates().for_each(|gates| gates[filled.min(CHUNK)..CHUNK].fill(Line::ZERO));
            #[cfg(test)]
            for &(gate, instance) in &self.witness.flips {
                let is_here = (gate / CHUNK, instance / TILE) == (index, tile);
                self.products[gate % CHUNK].0[instance % 4] ^=
                    u128::from(is_here) << (instance % TILE / 4);
            }

            let factors =
                self.factors.as_mut().map(|it| it.each_mut().map(|it| &mut it[..2 * CHUNK]));
            each(Chunk {
                index,
                factors: factors.unwrap_or_default(),
                products: &mut self.products[..CHUNK],
            });
            filled = filled.saturating_sub(CHUNK);
            self.gates().for_each(|gates| gates.copy_within(CHUNK..CHUNK + filled, 0));
        }
    }

    fn gates(&mut self) -> impl Iterator<Item = &mut [Line]> {
        self.factors.iter_mut().flatten().map(|it| &mut it[CHUNK..]).chain([&mut self.products[..]])
    }

    /// A line for each bit of a port, in the tile that has just run.
    pub fn port(&self, port: usize) -> Vec<Line> {
        let words = &self.witness.circuit.ports[port];
        let mut lines = Vec::with_capacity(words.len() * self.witness.circuit.bits);
        words.iter().for_each(|&word| lines.extend(self.machine.word(word)));
        lines
    }
}
