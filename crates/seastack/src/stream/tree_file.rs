//! Tree files. `docs/formats.md` defines them.

use std::collections::VecDeque;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use seastack_core::merkle::Position;

use super::pages::{PageReader, PageWriter};
use super::{WINDOW_LEAVES, WINDOW_LEVEL};
use crate::error::{At, bail, check_version, ensure, error, require};
use crate::matrix::Storage;
use crate::merkle::{Data, Shape, sorted_indices};
use crate::{
    Backend, CHUNK_BYTES, Commitment, Dimensions, Error, ErrorKind, Matrix, Opening, Proof, Result,
};

const MAGIC: &[u8; 12] = b"seastacktree";
const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 16;

/// Writes the header. The nodes follow it.
pub(super) fn start(output: &mut dyn Write) -> Result<PageWriter<'_>> {
    let mut pages = PageWriter::new(output);
    pages.write(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
    Ok(pages)
}

/// The commitment comes last, because a stream's length is not known sooner.
pub(super) fn finish(mut pages: PageWriter<'_>, commitment: &Commitment) -> Result<()> {
    let json = commitment.to_json();
    pages.write(&[json.as_bytes(), &(json.len() as u64).to_le_bytes()].concat())?;
    pages.finish()
}

/// How many nodes are stored before node `index` of `level`.
fn node_position(shape: &Shape, level: usize, index: usize) -> u64 {
    let levels = |leaves: usize, levels: std::ops::Range<usize>| -> u64 {
        levels.map(|level| leaves.div_ceil(1 << level) as u64).sum()
    };
    let in_windows = level.min(WINDOW_LEVEL);
    let window = if level > WINDOW_LEVEL {
        shape.nodes(WINDOW_LEVEL) - 1
    } else {
        index >> (WINDOW_LEVEL - level)
    };
    let window_leaves = (shape.leaves() - window * WINDOW_LEAVES).min(WINDOW_LEAVES);
    let level_start =
        window as u64 * (2 * WINDOW_LEAVES as u64 - 1) + levels(window_leaves, 0..in_windows);
    if level > WINDOW_LEVEL {
        level_start + 1 + levels(shape.leaves(), WINDOW_LEVEL + 1..level) + index as u64
    } else {
        level_start + (index % (WINDOW_LEAVES >> level)) as u64
    }
}

/// A tree that [`Committer::write_tree`](crate::Committer::write_tree) saved. With the data that it
/// was made from, it gives proofs.
///
/// Only the opened data and the pages of the tree along its paths are read. Every proof is verified
/// before it is returned.
pub struct TreeFile {
    storage: Storage<'static>,
    name: String,
    commitment: Commitment,
}

impl TreeFile {
    /// Opens the file and reads its commitment.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let storage = Storage::open(path.as_ref()).at(&name)?;
        let commitment = read_commitment(&storage).at(&name)?;
        Ok(Self { storage, name, commitment })
    }

    /// The same tree, checking its proofs on another back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { commitment: self.commitment.with_backend(backend), ..self }
    }

    /// The commitment that the tree was saved with.
    pub fn commitment(&self) -> &Commitment {
        &self.commitment
    }

    /// Proves rows of the committed matrices, as [`Tree::open`](crate::Tree::open) does.
    pub fn open_matrices(&self, matrices: &[Matrix<'_>], indices: &[usize]) -> Result<Proof> {
        let (name, shape) = (&self.name, &self.commitment.shape);
        require!(
            self.commitment.byte_length().is_none(),
            "{name} is the tree of a file of bytes, not of matrices"
        );
        let found: Vec<Dimensions> = matrices.iter().map(Matrix::dimensions).collect();
        let list = |all: &[Dimensions]| {
            all.iter().map(Dimensions::to_string).collect::<Vec<_>>().join(", ")
        };
        ensure!(
            found == shape.matrices,
            ChangedData,
            "{name} was made from matrices of {}, but these are {}",
            list(&shape.matrices),
            list(&found)
        );
        let indices = sorted_indices(shape, indices)?;
        self.prove(
            &indices,
            Opening::of_matrices(self.commitment.hash(), shape, matrices, &indices)?,
        )
    }

    /// Proves chunks of the committed bytes. Chunk `i` starts at byte `i *` [`CHUNK_BYTES`].
    pub fn open_bytes(&self, mut input: impl Read + Seek, indices: &[usize]) -> Result<Proof> {
        let name = &self.name;
        let length = self.commitment.byte_length().ok_or_else(|| {
            error!(InvalidInput, "{name} is the tree of matrices, not of a file of bytes")
        })?;
        let found = input.seek(SeekFrom::End(0))?;
        ensure!(
            found == length,
            ChangedData,
            "{name} was made from {length} bytes, but the file has {found}"
        );
        let indices = sorted_indices(&self.commitment.shape, indices)?;
        let opening = |&index: &usize| {
            let start = input.seek(SeekFrom::Start(index as u64 * CHUNK_BYTES as u64))?;
            let mut chunk = vec![0; (length - start).min(CHUNK_BYTES as u64) as usize];
            input.read_exact(&mut chunk)?;
            Ok(Opening { index, data: Data::Chunk(chunk) })
        };
        self.prove(&indices, indices.iter().map(opening).collect::<Result<_>>()?)
    }

    fn prove(&self, indices: &[usize], openings: Vec<Opening>) -> Result<Proof> {
        let (hash, shape) = (self.commitment.hash(), &self.commitment.shape);
        let size = hash.entry().digest_bytes();
        let mut pages = PageReader::new(&self.storage);
        let mut node = |level, index| {
            if index == shape.nodes(level) {
                return Ok(vec![0; size]);
            }
            let offset = HEADER_BYTES + node_position(shape, level, index) * size as u64;
            let bytes = pages.read(offset, size as u64).at(&self.name)?;
            hash.check_digests(&bytes).map(|()| bytes).map_err(|cause| self.damaged(&cause))
        };
        // Beside each sibling lies a node of the paths. Keep it, so that its page is not read again.
        let (mut siblings, mut on_paths) = (Vec::new(), VecDeque::new());
        for Position { level, index } in shape.siblings(indices) {
            siblings.extend(node(level, index)?);
            on_paths.push_back((Position { level, index: index ^ 1 }, node(level, index ^ 1)));
        }
        siblings.shrink_to_fit();
        let proof = Proof::new(hash, openings, siblings);

        // The stored nodes passed their checksums, so the first mismatch shows which data has changed.
        let verified = self.commitment.verify_visiting(&proof, &mut |position, computed| {
            let Position { level, index } = position;
            let kept = on_paths.pop_front_if(|(at, _)| *at == position);
            ensure!(
                kept.map_or_else(|| node(level, index), |(_, stored)| stored)? == computed,
                ChangedData,
                "{} has changed since {} was made",
                self.describe(level, index),
                self.name
            );
            Ok(())
        });
        match verified {
            Err(cause) if cause.kind() == ErrorKind::InvalidProof => Err(self.damaged(&cause)),
            other => other.map(|()| proof),
        }
    }

    fn describe(&self, level: usize, index: usize) -> String {
        match self.commitment.matrices().len() {
            0 => format!("chunk {index}, from byte {},", index as u64 * CHUNK_BYTES as u64),
            1 => format!("the row at index {index}"),
            _ => format!(
                "the row at index {index} of a matrix with {} rows",
                self.commitment.shape.nodes(level)
            ),
        }
    }

    fn damaged(&self, cause: &Error) -> Error {
        error!(DamagedTree, "{}: the tree file is damaged: {cause}", self.name)
    }
}

fn read_commitment(storage: &Storage<'static>) -> Result<Commitment> {
    let mut buffer = Vec::new();
    let header = storage.read(0, HEADER_BYTES.min(storage.len()) as usize, &mut buffer)?;
    let Some(&[a, b, c, d]) = header.strip_prefix(MAGIC) else {
        bail!(DamagedTree, "this is not a Seastack tree file, or its start is damaged");
    };
    check_version("tree file", u32::from_le_bytes([a, b, c, d]), VERSION)?;

    let mut pages = PageReader::new(storage);
    pages.check()?;
    let damaged = || {
        error!(
            DamagedTree,
            "the tree file is damaged or truncated: it does not end in a commitment that fits it"
        )
    };
    let json_end = pages.len().checked_sub(8).ok_or_else(damaged)?;
    let json_len = u64::from_le_bytes(pages.read(json_end, 8)?.try_into().map_err(|_| damaged())?);
    let json_start = json_end.checked_sub(json_len).ok_or_else(damaged)?;
    let commitment = Commitment::from_json(&pages.read(json_start, json_len)?[..])
        .map_err(|cause| error!(DamagedTree, "{}: {cause}", damaged()))?;

    let (shape, size) = (&commitment.shape, commitment.hash().entry().digest_bytes() as u64);
    let fits = json_start == HEADER_BYTES + (node_position(shape, shape.depth(), 0) + 1) * size;
    if fits { Ok(commitment) } else { Err(damaged()) }
}

impl std::fmt::Debug for TreeFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TreeFile").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}
