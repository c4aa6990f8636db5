//! What an instruction set supplies: vectors of wrapping integers.

/// A vector of `u32`, with what BLAKE3 and transposition need. Memory is little-endian.
pub(crate) trait Words: Copy {
    type Simd: Copy;
    const COUNT: usize;

    fn splat(simd: Self::Simd, word: u32) -> Self;
    fn load(simd: Self::Simd, bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);

    /// Reads eight words from each of `COUNT` rows that start `stride` bytes apart. Vector `j`
    /// gets word `j` of every row.
    fn load_columns(simd: Self::Simd, bytes: &[u8], stride: usize) -> [Self; 8];

    /// The reverse of `load_columns`.
    fn store_columns(columns: [Self; 8], bytes: &mut [u8], stride: usize);

    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn rotate_right(self, bits: u32) -> Self;
}
