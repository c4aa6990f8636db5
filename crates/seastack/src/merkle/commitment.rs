//! The commitment that a verifier checks proofs against.

use std::collections::HashMap;

use seastack_core::merkle::Position;
use seastack_core::mode::Domain;

use super::{Builder, Digests, Proof, Shape, file_root};
use crate::{Backend, Digest, Dimensions, Hash, Result};

/// A Merkle root or cap, with the hash and the shape of its tree.
///
/// A verifier must get it from a trusted source. [`verify`](Self::verify) takes the hash and the
/// shape from here, never from the proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commitment {
    hash: Hash,
    pub(crate) shape: Shape,
    root: Digest,
    pub(super) cap: Digests,
}

impl Commitment {
    /// A commitment from the nodes of the cap's level, which for a file do not yet bind its length.
    pub(crate) fn over(hash: Hash, shape: Shape, nodes: &[u8]) -> Result<Self> {
        let root = shape.byte_length.map(|length| file_root(hash, length, nodes)).transpose()?;
        Self::new(hash, shape, root.unwrap_or_else(|| nodes.to_vec()))
    }

    /// A commitment from its cap, without padding.
    pub(crate) fn new(hash: Hash, shape: Shape, mut cap: Vec<u8>) -> Result<Self> {
        let root = match shape.cap_height() {
            0 => hash.digest(&cap),
            height => hash.digest(Builder::above(hash, shape.cap_level(), &cap)?.level(height - 1)),
        };
        let cap_bytes = shape.cap_len() * hash.entry().digest_bytes();
        cap.reserve_exact(cap_bytes - cap.len());
        cap.resize(cap_bytes, 0);
        Ok(Self { hash, shape, root, cap: Digests::new(hash, cap) })
    }

    /// The same commitment, verifying on another back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { hash: self.hash.with_backend(backend), ..self }
    }

    /// The hash that the tree is made with.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The root.
    pub fn root(&self) -> &Digest {
        &self.root
    }

    /// The level that proofs lead to: just the root if the cap height is 0. Otherwise, a level with
    /// an odd number of nodes is padded with the zero digest.
    pub fn cap(&self) -> &[Digest] {
        self.cap.unpacked()
    }

    /// How many levels the cap lies below the root.
    pub fn cap_height(&self) -> usize {
        self.shape.cap_height()
    }

    /// The sizes of the matrices; none if a file was committed to as bytes.
    pub fn matrices(&self) -> &[Dimensions] {
        &self.shape.matrices
    }

    /// The length of the file, or `None` if matrices were committed to.
    pub fn byte_length(&self) -> Option<u64> {
        self.shape.byte_length
    }

    /// The number of rows of the tallest matrix, or of chunks of the file.
    pub fn leaves(&self) -> usize {
        self.shape.leaves()
    }

    /// Checks that every opening in the proof matches the commitment, and that the proof has no
    /// extra data. The error's kind is [`InvalidProof`](crate::ErrorKind::InvalidProof).
    pub fn verify(&self, proof: &Proof) -> Result<()> {
        self.verify_visiting(proof, &mut |_, _| Ok(())).map_err(crate::Error::in_proof)
    }

    /// As [`verify`](Self::verify). For a file it returns the top node, which its root hashes with its length.
    #[doc(hidden)]
    pub fn verify_to_top(&self, proof: &Proof) -> Result<Option<Digest>> {
        let (mut top, top_level) = (None, self.byte_length().map(|_| self.shape.cap_level()));
        self.verify_visiting(proof, &mut |position, node| {
            if Some(position.level) == top_level {
                top = Some(self.hash.digest(node));
            }
            Ok(())
        })
        .map_err(crate::Error::in_proof)?;
        Ok(top)
    }

    /// Whether it is of a file whose tree has this top node.
    #[doc(hidden)]
    pub fn has_top(&self, top: &Digest) -> Result<bool> {
        let root = self.byte_length().map(|it| file_root(self.hash, it, top.as_le_bytes()));
        Ok(root.transpose()?.is_some_and(|root| root == self.root.as_le_bytes()))
    }

    /// The leaf of one chunk of a file.
    #[doc(hidden)]
    pub fn hash_chunk(&self, chunk: &[u8]) -> Result<Digest> {
        let mut leaf = vec![0; self.hash.entry().digest_bytes()];
        self.hash.hash_strings(Domain::FileLeaf, chunk, chunk.len(), &mut leaf)?;
        Ok(self.hash.digest(&leaf))
    }

    /// Verifies a proof, and returns each opening's full path: a sibling for each level below the cap, lowest
    /// first. The proof itself omits the siblings that can be computed from its other openings.
    pub fn paths(&self, proof: &Proof) -> Result<Vec<Vec<Digest>>> {
        let mut nodes = HashMap::new();
        self.verify_visiting(proof, &mut |position, node| {
            nodes.insert(position, self.hash.digest(node));
            Ok(())
        })
        .map_err(crate::Error::in_proof)?;
        let indices: Vec<usize> = proof.openings().iter().map(|opening| opening.index()).collect();
        nodes.extend(self.shape.siblings(&indices).zip(proof.siblings().to_vec()));
        let path = |index: usize| {
            let levels = 0..self.shape.cap_level();
            levels
                .map(|level| nodes[&Position { level, index: index >> level ^ 1 }].clone())
                .collect()
        };
        Ok(indices.into_iter().map(path).collect())
    }
}
