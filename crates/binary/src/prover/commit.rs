//! A codeword with its tree.

use rayon::prelude::*;
use seastack_core::binary::{Code, Line, Symbols};

use super::encode::Encoder;
use super::pages::Pages;
use super::strips::Strips;
use crate::merkle::{MerkleTree, hash_each};
use crate::plan::Level;
use crate::table::Table;
use crate::transcript::Writer;
use crate::{Digest, Result};

pub(super) enum Commitment<'a> {
    /// With the workspace in which its leaves are computed again.
    First(MerkleTree, Strips<'a>, &'a mut [Line]),
    /// With the lines of a leaf.
    Later(MerkleTree, Pages, usize),
}

impl Commitment<'_> {
    /// A leaf spans the polynomial's first variables.
    pub fn of_polynomial(code: &Code, level: Level, polynomial: &Table) -> Result<Self> {
        let (len, row, backend) =
            (polynomial.len() / 4, 1 << (level.fold - 2), polynomial.kernels().backend());
        let mut lines = Pages::zeros(len << level.log_blowup)?;
        lines[..len].copy_from_slice(&polynomial.lines()[..len]);
        Encoder { code, symbols: Symbols::Elements, row }.encode(&mut lines, len, &mut Vec::new());
        let tree = MerkleTree::new(backend, lines.len() / row, |digests| {
            let pieces = digests.par_chunks_mut(1024).zip(lines.par_chunks(1024 * row));
            pieces.for_each(|(digests, leaves)| hash_each(backend, Line::bytes(leaves), digests));
        });
        Ok(Self::Later(tree, lines, row))
    }

    pub fn root(&self) -> &Digest {
        let (Self::First(tree, ..) | Self::Later(tree, ..)) = self;
        tree.root()
    }

    pub fn send_opening(self, queries: &[usize], writer: &mut Writer) {
        let (tree, leaves) = match self {
            Self::First(tree, strips, workspace) => (tree, strips.leaves(queries, workspace)),
            Self::Later(tree, lines, row) => {
                (tree, queries.iter().flat_map(|it| &lines[it * row..][..row]).copied().collect())
            }
        };
        tree.send_opening(queries, Line::bytes(&leaves), writer);
    }
}
