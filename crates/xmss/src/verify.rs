//! Verification of one signature, on the stack alone.

use core::fmt;

use crate::scheme::{self, CHAIN_END, CHAINS, Digest, Input, Output, TARGET_SUM, digest};
use crate::{Message, PublicKey, Signature};

/// Why a signature does not verify. Any of them may come of a wrong message, slot or key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The message's hash has an element of p - 1.
    EncodingAbort,
    /// Its digits miss their sum.
    EncodingSum,
    /// The chains and the path lead elsewhere than the key's root.
    Root,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the signature is not that key's on that message in that slot: ")?;
        match self {
            Self::EncodingAbort => f.write_str("the message's hash has an element of p - 1"),
            Self::EncodingSum => write!(f, "the digits do not sum to {TARGET_SUM}"),
            Self::Root => f.write_str("it leads to another root"),
        }
    }
}

impl core::error::Error for Rejection {}

#[cfg(feature = "std")]
impl From<Rejection> for seastack::Error {
    fn from(rejection: Rejection) -> Self {
        Self::new(seastack::ErrorKind::InvalidProof, rejection)
    }
}

/// The place of a hash in a verification.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "aggregate"), allow(dead_code, reason = "only the prover asks which"))]
pub(crate) enum Place {
    /// 0 or 1.
    Encoding(usize),
    /// Each chain's steps come in order.
    Chain(usize),
    /// 0 is the start, and each later one takes two chains.
    Leaf(usize),
    /// By the level of its children.
    Node(usize),
}

/// Is shown each hash, with its input and output.
pub(crate) type Watcher<'a> = dyn FnMut(Place, &Input, &Output) + 'a;

impl PublicKey {
    /// Checks a signature, in 166 permutations. It does not allocate.
    pub fn verify(
        &self,
        slot: u32,
        message: &Message,
        signature: &Signature,
    ) -> Result<(), Rejection> {
        self.verify_watched(slot, message, signature, &mut |_, _, _| ())
    }

    pub(crate) fn verify_watched(
        &self,
        slot: u32,
        message: &Message,
        signature: &Signature,
        watch: &mut Watcher<'_>,
    ) -> Result<(), Rejection> {
        let encoding = encoding(&self.parameter, slot, message, signature, watch);
        let root = root(&self.parameter, slot, &scheme::digits(&encoding)?, signature, watch);
        if root == self.root { Ok(()) } else { Err(Rejection::Root) }
    }
}

fn watched(place: Place, input: &Input, watch: &mut Watcher<'_>) -> Output {
    let output = scheme::hash(input);
    watch(place, input, &output);
    output
}

pub(crate) fn encoding(
    parameter: &Digest,
    slot: u32,
    message: &Message,
    signature: &Signature,
    watch: &mut Watcher<'_>,
) -> Output {
    let input = scheme::input(&[&message.0, &signature.randomness, &scheme::message_tweak(slot)]);
    let inner = watched(Place::Encoding(0), &input, watch);
    watched(Place::Encoding(1), &scheme::input(&[&inner, parameter]), watch)
}

/// The root that the signature leads to with these digits.
pub(crate) fn root(
    parameter: &Digest,
    slot: u32,
    digits: &[u8; CHAINS],
    signature: &Signature,
    watch: &mut Watcher<'_>,
) -> Digest {
    let ends = chain_ends(parameter, slot, digits, signature.chain_values, watch);
    let start = scheme::node_input(&scheme::leaf_tweak(slot), parameter, &[]);
    let mut state = watched(Place::Leaf(0), &start, watch);
    for (step, pair) in (1..).zip(ends.chunks(2)) {
        state = watched(Place::Leaf(step), &scheme::input(&[&state, pair.as_flattened()]), watch);
    }
    signature.path.iter().enumerate().fold(digest(&state), |node, (level, &sibling)| {
        let children = if slot >> level & 1 == 0 { [node, sibling] } else { [sibling, node] };
        let tweak = scheme::node_tweak(level + 1, scheme::ancestor(slot, level + 1));
        let input = scheme::node_input(&tweak, parameter, children.as_flattened());
        digest(&watched(Place::Node(level), &input, watch))
    })
}

/// The chains that have further to go take their next step in one batch.
fn chain_ends(
    parameter: &Digest,
    slot: u32,
    digits: &[u8; CHAINS],
    mut values: [Digest; CHAINS],
    watch: &mut Watcher<'_>,
) -> [Digest; CHAINS] {
    let (mut inputs, mut outputs) = ([Input::default(); CHAINS], [Output::default(); CHAINS]);
    for steps in 0..CHAIN_END {
        let positions = digits.iter().map(|digit| digit + steps).enumerate();
        let moving = positions.filter(|&(_, position)| position < CHAIN_END);
        let count = moving.clone().count();
        for (input, (chain, position)) in inputs.iter_mut().zip(moving.clone()) {
            let tweak = scheme::chain_tweak(slot, chain, position);
            *input = scheme::chain_input(&tweak, &values[chain], parameter);
        }
        scheme::hash_many(&inputs[..count], &mut outputs[..count]);
        for ((input, output), (chain, _)) in inputs.iter().zip(&outputs).zip(moving) {
            watch(Place::Chain(chain), input, output);
            values[chain] = digest(output);
        }
    }
    values
}
