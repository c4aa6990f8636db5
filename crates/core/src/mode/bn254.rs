//! The modes that belong to particular permutations over BN254.

use super::absorber::Absorber;
use super::upstream::finish;
use super::{Mode, Rule};
use crate::field::{Bn254, Field};
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::*;

impl Mode<'static, Bn254> {
    /// Solana's hash of 1 to 12 elements: circomlib's, at the width that fits them.
    pub const fn solana() -> Self {
        #[rustfmt::skip]
        static BY_INPUTS: [&Permutation<'static, Bn254>; 12] = [
            &POSEIDON_BN254_T2_CIRCOM, &POSEIDON_BN254_T3_CIRCOM, &POSEIDON_BN254_T4_CIRCOM,
            &POSEIDON_BN254_T5_CIRCOM, &POSEIDON_BN254_T6_CIRCOM, &POSEIDON_BN254_T7_CIRCOM,
            &POSEIDON_BN254_T8_CIRCOM, &POSEIDON_BN254_T9_CIRCOM, &POSEIDON_BN254_T10_CIRCOM,
            &POSEIDON_BN254_T11_CIRCOM, &POSEIDON_BN254_T12_CIRCOM, &POSEIDON_BN254_T13_CIRCOM,
        ];
        let absorb =
            |_: &Mode<'_, Bn254>, states: &mut Columns<'_, Bn254>, input: Rows<'_, Bn254>| {
                states.read(1, input);
                let Columns { stride, count, backend, phases, .. } = *states;
                let values = states.elements(0..input.width + 1);
                BY_INPUTS[input.width - 1].apply(&mut Columns {
                    values,
                    stride,
                    count,
                    backend,
                    phases,
                });
            };
        Self { absorb, min_inputs: 1, ..Self::circom(POSEIDON_BN254_T13_CIRCOM) }
            .following(Rule::Other)
    }
}

/// A generation of the hashes of Codex, now Logos Storage. Their sponges' digests differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Codex {
    /// Until April 2026.
    Original,
    /// Since then, with its default constants: HorizenLabs' old ones.
    Logos2026,
    /// Since then, with HorizenLabs' new constants.
    Logos2026New,
}

impl Codex {
    /// The permutation.
    pub const fn permutation(self) -> Permutation<'static, Bn254> {
        match self {
            Self::Original | Self::Logos2026 => POSEIDON2_BN254_T3_HORIZEN_OLD,
            Self::Logos2026New => POSEIDON2_BN254_T3_HORIZEN_NEW,
        }
    }

    /// The sponge for elements, at its default rate of 2 or else at 1.
    pub const fn sponge(self, half_rate: bool) -> Mode<'static, Bn254> {
        self.sponge_in(0x01fe, half_rate)
    }

    /// The sponge for bytes, given them as little-endian chunks of 31 with a 1 after the last byte.
    pub const fn chunk_sponge(self, half_rate: bool) -> Mode<'static, Bn254> {
        self.sponge_in(0x1108, half_rate)
    }

    const fn sponge_in(self, domain: u32, half_rate: bool) -> Mode<'static, Bn254> {
        let domain = if matches!(self, Self::Original) { 0 } else { domain };
        let mode = Mode::new(self.permutation(), |mode, states, input| {
            let mut sponge =
                Absorber::adding(mode.permutation, states, (1 << 64) + u128::from(mode.tag));
            sponge.rate = mode.tag as usize & 0xff;
            finish(sponge, states, input, &[Bn254::ONE]);
        });
        mode.following(Rule::Codex).with_tag(domain << 16 | 3 << 8 | if half_rate { 1 } else { 2 })
    }

    /// The keyed compression, of a left element, a right one and the key.
    pub const fn compress(self) -> Mode<'static, Bn254> {
        Mode::from_start(self.permutation(), 3)
    }

    /// The root of the keyed Merkle tree over one or more leaves.
    pub const fn tree(self) -> Mode<'static, Bn254> {
        let mode = Mode::new(self.permutation(), |mode, states, leaves| {
            let height = leaves.width.next_power_of_two().ilog2().max(1);
            subtree(mode.permutation, states, leaves, height);
        });
        mode.with_some_input()
    }
}

/// Leaves the root of a subtree in the first element. The key tells the lowest level and a missing
/// right child.
fn subtree(
    permutation: Permutation<'_, Bn254>,
    states: &mut Columns<'_, Bn254>,
    leaves: Rows<'_, Bn254>,
    height: u32,
) {
    let Some(below) = height.checked_sub(1) else { return states.read(0, leaves) };
    let (left, right) = leaves.split(1 << below);
    let right_root = &mut [Bn254::ZERO; GROUP][..states.stride];
    if right.width > 0 {
        subtree(permutation, states, right, below);
        right_root.copy_from_slice(states.element(0));
    }
    subtree(permutation, states, left, below);
    states.element(1).copy_from_slice(right_root);
    let key = u8::from(height == 1) + 2 * u8::from(right.width == 0);
    states.element(2).fill(Bn254::reduce(key.into()));
    permutation.apply(states);
}
