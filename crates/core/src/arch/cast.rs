//! Views of integers, and of types that wrap them, as bytes.

use core::slice;

use crate::uint::U256;

/// A type made only of unsigned integers, with no padding.
///
/// # Safety
///
/// Every byte of a value must be initialised, and any bytes must make a value.
pub unsafe trait Plain: Copy {}

// SAFETY: it is an integer.
unsafe impl Plain for u8 {}
// SAFETY: it is an integer.
unsafe impl Plain for u32 {}
// SAFETY: it is an integer.
unsafe impl Plain for u64 {}
// SAFETY: it is an integer.
unsafe impl Plain for u128 {}
// SAFETY: an array has no padding between its items.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}
// SAFETY: it is a transparent wrapper of `[u64; 4]`, and any limbs make an integer.
unsafe impl Plain for U256 {}

/// Declares a [`Plain`] newtype over integers. Its type parameter, if any, is a phantom marker.
macro_rules! plain_struct {
    ($(#[$doc:meta])* pub struct $name:ident $(<$marker:ident>)? ($integers:ty);) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name $(<$marker>)? (pub(crate) $integers $(, core::marker::PhantomData<$marker>)?);

        #[allow(unsafe_code)]
        // SAFETY: the struct has the layout of its integers, which the bound shows to be plain.
        unsafe impl $(<$marker: Copy>)? $crate::arch::cast::Plain for $name $(<$marker>)?
        where
            $integers: $crate::arch::cast::Plain,
        {
        }
    };
}

pub(crate) use plain_struct;

#[inline(always)]
pub(crate) fn bytes<T: Plain>(values: &[T]) -> &[u8] {
    // SAFETY: every byte of a plain value is initialised.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// The values whose memory holds these bytes. The compiler evaluates this far sooner than a constructor for
/// each value. Field elements must be reduced, as for [`bytes_mut`].
#[allow(dead_code, reason = "with no family of hashes there are no tables")]
pub(crate) const fn from_bytes<T: Plain, const N: usize>(bytes: &[u8]) -> [T; N] {
    assert!(bytes.len() == size_of::<[T; N]>());
    // SAFETY: the slice has as many bytes as are read, and any bytes make plain values.
    unsafe { bytes.as_ptr().cast::<[T; N]>().read_unaligned() }
}

/// If the values are field elements, the caller must write only reduced ones. Unreduced elements
/// give wrong results, though never undefined behaviour.
#[inline(always)]
pub(crate) fn bytes_mut<T: Plain>(values: &mut [T]) -> &mut [u8] {
    // SAFETY: as above, and any bytes make plain values.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// The same memory as values of another type. It panics unless they fill it, and are aligned.
#[cfg(feature = "binary")]
#[inline(always)]
pub(crate) fn view<T: Plain, U: Plain>(values: &[T]) -> &[U] {
    let (start, size) = (values.as_ptr().cast::<U>(), size_of_val(values));
    assert!(start.is_aligned() && size.is_multiple_of(size_of::<U>()));
    // SAFETY: the memory is aligned, and its initialised bytes make plain values.
    unsafe { slice::from_raw_parts(start, size / size_of::<U>()) }
}

/// As [`view`].
#[cfg(feature = "binary")]
#[inline(always)]
pub(crate) fn view_mut<T: Plain, U: Plain>(values: &mut [T]) -> &mut [U] {
    let len = view::<T, U>(values).len();
    // SAFETY: as above, in both directions.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), len) }
}
