//! Words that record what is done to them.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitXor, Not, Shr};

use seastack_core::binary::{Operand, Operation};

use crate::Word;

/// The operations so far. An operand's slot is the number of the operation that makes it.
pub(super) type Tape = RefCell<Vec<Operation>>;

#[derive(Clone, Copy)]
pub(crate) enum Wire<'a, const BITS: usize> {
    Constant(u64),
    Recorded(&'a Tape, Operand),
}

impl<'a, const BITS: usize> Wire<'a, BITS> {
    const ONES: u64 = u64::MAX >> (64 - BITS);

    pub(super) fn record(tape: &'a Tape, operation: Operation) -> Self {
        Self::Recorded(tape, push(tape, operation))
    }

    pub(super) fn operand(self, tape: &Tape) -> Operand {
        match self {
            Self::Constant(value) => push(tape, Operation::Constant(value)),
            Self::Recorded(_, operand) => operand,
        }
    }

    fn apply(
        self,
        other: Self,
        on_constants: fn(u64, u64) -> u64,
        operation: fn(Operand, Operand) -> Operation,
    ) -> Self {
        match (self, other) {
            (Self::Constant(x), Self::Constant(y)) => Self::constant(on_constants(x, y)),
            // Zero either changes nothing or gives zero.
            (Self::Constant(0), word) | (word, Self::Constant(0)) => {
                if on_constants(1, 0) == 1 {
                    word
                } else {
                    Self::Constant(0)
                }
            }
            (Self::Recorded(tape, _), _) | (_, Self::Recorded(tape, _)) => {
                Self::record(tape, operation(self.operand(tape), other.operand(tape)))
            }
        }
    }
}

fn push(tape: &Tape, operation: Operation) -> Operand {
    let mut tape = tape.borrow_mut();
    tape.push(operation);
    Operand { slot: tape.len() as u32 - 1, rotation: 0 }
}

impl<const BITS: usize> Word for Wire<'_, BITS> {
    fn constant(value: impl Into<u64>) -> Self {
        Self::Constant(value.into() & Self::ONES)
    }

    fn rotate_right(self, bits: u32) -> Self {
        let (bits, size) = (bits % BITS as u32, BITS as u32);
        match self {
            Self::Constant(value) => {
                Self::constant(value >> bits | value << ((size - bits) % size))
            }
            Self::Recorded(tape, Operand { slot, rotation }) => {
                Self::Recorded(tape, Operand { slot, rotation: (rotation + bits) % size })
            }
        }
    }
}

impl<const BITS: usize> Add for Wire<'_, BITS> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.apply(other, u64::wrapping_add, Operation::Add)
    }
}

impl<const BITS: usize> BitAnd for Wire<'_, BITS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.apply(other, u64::bitand, Operation::And)
    }
}

impl<const BITS: usize> BitXor for Wire<'_, BITS> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.apply(other, u64::bitxor, Operation::Xor)
    }
}

impl<const BITS: usize> Not for Wire<'_, BITS> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::Constant(Self::ONES)
    }
}

impl<const BITS: usize> Shr<usize> for Wire<'_, BITS> {
    type Output = Self;

    /// As for a wrapping integer, only the low bits of the distance count.
    fn shr(self, bits: usize) -> Self {
        let bits = (bits % BITS) as u32;
        match self {
            Self::Constant(value) => Self::Constant(value >> bits),
            Self::Recorded(tape, word) => Self::record(tape, Operation::Shift(word, bits)),
        }
    }
}
