//! BLAKE3 over bytes, and over field elements as Plonky3 serialises them.

use num_bigint::BigUint;

use super::Family;
use crate::field::Field;
use crate::primitive::{Permutation, blake3};
use crate::sponge::Tag;

pub fn plain() -> Blake3 {
    Blake3 { field: None, montgomery: false }
}

pub fn over(field_name: &str) -> Option<Blake3> {
    // Plonky3 hashes these two fields in the form in which it stores them.
    let montgomery = match field_name {
        "koalabear" | "babybear" => true,
        "mersenne31" | "goldilocks" => false,
        _ => return None,
    };
    Some(Blake3 { field: Some(Field::named(field_name)?), montgomery })
}

pub struct Blake3 {
    field: Option<Field>,
    montgomery: bool,
}

impl Family for Blake3 {
    fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }

    fn permutation(&self) -> Option<&dyn Permutation> {
        None
    }

    fn digest_len(&self) -> usize {
        32
    }

    fn hash(&self, mode: &str, input: &[BigUint]) -> Option<Vec<u8>> {
        (mode == "hash").then(|| self.leaf(input))
    }

    fn leaf(&self, row: &[BigUint]) -> Vec<u8> {
        let field = self.field.as_ref().unwrap();
        let stored = |x: &BigUint| if self.montgomery { (x << 32) % &field.p } else { x.clone() };
        blake3::hash(&field.encode(&row.iter().map(stored).collect::<Vec<_>>()))
    }

    fn node(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        blake3::hash(&[left, right].concat())
    }

    fn hash_bytes(&self, tag: Tag, message: &[u8]) -> Vec<u8> {
        match tag {
            Tag::FileLeaf => blake3::keyed_hash(b"seastack file commitment v1 leaf", message),
            Tag::FileRoot => blake3::keyed_hash(b"seastack file commitment v1 root", message),
            _ => blake3::hash(message),
        }
    }
}
