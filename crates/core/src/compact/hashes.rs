//! The hashes that an opening can be checked with.

use super::{Digest, Error};
use crate::batch::{Backend, decode_le, encode_le};
use crate::blake3::Blake3;
use crate::field::{Field, stored_bytes};
use crate::mode::{ByteSponge, Domain, Mode};

/// A hash that can verify a file's chunks: [`Modes`], or [`Blake3::PLAIN`].
pub trait ChunkHash {
    /// Compresses two digests into their parent.
    fn node(&self, children: &[Digest; 2], parent: &mut Digest) -> Result<(), Error>;
    /// Hashes a chunk, or the input of a file's root.
    fn bytes(&self, domain: Domain, bytes: &[u8]) -> Result<Digest, Error>;
}

/// A hash that can also verify rows of `F`.
pub trait RowHash<F>: ChunkHash {
    /// Hashes a row into a leaf.
    fn row(&self, row: &[F]) -> Result<Digest, Error>;
}

/// A tree's leaf and node modes, as `seastack info` lists them. Their digests must have 32 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Modes<'a, F: Field> {
    /// Hashes a row. A file's chunks use Seastack's sponge over this mode's permutation instead.
    pub leaf: Mode<'a, F>,
    /// Compresses two digests into their parent.
    pub node: Mode<'a, F>,
}

/// The most elements in a 32-byte digest.
const MOST: usize = 8;

fn digest<F: Field>(fill: impl FnOnce(&mut [F]) -> Option<()>) -> Result<Digest, Error> {
    let (elements, mut bytes) =
        (&mut [F::ZERO; MOST][..size_of::<Digest>() / F::BYTES], Digest::default());
    let encoded =
        fill(elements).and_then(|()| encode_le(Backend::PORTABLE, elements, &mut bytes).ok());
    encoded.map(|()| bytes).ok_or(Error::Shape)
}

impl<F: Field> ChunkHash for Modes<'_, F> {
    fn node(&self, children: &[Digest; 2], parent: &mut Digest) -> Result<(), Error> {
        let input = &mut [F::ZERO; 2 * MOST][..size_of_val(children) / F::BYTES];
        decode_le(Backend::PORTABLE, children.as_flattened(), input).map_err(|_| Error::Element)?;
        digest(|output| self.node.hash(input, output).ok()).map(|digest| *parent = digest)
    }

    fn bytes(&self, domain: Domain, bytes: &[u8]) -> Result<Digest, Error> {
        let mut sponge = ByteSponge::new(self.leaf.permutation(), domain);
        sponge.update(bytes);
        digest(|elements| {
            elements
                .iter_mut()
                .zip(sponge.finish())
                .for_each(|(element, output)| *element = output);
            Some(())
        })
    }
}

impl<F: Field> RowHash<F> for Modes<'_, F> {
    fn row(&self, row: &[F]) -> Result<Digest, Error> {
        digest(|output| self.leaf.hash(row, output).ok())
    }
}

impl ChunkHash for Blake3 {
    fn node(&self, children: &[Digest; 2], parent: &mut Digest) -> Result<(), Error> {
        let (children, parent) = (children.as_flattened(), core::slice::from_mut(parent));
        self.hash_many(Backend::PORTABLE, children, children.len(), parent)
            .map_err(|_| Error::Shape)
    }

    fn bytes(&self, domain: Domain, bytes: &[u8]) -> Result<Digest, Error> {
        Ok(domain.label().map_or(*self, Self::keyed).hash(bytes))
    }
}

impl<F: Field> RowHash<F> for Blake3 {
    fn row(&self, row: &[F]) -> Result<Digest, Error> {
        let (row, mut digest) = (stored_bytes(row), [Digest::default()]);
        self.hash_many(Backend::PORTABLE, row, row.len(), &mut digest).map_err(|_| Error::Shape)?;
        Ok(digest[0])
    }
}
