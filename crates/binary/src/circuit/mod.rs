//! A hash's description, as a program of operations on words.
//!
//! Each *gate* says that the product of two bits is a third. The products are the *wires* that a proof commits to, and
//! every other bit is a sum of wires and a constant. An input's bit is a gate whose factors are its own wire.

mod adjoint;
mod slots;
mod wire;

use std::ops::Range;

use seastack_core::binary::{Gf128, Instruction, Operand, Operation};
use seastack_core::{Backend, Blake3, Blake3Hasher};

pub(crate) use self::adjoint::Seeds;
use self::wire::Tape;
pub(crate) use self::wire::Wire;

/// Gates are run, and summed over, in *chunks* of `2^CHUNK_VARIABLES`.
pub(crate) const CHUNK_VARIABLES: usize = 9;
pub(crate) const CHUNK: usize = 1 << CHUNK_VARIABLES;

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    /// It fixes the constraints, for the transcript.
    pub digest: [u8; 32],
    /// The bits of a word.
    pub bits: usize,
    pub is_big_endian: bool,
    pub input_words: usize,
    pub program: Vec<Instruction>,
    pub slots: usize,
    pub gates: usize,
    /// For each chunk, the instructions that complete it. The last of them may begin the next chunk too.
    pub chunks: Vec<Range<usize>>,
    /// Lists of words that a claim speaks of. They are still in their slots when the program ends.
    pub ports: Vec<Vec<Operand>>,
}

impl Circuit {
    /// Runs a description on wires. It takes the inputs, and returns the ports.
    pub fn new<const BITS: usize>(
        input_words: usize,
        is_big_endian: bool,
        describe: impl for<'a> FnOnce(&[Wire<'a, BITS>]) -> Vec<Vec<Wire<'a, BITS>>>,
    ) -> Self {
        let tape = Tape::default();
        let input = |index| Wire::record(&tape, Operation::Input(index));
        let inputs: Vec<_> = (0..input_words as u32).map(input).collect();
        let port = |words: Vec<Wire<'_, BITS>>| words.iter().map(|it| it.operand(&tape)).collect();
        let mut ports: Vec<Vec<_>> = describe(&inputs).into_iter().map(port).collect();
        let mut tape = tape.take();
        let digest = digest([BITS, is_big_endian.into()], &tape, &ports);
        slots::fuse(&mut tape, &ports, BITS as u32);
        let (program, slots) = slots::allocate(tape, &mut ports);

        let (mut chunks, mut gates) = (Vec::<Range<usize>>::new(), 0);
        for (index, instruction) in program.iter().enumerate() {
            let count = instruction.operation.gates(BITS);
            if count > 0 && gates >= CHUNK * chunks.len() {
                chunks.push(index..index);
            }
            gates += count;
            // The first instruction is an input, so there is a chunk.
            chunks.last_mut().into_iter().for_each(|chunk| chunk.end = index + 1);
        }
        chunks.resize(gates.div_ceil(CHUNK), program.len()..program.len());
        Self {
            digest,
            bits: BITS,
            is_big_endian,
            input_words,
            program,
            slots,
            gates,
            chunks,
            ports,
        }
    }

    pub fn gate_variables(&self) -> usize {
        (CHUNK * self.chunks.len()).next_power_of_two().ilog2() as usize
    }

    pub fn bytes(&self, words: usize) -> usize {
        words * self.bits / 8
    }

    /// Where a bit of a list of words lies in their bytes, and the reverse.
    pub fn place(&self, bit: usize) -> usize {
        if self.is_big_endian { bit ^ (self.bits - 8) } else { bit }
    }

    /// The weight of each bit of a port. With them its value is that of the polynomial at `at` whose coefficients are
    /// its bytes, 16 at a time.
    pub fn port_weights(&self, port: usize, at: Gf128) -> Vec<Gf128> {
        let bits = self.ports[port].len() * self.bits;
        let powers: Vec<_> = at.powers().take(bits.div_ceil(128)).collect();
        let weight = |place: usize| powers[place / 128] * Gf128::new(1 << (place % 128));
        (0..bits).map(|bit| weight(self.place(bit))).collect()
    }
}

/// The hash of what a description did. Fusing and the choice of slots come later, and may change without changing a proof.
fn digest(format: [usize; 2], tape: &[Operation], ports: &[Vec<Operand>]) -> [u8; 32] {
    let word = |Operand { slot, rotation }| [slot, rotation];
    let mut numbers = [format[0], format[1], tape.len(), ports.len()].map(|it| it as u32).to_vec();
    for &operation in tape {
        let (kind, first, second) = match operation {
            Operation::Input(index) => (0, [index, 0], [0; 2]),
            Operation::Constant(value) => (1, [value as u32, (value >> 32) as u32], [0; 2]),
            Operation::Xor(x, y) => (2, word(x), word(y)),
            Operation::Shift(x, bits) => (3, word(x), [bits, 0]),
            Operation::And(x, y) => (4, word(x), word(y)),
            Operation::Add(x, y) => (5, word(x), word(y)),
            Operation::Xor3(..) => unreachable!("nothing is fused yet"),
        };
        numbers.extend([kind, first[0], first[1], second[0], second[1]]);
    }
    for port in ports {
        numbers.push(port.len() as u32);
        numbers.extend(port.iter().copied().flat_map(word));
    }
    let mut hasher = Blake3Hasher::new(Blake3::PLAIN, Backend::best());
    hasher.update(&numbers.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    hasher.finish()
}

/// The zerocheck binds a chunk's variables from the highest, and then those of the chunk's number from the lowest.
/// This takes something of each variable from that order to the order of a gate's bits.
pub(crate) fn by_gate_bit(in_rounds: &[Gf128]) -> Vec<Gf128> {
    let mut by_bit = in_rounds.to_vec();
    by_bit[..CHUNK_VARIABLES].reverse();
    by_bit
}
