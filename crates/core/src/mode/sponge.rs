//! Seastack's own sponge, which binds the length of its input and the purpose of its digest.
//!
//! The first element of the capacity starts as the domain's tag. Blocks overwrite the rate. A last
//! block that is short gets a 1 and then zeros; one that is full adds 1 to the capacity instead,
//! which saves a permutation. Tags are even, so that this 1 cannot turn one into another.

use super::Mode;
use super::packing::Packer;
use crate::LengthError;
use crate::field::Field;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::{MAX_WIDTH, Permutation};

/// The purpose of a digest. Digests of different domains are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// A list of field elements.
    Elements = 2,
    /// A string of bytes.
    Bytes = 4,
    /// A chunk of a committed file.
    FileLeaf = 6,
    /// A committed file's length and the top of its tree.
    FileRoot = 8,
    /// Two digests in a tree.
    Node = 10,
}

impl<'a, F: Field> Mode<'a, F> {
    /// Seastack's sponge, for inputs of any length.
    pub const fn sponge(permutation: Permutation<'a, F>, domain: Domain) -> Self {
        Self { tag: domain as u32, ..Self::new(permutation, absorb_padded) }
    }
}

pub(super) fn absorb_padded<F: Field>(
    mode: &Mode<'_, F>,
    states: &mut Columns<'_, F>,
    input: Rows<'_, F>,
) {
    let mut sponge = Sponge::start(mode.permutation, mode.tag, states);
    sponge.absorb(states, input);
    sponge.finish(states);
}

/// Where a sponge stands. A full block waits for its permutation until more input comes, because
/// the last one is treated apart.
#[derive(Clone, Debug)]
struct Sponge<'a, F: Field> {
    permutation: Permutation<'a, F>,
    filled: usize,
}

impl<'a, F: Field> Sponge<'a, F> {
    fn start(permutation: Permutation<'a, F>, tag: u32, states: &mut Columns<'_, F>) -> Self {
        states.element(permutation.layout.capacity_start).fill(F::reduce(tag.into()));
        Self { permutation, filled: 0 }
    }

    fn absorb(&mut self, states: &mut Columns<'_, F>, mut rest: Rows<'_, F>) {
        let layout = self.permutation.layout;
        while rest.width > 0 {
            if self.filled == layout.rate {
                self.permutation.apply(states);
                self.filled = 0;
            }
            let block;
            (block, rest) = rest.split(layout.rate - self.filled);
            states.read(layout.rate_start + self.filled, block);
            self.filled += block.width;
        }
    }

    fn finish(self, states: &mut Columns<'_, F>) {
        let layout = self.permutation.layout;
        if self.filled == layout.rate {
            states.element(layout.capacity_start).iter_mut().for_each(|element| *element += F::ONE);
        }
        for index in self.filled..layout.rate {
            let padding = if index == self.filled { F::ONE } else { F::ZERO };
            states.element(layout.rate_start + index).fill(padding);
        }
        self.permutation.apply(states);
    }
}

/// [`Mode::sponge`] over [`pack_bytes`](super::pack_bytes), for bytes that arrive in pieces.
#[derive(Clone, Debug)]
pub struct ByteSponge<'a, F: Field> {
    sponge: Sponge<'a, F>,
    state: [F; MAX_WIDTH],
    packer: Packer<F>,
}

impl<'a, F: Field> ByteSponge<'a, F> {
    /// Starts with no input.
    pub fn new(permutation: Permutation<'a, F>, domain: Domain) -> Self {
        let mut state = [F::ZERO; MAX_WIDTH];
        let sponge = Sponge::start(permutation, domain as u32, &mut Columns::single(&mut state));
        Self { sponge, state, packer: Packer::new() }
    }

    /// Appends bytes. How the input is cut into pieces makes no difference.
    pub fn update(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if let Some(element) = self.packer.push(byte) {
                self.absorb(element);
            }
        }
    }

    /// Writes the digest, which has [`Permutation::digest_len`] elements.
    pub fn finish(mut self, digest: &mut [F]) -> Result<(), LengthError> {
        let layout = self.sponge.permutation.layout;
        LengthError::check("digest elements", digest.len(), layout.digest_len)?;
        self.absorb(self.packer.last());
        self.sponge.finish(&mut Columns::single(&mut self.state));
        digest.copy_from_slice(&self.state[layout.rate_start..][..layout.digest_len]);
        Ok(())
    }

    fn absorb(&mut self, element: F) {
        let input = Rows { values: &[element], stride: 1, width: 1 };
        self.sponge.absorb(&mut Columns::single(&mut self.state), input);
    }
}
