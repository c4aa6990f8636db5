//! Runs a program over words on 512 instances at once, with a line for each bit of a word.
//!
//! A rotation then only renumbers lines, and an addition is a chain of full adders whose *gates*, the ands, come out
//! as a witness needs them.

use std::vec;
use std::vec::Vec;

use super::{Kernels, Line, dispatch};
use crate::arch::carryless::{Carryless, Unit};

/// The word in a slot, rotated right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sentence above names them")]
pub struct Operand {
    pub slot: u32,
    pub rotation: u32,
}

/// What makes a word. A gate has two factors and their product, and gates come lowest bit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The input with this number. Each bit is a gate, as both factors and the product.
    Input(u32),
    /// The value in the active instances, and zero in the others.
    Constant(u64),
    /// The exclusive or.
    Xor(Operand, Operand),
    /// The exclusive or of three, which saves storing that of two.
    Xor3(Operand, Operand, Operand),
    /// The word, shifted right.
    Shift(Operand, u32),
    /// The and. Each bit is a gate.
    And(Operand, Operand),
    /// The wrapping sum. Each bit but the highest is a gate: with `c` as the carry in, `x + c` times `y + c`, which is
    /// `c` plus the carry out.
    Add(Operand, Operand),
}

/// An operation, and the slot that gets its word. That is none of those which it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sentence above names them")]
pub struct Instruction {
    pub operation: Operation,
    pub slot: u32,
}

/// The slots of a program.
#[derive(Clone, Debug)]
pub struct Machine {
    kernels: Kernels,
    bits: usize,
    slots: Vec<Line>,
}

impl Operation {
    /// The words that it reads.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let operands = match self {
            Self::Input(_) | Self::Constant(_) => [None, None, None],
            Self::Shift(x, _) => [Some(x), None, None],
            Self::Xor(x, y) | Self::And(x, y) | Self::Add(x, y) => [Some(x), Some(y), None],
            Self::Xor3(x, y, z) => [Some(x), Some(y), Some(z)],
        };
        operands.into_iter().flatten()
    }

    /// How many gates it has, on words of so many bits.
    pub fn gates(&self, bits: usize) -> usize {
        match self {
            Self::Input(_) | Self::And(..) => bits,
            Self::Add(..) => bits - 1,
            Self::Constant(_) | Self::Xor(..) | Self::Xor3(..) | Self::Shift(..) => 0,
        }
    }
}

impl Machine {
    /// With so many slots, for words of 32 or 64 bits.
    pub fn new(kernels: Kernels, bits: usize, slots: usize) -> Self {
        assert!(bits == 32 || bits == 64);
        Self { kernels, bits, slots: vec![Line::ZERO; slots * bits] }
    }

    /// The lines of a word, lowest bit first.
    pub fn word(&self, Operand { slot, rotation }: Operand) -> impl Iterator<Item = &Line> {
        let lines = &self.slots[slot as usize * self.bits..][..self.bits];
        lines[rotation as usize..].iter().chain(&lines[..rotation as usize])
    }

    /// Runs the instructions. `inputs` has a line for each bit of each input, and `active` a bit for each instance.
    /// It writes the gates' products from the start of `products`, and likewise their factors if those are wanted.
    /// It returns how many the gates are.
    pub fn run(
        &mut self,
        program: &[Instruction],
        (inputs, active): (&[Line], &Line),
        factors: Option<[&mut [Line]; 2]>,
        products: &mut [Line],
    ) -> usize {
        let (has_factors, [a, b]) = (factors.is_some(), factors.unwrap_or_default());
        let run = Run { program, inputs, active, slots: &mut self.slots, gates: [a, b, products] };
        match (self.bits, has_factors) {
            (32, false) => dispatch!(self.kernels, |unit| run.on::<_, 32, false>(unit)),
            (32, true) => dispatch!(self.kernels, |unit| run.on::<_, 32, true>(unit)),
            (_, false) => dispatch!(self.kernels, |unit| run.on::<_, 64, false>(unit)),
            (_, true) => dispatch!(self.kernels, |unit| run.on::<_, 64, true>(unit)),
        }
        program.iter().map(|it| it.operation.gates(self.bits)).sum()
    }
}

struct Run<'a> {
    program: &'a [Instruction],
    inputs: &'a [Line],
    active: &'a Line,
    slots: &'a mut [Line],
    gates: [&'a mut [Line]; 3],
}

impl Run<'_> {
    #[inline(always)]
    fn on<V: Carryless, const BITS: usize, const FACTORS: bool>(self, unit: Unit<V>) {
        let (slots, [mut a, mut b, mut products]) =
            (self.slots.as_chunks_mut::<BITS>().0, self.gates);
        for &Instruction { operation, slot } in self.program {
            let (below, rest) = slots.split_at_mut(slot as usize);
            let (word, above) = rest.split_first_mut().expect("the slot exists");
            let (word, others) = (unit.view_mut(word), Others { unit, below, above });
            let count = operation.gates(BITS);
            let mut gates = Gates::<V, FACTORS> {
                a: take(unit, &mut a, if FACTORS { count } else { 0 }),
                b: take(unit, &mut b, if FACTORS { count } else { 0 }),
                products: take(unit, &mut products, count),
            };
            let (len, zero) = (BITS * V::PARTS, unit.splat(0));
            match operation {
                Operation::Input(index) => {
                    let input = unit.view(&self.inputs[index as usize * BITS..][..BITS]);
                    for i in 0..len {
                        word[i] = gates.multiply(i, input[i], input[i]);
                    }
                }
                Operation::Constant(value) => {
                    let active = unit.view(core::slice::from_ref(self.active));
                    for i in 0..len {
                        let is_set = value >> (i / V::PARTS) & 1 == 1;
                        word[i] = if is_set { active[i % V::PARTS] } else { zero };
                    }
                }
                Operation::Xor(x, y) => {
                    let (x, y) = (others.read(x), others.read(y));
                    for i in 0..len {
                        word[i] = x.at(i) ^ y.at(i);
                    }
                }
                Operation::Xor3(x, y, z) => {
                    let (x, y, z) = (others.read(x), others.read(y), others.read(z));
                    for i in 0..len {
                        word[i] = x.at(i) ^ y.at(i) ^ z.at(i);
                    }
                }
                Operation::Shift(x, bits) => {
                    let (x, distance) = (others.read(x), bits as usize * V::PARTS);
                    for i in 0..len {
                        word[i] = if i + distance < len { x.at(i + distance) } else { zero };
                    }
                }
                Operation::And(x, y) => {
                    let (x, y) = (others.read(x), others.read(y));
                    for i in 0..len {
                        word[i] = gates.multiply(i, x.at(i), y.at(i));
                    }
                }
                Operation::Add(x, y) => {
                    let (x, y, mut carries) = (others.read(x), others.read(y), [zero; 4]);
                    for bit in 0..BITS - 1 {
                        for part in 0..V::PARTS {
                            let (i, carry) = (bit * V::PARTS + part, carries[part]);
                            let (x, y) = (x.at(i), y.at(i));
                            word[i] = x ^ y ^ carry;
                            carries[part] = carry ^ gates.multiply(i, x ^ carry, y ^ carry);
                        }
                    }
                    for part in 0..V::PARTS {
                        let i = len - V::PARTS + part;
                        word[i] = x.at(i) ^ y.at(i) ^ carries[part];
                    }
                }
            }
        }
    }
}

/// Takes so many lines off the front.
#[inline(always)]
fn take<'a, V: Carryless>(unit: Unit<V>, lines: &mut &'a mut [Line], count: usize) -> &'a mut [V] {
    unit.view_mut(lines.split_off_mut(..count).expect("there is room for every gate"))
}

/// Where one instruction's gates go.
struct Gates<'a, V, const FACTORS: bool> {
    a: &'a mut [V],
    b: &'a mut [V],
    products: &'a mut [V],
}

impl<V: Carryless, const FACTORS: bool> Gates<'_, V, FACTORS> {
    #[inline(always)]
    fn multiply(&mut self, index: usize, a: V, b: V) -> V {
        if FACTORS {
            (self.a[index], self.b[index]) = (a, b);
        }
        self.products[index] = a & b;
        a & b
    }
}

/// The slots on both sides of the one that is being written.
struct Others<'a, V, const BITS: usize> {
    unit: Unit<V>,
    below: &'a [[Line; BITS]],
    above: &'a [[Line; BITS]],
}

impl<V: Carryless, const BITS: usize> Others<'_, V, BITS> {
    #[inline(always)]
    fn read(&self, Operand { slot, rotation }: Operand) -> Rotated<'_, V> {
        let (slot, written) = (slot as usize, self.below.len());
        let word = if slot < written { &self.below[slot] } else { &self.above[slot - written - 1] };
        Rotated(self.unit.view(word), rotation as usize * V::PARTS)
    }
}

struct Rotated<'a, V>(&'a [V], usize);

impl<V: Copy> Rotated<'_, V> {
    #[inline(always)]
    fn at(&self, index: usize) -> V {
        self.0[(index + self.1) % self.0.len()]
    }
}
