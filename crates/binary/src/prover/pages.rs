//! Memory for the large tables. Faulting it in a small page at a time would cost more than encoding it.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use seastack_core::binary::Line;

use crate::Result;
use crate::error::error;

const HUGE_PAGE: usize = 2 << 20;

/// Lines that the operating system zeroes when a thread first touches them.
pub(super) struct Pages {
    memory: MmapMut,
    len: usize,
}

impl Pages {
    pub fn zeros(len: usize) -> Result<Self> {
        // Linux aligns a map to huge pages only if it has a whole number of them.
        let is_large = 64 * len >= HUGE_PAGE / 4;
        let bytes = (64 * len).next_multiple_of(if is_large { HUGE_PAGE } else { 1 });
        let memory = MmapMut::map_anon(bytes).map_err(|cause| {
            error!(InvalidInput, "no memory for a table of {} MiB: {cause}", bytes >> 20)
        })?;
        // A failure to get huge pages only costs speed.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, len })
    }
}

impl Deref for Pages {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        Line::from_bytes(&self.memory[..64 * self.len])
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [Line] {
        Line::from_bytes_mut(&mut self.memory[..64 * self.len])
    }
}
