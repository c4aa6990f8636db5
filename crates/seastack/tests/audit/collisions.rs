//! Runs each attack on the toy, with the parameters that the audit chose, and counts its calls.

use std::collections::HashMap;

use seastack::audit::{Design, Method, Mode};

use crate::toy::{MODULUS, RATE, State, Toy, add, design, subtract, with_capacity};

const TRIALS: u32 = 32;

type Leaf = Vec<State>;

fn birthday(toy: &mut Toy) -> [Leaf; 2] {
    let mut seen = HashMap::new();
    let collide =
        |block| seen.insert(toy.hash(&[block]), block).map(|other| [vec![other], vec![block]]);
    with_capacity(0).find_map(collide).unwrap()
}

/// The state starts as zeros, so MMO adds nothing to the first block's output.
fn inversion(toy: &mut Toy) -> [Leaf; 2] {
    let second_preimage = |block| {
        let digest = toy.hash(&[block]);
        let mut inputs = (0..MODULUS).map(|last| toy.invert(add(digest, [0, 0, 0, last])));
        let other = inputs.find(|&input| input[RATE] == 0 && input != block)?;
        Some([vec![block], vec![other]])
    };
    with_capacity(0).find_map(second_preimage).unwrap()
}

/// The first `ways` inputs with this capacity whose images agree on theirs, with the images.
fn multicollision(
    capacity: u32,
    ways: usize,
    mut image: impl FnMut(State) -> State,
) -> Vec<(State, State)> {
    let mut groups: HashMap<u32, Vec<_>> = HashMap::new();
    let collect = |input| {
        let output = image(input);
        let group = groups.entry(output[RATE]).or_default();
        group.push((input, output));
        (group.len() == ways).then(|| group.clone())
    };
    with_capacity(capacity).find_map(collect).unwrap()
}

fn capacity_collision(toy: &mut Toy) -> [Leaf; 2] {
    let pair = multicollision(0, 2, |block| toy.absorb([0; 4], block));
    [0, 1].map(|side| vec![pair[side].0, subtract(pair[0].1, pair[side].1)])
}

/// An MMO state, and the blocks that lead to it.
struct Path {
    state: State,
    leaf: Leaf,
}

impl Path {
    /// Appends the block that makes the permutation take `input` to `output`, without calling it.
    fn through(&self, input: State, output: State) -> Self {
        let leaf = [&self.leaf[..], &[subtract(input, self.state)]].concat();
        Self { state: add(output, self.state), leaf }
    }
}

fn multicollisions(toy: &mut Toy, ways: usize, blocks: u32) -> [Leaf; 2] {
    let mut paths = vec![Path { state: [0; 4], leaf: Vec::new() }];
    for _ in 1..blocks {
        let calls = multicollision(paths[0].state[RATE], ways, |input| toy.permute(input));
        paths = calls
            .iter()
            .flat_map(|&(input, output)| paths.iter().map(move |path| path.through(input, output)))
            .collect();
    }
    let mut seen = HashMap::new();
    for input in with_capacity(paths[0].state[RATE]) {
        let output = toy.permute(input);
        for path in &paths {
            if let Some(other) = seen.insert(toy.digest(add(output, path.state)), (path, input)) {
                return [other, (path, input)]
                    .map(|(path, input)| path.through(input, output).leaf);
            }
        }
    }
    panic!("the block ran out of values");
}

/// Checks the collisions, and that their mean cost is within `tolerance` bits of the prediction.
/// Returns that cost in bits.
fn measure(design: Design, method: Method, tolerance: f64) -> f64 {
    let attacks = design.audit().unwrap().attacks;
    let attack = attacks.iter().find(|attack| attack.method == method).unwrap();
    let mut calls = 0;
    for seed in 0..TRIALS {
        let toy = &mut Toy { design, seed: seed.into(), calls: 0 };
        let [left, right] = match method {
            Method::Birthday => birthday(toy),
            Method::Inversion => inversion(toy),
            Method::CapacityCollision => capacity_collision(toy),
            _ => multicollisions(toy, attack.ways.unwrap() as usize, attack.blocks),
        };
        calls += toy.calls;
        assert_ne!(left, right);
        assert_eq!([left.len(), right.len()], [attack.blocks as usize; 2]);
        assert_eq!(toy.hash(&left), toy.hash(&right));
    }
    let measured = (calls as f64 / f64::from(TRIALS)).log2();
    let summary = format!("{}: {attack:.2?} took 2^{measured:.2} calls", design.mode);
    println!("{summary}");
    assert!((measured - attack.cost_bits).abs() < tolerance, "{summary}");
    measured
}

#[test]
fn a_birthday_search_costs_half_the_digest() {
    measure(design(Mode::FeedForward), Method::Birthday, 0.6);
}

#[test]
fn one_capacity_collision_breaks_a_sponge_even_if_it_feeds_its_input_forward() {
    measure(design(Mode::Sponge), Method::CapacityCollision, 0.6);
    measure(design(Mode::MmoInput), Method::CapacityCollision, 0.6);
}

#[test]
fn inversion_costs_the_capacity() {
    // It beats a birthday search only if the digest is more than twice the capacity.
    for mode in [Mode::Sponge, Mode::Mmo] {
        let mut longer_digest = design(mode).with_blocks(1);
        longer_digest.output = 3;
        measure(longer_digest, Method::Inversion, 0.6);
    }
}

#[test]
fn a_multicollision_beats_a_birthday_search_on_mmo() {
    // The model leaves out (k!)^(1/k), which is 2.6 for its 5 ways.
    let measured = measure(design(Mode::Mmo), Method::Multicollision, 1.2);
    assert!(measured < measure(design(Mode::Mmo), Method::Birthday, 0.6) - 0.8);
}

#[test]
fn multicollisions_multiply_from_block_to_block() {
    for blocks in [3, 4, 11] {
        measure(design(Mode::Mmo).with_blocks(blocks), Method::ChainedMulticollisions, 0.4);
    }
}
