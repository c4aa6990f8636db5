//! The circuit's matrices, applied to a vector by walking the program backwards. They are never stored.

use std::mem;

use seastack_core::binary::{Gf128, Instruction, Operand, Operation};

use super::Circuit;

/// A weight for each gate's factors and product, and for each bit of each port.
pub(crate) struct Seeds<'a> {
    pub a: &'a [Gf128],
    pub b: &'a [Gf128],
    pub products: &'a [Gf128],
    pub ports: &'a [Vec<Gf128>],
}

impl Circuit {
    /// Writes the seeds' weighted sum as one of the wires alone. It adds their weights to `wires`, and returns the
    /// constant term.
    pub fn adjoint(&self, seeds: &Seeds<'_>, wires: &mut [Gf128]) -> Gf128 {
        let bits = self.bits;
        let mut slots = vec![Gf128::ZERO; self.slots * bits];
        let place = |word: Operand, bit: usize| {
            word.slot as usize * bits + ((bit + word.rotation as usize) & (bits - 1))
        };
        for (port, weights) in self.ports.iter().zip(seeds.ports) {
            for (bit, &weight) in weights.iter().enumerate() {
                slots[place(port[bit / bits], bit % bits)] += weight;
            }
        }

        let (mut first_gate, mut constant) = (self.gates, Gf128::ZERO);
        for &Instruction { operation, slot } in self.program.iter().rev() {
            first_gate -= operation.gates(bits);
            // What the bits above have put on the carry out of this one.
            let mut carry = Gf128::ZERO;
            for bit in (0..bits).rev() {
                let own = mem::replace(&mut slots[slot as usize * bits + bit], Gf128::ZERO);
                let gate = first_gate + bit;
                match operation {
                    Operation::Input(_) => {
                        wires[gate] += own + seeds.a[gate] + seeds.b[gate] + seeds.products[gate];
                    }
                    Operation::Constant(value) if value >> bit & 1 == 1 => constant += own,
                    Operation::Shift(x, by) if bit + (by as usize) < bits => {
                        slots[place(x, bit + by as usize)] += own;
                    }
                    Operation::Constant(_) | Operation::Shift(..) => {}
                    Operation::Xor(x, y) => {
                        slots[place(x, bit)] += own;
                        slots[place(y, bit)] += own;
                    }
                    Operation::Xor3(x, y, z) => {
                        [x, y, z].into_iter().for_each(|word| slots[place(word, bit)] += own);
                    }
                    Operation::And(x, y) => {
                        wires[gate] += own + seeds.products[gate];
                        slots[place(x, bit)] += seeds.a[gate];
                        slots[place(y, bit)] += seeds.b[gate];
                    }
                    Operation::Add(x, y) => {
                        let (mut a, mut b) = (Gf128::ZERO, Gf128::ZERO);
                        if bit < bits - 1 {
                            (a, b) = (seeds.a[gate], seeds.b[gate]);
                            wires[gate] += carry + seeds.products[gate];
                        }
                        slots[place(x, bit)] += own + a;
                        slots[place(y, bit)] += own + b;
                        carry += own + a + b;
                    }
                }
            }
        }
        constant
    }
}
