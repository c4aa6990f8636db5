//! Other projects' sponges, reproduced exactly.

use super::absorber::Absorber;
use super::{Mode, Rule};
use crate::field::Field;
use crate::lanes::columns::{Columns, Rows};
use crate::permutation::Permutation;

impl<'a, F: Field> Mode<'a, F> {
    /// Plonky3's `PaddingFreeSponge`, which is also Plonky2's `hash_no_pad`.
    ///
    /// It does not bind the length, so it resists collisions only among inputs of one length.
    pub const fn padding_free(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, overwrite_blocks).following(Rule::PaddingFree)
    }

    /// Plonky3's `Pad10Sponge` with an increment of 1.
    pub const fn pad10(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, super::sponge::absorb_padded).following(Rule::Sponge)
    }

    /// circomlib's `Poseidon`: the inputs fill the rate, and the digest is the first element.
    pub const fn circom(permutation: Permutation<'a, F>) -> Self {
        Self::padding_free(permutation)
            .with_inputs(permutation.rate())
            .with_digest(0..permutation.digest_len())
    }

    /// Plonky2's `hash_pad`.
    pub const fn plonky2_pad(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            let mut sponge = Absorber::overwriting(mode.permutation, states, 0);
            sponge.absorb(states, input);
            sponge.push(states, F::ONE);
            while !(sponge.filled + 1).is_multiple_of(sponge.rate) {
                sponge.push(states, F::ZERO);
            }
            sponge.push(states, F::ONE);
            sponge.finish(states);
        })
    }

    /// Plonky2's `hash_or_noop`. An input that fits a digest is **not hashed**.
    pub const fn plonky2_or_noop(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            if input.width <= mode.digest_len {
                states.read(mode.digest_start, input);
            } else {
                overwrite_blocks(mode, states, input);
            }
        })
    }

    /// RISC Zero's hash, which fills the last block with zeros and so does not bind the length.
    pub const fn risc0(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            finish(Absorber::overwriting(mode.permutation, states, 0), states, input, &[]);
        })
        .following(Rule::Risc0)
    }

    /// Miden's `hash_elements`, which is also its `merge`.
    pub const fn miden(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            let tag = mode.tag as usize + input.width % mode.permutation.rate();
            if input.width > 0 {
                finish(
                    Absorber::overwriting(mode.permutation, states, tag as u128),
                    states,
                    input,
                    &[],
                );
            }
        })
        .following(Rule::Miden)
    }

    /// Miden's `hash` of bytes, given them as little-endian chunks of seven with a 1 after the last.
    pub const fn miden_chunks(permutation: Permutation<'a, F>) -> Self {
        Self::miden(permutation).with_tag(permutation.rate() as u32)
    }

    /// Tip5's `hash_varlen`.
    pub const fn tip5(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            finish(Absorber::overwriting(mode.permutation, states, 0), states, input, &[F::ONE]);
        })
    }

    /// The `hash_elements` of Tip4', which is also its `merge`.
    pub const fn tip4prime(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            if input.width > 0 {
                finish(
                    Absorber::adding(mode.permutation, states, input.width as u128),
                    states,
                    input,
                    &[],
                );
            }
        })
    }

    /// The sponge of Barretenberg and Noir.
    pub const fn noir(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            let sponge = Absorber::adding(mode.permutation, states, (input.width as u128) << 64);
            finish(sponge, states, input, &[F::ONE][..mode.tag as usize]);
        })
        .following(Rule::Noir)
    }

    /// [`noir`](Self::noir) with the 1 that Noir's library, before its release 0.2.0, absorbed after
    /// a message of variable length.
    pub const fn noir_trailing_one(permutation: Permutation<'a, F>) -> Self {
        Self::noir(permutation).with_tag(1)
    }

    /// Starknet's `poseidon_hash` of two elements.
    pub const fn starknet(permutation: Permutation<'a, F>) -> Self {
        Self::tip4prime(permutation).with_inputs(2)
    }

    /// Starknet's `poseidon_hash_single`.
    pub const fn starknet_single(permutation: Permutation<'a, F>) -> Self {
        Self::tip4prime(permutation).with_inputs(1)
    }

    /// Starknet's `poseidon_hash_many`.
    pub const fn starknet_many(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, |mode, states, input| {
            finish(Absorber::adding(mode.permutation, states, 0), states, input, &[F::ONE]);
        })
    }

    /// iden3's `SpongeHash`, a chain of [`circom`](Self::circom) whose frame is the rate. It takes
    /// at least one input, and does not bind the length.
    pub const fn iden3(permutation: Permutation<'a, F>) -> Self {
        // A frame of one has no room for more input beside the digest so far.
        let max_inputs = if permutation.width() > 2 { usize::MAX } else { 1 };
        Self {
            max_inputs,
            ..Self::new(permutation, chain_frames)
                .following(Rule::Iden3)
                .with_some_input()
                .with_digest(0..1)
        }
    }
}

/// Absorbs the input and the padding, and ends the last block.
pub(super) fn finish<F: Field>(
    mut sponge: Absorber<'_, F>,
    states: &mut Columns<'_, F>,
    input: Rows<'_, F>,
    padding: &[F],
) {
    sponge.absorb(states, input);
    padding.iter().for_each(|&element| sponge.push(states, element));
    sponge.finish(states);
}

fn overwrite_blocks<F: Field>(
    mode: &Mode<'_, F>,
    states: &mut Columns<'_, F>,
    mut rest: Rows<'_, F>,
) {
    let layout = mode.permutation.layout;
    while rest.width > 0 {
        let block;
        (block, rest) = rest.split(layout.rate);
        states.read(layout.rate_start, block);
        mode.permutation.apply(states);
    }
}

fn chain_frames<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, mut rest: Rows<'_, F>) {
    let (width, mut first) = (mode.permutation.width(), 1);
    while rest.width > 0 {
        let frame;
        (frame, rest) = rest.split(width - first);
        states.copy_within(0..1, 1);
        states.element(0).fill(F::ZERO);
        states.elements(first..width).fill(F::ZERO);
        states.read(first, frame);
        mode.permutation.apply(states);
        first = 2;
    }
}
