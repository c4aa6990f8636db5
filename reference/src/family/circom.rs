//! circomlib's Poseidon over BN254.

use num_bigint::BigUint;

use super::Family;
use crate::field::Field;
use crate::primitive::grain::Grain;
use crate::primitive::poseidon::Poseidon;
use crate::primitive::{Permutation, Shape};
use crate::sponge::{Sponge, Tag};

/// For the widths 2 to 17.
const PARTIAL_ROUNDS: [usize; 16] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

pub fn poseidon(width: usize) -> Option<Circom> {
    let partial_rounds = *PARTIAL_ROUNDS.get(width.checked_sub(2)?)?;
    let field = Field::named("bn254")?;
    let shape = Shape { field, width, exponent: 5, full_rounds: 8, partial_rounds };

    let mut grain = Grain::new(&shape);
    let constants = grain.checked(shape.rounds() * width);
    // circomlib uses the first candidate matrix at every width, so none is tested and rejected.
    let (xs, ys) = (grain.reduced(width), grain.reduced(width));
    let row = |x| ys.iter().map(|y| shape.field.inverse(&(x + y))).collect();
    let matrix = xs.iter().map(row).collect();

    let permutation = Box::new(Poseidon { shape, constants, matrix });
    Some(Circom(Sponge { permutation, rate: 1..width, first_capacity: 0, digest: 1..2 }))
}

pub struct Circom(Sponge);

impl Circom {
    fn permute(&self, initial_state: &BigUint, input: &[BigUint]) -> Vec<BigUint> {
        assert_eq!(input.len(), self.0.rate.len(), "circom's hash takes width - 1 elements");
        self.0.permutation.permute(&[std::slice::from_ref(initial_state), input].concat())
    }

    /// circom's own hash. Unlike the sponge, it returns the capacity lane.
    fn fixed_length(&self, input: &[BigUint]) -> Vec<u8> {
        self.0.permutation.field().encode(&self.permute(&BigUint::ZERO, input)[..1])
    }
}

impl Family for Circom {
    fn field(&self) -> Option<&Field> {
        Some(self.0.permutation.field())
    }

    fn permutation(&self) -> Option<&dyn Permutation> {
        Some(&*self.0.permutation)
    }

    fn digest_len(&self) -> usize {
        self.0.digest_len()
    }

    fn hash(&self, mode: &str, input: &[BigUint]) -> Option<Vec<u8>> {
        match mode {
            "hash" => Some(self.fixed_length(input)),
            "sponge" => Some(self.0.pad10(Tag::Elements, input)),
            _ => None,
        }
    }

    fn leaf(&self, row: &[BigUint]) -> Vec<u8> {
        self.0.pad10(Tag::Elements, row)
    }

    fn node(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        let pair = self.0.permutation.field().decode(&[left, right].concat());
        match self.0.permutation.width() {
            3 => self.fixed_length(&pair),
            _ => self.0.pad10(Tag::Node, &pair),
        }
    }

    fn hash_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8> {
        self.0.pad10_bytes(tag, message)
    }

    fn hash_ex(&self, initial_state: &BigUint, input: &[BigUint]) -> Option<Vec<BigUint>> {
        Some(self.permute(initial_state, input))
    }
}
