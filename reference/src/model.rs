//! One interface to every instance.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use crate::family::{self, Family};
use crate::merkle::Tree;
use crate::sponge::Tag;

const FILE_CHUNK_LEN: usize = 1024;

/// The instance with this name, if there is one. Its constants are built on the first call.
///
/// | name | parameters |
/// |---|---|
/// | `poseidon2-FIELD-tT-plonky3` | `koalabear`, `babybear`, `mersenne31`: 16, 24; `goldilocks`: 8, 12, 16 |
/// | `poseidon-bn254-tT-circom` | 2 to 17 |
/// | `blake3-FIELD` | `koalabear`, `babybear`, `mersenne31`, `goldilocks` |
/// | `blake3` | none: it hashes only bytes |
pub fn model(name: &str) -> Option<Model> {
    static BUILT: Mutex<BTreeMap<String, Option<Model>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap();
    built.entry(name.into()).or_insert_with(|| family::build(name).map(Model)).clone()
}

/// A hash function with all its modes.
///
/// A digest of field elements is their canonical little-endian bytes, concatenated.
#[derive(Clone)]
pub struct Model(Arc<dyn Family>);

impl Model {
    /// The order of the field, if there is a field.
    pub fn modulus(&self) -> Option<&BigUint> {
        self.0.field().map(|field| &field.p)
    }

    /// The number of lanes of the permutation, if there is a permutation of field elements.
    pub fn width(&self) -> Option<usize> {
        self.0.permutation().map(|permutation| permutation.width())
    }

    /// The permutation of a whole state.
    pub fn permute(&self, state: &[BigUint]) -> Vec<BigUint> {
        let permutation = self.0.permutation().expect("the instance has no permutation");
        assert_eq!(state.len(), permutation.width(), "the state has the wrong width");
        self.assert_canonical(state);
        permutation.permute(state)
    }

    /// The digest of `input` in one of these modes:
    ///
    /// | mode | Plonky3 | circom | BLAKE3 over a field |
    /// |---|---|---|---|
    /// | `hash` | `PaddingFreeSponge` | `Poseidon`, of `width - 1` elements | `SerializingHasher` |
    /// | `hash_pad10` | `Pad10Sponge` | | |
    /// | `sponge` | Seastack's tagged sponge | Seastack's tagged sponge | |
    pub fn hash(&self, mode: &str, input: &[BigUint]) -> Vec<u8> {
        self.assert_canonical(input);
        self.0.hash(mode, input).unwrap_or_else(|| panic!("the instance has no mode {mode}"))
    }

    /// circom's `PoseidonEx`: the first `outputs` lanes of the permuted `[initial_state, input..]`.
    pub fn hash_ex(
        &self,
        initial_state: &BigUint,
        input: &[BigUint],
        outputs: usize,
    ) -> Vec<BigUint> {
        self.assert_canonical(std::slice::from_ref(initial_state));
        self.assert_canonical(input);
        let state = self.0.hash_ex(initial_state, input).expect("the instance has no mode hash_ex");
        state[..outputs].to_vec()
    }

    /// The digest of one row of a Merkle tree.
    pub fn leaf(&self, row: &[BigUint]) -> Vec<u8> {
        self.assert_canonical(row);
        self.0.leaf(row)
    }

    /// The parent of two digests in a Merkle tree.
    pub fn node(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        assert_eq!([left.len(), right.len()], [self.0.digest_len(); 2], "wrong digest length");
        self.0.node(left, right)
    }

    /// The digest of a byte string.
    pub fn hash_bytes(&self, message: &[u8]) -> Vec<u8> {
        self.0.hash_bytes(Tag::Bytes, message)
    }

    /// The digest of a file's length and of the Merkle root over its 1024-byte chunks.
    ///
    /// The length fixes the shape of the tree, which the root alone does not.
    pub fn commit_file(&self, data: &[u8]) -> Vec<u8> {
        let chunks =
            if data.is_empty() { vec![data] } else { data.chunks(FILE_CHUNK_LEN).collect() };
        let leaves = chunks.iter().map(|chunk| self.0.hash_bytes(Tag::FileLeaf, chunk)).collect();
        let top = Tree::from_leaves(self, leaves).cap(0).remove(0);
        let length = (data.len() as u64).to_le_bytes();
        self.0.hash_bytes(Tag::FileRoot, &[&length[..], &top].concat())
    }

    /// Plonky3's Merkle tree over `matrices`, each a list of rows.
    pub fn tree(&self, matrices: &[Vec<Vec<BigUint>>]) -> Tree {
        Tree::from_matrices(self, matrices)
    }

    fn assert_canonical(&self, elements: &[BigUint]) {
        self.0.field().expect("the instance has no field").assert_canonical(elements);
    }
}
