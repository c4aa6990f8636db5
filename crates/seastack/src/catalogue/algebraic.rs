//! The engine of every hash that is a permutation of field elements.

use seastack_core::challenger::DuplexChallenger;
use seastack_core::field::Field;
use seastack_core::mode::{ByteSponge, Domain, Sponge, Squeezer, pack_bytes, packed_len};
use seastack_core::permutation::Constants;
use seastack_core::{Backend, Mode, Permutation, U256, encode_le, hazmat};

use super::engine::{Absorber, Engine, Input, Traits};
use super::info::{ByteModeInfo, FieldInfo, ModeInfo, PermutationInfo};
use super::styles::{Recipe, Style};
use super::workload::{self, Seeded, Task, Workload};
#[cfg(feature = "cuda")]
use crate::cuda::offload::{Kernel, Role};
use crate::matrix::{Element, batch_rows, decode, for_each_batch};
use crate::transcript::Transcript;
use crate::{Digest, Hash, Matrix, Result, Value};

pub(super) struct Algebraic<F: Element> {
    pub permutation: &'static Permutation<'static, F>,
    pub style: Style<F>,
}

impl<F: Element> Algebraic<F> {
    fn digest_bytes(&self) -> usize {
        self.permutation.digest_len() * F::BYTES
    }

    /// The origin's modes, then those that every permutation has.
    fn recipes(&self) -> impl Iterator<Item = Recipe<F>> {
        let has_mmo = F::BYTES == 4 && self.permutation.width() == 16;
        let common = [Recipe::SPONGE, Recipe::TRUNCATED, Recipe::FEED_FORWARD];
        let (sponge, others) = common.split_at(usize::from(!self.style.has_default));
        let all = [sponge, self.style.modes, others].concat();
        all.into_iter().chain(has_mmo.then_some(Recipe::MMO))
    }

    fn mode(&self, index: usize) -> Mode<'static, F> {
        self.recipes().nth(index).expect("the caller found the mode").mode(self.permutation)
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

pub(super) fn digest<F: Element>(
    mode: Mode<'_, F>,
    backend: Backend,
    input: &[F],
) -> Result<Digest> {
    let mut bytes = vec![0; mode.digest_len() * F::BYTES];
    hash_rows(&mode, backend, input, input.len(), &mut Vec::new(), &mut bytes)?;
    Ok(Digest::new(bytes, Some(F::BYTES)))
}

impl<F: Element + Value> Engine for Algebraic<F> {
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
            pace: if F::BYTES <= 8 { 256 } else { 8 },
        }
    }

    fn modes(&self) -> Vec<ModeInfo> {
        let info = |recipe: Recipe<F>| {
            let mode = recipe.mode(self.permutation);
            ModeInfo {
                name: recipe.name,
                description: recipe.description,
                inputs: mode.inputs(),
                input_step: mode.input_step(),
                digest_bytes: mode.digest_len() * F::BYTES,
                weak: recipe.name == Recipe::<F>::MMO.name,
            }
        };
        self.recipes().map(info).collect()
    }

    fn byte_modes(&self) -> Vec<ByteModeInfo> {
        let info = |recipe: &super::byte_modes::ByteRecipe<F>| ByteModeInfo {
            name: recipe.name,
            description: recipe.description,
            streams: recipe.hash.is_none(),
        };
        self.style.byte_modes.iter().map(info).collect()
    }

    fn constants(&self) -> Option<Constants<U256>> {
        Some(self.permutation.constants().map(F::to_uint))
    }

    fn permute(&self, backend: Backend, states: &mut [u8]) -> Result<()> {
        let mut scratch = Vec::new();
        let elements = decode::<F>(backend, states, &mut scratch)?;
        self.permutation.permute_many(backend, elements)?;
        Ok(encode_le(backend, elements, states)?)
    }

    fn hash(&self, backend: Backend, mode: usize, input: &[u8]) -> Result<Digest> {
        digest(self.mode(mode), backend, decode(backend, input, &mut Vec::new())?)
    }

    fn hash_parts(&self, backend: Backend, mode: usize, parts: &[&[u8]]) -> Result<Digest> {
        let hash = self.style.byte_modes[mode].hash.expect("the mode does not stream");
        hash(*self.permutation, backend, parts)
    }

    fn absorber(
        &self,
        backend: Backend,
        input: Input,
        separator: Option<&[u8]>,
    ) -> Box<dyn Absorber> {
        let permutation = *self.permutation;
        let sponge = match (input, separator) {
            (Input::Bytes, None) => Of::Bytes(ByteSponge::new(permutation, Domain::Bytes)),
            (Input::Bytes, Some(label)) => {
                Of::Bytes(ByteSponge::with_separator(permutation, label))
            }
            (Input::Elements, None) => Of::Elements(Sponge::new(permutation, Domain::Elements)),
            (Input::Elements, Some(label)) => {
                Of::Elements(Sponge::with_separator(permutation, label))
            }
        };
        Box::new(match sponge {
            Of::Bytes(sponge) => Of::Bytes(sponge.with_backend(backend)),
            Of::Elements(sponge) => Of::Elements(sponge.with_backend(backend)),
        })
    }

    fn transcript(&self, backend: Backend) -> Result<Box<dyn Transcript>> {
        Ok(Box::new(DuplexChallenger::new(*self.permutation, backend)))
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

    fn hash_rows(
        &self,
        backend: Backend,
        mode: Option<usize>,
        matrices: &[&Matrix<'_>],
        first: usize,
        digests: &mut [u8],
    ) -> Result<()> {
        let own_leaves = self.style.own_leaves.filter(|_| mode.is_none());
        let mode =
            mode.map_or_else(|| self.style.leaf.mode(self.permutation), |mode| self.mode(mode));
        let (mut scratch, digest_bytes) = (Vec::new(), mode.digest_len() * F::BYTES);
        for_each_batch(backend, matrices, first, digests, digest_bytes, |rows, width, digests| {
            let Some(own_leaves) = own_leaves else {
                return hash_rows(&mode, backend, rows, width, &mut scratch, digests);
            };
            scratch.resize(digests.len() / F::BYTES, F::ZERO);
            own_leaves(backend, rows, width, &mut scratch)?;
            Ok(encode_le(backend, &scratch, digests)?)
        })
    }

    fn hash_nodes(&self, backend: Backend, children: &[u8], parents: &mut [u8]) -> Result<()> {
        let mode = self.style.node.mode(self.permutation);
        let width = 2 * self.permutation.digest_len();
        let (mut pairs, mut scratch) = (Vec::new(), Vec::new());
        let batch = batch_rows(width * F::BYTES) * self.digest_bytes();
        for (children, parents) in children.chunks(2 * batch).zip(parents.chunks_mut(batch)) {
            let pairs = decode(backend, children, &mut pairs)?;
            hash_rows(&mode, backend, pairs, width, &mut scratch, parents)?;
        }
        Ok(())
    }

    #[cfg(feature = "cuda")]
    fn kernel(&self, name: String, role: Role) -> Kernel {
        let permutation = self.permutation;
        match role {
            Role::Leaves => Kernel::rows(name, self.style.leaf.mode(permutation)),
            Role::Mode(index) => Kernel::rows(name, self.mode(index)),
            Role::Nodes => Kernel::nodes(name, self.style.node.mode(permutation)),
            Role::Strings(domain) => Kernel::packed_rows(name, Mode::sponge(*permutation, domain)),
            Role::States => Kernel::states(name, *permutation),
        }
    }

    fn phases(&self) -> &'static [&'static str] {
        hazmat::phases(*self.permutation)
    }

    fn workload(&self, hash: Hash, task: Task<'_>, data: Seeded) -> Result<Workload> {
        let (permutation, backend) = (*self.permutation, hash.backend);
        match task {
            Task::Chain => workload::chain(permutation, backend, data),
            Task::Batch => workload::batch(permutation, backend, data),
            Task::Phase(phase) => workload::phase(permutation, phase, backend, data),
            Task::Rows { mode, width } => {
                workload::rows(self.mode(hash.mode(mode)?.0), width, backend, data)
            }
            Task::Commit { leaves, leaf_bytes } => {
                workload::matrix_commitment::<F>(hash, leaves, leaf_bytes, data)
            }
        }
    }
}

/// A sponge, by what it absorbs.
#[derive(Clone)]
enum Of<F: Field> {
    Bytes(ByteSponge<'static, F>),
    Elements(Sponge<'static, F>),
}

impl<F: Field> Absorber for Of<F> {
    fn update(&mut self, input: &[u8]) -> Result<()> {
        match self {
            Self::Bytes(sponge) => sponge.update(input),
            Self::Elements(sponge) => {
                sponge.update(decode(Backend::PORTABLE, input, &mut Vec::new())?)
            }
        }
        Ok(())
    }

    fn output(&self, len: usize) -> Vec<u8> {
        let elements: Squeezer<'_, F> = match self.clone() {
            Self::Bytes(sponge) => sponge.finish(),
            Self::Elements(sponge) => sponge.finish(),
        };
        let bytes = |element: F| element.to_uint().to_le_bytes().into_iter().take(F::BYTES);
        elements.take(len / F::BYTES).flat_map(bytes).collect()
    }

    fn boxed_clone(&self) -> Box<dyn Absorber> {
        Box::new(self.clone())
    }
}
