//! Any number of Merkle paths, which may share nodes.

use seastack_core::binary::{Gf128, Kernels};

use super::digest_at;
use crate::error::{ensure, error};
use crate::table::Table;
use crate::{Digest, Hash, Result};

/// A digest in a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// One that the verifier knows, such as a leaf.
    Known(Digest),
    /// One that the prover supplies, such as a sibling. Each use is a value of its own. **The proof does not hide it.**
    Supplied,
    /// What that call of [`Tree::parent`] hashed to, counted from 0.
    Parent(usize),
}

/// Hashes of pairs of digests, and what some of them must come to. The directions of a path are a part of it.
///
/// ```
/// use seastack_binary::{Claim, Hash, Node, Prover, Tree, Verifier};
///
/// let (leaf, sibling) = ([1; 32], [2; 32]);
/// let root = blake3::hash(&[sibling, leaf].concat()).into();
///
/// let mut tree = Tree::new();
/// let parent = tree.parent(Node::Supplied, Node::Known(leaf));
/// tree.root(parent, root);
/// let proof = Prover::new().tree(Hash::BLAKE3, &tree, &[sibling])?;
/// Verifier::new().check(Hash::BLAKE3, Claim::Tree(&tree), &proof.bytes)?;
/// # Ok::<(), seastack_binary::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pairs: Vec<[Node; 2]>,
    roots: Vec<(Node, Digest)>,
}

/// The one instance of a tree that has no hashes.
const IDLE: &[[Node; 2]] = &[[Node::Known([0; 32]); 2]];

impl Tree {
    /// With no hashes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the hash of the 64 bytes of two digests. It must go on to be a child or a root.
    pub fn parent(&mut self, left: Node, right: Node) -> Node {
        self.pairs.push([left, right]);
        Node::Parent(self.pairs.len() - 1)
    }

    /// Claims that the node is this digest.
    pub fn root(&mut self, node: Node, digest: Digest) {
        self.roots.push((node, digest));
    }

    /// The hashes that a proof has.
    pub fn count(&self) -> usize {
        self.pairs().len()
    }

    fn pairs(&self) -> &[[Node; 2]] {
        if self.pairs.is_empty() { IDLE } else { &self.pairs }
    }

    /// Two for each child and for each root. A parent must be made before it is used. It must also be used, or the
    /// path below it would pass with any leaf.
    pub(super) fn equations(&self) -> Result<usize> {
        let mut is_used = vec![false; self.pairs.len()];
        let mut use_before = |node: Node, end: usize| match node {
            Node::Parent(index) => is_used[..end].get_mut(index).map(|it| *it = true).is_some(),
            _ => true,
        };
        for (index, pair) in self.pairs.iter().enumerate() {
            let are_before = pair.iter().all(|&node| use_before(node, index));
            ensure!(
                are_before,
                InvalidInput,
                "parent {index} has a child that is not made before it"
            );
        }
        for (index, &(node, _)) in self.roots.iter().enumerate() {
            let is_fixed = node != Node::Supplied && use_before(node, self.pairs.len());
            ensure!(
                is_fixed,
                InvalidInput,
                "root {index} is neither a known digest nor a parent of this tree"
            );
        }
        match is_used.iter().position(|&it| !it) {
            Some(index) => Err(error!(InvalidInput, "parent {index} leads to no root")),
            None => Ok(2 * (2 * self.count() + self.roots.len())),
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.count() as u64).to_le_bytes().to_vec();
        let roots = self.roots.iter().map(|&(node, digest)| [node, Node::Known(digest)]);
        for node in self.pairs().iter().copied().chain(roots).flatten() {
            match node {
                Node::Known(digest) => bytes.extend([0].into_iter().chain(digest)),
                Node::Supplied => bytes.push(1),
                Node::Parent(index) => {
                    bytes.extend([2].into_iter().chain((index as u64).to_le_bytes()))
                }
            }
        }
        bytes
    }

    /// The weights of each instance's left child, right child and digest, and what those then sum to.
    pub(super) fn links(&self, kernels: Kernels, at: Gf128) -> ([Table; 3], Gf128) {
        let [mut left, mut right, mut digests] =
            [0; 3].map(|_| Table::zeros(kernels, self.count()));
        let (mut weights, mut total) = ((at * at).powers(), Gf128::ZERO);
        // Adds one side of an equation, and returns the weight of the other.
        let mut equate = |node: Node| {
            let weight = weights.next().expect("powers do not end");
            match node {
                Node::Known(digest) => total += weight * digest_at(&digest, at),
                Node::Supplied => return Gf128::ZERO,
                Node::Parent(index) => digests[index] += weight,
            }
            weight
        };
        for (index, pair) in self.pairs().iter().enumerate() {
            [left[index], right[index]] = pair.map(&mut equate);
        }
        let roots: Gf128 =
            self.roots.iter().map(|(node, root)| equate(*node) * digest_at(root, at)).sum();
        ([left, right, digests], total + roots)
    }

    /// The children of each parent. `supplied` are in the order of the parents, left before right.
    pub(crate) fn inputs(&self, hash: Hash, supplied: &[Digest]) -> Result<Vec<u8>> {
        let wanted =
            self.pairs.as_flattened().iter().filter(|&&node| node == Node::Supplied).count();
        let given = supplied.len();
        ensure!(given == wanted, InvalidInput, "the tree has {wanted} supplied nodes, not {given}");
        let (mut supplied, mut digests) = (supplied.iter(), Vec::with_capacity(self.count()));
        let mut value = |node: Node, digests: &[Digest]| match node {
            Node::Known(digest) => digest,
            Node::Supplied => *supplied.next().expect("they were counted"),
            Node::Parent(index) => digests[index],
        };
        let mut inputs = Vec::with_capacity(64 * self.count());
        for pair in self.pairs() {
            inputs.extend(pair.map(|node| value(node, &digests)).as_flattened());
            digests.push(hash.of_pair(inputs.last_chunk().expect("a pair was just added")));
        }
        match self.roots.iter().position(|&(node, root)| value(node, &digests) != root) {
            Some(index) => {
                Err(error!(InvalidInput, "the supplied nodes do not lead to root {index}"))
            }
            None => Ok(inputs),
        }
    }
}
