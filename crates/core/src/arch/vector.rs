//! Vectors of wrapping integers: *words* of 32 bits and *longs* of 64. Memory is little-endian.

/// A vector, whatever the size of its lanes.
pub(crate) trait Bits: Copy {
    /// The token that proves that the CPU supports this vector type.
    type Simd: Copy;
    const BYTES: usize = size_of::<Self>();

    /// Recovers the token: a vector can exist only if the CPU supports it.
    fn simd(self) -> Self::Simd;
    fn load(simd: Self::Simd, bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);

    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    /// `!self & other`.
    fn not_and(self, other: Self) -> Self;
}

/// A vector of `u32`, with what BLAKE3, SHA-256 and transposition need.
pub(crate) trait Words: Bits {
    const COUNT: usize = Self::BYTES / 4;

    fn splat(simd: Self::Simd, word: u32) -> Self;

    /// Reads eight words from each of `COUNT` rows that start `stride` bytes apart. Vector `j`
    /// gets word `j` of every row.
    fn load_columns(simd: Self::Simd, bytes: &[u8], stride: usize) -> [Self; 8];

    /// The reverse of `load_columns`.
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], stride: usize);

    /// Returns `self` through an optimisation barrier, to stop the compiler from pessimising its uses.
    fn opaque(self) -> Self;

    fn add(self, other: Self) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    fn rotate_right(self, bits: u32) -> Self;
}

/// A vector of `u64`, with the operations that Keccak and the bytewise S-boxes need.
pub(crate) trait Longs: Bits {
    fn splat64(simd: Self::Simd, value: u64) -> Self;
    fn add64(self, other: Self) -> Self;
    fn shift_left64(self, bits: u32) -> Self;
    fn shift_right64(self, bits: u32) -> Self;
    /// Multiplies each 32-bit half by the same half of `other`.
    fn mul(self, other: Self) -> Self;

    /// Reads four longs from each of as many rows as there are lanes, which start `stride` bytes
    /// apart. Vector `j` gets long `j` of every row.
    #[inline(always)]
    fn load_long_columns(simd: Self::Simd, bytes: &[u8], stride: usize) -> [Self; 4] {
        let mut columns = [Self::splat64(simd, 0); 4];
        for (j, column) in columns.iter_mut().enumerate() {
            let mut longs = [[0; 8]; 8];
            for (row, long) in longs[..Self::BYTES / 8].iter_mut().enumerate() {
                long.copy_from_slice(&bytes[row * stride + 8 * j..][..8]);
            }
            *column = Self::load(simd, longs.as_flattened());
        }
        columns
    }

    /// `bits` must be from 1 to 63.
    #[inline(always)]
    fn rotate_left64(self, bits: u32) -> Self {
        self.shift_left64(bits).xor(self.shift_right64(64 - bits))
    }

    /// `value` in every 64-bit lane.
    #[inline(always)]
    fn constant64(self, value: u64) -> Self {
        Self::splat64(self.simd(), value)
    }

    /// `word` in both halves of every lane.
    #[inline(always)]
    fn constant(self, word: u32) -> Self {
        self.constant64(u64::from(word) << 32 | u64::from(word))
    }
}

/// Repeats `$body` with `$i` as each constant below `$count`, which is at most 25. The compiler
/// unrolls only loops that it thinks small.
macro_rules! unroll {
    ($i:ident < $count:expr => $body:expr) => {
        unroll!(@ $i, $count, $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24)
    };
    (@ $i:ident, $count:expr, $body:expr; $($index:literal)*) => {{$(
        if const { $index < $count } {
            // The modulo keeps the index in bounds in the dead copies too, which are still compiled.
            let $i: usize = const { $index % $count };
            $body;
        }
    )*}};
}

/// Defines a table of one-line methods, each `#[inline(always)]` as vector code must be.
macro_rules! inlined {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? $body
    )*};
}

pub(crate) use {inlined, unroll};
