//! Drops the operations that no port needs, and lets the others share slots.

use seastack_core::binary::{Instruction, Operand, Operation};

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
        match &mut operation {
            Operation::Input(_) | Operation::Constant(_) => {}
            Operation::Shift(x, _) => slots.rename(x),
            Operation::Xor(x, y) | Operation::And(x, y) | Operation::Add(x, y) => {
                slots.rename(x);
                slots.rename(y);
            }
        }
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
