//! Modes that take a fixed number of inputs through one permutation, and chains of them.

use super::{Mode, Rule};
use crate::LengthError;
use crate::field::Field;
use crate::lanes::GROUP;
use crate::lanes::columns::{Columns, Rows};
use crate::lanes::drive::MAX_WIDTH;
use crate::permutation::Permutation;

impl<'a, F: Field> Mode<'a, F> {
    /// The first digest's worth of the permutation of `inputs` elements, followed by zeros.
    pub(super) const fn from_start(permutation: Permutation<'a, F>, inputs: usize) -> Self {
        Self::new(permutation, fill_from_start)
            .following(Rule::Truncated)
            .with_inputs(inputs)
            .with_digest(0..permutation.digest_len())
    }

    /// Plonky3's `TruncatedPermutation` of two digests.
    ///
    /// Where they fill the state it can be inverted, so it binds only in a tree over hashed leaves.
    pub const fn truncated(permutation: Permutation<'a, F>) -> Self {
        Self::from_start(permutation, 2 * permutation.digest_len())
    }

    /// [`truncated`](Self::truncated) plus the left digest, which makes it one-way. Monolith's paper
    /// and leanMultisig compress this way.
    pub const fn feed_forward(permutation: Permutation<'a, F>) -> Self {
        Self { absorb: feed_forward, ..Self::truncated(permutation) }.following(Rule::FeedForward)
    }

    /// HorizenLabs' compression, and that of TU Graz's hash zoo: the inputs fill the rate.
    pub const fn horizen_compress(permutation: Permutation<'a, F>) -> Self {
        Self::from_start(permutation, permutation.rate())
    }

    /// circomlib's `PoseidonEx` with every output: the first input is the initial state.
    pub const fn circom_ex(permutation: Permutation<'a, F>) -> Self {
        Self::from_start(permutation, permutation.width()).with_digest(0..permutation.width())
    }

    /// Miden's `merge_in_domain`: two digests, then the domain.
    pub const fn miden_in_domain(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, merge_in_domain).with_inputs(permutation.rate() + 1)
    }

    /// Tip5's `hash_10`: the inputs fill the rate, and ones the capacity.
    pub const fn tip5_fixed(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, fill_among_ones).with_inputs(permutation.rate())
    }

    /// gnark's compression of two elements: the second element of their permutation, plus the right.
    pub const fn gnark_compress(permutation: Permutation<'a, F>) -> Self {
        Self::gnark(permutation).with_inputs(2).with_tag(1)
    }

    /// gnark's Merkle-Damgård chain of [`gnark_compress`](Self::gnark_compress), from zero.
    ///
    /// It does not bind the length.
    pub const fn gnark(permutation: Permutation<'a, F>) -> Self {
        Self::new(permutation, gnark_chain).following(Rule::Gnark).with_digest(0..1)
    }

    /// leanMultisig's `hash_slice`: a chain of [`feed_forward`](Self::feed_forward) from the last
    /// block of the input to the first. It takes two or more whole digests' worth of elements.
    ///
    /// It does not bind the length.
    pub const fn right_to_left(permutation: Permutation<'a, F>) -> Self {
        let input_step = permutation.digest_len();
        let (absorb, max_inputs) = (chain_from_the_end, usize::MAX);
        Self { absorb, max_inputs, input_step, ..Self::truncated(permutation) }
            .following(Rule::RightToLeft)
    }

    /// [`right_to_left`](Self::right_to_left) of inputs that all go on with the same elements, given
    /// the digest of that suffix. So padding, for one, is hashed once and not for each row.
    pub fn right_to_left_before(
        permutation: Permutation<'a, F>,
        suffix_digest: &'a [F],
    ) -> Result<Self, LengthError> {
        LengthError::check("digest elements", suffix_digest.len(), permutation.digest_len())?;
        let mode = Self::right_to_left(permutation).following(Rule::Other);
        Ok(Self { resumed: suffix_digest, min_inputs: 0, ..mode })
    }
}

/// Lets `change` at the states and permutes them, then adds what their first `count` elements were.
pub(crate) fn permute_and_add<F: Field>(
    permutation: Permutation<'_, F>,
    states: &mut Columns<'_, F>,
    count: usize,
    change: impl FnOnce(&mut Columns<'_, F>),
) {
    let saved = &mut [F::ZERO; MAX_WIDTH * GROUP][..count * states.stride];
    saved.copy_from_slice(states.elements(0..count));
    change(states);
    permutation.apply(states);
    states.elements(0..count).iter_mut().zip(saved).for_each(|(element, saved)| *element += *saved);
}

fn fill_from_start<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    states.read(0, input);
    mode.permutation.apply(states);
}

fn feed_forward<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    states.read(0, input);
    permute_and_add(mode.permutation, states, mode.digest_len, |_| {});
}

fn merge_in_domain<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    let layout = mode.permutation.layout;
    let (digests, domain) = input.split(layout.rate);
    states.read(layout.rate_start, digests);
    // The second element of the capacity, if it has one.
    states.read(layout.capacity_start + (layout.width - layout.rate > 1) as usize, domain);
    mode.permutation.apply(states);
}

fn fill_among_ones<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    states.values.fill(F::ONE);
    states.read(mode.permutation.layout.rate_start, input);
    mode.permutation.apply(states);
}

/// The tag is the number of inputs that start the chain.
fn gnark_chain<F: Field>(mode: &Mode<'_, F>, states: &mut Columns<'_, F>, input: Rows<'_, F>) {
    let (start, mut rest) = input.split(mode.tag as usize);
    states.read(0, start);
    while rest.width > 0 {
        let next;
        (next, rest) = rest.split(1);
        states.read(1, next);
        mode.permutation.apply(states);
        states.copy_within(1..2, 0);
        states.add(0, next);
    }
}

fn chain_from_the_end<F: Field>(
    mode: &Mode<'_, F>,
    states: &mut Columns<'_, F>,
    mut rest: Rows<'_, F>,
) {
    let size = mode.digest_len;
    if mode.resumed.is_empty() {
        let last;
        (rest, last) = rest.split_end(2 * size);
        feed_forward(mode, states, last);
    } else {
        states.read(0, Rows { values: mode.resumed, stride: 0, width: size });
    }
    while rest.width > 0 {
        let block;
        (rest, block) = rest.split_end(size);
        states.elements(2 * size..mode.permutation.width()).fill(F::ZERO);
        permute_and_add(mode.permutation, states, size, |states| states.read(size, block));
    }
}
