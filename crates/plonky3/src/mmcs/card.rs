//! Builds a tree's levels on a GPU, which reads and writes elements in Plonky3's representation.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::slice;
use std::sync::OnceLock;

use seastack_core::merkle::Position;
use seastack_cuda::offload::{self, Form, Job, Kernel, Levels, Place};

use super::build::Builder;
use super::source::Source;
use crate::cuda::{Device, Error};
use crate::{Digest, Hash, SmallField};

/// The levels kept on the GPU, if any, and a copy that the CPU rebuilds if the GPU later fails.
pub(super) type Kept<D> = Option<Arc<(Levels, OnceLock<Vec<D>>)>>;

type Built<D> = (Vec<D>, Kept<D>);

impl<F: SmallField, D: Digest<F>> Builder<'_, F, D> {
    /// Returns the digests in host memory and any levels kept on the GPU. `None` leaves the work to the CPU.
    pub fn build_on_card(&self) -> Result<Option<Built<D>>, Error> {
        let (device, shape, top) = (self.mmcs.device, self.shape, self.shape.cap_level());
        if device == Device::Cpu {
            return Ok(None);
        }
        let stock = || Kernel::missing("a stock function of Plonky3".into());
        let kernels = |hash: Option<Hash<F, D>>| match hash {
            Some(hash) => {
                D::kernels(&hash, format!("the leaves of {hash}"), format!("the nodes of {hash}"))
            }
            None => (stock(), stock()),
        };
        let mut sources = Vec::new();
        for (level, (matrices, _)) in self.entering.iter().enumerate() {
            for &matrix in matrices {
                let (width, place) = (matrix.columns(), place(matrix));
                sources.push(offload::Source { level, width, form: Form::Stored, place });
            }
        }
        let job = Job {
            rows: kernels(self.mmcs.leaves.own()).0,
            nodes: kernels(self.mmcs.nodes.own()).1,
            sources,
            form: Form::Stored,
            leaves: 0..shape.leaves(),
            top,
            last_leaf: None,
            progress: &|_| {},
            stop: None,
        };
        if let Some((levels, highest)) = job.keep(device)? {
            let mut cap = vec![D::default(); shape.nodes(top)];
            bytes_mut::<F, D>(&mut cap).copy_from_slice(&highest);
            return Ok(Some((cap, Some(Arc::new((levels, OnceLock::new()))))));
        }
        if !device.may_take(job.bytes()) {
            return Ok(None);
        }
        let mut digests = vec![D::default(); (0..=top).map(|level| shape.nodes(level)).sum()];
        let mut rest = bytes_mut::<F, D>(&mut digests);
        let split = |level| rest.split_off_mut(..shape.nodes(level) * size_of::<D>());
        let is_done = job.download(device, &mut (0..=top).filter_map(split).collect::<Vec<_>>())?;
        Ok(is_done.then_some((digests, None)))
    }
}

pub(super) fn nodes<F: SmallField, D: Digest<F>>(
    levels: &Levels,
    positions: &[Position],
) -> Result<Vec<D>, Error> {
    let mut nodes = vec![D::default(); positions.len()];
    bytes_mut::<F, D>(&mut nodes).copy_from_slice(levels.nodes(positions)?.as_flattened());
    Ok(nodes)
}

fn bytes_mut<F: SmallField, D: Digest<F>>(digests: &mut [D]) -> &mut [u8] {
    // SAFETY: a digest is an array of integers, or of elements, which are transparent wrappers of them.
    unsafe { slice::from_raw_parts_mut(digests.as_mut_ptr().cast(), size_of_val(digests)) }
}

fn place<'a, F: SmallField>(matrix: &'a dyn Source<F>) -> Place<'a> {
    if let Some(values) = matrix.dense() {
        // SAFETY: elements are transparent wrappers of integers.
        return Place::Rows(unsafe {
            slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values))
        });
    }
    Place::Reader(Box::new(|rows, buffer| {
        // SAFETY: as above. The values that are there now are only overwritten.
        let ([], elements, []) = (unsafe { buffer.align_to_mut::<F>() }) else { return false };
        matrix.copy(rows.start, elements, matrix.columns(), 0);
        true
    }))
}
