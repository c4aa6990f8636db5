//! Large buffers, on huge pages where the system has them.
//!
//! The first write to each page costs a fault. With pages of 4 KiB, the faults on a fresh matrix take
//! about as long as transforming it.
#![allow(unsafe_code)]

use alloc::vec::Vec;

use crate::SmallField;

/// Zeros, not yet touched, on huge pages where the system has them.
#[doc(hidden)]
pub fn zeroed<F: SmallField>(len: usize) -> Vec<F> {
    let mut zeros = F::zero_vec(len);
    prefer_huge_pages(&mut zeros);
    zeros
}

/// Asks for huge pages under the parts of `buffer` that have not been touched yet.
#[cfg(all(feature = "parallel", target_os = "linux", not(miri)))]
pub(crate) fn prefer_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;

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
