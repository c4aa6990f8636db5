//! A hash's sponge, compression and Merkle paths, as calls to its table.

mod bytes;
mod sponge;

use p3_field::PrimeCharacteristicRing;
use seastack::catalogue::ByteHash;
use seastack::mode::Absorption;
use seastack::{Digest, Hash, Result};
use seastack_prover::erased::limbs;

use crate::catalogue::{Mode, element, tree_modes};
use crate::tables::DIGEST_LIMBS;
use crate::{Output, ProofField, RowWires, Table, Wires};

/// The limbs in a block of Keccak-256.
const KECCAK_RATE: usize = 68;

/// Hashes inside a [`Row`](crate::Row) as Seastack's trees do outside.
///
/// A permutation takes and gives field elements. A hash of bytes takes and gives limbs of two bytes,
/// little-endian, and proves them in range.
#[derive(Clone, Debug)]
pub struct Hasher<F: ProofField> {
    table: Table<F>,
    leaf: Mode,
    node: Mode,
    rate: usize,
    digest_len: usize,
    takes_limbs: bool,
    table_feeds_forward: bool,
}

impl<F: ProofField> Hasher<F> {
    /// For one of [`hashes`](crate::hashes).
    pub fn new(hash: Hash) -> Result<Self> {
        Self::with_output(hash, Self::output_for(hash, Output::State)?)
    }

    /// One that can hash no more than a block, with a narrower table.
    pub(crate) fn for_one_block(hash: Hash) -> Result<Self> {
        Self::with_output(hash, Self::output_for(hash, Output::Digest)?)
    }

    fn output_for(hash: Hash, usual: Output) -> Result<Output> {
        let is_chain = tree_modes(hash)?[0] == Mode::Algebraic(Absorption::RightToLeft);
        Ok(if is_chain { Output::FeedForward } else { usual })
    }

    /// No mode needs more of BLAKE3 than a digest.
    pub(crate) fn with_output(hash: Hash, output: Output) -> Result<Self> {
        let ([leaf, node], info) = (tree_modes(hash)?, hash.info());
        let output = if leaf == Mode::Bytes(ByteHash::Blake3) { Output::Digest } else { output };
        Ok(Self {
            table: Table::new(hash, output)?,
            leaf,
            node,
            rate: info.permutation.map_or(KECCAK_RATE, |permutation| permutation.rate),
            digest_len: info.digest_elements.unwrap_or(DIGEST_LIMBS),
            takes_limbs: info.digest_elements.is_none(),
            table_feeds_forward: output == Output::FeedForward,
        })
    }

    /// The table that it calls.
    pub fn table(&self) -> &Table<F> {
        &self.table
    }

    /// The number of values in a digest.
    pub fn digest_len(&self) -> usize {
        self.digest_len
    }

    /// The values that stand for a digest of this hash.
    pub fn encode_digest(&self, digest: &Digest) -> Vec<F> {
        encode_digest(digest)
    }

    /// The values that [`hash`](Self::hash) takes for a row of a matrix.
    pub fn encode_row(&self, row: &[F]) -> Vec<F> {
        if !self.takes_limbs {
            return row.to_vec();
        }
        let mut limbs: Vec<F> = row.iter().flat_map(|&element| self.serialise(element)).collect();
        limbs.resize(self.filled_len(limbs.len()), F::ZERO);
        limbs
    }

    pub(crate) fn serialise(&self, element: F) -> Vec<F> {
        limbs(element.into_bytes())
    }

    /// Plonky3's sponge over Keccak-f absorbs whole words of 64 bits.
    pub(crate) fn filled_len(&self, len: usize) -> usize {
        if self.leaf == Mode::Bytes(ByteHash::KeccakF) { len.next_multiple_of(4) } else { len }
    }

    pub(crate) fn takes_limbs(&self) -> bool {
        self.takes_limbs
    }

    pub(crate) fn rate(&self) -> usize {
        self.rate
    }

    /// That sponge has no padding, so its challenger uses Keccak-256.
    pub(crate) fn hash_transcript<W: Wires<F>>(
        &self,
        wires: &mut W,
        limbs: &[W::Value],
    ) -> Vec<W::Value> {
        let mode = if let Mode::Bytes(hash) = self.leaf {
            Mode::Bytes(hash.for_strings())
        } else {
            self.leaf
        };
        self.run(wires, mode, limbs)
    }

    /// The digest of a leaf.
    pub fn hash<W: Wires<F>>(&self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        self.run(wires, self.leaf, input)
    }

    /// The parent of two digests.
    ///
    /// # Panics
    ///
    /// Unless each has [`digest_len`](Self::digest_len) values.
    pub fn compress<W: Wires<F>>(
        &self,
        wires: &mut W,
        left: &[W::Value],
        right: &[W::Value],
    ) -> Vec<W::Value> {
        assert_eq!(
            [left.len(), right.len()],
            [self.digest_len; 2],
            "a digest has the wrong length"
        );
        self.run(wires, self.node, &[left, right].concat())
    }

    /// The node that lies above `node` by one level for each of `bits`, from [`index_bits`]. Each
    /// sibling is read from the row's inputs.
    ///
    /// # Panics
    ///
    /// Unless `node` has [`digest_len`](Self::digest_len) values.
    pub fn climb<W: RowWires<F>>(
        &self,
        wires: &mut W,
        mut node: Vec<W::Value>,
        bits: &[Bit<W::Value>],
    ) -> Vec<W::Value> {
        for Bit(is_right) in bits {
            let sibling = wires.inputs(self.digest_len);
            node = self.parent(wires, node, sibling, is_right);
        }
        node
    }

    /// `is_right` must be proved to be 0 or 1.
    pub(crate) fn parent<W: Wires<F>>(
        &self,
        wires: &mut W,
        mut node: Vec<W::Value>,
        mut sibling: Vec<W::Value>,
        is_right: &W::Value,
    ) -> Vec<W::Value> {
        for (left, right) in node.iter_mut().zip(&mut sibling) {
            let swap = wires.commit(is_right.clone() * (right.clone() - left.clone()));
            (*left, *right) = (left.clone() + swap.clone(), right.clone() - swap);
        }
        self.compress(wires, &node, &sibling)
    }

    fn run<W: Wires<F>>(&self, wires: &mut W, mode: Mode, input: &[W::Value]) -> Vec<W::Value> {
        let (table, rate) = (&self.table, self.rate);
        let mut state = match mode {
            Mode::Algebraic(Absorption::Sponge(it)) => {
                sponge::sponge(wires, table, rate, it, input)
            }
            Mode::Algebraic(Absorption::RightToLeft) => self.right_to_left(wires, input),
            Mode::Algebraic(Absorption::Truncated) => self.call_filled(wires, input, F::ZERO),
            Mode::Algebraic(Absorption::AmongOnes) => self.call_filled(wires, input, F::ONE),
            Mode::Algebraic(Absorption::FeedForward) => self.feed_forward(wires, input),
            Mode::Algebraic(other) => {
                unreachable!("no hash with a table has {other:?} in its trees")
            }
            Mode::Bytes(hash) => match hash.keccak().map(|keccak| keccak.padding()) {
                None => bytes::blake3(wires, table, input),
                Some(Some(padding)) => bytes::keccak(wires, table, padding, input),
                Some(None) => {
                    sponge::absorb(wires, table, rate, vec![W::Value::ZERO; table.inputs()], input)
                }
            },
        };
        state.truncate(self.digest_len);
        state
    }

    fn call_filled<W: Wires<F>>(
        &self,
        wires: &mut W,
        input: &[W::Value],
        fill: F,
    ) -> Vec<W::Value> {
        let mut state = input.to_vec();
        state.resize(self.table.inputs(), fill.into());
        wires.call(&self.table, &state)
    }

    fn feed_forward<W: Wires<F>>(&self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        let mut output = self.call_filled(wires, input, F::ZERO);
        if !self.table_feeds_forward {
            output.truncate(self.digest_len);
            output.iter_mut().zip(input).for_each(|(x, input)| *x += input.clone());
            // A path would otherwise add up one ever longer expression.
            wires.commit_all(&mut output);
        }
        output
    }

    fn right_to_left<W: Wires<F>>(&self, wires: &mut W, input: &[W::Value]) -> Vec<W::Value> {
        let (size, mut rest) = (self.digest_len, input.to_vec());
        rest.resize(input.len().next_multiple_of(size).max(2 * size), W::Value::ZERO);
        let (rest, last) = rest.split_at(rest.len() - 2 * size);
        let start = self.feed_forward(wires, last);
        rest.rchunks(size).fold(start, |digest, block| self.compress(wires, &digest, block))
    }
}

pub(crate) fn encode_digest<F: ProofField>(digest: &Digest) -> Vec<F> {
    match digest.elements() {
        Some(elements) => elements.into_iter().map(element).collect(),
        None => limbs(digest.as_le_bytes().iter().copied()),
    }
}

/// A value that is proved to be 0 or 1.
#[derive(Clone, Debug)]
pub struct Bit<V>(pub(crate) V);

/// The bits of an index, lowest first. They prove that it is below `2^count`.
///
/// # Panics
///
/// If so many bits could also spell the index plus p: from 31 over KoalaBear and BabyBear, and 64 over Goldilocks.
pub fn index_bits<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    index: &W::Value,
    count: usize,
) -> Vec<Bit<W::Value>> {
    assert!(count < F::bits(), "an index of {count} bits does not fit the field {}", F::NAME);
    let mut rest = index.clone();
    let bit = |place: usize| {
        let [bit] = wires.hint([index], |[index]| [index >> place & 1]);
        wires.assert_zero(bit.bool_check());
        rest -= bit.clone() * F::from_u64(1 << place);
        Bit(bit)
    };
    let bits = (0..count).map(bit).collect();
    wires.assert_zero(rest);
    bits
}
