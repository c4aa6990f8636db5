//! The modes of Codex, now Logos Storage.

use super::constructions::{ADDING, Inputs, Output, of, sponge};
use super::{Absorption, Construction, Mode, Padding, SpongeParameters};
use crate::batch::{Columns, GROUP, Rows};
use crate::field::Field;
use crate::permutation::Permutation;

/// The keyed compression, of a left element, a right one and the key.
pub(crate) const COMPRESS: Construction =
    of(Absorption::Truncated, Inputs::State, Output::StartOfState);

/// The root of the keyed Merkle tree over one or more leaves.
pub(crate) const TREE: Construction =
    of(Absorption::CodexTree, Inputs::AtLeast(1), Output::StartOfState);

/// The tag is 2^64, with the domain, the width and the rate in its low bytes.
pub(crate) const fn sponge_in(domain: u128, rate: usize) -> Construction {
    let tag = 1 << 64 | domain << 16 | 3 << 8 | rate as u128;
    sponge!(ADDING, rate: Some(rate), tag: tag, padding: Padding::One)
}

pub(super) fn tree<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, leaves: Rows<'_, F>) {
    let height = leaves.width.next_power_of_two().ilog2().max(1);
    subtree(mode.permutation, states, leaves, height);
}

/// Computes a subtree's root into element 0. Bit 0 of a key marks the lowest level, and bit 1 a
/// missing right child.
fn subtree<F: Field>(
    permutation: Permutation<'_, F>,
    states: &mut Columns<'_, F>,
    leaves: Rows<'_, F>,
    height: u32,
) {
    let Some(below) = height.checked_sub(1) else { return states.read(0, leaves) };
    let (left, right) = leaves.split(1 << below);
    let right_root = &mut [F::ZERO; GROUP][..states.stride];
    if right.width > 0 {
        subtree(permutation, states, right, below);
        right_root.copy_from_slice(states.element(0));
    }
    subtree(permutation, states, left, below);
    states.element(1).copy_from_slice(right_root);
    let key = u8::from(height == 1) + 2 * u8::from(right.width == 0);
    states.element(2).fill(F::reduce(key.into()));
    permutation.apply(states);
}
