//! Views of field elements as the bytes of their stored form.

use core::slice;

use crate::field::Field;

#[inline(always)]
pub(crate) fn bytes<F: Field>(elements: &[F]) -> &[u8] {
    // SAFETY: `Field` is sealed, and each implementor is a transparent wrapper of unsigned
    // integers, so every byte is initialised.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

/// The caller must leave reduced elements behind. Others would give wrong results, though never
/// undefined behaviour.
#[inline(always)]
pub(crate) fn bytes_mut<F: Field>(elements: &mut [F]) -> &mut [u8] {
    // SAFETY: as above, and any bytes make valid integers.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), size_of_val(elements)) }
}
