//! Large buffers, on huge pages where the system has them.
//!
//! The first write to each page costs a fault. With pages of 4 KiB, the faults on a fresh matrix take
//! about as long as transforming it.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use p3_maybe_rayon::prelude::*;

use crate::{SmallField, line};

const HUGE_PAGE: usize = 2 << 20;

/// Zeros, not yet touched, on huge pages where the system has them.
#[doc(hidden)]
pub fn zeroed<F: SmallField>(len: usize) -> Vec<F> {
    let mut zeros = line::zeros(len);
    prefer_huge_pages(&mut zeros);
    zeros
}

/// Appends zeros up to a length of `len`. A large vector grows without being copied.
pub(crate) fn grow<F: SmallField>(values: &mut Vec<F>, len: usize) {
    let added = len - values.len();
    values.reserve_exact(added);
    prefer_huge_pages(values);
    let slots = &mut values.spare_capacity_mut()[..added];
    let clear = |slots: &mut [MaybeUninit<F>]| slots.fill(MaybeUninit::new(F::default()));
    if size_of_val(slots) <= HUGE_PAGE {
        clear(slots);
    } else {
        slots.par_chunks_mut(HUGE_PAGE / size_of::<F>()).for_each(clear);
    }
    // SAFETY: the new elements have just been written.
    unsafe { values.set_len(len) };
}

/// Asks for huge pages under the parts of the vector's capacity that have not been touched yet.
///
/// The advice covers every page of it. Less would split the allocation into several mappings, which the allocator
/// could then grow only by copying.
#[cfg(all(feature = "parallel", target_os = "linux", not(miri)))]
pub(crate) fn prefer_huge_pages<T>(buffer: &mut Vec<T>) {
    let (start, len) = (buffer.as_mut_ptr().cast::<u8>(), buffer.capacity() * size_of::<T>());
    if len >= 2 * HUGE_PAGE {
        // SAFETY: each page of the range holds part of `buffer`, and this advice changes no contents, neither its
        // own nor a neighbour's. A system without huge pages refuses it, which is harmless.
        unsafe {
            let before = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(start.wrapping_sub(before).cast(), before + len, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(all(feature = "parallel", target_os = "linux", not(miri))))]
pub(crate) fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
