//! Allocates the nodes of a tree. With a fast hash, allocation is a large part of the build time.

use std::ops::DerefMut;
use std::panic::{RefUnwindSafe, UnwindSafe};

use rayon::prelude::*;

use crate::{Error, ErrorKind, Result};

/// From this size, allocators hand out fresh pages. Below it, they mostly reuse old ones.
const LARGE: usize = 32 << 20;

/// A vector, or pages of the operating system.
pub(super) type Memory =
    Box<dyn DerefMut<Target = [u8]> + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(super) fn zeros(len: usize) -> Result<Memory> {
    // Fresh pages are zeroed on first touch, so the hashing threads share that work.
    #[cfg(target_os = "linux")]
    if len >= LARGE
        && let Ok(pages) = memmap2::MmapMut::map_anon(len)
    {
        // A failure to get huge pages only costs speed.
        let _ = pages.advise(memmap2::Advice::HugePage);
        return Ok(Box::new(pages));
    }
    // Probe first, because `vec!` aborts if the allocation fails.
    if len >= LARGE && Vec::<u8>::new().try_reserve_exact(len).is_err() {
        let kind = ErrorKind::Io(std::io::ErrorKind::OutOfMemory);
        return Err(Error::new(kind, format_args!("no memory for a tree of {} MiB", len >> 20)));
    }
    if !(1 << 20..LARGE).contains(&len) || rayon::current_num_threads() == 1 {
        return Ok(Box::new(vec![0; len]));
    }
    // Zero in parallel: the allocator would zero recycled memory on one thread.
    const PIECE: usize = 1 << 10;
    let pieces: Vec<_> = (0..len.div_ceil(PIECE)).into_par_iter().map(|_| [0; PIECE]).collect();
    let mut bytes = pieces.into_flattened();
    bytes.truncate(len);
    Ok(Box::new(bytes))
}

#[test]
fn every_kind_has_the_length_asked_for_and_is_zero() {
    for len in [0, 33, (1 << 20) + 1, LARGE + 1] {
        let mut memory = zeros(len).unwrap();
        assert!(memory.len() == len && memory.iter().all(|&byte| byte == 0), "{len}");
        memory.fill(1);
    }
    assert!(zeros(usize::MAX).is_err());
}
