//! Makes a program of a tape: fuses exclusive ors, drops what no port needs, and lets words share slots.

use seastack_core::binary::{Instruction, Operand, Operation};

/// An exclusive or takes in one that nothing else reads. The gates, and so the proofs, stay the same.
pub(super) fn fuse(tape: &mut [Operation], ports: &[Vec<Operand>], bits: u32) {
    let mut readers = vec![0; tape.len()];
    let operands = tape.iter_mut().flat_map(Operation::operands_mut).map(|it| &*it);
    operands.chain(ports.iter().flatten()).for_each(|word| readers[word.slot as usize] += 1);
    for index in 0..tape.len() {
        let Operation::Xor(x, y) = tape[index] else { continue };
        for (inner, other) in [(x, y), (y, x)] {
            if let (Operation::Xor(a, b), 1) =
                (tape[inner.slot as usize], readers[inner.slot as usize])
            {
                let rotated = |word: Operand| Operand {
                    rotation: (word.rotation + inner.rotation) % bits,
                    ..word
                };
                tape[index] = Operation::Xor3(rotated(a), rotated(b), other);
            }
        }
    }
}

/// Renames the operands of the tape and of the ports. It returns the program, and how many slots that takes.
///
/// It walks backwards, so that a word gets its slot where it is last read, and frees it where it is made.
pub(super) fn allocate(
    tape: Vec<Operation>,
    ports: &mut [Vec<Operand>],
) -> (Vec<Instruction>, usize) {
    let mut slots = Slots { of_word: vec![None; tape.len()], free: Vec::new(), count: 0 };
    ports.iter_mut().flatten().for_each(|word| slots.rename(word));
    let mut program = Vec::new();
    for (word, mut operation) in tape.into_iter().enumerate().rev() {
        let Some(slot) = slots.of_word[word] else { continue };
        operation.operands_mut().for_each(|word| slots.rename(word));
        slots.free.push(slot);
        program.push(Instruction { operation, slot });
    }
    program.reverse();
    (program, slots.count as usize)
}

struct Slots {
    of_word: Vec<Option<u32>>,
    /// The last is reused first, while it is still in the cache.
    free: Vec<u32>,
    count: u32,
}

impl Slots {
    fn rename(&mut self, word: &mut Operand) {
        word.slot = *self.of_word[word.slot as usize].get_or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.count += 1;
                self.count - 1
            })
        });
    }
}
