//! The one-time key of each slot: its chains, and the leaf that their ends make.

use std::ops::RangeInclusive;

use super::seed::{Purpose, Seed, Wiped};
use crate::scheme::{self, CHAIN_END, CHAINS, Digest, Input, Output, digest};
use crate::{KoalaBear, Message};

/// Each slot's chains at the positions that `stop` gives.
pub fn walk(
    seed: &Seed,
    parameter: &Digest,
    slots: RangeInclusive<u32>,
    stop: impl Fn(usize) -> u8,
) -> Vec<Digest> {
    let chains = slots.flat_map(|slot| (0..CHAINS).map(move |chain| (slot, chain)));
    let numbers = chains.clone().map(|(slot, chain)| [slot, chain as u32]);
    let mut values = seed.derive(Purpose::ChainStart, None, numbers);
    let mut inputs = Wiped::<Input>::zeros(values.len());
    let mut outputs = Wiped::<Output>::zeros(values.len());
    for position in 0..CHAIN_END {
        for ((input, value), (slot, chain)) in inputs.iter_mut().zip(&*values).zip(chains.clone()) {
            *input =
                scheme::chain_input(&scheme::chain_tweak(slot, chain, position), value, parameter);
        }
        scheme::hash_many(&inputs, &mut outputs);
        for ((value, output), (_, chain)) in values.iter_mut().zip(&*outputs).zip(chains.clone()) {
            if position < stop(chain) {
                *value = digest(output);
            }
        }
    }
    values.to_vec()
}

pub fn leaves(seed: &Seed, parameter: &Digest, slots: RangeInclusive<u32>) -> Vec<Digest> {
    let ends = walk(seed, parameter, slots.clone(), |_| CHAIN_END);
    let start = |slot| scheme::node_input(&scheme::leaf_tweak(slot), parameter, &[]);
    let mut inputs: Vec<Input> = slots.map(start).collect();
    let mut states = vec![Output::default(); inputs.len()];
    scheme::hash_many(&inputs, &mut states);
    for chain in (0..CHAINS).step_by(2) {
        for ((input, state), ends) in inputs.iter_mut().zip(&states).zip(ends.chunks(CHAINS)) {
            *input = scheme::input(&[state, &ends[chain], &ends[chain + 1]]);
        }
        scheme::hash_many(&inputs, &mut states);
    }
    states.iter().map(digest).collect()
}

/// The first randomness of the seed's series that encodes the message, and the digits. About one in 834
/// does. The same message always gets the same, so signing it again reveals nothing.
pub fn encode(
    seed: &Seed,
    parameter: &Digest,
    slot: u32,
    message: &Message,
) -> ([KoalaBear; 6], [u8; CHAINS]) {
    const TRIES: u32 = 128;
    let mut outputs = [Output::default(); TRIES as usize];
    let mut try_from = |first: u32| {
        let numbers = (2 * first..2 * (first + TRIES)).map(|number| [slot, number]);
        let drawn = seed.derive(Purpose::Randomness, Some(message), numbers);
        let candidates = drawn.as_flattened().chunks(8).map(|elements| &elements[..6]);
        let tweak = scheme::message_tweak(slot);
        let inner = candidates.clone().map(|it| scheme::input(&[&message.0, it, &tweak]));
        scheme::hash_many(&inner.collect::<Vec<_>>(), &mut outputs);
        scheme::hash_many(&outputs.map(|inner| scheme::input(&[&inner, parameter])), &mut outputs);
        let mut tried = candidates.zip(&outputs);
        tried.find_map(|(it, encoding)| Some((it.try_into().ok()?, scheme::digits(encoding).ok()?)))
    };
    (0..1 << 30).step_by(TRIES as usize).find_map(&mut try_from).expect("one of so many encodes")
}
