//! Typed slices, cut from bytes that the caller lends.

use core::mem::{self, MaybeUninit};
use core::slice;

/// The bytes that have not been handed out yet.
pub(crate) struct Arena<'a>(pub &'a mut [MaybeUninit<u8>]);

impl<'a> Arena<'a> {
    /// Every slice starts on a cache line.
    const ALIGNMENT: usize = 64;

    /// The most bytes that a slice of `len` items uses up.
    pub const fn bytes_for<T>(len: usize) -> usize {
        len * size_of::<T>() + Self::ALIGNMENT
    }

    /// A slice of `len` copies of `item`. It panics if too few bytes are left.
    #[inline(always)]
    pub fn filled<T: Copy>(&mut self, len: usize, item: T) -> &'a mut [T] {
        const { assert!(align_of::<T>() <= Self::ALIGNMENT) };
        let bytes = mem::take(&mut self.0);
        let padding = bytes.as_ptr().addr().wrapping_neg() % Self::ALIGNMENT;
        let (taken, rest) = bytes[padding..].split_at_mut(len.saturating_mul(size_of::<T>()));
        self.0 = rest;
        // SAFETY: `taken` is aligned, has room for `len` items, and is borrowed by nothing else.
        let slots = unsafe { slice::from_raw_parts_mut(taken.as_mut_ptr().cast(), len) };
        for slot in &mut *slots {
            *slot = MaybeUninit::new(item);
        }
        // SAFETY: they have just been written.
        unsafe { slots.assume_init_mut() }
    }
}
