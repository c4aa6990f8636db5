//! What a proof is about, as linear equations between the instances' ports and public bytes.
//!
//! Each equation is of 16 bytes, read as elements, and has its own power of one challenge. So they all hold if one
//! polynomial is zero. Those weighted equations are the claim's *links*.

mod tree;

use seastack_core::binary::{Gf128, Kernels, Line};

pub use self::tree::{Node, Tree};
use crate::circuit::Circuit;
use crate::error::ensure;
use crate::hashes::Step;
use crate::plan::Size;
use crate::table::{InstanceWeights, Table};
use crate::transcript::{Transcript, element};
use crate::{Digest, MAX_HASHES, Result};

/// What a proof says about a [`Hash`](crate::Hash).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Claim<'a> {
    /// Hashing `start`, and each digest again, gives `end` after `count` hashes.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Chain { start: Digest, count: u64, end: Digest },
    /// The compression function takes each input to the output in its place. Both are consecutive, with no gaps.
    #[allow(missing_docs, reason = "the sentence above names them")]
    Batch { inputs: &'a [u8], outputs: &'a [u8] },
    /// The prover knows values for the supplied nodes that give the tree its roots.
    Tree(&'a Tree),
}

impl Claim<'_> {
    pub(crate) fn step(&self) -> Step {
        match self {
            Self::Chain { .. } => Step::Chain,
            Self::Batch { .. } => Step::Compression,
            Self::Tree(_) => Step::Node,
        }
    }

    /// Refuses a claim that no proof fits. Every other method needs a claim that has passed.
    pub(crate) fn size(&self, circuit: &Circuit) -> Result<Size> {
        let (count, equations) = match *self {
            Self::Chain { count, .. } => {
                (count as usize, (count as usize).saturating_mul(2).saturating_add(2))
            }
            Self::Batch { inputs, outputs } => {
                let ([input, output], count) = (record(circuit), batch_len(circuit, inputs)?);
                let (found, expected) = (outputs.len(), count * output);
                ensure!(
                    found == expected,
                    InvalidInput,
                    "the outputs have {found} bytes, not {expected}"
                );
                (count, count * (input + output).div_ceil(16))
            }
            Self::Tree(tree) => (tree.count(), tree.equations()?),
        };
        ensure!(
            (1..=MAX_HASHES).contains(&count),
            InvalidInput,
            "a proof over binary fields has 1 to {MAX_HASHES} hashes, not {count}"
        );
        Ok(Size { gates: circuit.gates, count, link_degree: equations })
    }

    pub(crate) fn absorb(&self, transcript: &mut Transcript) {
        transcript.absorb(&[self.step() as u8]);
        match *self {
            Self::Chain { start, count, end } => {
                transcript.absorb(&[&start[..], &count.to_le_bytes(), &end].concat());
            }
            Self::Batch { inputs, outputs } => {
                transcript.absorb(inputs);
                transcript.absorb(outputs);
            }
            Self::Tree(tree) => transcript.absorb(&tree.to_bytes()),
        }
    }

    /// For each port, the weight of its value in each instance.
    pub(crate) fn link_weights(
        &self,
        kernels: Kernels,
        circuit: &Circuit,
        at: Gf128,
    ) -> Vec<InstanceWeights> {
        let powers =
            |stride| vec![InstanceWeights::Tensor(power(at, stride).squares().take(32).collect())];
        match self {
            // A port has four elements and the stride is two, so each output falls on the next input.
            Self::Chain { .. } => powers(2),
            Self::Batch { .. } => powers(record(circuit).iter().sum::<usize>().div_ceil(16)),
            Self::Tree(tree) => tree.links(kernels, at).0.map(InstanceWeights::Listed).into(),
        }
    }

    /// What the weighted values of all the ports sum to, if the claim is true.
    pub(crate) fn total(&self, kernels: Kernels, circuit: &Circuit, at: Gf128) -> Gf128 {
        match *self {
            Self::Chain { start, count, end } => {
                digest_at(&start, at) + power(at, 2 * count as usize) * digest_at(&end, at)
            }
            Self::Batch { inputs, outputs } => {
                batch_at(kernels, record(circuit), [inputs, outputs], at)
            }
            Self::Tree(tree) => tree.links(kernels, at).1,
        }
    }
}

/// The bytes of a compression's input and of its output.
pub(crate) fn record(circuit: &Circuit) -> [usize; 2] {
    [circuit.input_words, circuit.ports[0].len() - circuit.input_words].map(|it| circuit.bytes(it))
}

pub(crate) fn batch_len(circuit: &Circuit, inputs: &[u8]) -> Result<usize> {
    let (len, [each, _]) = (inputs.len(), record(circuit));
    ensure!(
        len.is_multiple_of(each),
        InvalidInput,
        "the inputs have {len} bytes, and each takes {each}"
    );
    Ok(len / each)
}

/// Evaluates the polynomial whose coefficients are each input and its output in turn, filled up to whole elements.
fn batch_at(
    kernels: Kernels,
    [input, output]: [usize; 2],
    [inputs, outputs]: [&[u8]; 2],
    at: Gf128,
) -> Gf128 {
    const RECORDS: usize = 128;
    let stride = (input + output).div_ceil(16);
    let powers = Table::tensor(
        kernels,
        Gf128::ONE,
        &at.squares().take(32).collect::<Vec<_>>(),
        RECORDS * stride,
    );
    let (scales, mut total) = (power(at, RECORDS * stride).powers(), Gf128::ZERO);
    for (piece, (inputs, scale)) in inputs.chunks(RECORDS * input).zip(scales).enumerate() {
        let mut table = Table::zeros(kernels, powers.len());
        let records = Line::bytes_mut(table.lines_mut()).chunks_mut(16 * stride);
        for (index, (own, record)) in (piece * RECORDS..).zip(inputs.chunks(input).zip(records)) {
            record[..input].copy_from_slice(own);
            record[input..][..output].copy_from_slice(&outputs[index * output..][..output]);
        }
        total += scale * table.dot(&powers);
    }
    total
}

fn digest_at(digest: &Digest, at: Gf128) -> Gf128 {
    element(&digest[..16]) + at * element(&digest[16..])
}

fn power(base: Gf128, exponent: usize) -> Gf128 {
    let squares = (0..usize::BITS).zip(base.squares());
    squares.filter(|(bit, _)| exponent >> bit & 1 == 1).map(|(_, square)| square).product()
}
