//! GF(2^32) inside GF(2^128), in two bases: Cantor's numbers the points of a code, and a tower's its symbols.

use core::array;
use std::sync::LazyLock;

use super::Gf128;

/// Cantor's basis: the first element is 1, and each is `x^2 + x` of the next. Its first 8, 16 and 32 span subfields.
///
/// The whole chain has 128 elements, and may end in any whose trace is 1, such as `x^121`.
static CANTOR: LazyLock<[Gf128; 32]> = LazyLock::new(|| {
    let (mut basis, mut element) = ([Gf128::ZERO; 32], Gf128(1 << 121));
    for index in (0..128).rev() {
        (basis[index % 32], element) = (element, element * element + element);
    }
    basis
});

/// The sum of the elements of Cantor's basis that the bits of `index` choose.
///
/// The polynomial that vanishes on the first `2^d` points takes point `i` to point `i >> d`. A [`Code`](super::Code)'s
/// basis is the products of those polynomials.
pub fn point(index: u32) -> Gf128 {
    static BYTES: LazyLock<[[Gf128; 256]; 4]> =
        LazyLock::new(|| array::from_fn(|byte| spanned(&CANTOR[8 * byte..][..8])));
    BYTES.iter().zip(index.to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum()
}

/// What each bit of a symbol of 32 stands for.
///
/// Each byte is an element of GF(2^8) in Cantor's basis, and the four are coordinates in a tower over it. So a
/// factor from GF(2^8) acts on each byte alone, and one from GF(2^16) on each pair alike.
pub fn symbol_basis() -> &'static [Gf128; 32] {
    static BASIS: LazyLock<[Gf128; 32]> = LazyLock::new(|| {
        let tower = [Gf128::ONE, CANTOR[8], CANTOR[16], CANTOR[16] * CANTOR[8]];
        array::from_fn(|bit| tower[bit / 8] * CANTOR[bit % 8])
    });
    &BASIS
}

/// The bits of the symbol that stands for an element of GF(2^32). It branches on them, so they must be public.
pub(super) fn symbol(element: Gf128) -> u32 {
    /// The basis in echelon form, each element with its symbol. None has the lowest set bit of an earlier one.
    static ECHELON: LazyLock<[(u128, u32); 32]> = LazyLock::new(|| {
        let mut rows = [(0, 0); 32];
        for (bit, element) in symbol_basis().iter().enumerate() {
            rows[bit] = eliminate(&rows[..bit], (element.0, 1 << bit));
        }
        rows
    });
    let (rest, bits) = eliminate(&*ECHELON, (element.0, 0));
    assert_eq!(rest, 0, "the element lies outside GF(2^32)");
    bits
}

fn eliminate(rows: &[(u128, u32)], start: (u128, u32)) -> (u128, u32) {
    rows.iter().fold(start, |(rest, bits), &(row, row_bits)| {
        let has_pivot = rest >> row.trailing_zeros() & 1 == 1;
        if has_pivot { (rest ^ row, bits ^ row_bits) } else { (rest, bits) }
    })
}

/// For each byte, the sum of those of the eight `basis` values that its bits choose.
pub(super) fn spanned(basis: &[Gf128]) -> [Gf128; 256] {
    let mut table = [Gf128::ZERO; 256];
    for byte in 1..256usize {
        table[byte] = table[byte & (byte - 1)] + basis[byte.trailing_zeros() as usize];
    }
    table
}
