//! BLAKE3 and Keccak of any even number of bytes, as limbs.

use p3_field::PrimeCharacteristicRing;

use super::KECCAK_RATE;
use crate::tables::blake3::IV;
use crate::tables::words::{limb, split, xor_bytes};
use crate::{ProofField, Table, Wires};

const BLOCK_LIMBS: usize = 32;
const CHUNK_LIMBS: usize = 512;

const CHUNK_START: u32 = 1;
const CHUNK_END: u32 = 2;
const PARENT: u32 = 4;
const ROOT: u32 = 8;

pub(super) fn blake3<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    table: &Table<F>,
    input: &[W::Value],
) -> Vec<W::Value> {
    subtree(wires, table, input, 0, ROOT)
}

/// The chaining value of the chunks from `first` on. `root` is the flag for its last compression.
fn subtree<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    table: &Table<F>,
    input: &[W::Value],
    first: u64,
    root: u32,
) -> Vec<W::Value> {
    let compress =
        |wires: &mut W, mut input: Vec<W::Value>, block: &[W::Value], counter: u64, flags| {
            let full = input.len() + BLOCK_LIMBS;
            input.extend_from_slice(block);
            input.resize(full, W::Value::ZERO);
            let length = 2 * block.len() as u32;
            input.extend(constant::<W::Value>(&[
                counter as u32,
                (counter >> 32) as u32,
                length,
                flags,
            ]));
            wires.call(table, &input)
        };
    if input.len() > CHUNK_LIMBS {
        let chunks = input.len().div_ceil(CHUNK_LIMBS).next_power_of_two() / 2;
        let (left, right) = input.split_at(chunks * CHUNK_LIMBS);
        let mut children = subtree(wires, table, left, first, 0);
        children.extend(subtree(wires, table, right, first + chunks as u64, 0));
        return compress(wires, constant(&IV), &children, 0, PARENT | root);
    }
    let (earlier, last) = input.split_at(input.len().saturating_sub(1) / BLOCK_LIMBS * BLOCK_LIMBS);
    let (mut chaining, mut flags) = (constant(&IV), CHUNK_START);
    for block in earlier.chunks(BLOCK_LIMBS) {
        chaining = compress(wires, chaining, block, first, std::mem::take(&mut flags));
    }
    compress(wires, chaining, last, first, flags | CHUNK_END | root)
}

fn constant<V: PrimeCharacteristicRing>(words: &[u32]) -> Vec<V> {
    words.iter().flat_map(|&word| [word as u16, (word >> 16) as u16]).map(V::from_u16).collect()
}

/// Returns the last state.
pub(super) fn keccak<F: ProofField, W: Wires<F>>(
    wires: &mut W,
    table: &Table<F>,
    padding: u8,
    input: &[W::Value],
) -> Vec<W::Value> {
    let mut padded = [input, &[W::Value::from_u8(padding)]].concat();
    let length = padded.len().next_multiple_of(KECCAK_RATE);
    padded.resize(length, W::Value::ZERO);
    padded[length - 1] += F::from_u16(0x8000);

    let (first, later) = padded.split_at(KECCAK_RATE);
    let mut state = first.to_vec();
    state.resize(table.inputs(), W::Value::ZERO);
    state = wires.call(table, &state);
    for block in later.chunks(KECCAK_RATE) {
        for (x, added) in state.iter_mut().zip(block) {
            let (own, added) = (split(wires, x), split(wires, added));
            *x = limb(&[0, 1].map(|i| xor_bytes(wires, &own[i], &added[i])));
        }
        state = wires.call(table, &state);
    }
    state
}
