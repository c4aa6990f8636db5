//! The Grain shift register, from which Poseidon and Poseidon2 draw their constants.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::Shape;
use crate::field::Field;

/// Four bits of the seed. They name the S-box in the paper, but deployments ignore the meaning.
#[derive(Clone, Copy)]
pub enum SboxTag {
    Zero = 0,
    One = 1,
}

pub struct Grain {
    field: Field,
    register: VecDeque<u8>,
}

impl Grain {
    pub fn new(shape: &Shape, tag: SboxTag) -> Grain {
        // (value, bits)
        let seed = [
            (1, 2), // a prime field
            (tag as usize, 4),
            (shape.field.bits(), 12),
            (shape.width, 12),
            (shape.full_rounds, 10),
            (shape.partial_rounds, 10),
            ((1 << 30) - 1, 30),
        ];
        let register = seed
            .into_iter()
            .flat_map(|(value, bits)| (0..bits).rev().map(move |i| (value >> i & 1) as u8))
            .collect();
        let mut grain = Grain { field: shape.field.clone(), register };
        for _ in 0..160 {
            grain.step();
        }
        grain
    }

    /// The next `count` draws that are below p.
    pub fn checked(&mut self, count: usize) -> Vec<BigUint> {
        let p = self.field.p.clone();
        std::iter::repeat_with(|| self.draw()).filter(|x| x < &p).take(count).collect()
    }

    /// The next `count` draws, each reduced mod p.
    pub fn reduced(&mut self, count: usize) -> Vec<BigUint> {
        (0..count).map(|_| self.draw() % &self.field.p).collect()
    }

    fn draw(&mut self) -> BigUint {
        let mut bits = Vec::new();
        while bits.len() < self.field.bits() {
            let (keep, bit) = (self.step(), self.step());
            if keep == 1 {
                bits.push(bit);
            }
        }
        BigUint::from_radix_be(&bits, 2).unwrap()
    }

    fn step(&mut self) -> u8 {
        let b = &mut self.register;
        let bit = b[0] ^ b[13] ^ b[23] ^ b[38] ^ b[51] ^ b[62];
        b.pop_front();
        b.push_back(bit);
        bit
    }
}
