//! Offers a hash's bulk work to its device. `None` and `false` leave the work to the CPU.

use std::ops::Range;

use seastack_core::mode::Domain;
use seastack_cuda::internal::{Form, Place, Source};
pub(crate) use seastack_cuda::internal::{Job, Kernel};

use crate::{Hash, Matrix, Progress, Result};

/// Smaller batches stay on the CPU under any device, as do the single paths of a membership tree.
const LEAST_BATCH: usize = 64;

/// What a kernel does for a hash.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Leaves,
    /// Hashes rows in the mode with this index.
    Mode(usize),
    Nodes,
    /// Hashes strings of whole 32-bit words.
    Strings(Domain),
    States,
}

/// Strings of `len` bytes, for [`Role::Strings`].
pub(crate) fn strings(bytes: &[u8], len: usize) -> Source<'_> {
    Source { level: 0, width: len / 4, form: Form::Stored, place: Place::Rows(bytes) }
}

/// Every kernel that work with this hash could ask for, those that no card computes included.
pub fn kernels(hash: Hash) -> Vec<Kernel> {
    let strings = [Domain::FileLeaf]
        .into_iter()
        .chain(hash.traits().permutation.is_none().then_some(Domain::Node));
    let roles =
        [Role::Leaves, Role::Nodes, Role::States].into_iter().chain(strings.map(Role::Strings));
    let roles = roles.chain((0..hash.engine().modes().len()).map(Role::Mode));
    let search = hash.engine().transcript(hash.backend()).map(|it| it.kernel(hash));
    roles.map(|role| hash.kernel(role)).chain(search).collect()
}

impl Hash {
    fn kernel(&self, role: Role) -> Kernel {
        let name = match role {
            Role::Leaves => format!("the leaves of {self}"),
            Role::Mode(index) => {
                format!("the mode {} of {self}", self.engine().modes()[index].name)
            }
            Role::Nodes => format!("the nodes of {self}"),
            Role::Strings(Domain::FileLeaf) => format!("the chunks of a file with {self}"),
            Role::Strings(domain) => format!("the strings of {self} in the domain {domain:?}"),
            Role::States => format!("the permutation of {self}"),
        };
        self.engine().kernel(name, role)
    }

    /// A tree that has no sources yet.
    pub(crate) fn job<'a>(
        &self,
        role: Role,
        leaves: Range<usize>,
        top: usize,
        progress: Progress<'a>,
    ) -> Job<'a> {
        let (rows, nodes, form) = (self.kernel(role), self.kernel(Role::Nodes), Form::Canonical);
        Job {
            rows,
            nodes,
            sources: Vec::new(),
            form,
            leaves,
            top,
            last_leaf: None,
            progress,
            stop: None,
        }
    }

    pub(crate) fn may_offload(&self, count: usize, item_bytes: usize) -> bool {
        count >= LEAST_BATCH && self.device.may_take(count.saturating_mul(item_bytes) as u64)
    }

    pub(crate) fn permute_on_card(&self, states: &[u8], count: usize) -> Result<Option<Vec<u8>>> {
        if !self.may_offload(count, states.len() / count.max(1)) {
            return Ok(None);
        }
        Ok(self.device.permute(&self.kernel(Role::States), states)?)
    }

    pub(crate) fn hash_rows_on_card(
        &self,
        mode: usize,
        matrix: &Matrix<'_>,
        rows: Range<usize>,
        digests: &mut [u8],
    ) -> Result<bool> {
        let field = self.field()?;
        if !self.may_offload(rows.len(), matrix.dimensions.width * field.element_bytes) {
            return Ok(false);
        }
        let (kernel, source) = (self.kernel(Role::Mode(mode)), matrix.source(field, 0));
        Ok(self.device.hash_rows(&kernel, &source, rows.start, digests)?)
    }

    /// The digests of `count` groups of nodes: in a mode that takes so many elements, or as bytes.
    pub(crate) fn hash_groups_on_card(
        &self,
        mode: Option<(usize, usize)>,
        groups: &[u8],
        count: usize,
    ) -> Result<Option<Vec<u8>>> {
        let (role, source) = match mode {
            None => (Role::Strings(Domain::Node), strings(groups, groups.len() / count)),
            Some((mode, width)) => {
                (Role::Mode(mode), Source { width, form: Form::Canonical, ..strings(groups, 0) })
            }
        };
        let mut digests = vec![0; count * self.traits().digest_bytes];
        Ok(self.device.hash_rows(&self.kernel(role), &source, 0, &mut digests)?.then_some(digests))
    }
}
