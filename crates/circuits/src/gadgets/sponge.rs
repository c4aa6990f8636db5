//! Sponges, as the core describes them.

use p3_field::PrimeCharacteristicRing;
use seastack::mode::{Padding, SpongeParameters};

use crate::{ProofField, Table, Wires};

/// Overwrites the start of the state with each block. A short last one leaves the rest as it was.
pub(super) fn absorb<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    table: &Table<F>,
    rate: usize,
    mut state: Vec<W::Value>,
    input: &[W::Value],
) -> Vec<W::Value> {
    for block in input.chunks(rate) {
        state[..block.len()].clone_from_slice(block);
        state = wires.call(table, &state);
    }
    state
}

/// The last state. Every tree whose hash has a table overwrites its rate, which comes first.
pub(super) fn sponge<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    table: &Table<F>,
    rate: usize,
    parameters: SpongeParameters,
    input: &[W::Value],
) -> Vec<W::Value> {
    assert!(!parameters.adds && parameters.rate.is_none(), "no gadget follows {parameters:?}");
    let mut state = vec![W::Value::ZERO; table.inputs()];
    state[rate] = W::Value::from_u128(parameters.tag + parameters.length.value(input.len(), rate));
    let mut input = input.to_vec();
    match parameters.padding {
        Padding::None => return absorb(wires, table, rate, state, &input),
        Padding::OneOrCapacity if !input.is_empty() && input.len().is_multiple_of(rate) => {
            let last = input.split_off(input.len() - rate);
            state = absorb(wires, table, rate, state, &input);
            state[rate] += F::ONE;
            input = last;
        }
        Padding::One | Padding::OneOrCapacity => input.push(W::Value::ONE),
        Padding::Zeros if input.is_empty() && !parameters.skips_empty => input.push(W::Value::ZERO),
        Padding::Zeros => {}
        _ => unreachable!("no gadget follows {parameters:?}"),
    }
    input.resize(input.len().next_multiple_of(rate), W::Value::ZERO);
    absorb(wires, table, rate, state, &input)
}
