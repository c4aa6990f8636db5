//! BLAKE3 trees over the leaves of codewords, on the core's builder and check.

use std::convert::Infallible;

use seastack_core::merkle::{self, Bottom, Mismatch, NodeHash, Opening, Position, Shape, Source};
use seastack_core::{Backend, Blake3};

use crate::error::error;
use crate::transcript::{Reader, Writer};
use crate::{Digest, Error, Result};

/// Hashes as many inputs of equal length as there are digests.
pub(crate) fn hash_each(backend: Backend, inputs: &[u8], digests: &mut [Digest]) {
    let hashed =
        Blake3::PLAIN.hash_many(backend, inputs, inputs.len() / digests.len().max(1), digests);
    hashed.expect("the inputs have one length");
}

fn shape(leaves: usize) -> Shape {
    Shape::new(leaves, 0).expect("a codeword has leaves")
}

/// Every level, lowest first.
pub(crate) struct MerkleTree {
    shape: Shape,
    /// As bytes, which the allocator can hand out untouched, so that the hashing threads share their page faults.
    nodes: Vec<u8>,
}

impl MerkleTree {
    /// `hash_leaves` fills the lowest level.
    pub fn new(backend: Backend, leaves: usize, hash_leaves: impl FnOnce(&mut [Digest])) -> Self {
        let shape = shape(leaves);
        let mut nodes = vec![0; (0..=shape.depth()).map(|level| 32 * shape.nodes(level)).sum()];
        let (children, above) = nodes.as_chunks_mut().0.split_at_mut(leaves);
        hash_leaves(children);
        let bottom = Bottom { level: 1, first: 0, children };
        let Ok(()) = merkle::build(&Builder(backend), bottom, shape.nodes(1), above);
        Self { shape, nodes }
    }

    pub fn root(&self) -> &Digest {
        self.nodes.last_chunk().expect("there is a leaf")
    }

    /// Sends the queried leaves, and then their siblings.
    pub fn send_opening(&self, queries: &[usize], leaves: &[u8], writer: &mut Writer) {
        let node = |Position { level, index }| {
            let first: usize = (0..level).map(|below| self.shape.nodes(below)).sum();
            if index < self.shape.nodes(level) {
                self.nodes.as_chunks().0[first + index]
            } else {
                [0; 32]
            }
        };
        writer.send_bytes(leaves);
        writer
            .send_bytes(self.shape.siblings(queries).map(node).collect::<Vec<_>>().as_flattened());
    }
}

/// Reads what [`MerkleTree::send_opening`] sent, and returns the leaves if they lead to the root.
pub(crate) fn read_leaves<'a>(
    backend: Backend,
    root: &[u8],
    (height, leaf_len): (usize, usize),
    queries: &[usize],
    reader: &mut Reader<'a>,
) -> Result<&'a [u8]> {
    let (shape, leaves) = (shape(height), reader.read_bytes(queries.len() * leaf_len)?);
    let siblings = reader.read_bytes(32 * shape.siblings(queries).count())?.as_chunks().0;
    let mut paths = Paths { backend, root, leaves, leaf_len, siblings };
    merkle::check_paths(
        &shape,
        &mut paths,
        &mut queries.to_vec(),
        &mut vec![[0; 32]; queries.len()],
    )?;
    Ok(leaves)
}

macro_rules! node_hash {
    ($error:ty, |$self:ident| $backend:expr) => {
        type Digest = Digest;
        type Error = $error;

        fn zero(&self) -> Digest {
            [0; 32]
        }

        fn hash_pairs(&$self, pairs: &[[Digest; 2]], parents: &mut [Digest]) -> Result<(), $error> {
            hash_each($backend, pairs.as_flattened().as_flattened(), parents);
            Ok(())
        }

        fn has_rows(&self, _: usize) -> bool {
            false
        }
    };
}

struct Builder(Backend);

impl NodeHash for Builder {
    node_hash!(Infallible, |self| self.0);
}

impl Source for Builder {
    type Slot = Digest;

    fn prepare<'a>(&self, slots: &'a mut [Digest]) -> &'a mut [Digest] {
        slots
    }

    fn hash_rows(&self, _: usize, _: usize, _: &mut [Digest]) -> Result<(), Infallible> {
        unreachable!("the leaves are hashed first, and no rows enter above them")
    }

    fn bytes_per_leaf(&self) -> usize {
        0
    }

    fn bytes_per_microsecond(&self) -> usize {
        4096
    }

    fn join<T: Send>(
        &self,
        left: impl FnOnce() -> T + Send,
        right: impl FnOnce() -> T + Send,
    ) -> (T, T) {
        rayon::join(left, right)
    }
}

/// The leaves and the siblings that the check has yet to ask for.
struct Paths<'a> {
    backend: Backend,
    root: &'a [u8],
    leaves: &'a [u8],
    leaf_len: usize,
    siblings: &'a [Digest],
}

impl NodeHash for Paths<'_> {
    node_hash!(Error, |self| self.backend);
}

impl Opening for Paths<'_> {
    fn hash_rows(&mut self, _: usize, _: &[usize], digests: &mut [Digest]) -> Result<()> {
        let leaves = self.leaves.split_off(..digests.len() * self.leaf_len);
        hash_each(self.backend, leaves.ok_or_else(Mismatch::default)?, digests);
        Ok(())
    }

    fn next_sibling(&mut self, _: Position) -> Result<Digest> {
        Ok(*self.siblings.split_off_first().ok_or_else(Mismatch::default)?)
    }

    fn is_committed(&self, _: usize, node: &Digest) -> Result<bool> {
        Ok(node == self.root)
    }
}

impl From<Mismatch> for Error {
    fn from(_: Mismatch) -> Self {
        error!(InvalidProof, "a Merkle path does not lead to its root")
    }
}
