//! Vectors for fields of characteristic 2: carry-less products, and matrices of 8 x 8 bits on every byte.
//!
//! A vector comes only from a [`Unit`] or from another vector, and a `Unit` only from [`Unit::detect`]. So holding
//! either proves that the CPU has the vector's instructions.

#[cfg(neon)]
mod neon;
mod portable;
#[cfg(x86_vectors)]
mod x86;

use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor};
use core::slice;

#[cfg(neon)]
pub(crate) use self::neon::Pmull;
pub(crate) use self::portable::Integers;
#[cfg(x86_vectors)]
pub(crate) use self::x86::{Gfni256, Gfni512, Pclmul, Vpclmul};
use super::cast::Plain;

/// A cache line of 512 bits: four *lanes* of 128, each of which may be an element of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Line(pub [u128; 4]);

// SAFETY: its integers fill all of its 64 bytes.
unsafe impl Plain for Line {}

/// One, two or four lanes of a [`Line`]. A lane has a low and a high half of 64 bits.
///
/// # Safety
///
/// The type must have no padding, its size must divide 64, and any bytes must make a value. Its methods may use only those instructions for
/// which `is_supported` checks, and it must have no constructor that does without a value of the type.
pub(crate) unsafe trait Carryless:
    Copy + BitXor<Output = Self> + BitAnd<Output = Self>
{
    const NAME: &str;
    /// The vectors in a line.
    const PARTS: usize = 64 / size_of::<Self>();
    /// How many running sums fit in the registers beside their operands: 8 or 16.
    const SUMS: usize = 8;

    /// A linear map on the bits of a byte, in the form that [`apply`](Self::apply) reads.
    type Matrix: Plain;
    /// A vector that is ready for any number of matrices.
    type Operand: Copy;

    fn is_supported() -> bool;

    /// As [`InstructionSet::run`](super::InstructionSet::run).
    ///
    /// # Safety
    ///
    /// The CPU must be [supported](Self::is_supported).
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T;

    /// Byte `i` of `columns` is the image of bit `i`.
    fn matrix(columns: u64) -> Self::Matrix;
    fn operand(self) -> Self::Operand;
    /// Maps every byte.
    fn apply(operand: Self::Operand, matrix: &Self::Matrix) -> Self;

    /// In each lane, the carry-less product of the low halves.
    fn multiply_low(self, other: Self) -> Self;
    /// In each lane, the carry-less product of the high halves.
    fn multiply_high(self, other: Self) -> Self;
    fn swap_halves(self) -> Self;
    /// Shifts each lane left by 64 bits.
    fn raise_low(self) -> Self;
    fn shift_left64(self, bits: u32) -> Self;
    fn shift_right64(self, bits: u32) -> Self;

    /// In each lane, bytes from `self` and `other` in turn: those of their low halves, then those of their high ones.
    fn interleave_bytes(self, other: Self) -> [Self; 2];
    /// Of the lanes of `self` and then `other`, those in even places and those in odd ones.
    fn unzip(self, other: Self) -> [Self; 2];
}

/// Proves that the CPU has the instructions of `V`.
#[derive(Clone, Copy)]
pub(crate) struct Unit<V>(PhantomData<V>);

impl<V: Carryless> Unit<V> {
    pub fn detect() -> Option<Self> {
        V::is_supported().then_some(Self(PhantomData))
    }

    pub fn name(self) -> &'static str {
        V::NAME
    }

    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves the support.
        unsafe { V::enter(work) }
    }

    #[inline(always)]
    pub fn view(self, lines: &[Line]) -> &[V] {
        // SAFETY: a line is aligned for any type whose size divides its own, and any bytes make vectors.
        unsafe { slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * V::PARTS) }
    }

    #[inline(always)]
    pub fn view_mut(self, lines: &mut [Line]) -> &mut [V] {
        // SAFETY: as above, and any bytes make lines.
        unsafe { slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), lines.len() * V::PARTS) }
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(self, value: u128) -> V {
        self.view(&[Line([value; 4])])[0]
    }

    /// The exclusive or of the lanes.
    #[inline(always)]
    pub fn sum_lanes(self, vector: V) -> u128 {
        let mut line = [Line([0; 4])];
        self.view_mut(&mut line)[0] = vector;
        let [a, b, c, d] = line[0].0;
        a ^ b ^ c ^ d
    }
}

/// The images of the 16 low nibbles and of the 16 high ones, for an instruction that shuffles bytes.
#[cfg(any(neon, x86_vectors))]
fn nibble_tables(columns: u64) -> [u64; 4] {
    let table = |[a, b, c, d]: [u8; 4]| {
        let first = (u64::from(a) * 0x0100_0100_0100_0100)
            ^ (u64::from(b) * 0x0101_0000_0101_0000)
            ^ (u64::from(c) * 0x0101_0101_0000_0000);
        [first, first ^ (u64::from(d) * 0x0101_0101_0101_0101)]
    };
    let [low, high] = [columns as u32, (columns >> 32) as u32].map(|it| table(it.to_le_bytes()));
    [low[0], low[1], high[0], high[1]]
}

/// Defines methods whose bodies are intrinsics on the registers that they are given.
#[cfg(any(neon, x86_vectors))]
macro_rules! intrinsics {
    ($(fn $method:ident($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $method($($parameters)*) -> $output {
            // SAFETY: the first parameter proves the instructions, and no memory is touched.
            unsafe { $body }
        }
    )*};
}

#[cfg(any(neon, x86_vectors))]
use intrinsics;
