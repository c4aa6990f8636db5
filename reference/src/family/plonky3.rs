//! The instances and modes of Plonky3 0.8.

use num_bigint::BigUint;

use super::Family;
use crate::field::Field;
use crate::primitive::poseidon2::Poseidon2;
use crate::primitive::{Permutation, Shape};
use crate::sponge::{Sponge, Tag};

const M4: [[u8; 4]; 4] = [[2, 3, 1, 1], [1, 2, 3, 1], [1, 1, 2, 3], [3, 1, 1, 2]];

pub fn poseidon2(field_name: &str, width: usize) -> Option<Plonky3> {
    let (exponent, partial_rounds, diagonal) = match (field_name, width) {
        ("goldilocks", 8) => {
            (7, 22, vec![(-2, 1), (1, 1), (2, 1), (1, 2), (3, 1), (-1, 2), (-3, 1), (-4, 1)])
        }
        ("goldilocks", 12) => (7, 22, halvings(&[2, -2, 3])),
        ("goldilocks", 16) => (7, 22, halvings(&[3, 4, 5, -3, -4, -5, 32])),
        ("babybear", 16) => (7, 13, halvings(&[8, 2, 3, 27, -8, -4, -27])),
        ("babybear", 24) => {
            (7, 21, halvings(&[8, 2, 3, 4, 7, 9, 27, -8, -2, -3, -4, -5, -6, -7, -27]))
        }
        ("koalabear", 16) => (3, 20, halvings(&[8, 3, 24, -8, -3, -4, -24])),
        ("koalabear", 24) => {
            (3, 23, halvings(&[8, 2, 3, 4, 5, 6, 24, -8, -3, -4, -5, -6, -7, -9, -24]))
        }
        ("mersenne31", 16) => (5, 14, doublings((0..=8).chain([10, 12, 13, 14, 15, 16]))),
        ("mersenne31", 24) => (5, 22, doublings(0..=22)),
        _ => return None,
    };
    let field = Field::named(field_name)?;
    let diagonal = diagonal.into_iter().map(|(n, d)| field.fraction(n, d)).collect();
    let shape = Shape { field, width, exponent, full_rounds: 8, partial_rounds };
    Some(Plonky3::new(Poseidon2::new(shape, M4, diagonal)))
}

/// A diagonal as fractions: nine common entries, then `sign(k) / 2^|k|` for each k.
fn halvings(ks: &[i64]) -> Vec<(i64, u64)> {
    let common = [(-2, 1), (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (-1, 2), (-3, 1), (-4, 1)];
    common.into_iter().chain(ks.iter().map(|k| (k.signum(), 1 << k.abs()))).collect()
}

/// A diagonal as fractions: -2, then `2^k` for each k.
fn doublings(ks: impl Iterator<Item = u32>) -> Vec<(i64, u64)> {
    [(-2, 1)].into_iter().chain(ks.map(|k| (1 << k, 1))).collect()
}

pub struct Plonky3(Sponge);

impl Plonky3 {
    fn new(permutation: impl Permutation + 'static) -> Plonky3 {
        // The capacity and the digest each take 32 bytes.
        let lanes = 32 / permutation.field().element_len();
        let rate = permutation.width() - lanes;
        let permutation = Box::new(permutation);
        Plonky3(Sponge { permutation, rate: 0..rate, first_capacity: rate, digest: 0..lanes })
    }
}

impl Family for Plonky3 {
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
            "hash" => Some(self.0.padding_free(input)),
            "hash_pad10" => Some(self.0.pad10(Tag::None, input)),
            "sponge" => Some(self.0.pad10(Tag::Elements, input)),
            _ => None,
        }
    }

    fn leaf(&self, row: &[BigUint]) -> Vec<u8> {
        self.0.padding_free(row)
    }

    fn node(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        self.0.truncated(&self.0.permutation.field().decode(&[left, right].concat()))
    }

    fn hash_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8> {
        self.0.pad10_bytes(tag, message)
    }
}
