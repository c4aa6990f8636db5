//! Proofs that a key is in a sparse tree, or is not.

use super::{check_hash, entry_group, side};
use crate::error::{At, ensure};
use crate::membership::hash::{check_all, hash_one};
use crate::membership::{MAX_DEPTH, TreeHash};
use crate::{Error, Result, U256};

/// The path of a key in a [`SparseTree`](super::SparseTree).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SparseProof {
    /// The node at the end of the path.
    pub lookup: Lookup,
    /// From the root downwards, with 0 for an empty subtree.
    pub siblings: Vec<U256>,
}

/// The node at the end of a key's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// The key's own entry.
    Found {
        /// Its value.
        value: U256,
    },
    /// Another entry, so the key is absent.
    Other {
        /// That entry's key.
        key: U256,
        /// That entry's value.
        value: U256,
    },
    /// An empty subtree, so the key is absent.
    Empty {
        /// The key that was asked for.
        key: U256,
    },
}

impl Lookup {
    /// The value, if the key was found.
    pub fn value(self) -> Option<U256> {
        if let Self::Found { value } = self { Some(value) } else { None }
    }

    /// The key and value at the end of the path of `asked`. An empty subtree has the value 0.
    pub fn entry(self, asked: U256) -> (U256, U256) {
        match self {
            Self::Found { value } => (asked, value),
            Self::Other { key, value } => (key, value),
            Self::Empty { key } => (key, U256::ZERO),
        }
    }

    /// circomlib's `isOld0`.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Empty { .. })
    }
}

impl SparseProof {
    /// Checks the proof against a root that the verifier knows. Returns the value of `key`, or `None`
    /// if the proof shows that it is absent. A bad proof is an
    /// [`InvalidProof`](crate::ErrorKind::InvalidProof).
    pub fn verify(&self, hash: &impl TreeHash, root: U256, key: U256) -> Result<Option<U256>> {
        check_hash(hash)?;
        self.check_path(hash, root, key)
    }

    /// [`verify`](Self::verify), with a hash that has passed `check_hash`.
    pub(super) fn check_path(
        &self,
        hash: &impl TreeHash,
        root: U256,
        key: U256,
    ) -> Result<Option<U256>> {
        hash.check(root).at("the root")?;
        hash.check(key).at("the key")?;
        self.check_shape(hash, key).map_err(Error::in_proof)?;

        let mut node = match (self.lookup, self.lookup.entry(key)) {
            (Lookup::Empty { .. }, _) => U256::ZERO,
            (_, (key, value)) => hash_one(hash, &entry_group(key, value))?,
        };
        for (depth, &sibling) in self.siblings.iter().enumerate().rev() {
            let children = if side(key, depth) == 0 { [node, sibling] } else { [sibling, node] };
            node = hash_one(hash, &children)?;
        }
        ensure!(node == root, InvalidProof, "the key and its siblings do not lead to the root");
        Ok(self.lookup.value())
    }

    fn check_shape(&self, hash: &impl TreeHash, asked: U256) -> Result<()> {
        let depth = self.siblings.len();
        ensure!(
            depth <= MAX_DEPTH,
            InvalidProof,
            "the proof has {depth} siblings, and no tree more than {MAX_DEPTH}"
        );
        check_all(hash, "the sibling", self.siblings.iter().copied())?;
        ensure!(
            self.siblings.last() != Some(&U256::ZERO),
            InvalidProof,
            "the last sibling is 0, which no path ends with; leave out any padding"
        );
        let (key, value) = self.lookup.entry(asked);
        hash.check(key).at("the other key")?;
        hash.check(value).at("the value")?;
        match self.lookup {
            Lookup::Found { .. } => {}
            Lookup::Empty { .. } => {
                ensure!(key == asked, InvalidProof, "the proof is for key {key}")
            }
            Lookup::Other { .. } => {
                ensure!(
                    key != asked,
                    InvalidProof,
                    "the proof shows the key's own entry as another's"
                );
                ensure!(
                    (0..depth).all(|depth| side(key, depth) == side(asked, depth)),
                    InvalidProof,
                    "the other key does not belong on this path"
                );
            }
        }
        Ok(())
    }
}

/// One change to a sparse tree, with what circomlib's `SMTProcessor` needs to prove it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SparseChange {
    /// What was done.
    pub operation: Operation,
    /// The key.
    pub key: U256,
    /// Its new value, or the one that was removed.
    pub value: U256,
    /// The root before.
    pub old_root: U256,
    /// The root after.
    pub new_root: U256,
    /// The key's path before an insertion or an update, and after a removal.
    pub proof: SparseProof,
}

/// A kind of [`SparseChange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// A new key.
    Insert,
    /// A new value.
    Update,
    /// A key taken out.
    Remove,
}
