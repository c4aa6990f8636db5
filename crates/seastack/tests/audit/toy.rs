//! A hash small enough to break: width 4 over a 16-bit field. With rate 3 and a digest of 2, it has
//! the proportions of width 16, rate 12 and a digest of 8.

use std::array;

use seastack::audit::{Design, Mode};

pub const MODULUS: u32 = 65521;
const ROUNDS: usize = 12;
pub const RATE: usize = 3;

/// The capacity is the last element. A block is a state whose capacity is zero.
pub type State = [u32; 4];

pub fn design(mode: Mode) -> Design {
    Design::new(mode, 16, 4, RATE as u32, 2)
}

pub fn add(left: State, right: State) -> State {
    array::from_fn(|i| (left[i] + right[i]) % MODULUS)
}

pub fn subtract(left: State, right: State) -> State {
    array::from_fn(|i| (left[i] + MODULUS - right[i]) % MODULUS)
}

/// Different states with this capacity.
pub fn with_capacity(capacity: u32) -> impl Iterator<Item = State> {
    (0..u32::MAX).map(move |count| [count % MODULUS, count / MODULUS, 0, capacity])
}

/// A Feistel network, which counts its calls.
pub struct Toy {
    pub design: Design,
    pub seed: u64,
    pub calls: u64,
}

impl Toy {
    pub fn permute(&mut self, state: State) -> State {
        self.calls += 1;
        (0..ROUNDS).fold(state, |state, round| add(state, self.round_term(round, state)))
    }

    pub fn invert(&mut self, state: State) -> State {
        self.calls += 1;
        (0..ROUNDS).rfold(state, |state, round| subtract(state, self.round_term(round, state)))
    }

    /// A round changes one element by a function of the other three: SplitMix64's finaliser.
    fn round_term(&self, round: usize, state: State) -> State {
        let key = (self.seed << 8 | round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let others = (1..4).fold(0, |word, i| word << 16 | u64::from(state[(round + i) % 4]));
        let mut word = key ^ others;
        word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let mut term = [0; 4];
        term[round % 4] = ((word ^ word >> 31) % u64::from(MODULUS)) as u32;
        term
    }

    pub fn absorb(&mut self, state: State, block: State) -> State {
        assert_eq!(block[RATE], 0, "a block cannot touch the capacity");
        let input = add(state, block);
        let output = self.permute(input);
        match self.design.mode {
            Mode::Sponge | Mode::Truncated => output,
            Mode::Mmo => add(output, state),
            Mode::MmoInput | Mode::FeedForward => add(output, input),
            mode => panic!("the toy lacks mode {mode}"),
        }
    }

    /// The start of the state, followed by zeros.
    pub fn digest(&self, mut state: State) -> State {
        state[self.design.output as usize..].fill(0);
        state
    }

    pub fn hash(&mut self, leaf: &[State]) -> State {
        let state = leaf.iter().fold([0; 4], |state, &block| self.absorb(state, block));
        self.digest(state)
    }
}
