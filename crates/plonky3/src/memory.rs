//! Large buffers, on huge pages where the system has them.
//!
//! The first write to each page costs a fault. With pages of 4 KiB, the faults on a fresh matrix take
//! about as long as transforming it.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use p3_maybe_rayon::prelude::*;

use crate::SmallField;

const HUGE_PAGE: usize = 2 << 20;

/// Zeros, not yet touched, on huge pages where the system has them.
#[doc(hidden)]
pub fn zeroed<F: SmallField>(len: usize) -> Vec<F> {
    let mut zeros = F::zero_vec(len);
    prefer_huge_pages(&mut zeros);
    zeros
}

/// Appends zeros up to a length of `len`. A large vector grows without being copied.
pub(crate) fn grow<F: SmallField>(values: &mut Vec<F>, len: usize) {
    let added = len - values.len();
    values.reserve_exact(added);
    let slots = &mut values.spare_capacity_mut()[..added];
    prefer_huge_pages(slots);
    let clear = |slots: &mut [MaybeUninit<F>]| slots.fill(MaybeUninit::new(F::ZERO));
    if size_of_val(slots) <= HUGE_PAGE {
        clear(slots);
    } else {
        slots.par_chunks_mut(HUGE_PAGE / size_of::<F>()).for_each(clear);
    }
    // SAFETY: the new elements have just been written.
    unsafe { values.set_len(len) };
}

/// Asks for huge pages under the parts of `buffer` that have not been touched yet.
#[cfg(all(feature = "parallel", target_os = "linux", not(miri)))]
pub(crate) fn prefer_huge_pages<T>(buffer: &mut [T]) {
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(buffer).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within `buffer`, and this advice changes none of its contents. A
        // system without huge pages refuses it, which is harmless.
        unsafe { libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(feature = "parallel", target_os = "linux", not(miri))))]
pub(crate) fn prefer_huge_pages<T>(_: &mut [T]) {}
