//! Typed buffers in GPU memory and in pinned host memory.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::{fmt, slice};

use seastack_core::field::{self, Field, FieldInfo};
use seastack_core::{U256, with_field};

use crate::card::Loaded;
use crate::driver::Side;
use crate::error::check_data;
use crate::kernel::Kernel;
use crate::pool::Memory;
use crate::{Card, Result};

/// A value that a GPU kernel can read: `u32`, `u64`, or an element of one of Seastack's fields.
///
/// An integer is a canonical value, and must have the size of the field's elements. A field element
/// has the CPU's representation: KoalaBear and BabyBear are `x * 2^32 mod p`, as in Plonky3 and
/// SP1, and the 256-bit fields are `x * 2^256 mod p`.
pub trait Word: Plain {}

/// Unsigned integers without padding, for which any bits are safe.
pub trait Plain: Copy + Send + Sync + 'static {
    /// `None` for an integer type.
    const FIELD: Option<&FieldInfo> = None;
}

impl<T: Plain> Word for T {}
impl Plain for u32 {}
impl Plain for u64 {}

macro_rules! fields {
    ($($field:ident)*) => {$(
        impl Plain for field::$field {
            const FIELD: Option<&FieldInfo> = Some(&FieldInfo::of::<Self>());
        }
    )*};
}
seastack_core::for_each_field!(fields! {});

/// An element is stored as `x * R`, so the stored form of 1 is the Montgomery factor `R` to divide by.
fn divide_by_stored_one<F: Field + Word>(bytes: &mut [u8]) {
    let read = |bytes: &[u8]| F::reduce(U256::from_le_slice(bytes).unwrap_or_default());
    let inverse = read(bytes_of(&[F::ONE])).inverse().unwrap_or(F::ONE);
    for value in bytes.chunks_exact_mut(F::BYTES) {
        value.copy_from_slice(&(read(value) * inverse).to_uint().to_le_bytes()[..F::BYTES]);
    }
}

/// Values as they lie in memory.
pub(crate) fn bytes_of<T: Word>(values: &[T]) -> &[u8] {
    // SAFETY: `Plain` is closed, and the fields are transparent wrappers of integers.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// Whether the values are in pinned memory, which the GPU can read without a staging copy.
pub fn is_pinned<T: Word>(card: Card, values: &[T]) -> bool {
    card.context().is_pinned(bytes_of(values))
}

/// Values in a card's memory.
pub struct Buffer<T>(Memory, PhantomData<T>);

/// Values in pinned host memory, which a card reads at the full rate of its link.
pub struct Pinned<T>(Memory, PhantomData<T>);

/// Borrowed values in a card's memory.
#[derive(Clone, Copy)]
pub struct Slice<'a, T>(Raw<'a>, PhantomData<T>);

/// A [`Slice`] with its type erased.
#[derive(Clone, Copy)]
pub struct Raw<'a> {
    pub(crate) card: Card,
    pub(crate) address: u64,
    pub(crate) len: usize,
    pub(crate) value_bytes: usize,
    field: Option<&'static FieldInfo>,
    borrow: PhantomData<&'a [u8]>,
}

impl Card {
    /// Copies values to the card.
    pub fn upload<T: Word>(self, values: &[T]) -> Result<Buffer<T>> {
        Ok(Buffer(self.upload_bytes(bytes_of(values))?, PhantomData))
    }

    /// Allocates `len` zeroed values in pinned host memory.
    pub fn pinned<T: Word>(self, len: usize) -> Result<Pinned<T>> {
        let mut memory = Memory::new(self, Side::Host, len.saturating_mul(size_of::<T>()))?;
        memory.bytes_mut().fill(0);
        Ok(Pinned(memory, PhantomData))
    }

    pub(crate) fn upload_bytes(self, bytes: &[u8]) -> Result<Memory> {
        let memory = Memory::new(self, Side::Card, bytes.len())?;
        memory.write(0, bytes)?;
        Ok(memory)
    }

    /// Downloads a piece of `bytes` bytes, a multiple of 4, from each address.
    ///
    /// # Safety
    ///
    /// Each piece must be aligned to 4, in memory of this card that nothing is writing.
    pub(crate) unsafe fn gather(self, addresses: &[u64], bytes: usize) -> Result<Vec<u8>> {
        // SAFETY: the caller's promise.
        unsafe { self.load(&Kernel::gather())?.gather(addresses, bytes) }
    }
}

impl Loaded {
    /// # Safety
    ///
    /// As for [`Card::gather`], whose kernel this must be.
    pub unsafe fn gather(self, addresses: &[u64], bytes: usize) -> Result<Vec<u8>> {
        let list = self.card.upload_bytes(bytes_of(addresses))?;
        let pieces = Memory::new(self.card, Side::Card, addresses.len() * bytes)?;
        let stream = self.card.context().stream()?;
        let arguments =
            [list.address(), bytes as u64 / 4, addresses.len() as u64, pieces.address()];
        // SAFETY: the caller vouches for the addresses, and there is room for each piece.
        unsafe { stream.launch(self.function, pieces.len() / 4, &arguments) }?;
        stream.wait()?;
        let mut gathered = vec![0; pieces.len()];
        pieces.read(0, &mut gathered).map(|()| gathered)
    }
}

/// The size of the staging buffer, for bytes that the driver cannot upload in place.
const COPY_BYTES: usize = 1 << 20;

/// Blocking copies to and from a block of GPU memory.
impl Memory {
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        assert!(offset.saturating_add(bytes.len()) <= self.len());
        if bytes.is_empty() {
            return Ok(());
        }
        let mut copy = Vec::new();
        let stream = self.card.context().stream()?;
        // SAFETY: there is room, and the stream ends here, before `copy` does.
        let send = |done: usize, bytes: &[u8]| unsafe {
            stream.upload(bytes, self.address() + (offset + done) as u64)
        };
        if send(0, bytes).is_ok() {
            return stream.wait();
        }
        // The driver rejects bytes that are only partly pinned, so stage them. Other failures will recur.
        for (index, piece) in bytes.chunks(COPY_BYTES).enumerate() {
            piece.clone_into(&mut copy);
            send(index * COPY_BYTES, &copy).and_then(|()| stream.wait())?;
        }
        Ok(())
    }

    pub fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        assert!(offset.saturating_add(bytes.len()) <= self.len());
        if bytes.is_empty() {
            return Ok(());
        }
        let stream = self.card.context().stream()?;
        // SAFETY: there is room, and the stream ends here.
        unsafe { stream.download(self.address() + offset as u64, bytes) }?;
        stream.wait()
    }
}

impl<T: Word> Buffer<T> {
    /// Borrows all the values.
    pub fn as_slice(&self) -> Slice<'_, T> {
        Slice::unchecked(self.0.card, self.0.address(), self.0.len() / size_of::<T>())
    }
}

impl<'a, T: Word> Slice<'a, T> {
    /// Borrows `len` values that other CUDA code has put at a device address.
    ///
    /// # Safety
    ///
    /// The memory must belong to the card's primary context, which is the one that CUDA's runtime
    /// uses. All writes to it must have finished, and it must stay allocated and unchanged for `'a`.
    /// Field elements must be reduced, or the results are wrong.
    pub unsafe fn from_raw_parts(card: Card, address: u64, len: usize) -> Result<Self> {
        let alignment = size_of::<T>().min(8) as u64;
        check_data(address.is_multiple_of(alignment), "its address is not aligned for its values")?;
        Ok(Self::unchecked(card, address, len))
    }

    fn unchecked(card: Card, address: u64, len: usize) -> Self {
        let (value_bytes, field) = (size_of::<T>(), T::FIELD);
        Self(Raw { card, address, len, value_bytes, field, borrow: PhantomData }, PhantomData)
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// The same values, with their type known only at run time.
    pub fn erase(self) -> Raw<'a> {
        self.0
    }
}

impl Raw<'_> {
    /// The name of the values' field, or `None` for integers.
    pub fn field(&self) -> Option<&'static str> {
        self.field.map(|field| field.name)
    }

    /// The size of a value.
    pub fn value_bytes(&self) -> usize {
        self.value_bytes
    }

    /// Views the values as a matrix of `width` columns, and downloads the given rows as canonical integers.
    pub fn rows(
        &self,
        width: usize,
        by_columns: bool,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<u8>> {
        let (height, mut addresses) = (self.len.checked_div(width).unwrap_or(0), Vec::new());
        for row in rows {
            check_data(row < height, "it has no such row")?;
            let index =
                |column| if by_columns { column * height + row } else { row * width + column };
            let pieces = 0..if by_columns { width } else { 1 };
            addresses.extend(pieces.map(|it| self.address + (index(it) * self.value_bytes) as u64));
        }
        let piece_bytes = self.value_bytes * if by_columns { 1 } else { width };
        // SAFETY: the rows lie within the slice.
        let mut bytes = unsafe { self.card.gather(&addresses, piece_bytes) }?;
        if let Some(field) = self.field {
            with_field!(field, F => divide_by_stored_one::<F>(&mut bytes));
        }
        Ok(bytes)
    }
}

impl<T: Word> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the memory is aligned, and holds zeros or values that were written as `T`.
        unsafe { self.0.bytes().align_to().1 }
    }
}

impl<T: Word> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { self.0.bytes_mut().align_to_mut().1 }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} bytes)", self.0.len())
    }
}

impl<T> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pinned({} bytes)", self.0.len())
    }
}

impl<T> fmt::Debug for Slice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Slice({} values)", self.0.len)
    }
}
