//! The engine of every hash that is a permutation of field elements.

use std::io::Read;

use seastack_core::mode::{ByteSponge, Domain, pack_bytes, packed_len};
use seastack_core::{Backend, Mode, Permutation, encode_le};

use super::engine::{Engine, Traits, drain};
use super::info::{FieldInfo, ModeInfo, PermutationInfo};
use super::styles::Style;
use crate::matrix::{Element, batch_rows, decode, for_each_batch};
use crate::{Digest, Matrix, Result};

pub(super) struct Algebraic<F: Element> {
    pub permutation: &'static Permutation<'static, F>,
    pub style: Style<F>,
}

impl<F: Element> Algebraic<F> {
    fn digest_bytes(&self) -> usize {
        self.permutation.digest_len() * F::BYTES
    }
}

/// Hashes rows into encoded digests, by way of `scratch`.
fn hash_rows<F: Element>(
    mode: &Mode<'_, F>,
    backend: Backend,
    rows: &[F],
    width: usize,
    scratch: &mut Vec<F>,
    digests: &mut [u8],
) -> Result<()> {
    scratch.resize(digests.len() / F::BYTES, F::ZERO);
    mode.hash_rows(backend, rows, width, scratch)?;
    Ok(encode_le(backend, scratch, digests)?)
}

fn digest<F: Element>(backend: Backend, elements: &[F]) -> Result<Digest> {
    let mut bytes = vec![0; size_of_val(elements)];
    encode_le(backend, elements, &mut bytes)?;
    Ok(Digest::new(bytes, Some(F::BYTES)))
}

impl<F: Element> Engine for Algebraic<F> {
    fn traits(&self) -> Traits {
        let permutation = self.permutation;
        Traits {
            field: Some(FieldInfo::of::<F>()),
            permutation: Some(PermutationInfo {
                width: permutation.width(),
                rate: permutation.rate(),
                full_rounds: permutation.full_rounds(),
                partial_rounds: permutation.partial_rounds(),
            }),
            digest_bytes: self.digest_bytes(),
            leaf_mode: Some(self.style.leaf.description),
            node_mode: self.style.node.description,
            byte_mode: "Seastack's length-bound sponge over the packed bytes",
            pace: if F::BYTES <= 8 { 256 } else { 4 },
        }
    }

    fn modes(&self) -> Vec<ModeInfo> {
        let modes = self.style.modes.iter();
        modes
            .map(|(name, recipe)| {
                let inputs = recipe.mode(self.permutation).inputs();
                ModeInfo { name, description: recipe.description, inputs }
            })
            .collect()
    }

    fn permute(&self, backend: Backend, states: &mut [u8]) -> Result<()> {
        let mut scratch = Vec::new();
        let elements = decode::<F>(backend, states, &mut scratch)?;
        self.permutation.permute_many(backend, elements)?;
        Ok(encode_le(backend, elements, states)?)
    }

    fn hash(&self, backend: Backend, mode: usize, input: &[u8]) -> Result<Digest> {
        let mode = self.style.modes[mode].1.mode(self.permutation);
        let mut output = vec![F::ZERO; mode.digest_len()];
        mode.hash(decode(backend, input, &mut Vec::new())?, &mut output)?;
        digest(backend, &output)
    }

    fn hash_stream(&self, backend: Backend, input: &mut dyn Read) -> Result<Digest> {
        let mut sponge = ByteSponge::new(*self.permutation, Domain::Bytes);
        drain(input, |bytes| sponge.update(bytes))?;
        let mut output = vec![F::ZERO; self.permutation.digest_len()];
        sponge.finish(&mut output)?;
        digest(backend, &output)
    }

    fn hash_strings(
        &self,
        backend: Backend,
        domain: Domain,
        strings: &[u8],
        len: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let (mode, width) = (Mode::sponge(*self.permutation, domain), packed_len::<F>(len));
        let (mut rows, mut scratch) = (Vec::new(), Vec::new());
        let batch = batch_rows(width * F::BYTES);
        for (index, digests) in digests.chunks_mut(batch * self.digest_bytes()).enumerate() {
            rows.resize(digests.len() / self.digest_bytes() * width, F::ZERO);
            for (string, row) in (index * batch..).zip(rows.chunks_mut(width)) {
                pack_bytes(backend, &strings[string * len..][..len], row)?;
            }
            hash_rows(&mode, backend, &rows, width, &mut scratch, digests)?;
        }
        Ok(())
    }

    fn hash_leaves(
        &self,
        backend: Backend,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let mode = self.style.leaf.mode(self.permutation);
        let mut scratch = Vec::new();
        for_each_batch(
            backend,
            matrices,
            first,
            digests,
            self.digest_bytes(),
            |rows, width, digests| hash_rows(&mode, backend, rows, width, &mut scratch, digests),
        )
    }

    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()> {
        let (mode, width) =
            (self.style.node.mode(self.permutation), 2 * self.permutation.digest_len());
        let (mut pairs, mut scratch) = (Vec::new(), Vec::new());
        let batch = batch_rows(width * F::BYTES) * self.digest_bytes();
        for (children, parents) in children.chunks(2 * batch).zip(parents.chunks_mut(batch)) {
            hash_rows(
                &mode,
                backend,
                decode(backend, children, &mut pairs)?,
                width,
                &mut scratch,
                parents,
            )?;
        }
        Ok(())
    }
}
