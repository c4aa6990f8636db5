//! The bases of GF(2^32), and the transform against evaluating each polynomial.

use seastack_core::binary::{Code, Gf128, Kernels, Line, Symbols, point, symbol_basis};

use crate::{Values, times};

fn rank(elements: impl Iterator<Item = Gf128>) -> usize {
    let mut basis: Vec<u128> = Vec::new();
    for element in elements {
        let rest = basis.iter().fold(element.bits(), |rest, row| rest.min(rest ^ row));
        basis.extend((rest != 0).then_some(rest));
    }
    basis.len()
}

#[test]
fn both_bases_span_the_subfield() {
    let cantor: Vec<_> = (0..32).map(|bit| point(1 << bit)).collect();
    assert_eq!(cantor[0], Gf128::ONE);
    assert!(cantor.windows(2).all(|it| it[0] == times(it[1], it[1]) + it[1]));
    for basis in [&cantor[..], symbol_basis()] {
        assert_eq!(rank(basis.iter().copied()), 32);
        assert!(basis.iter().all(|&it| (0..32).fold(it, |it, _| times(it, it)) == it));
    }
}

/// A row's elements, or what its symbols stand for.
fn values_of(symbols: Symbols, row: &[Line]) -> Vec<Gf128> {
    if symbols == Symbols::Elements {
        return Line::elements(row).to_vec();
    }
    let symbol = |planes: &[Line], place: usize| {
        let is_set =
            |&bit: &usize| Line::bytes(planes)[64 * (bit / 8) + place] >> (bit % 8) & 1 == 1;
        (0..32).filter(is_set).map(|bit| symbol_basis()[bit]).sum()
    };
    row.chunks(4).flat_map(|planes| (0..64).map(move |place| symbol(planes, place))).collect()
}

/// The basis polynomial of this number: the product of the powers of `x^2 + x`, under composition, that its bits choose.
fn basis_polynomial(number: usize, mut at: Gf128) -> Gf128 {
    let mut product = Gf128::ONE;
    for bit in 0..usize::BITS - number.leading_zeros() {
        product = if number >> bit & 1 == 1 { times(product, at) } else { product };
        at = times(at, at) + at;
    }
    product
}

/// The blocks lie on both sides of each point at which the twiddles leave a subfield.
#[test]
fn the_transform_evaluates_the_polynomials() {
    let codes: Vec<_> = Kernels::available().map(|it| (it, Code::new(it))).collect();
    let blocks = [
        (0, 4),
        (1, 3),
        (31, 3),
        (63, 2),
        (64, 2),
        (127, 1),
        (128, 1),
        (16_383, 2),
        (16_384, 2),
        (32_768, 1),
    ];
    for (block, layers) in blocks.into_iter().chain([(0x1357_9bdf, 3), (0x3fff_ffff, 2)]) {
        for (symbols, width) in [(Symbols::Elements, 3), (Symbols::Planes, 8)] {
            let lines = Values(block as u64).lines(width << layers);
            let rows: Vec<_> = lines.chunks(width).map(|it| values_of(symbols, it)).collect();
            let evaluate = |index: usize| {
                let at = point((block << layers | index) as u32);
                let weights: Vec<_> =
                    (0..rows.len()).map(|number| basis_polynomial(number, at)).collect();
                let column =
                    |i: usize| rows.iter().zip(&weights).map(|(row, &it)| times(row[i], it)).sum();
                (0..rows[0].len()).map(column).collect::<Vec<Gf128>>()
            };
            let expected: Vec<_> = (0..rows.len()).flat_map(evaluate).collect();
            for (kernels, code) in &codes {
                let mut found = lines.clone();
                code.transform(symbols, &mut found, block, layers);
                assert!(
                    values_of(symbols, &found) == expected,
                    "block {block} of {symbols:?} on {kernels:?}"
                );

                let (mut child, high) =
                    (lines[..lines.len() / 2].to_vec(), &lines[lines.len() / 2..]);
                code.add_twiddled(symbols, &mut child, high, 2 * block + 1);
                code.transform(symbols, &mut child, 2 * block + 1, layers - 1);
                assert!(
                    child == found[child.len()..],
                    "half of block {block} of {symbols:?} on {kernels:?}"
                );
            }
        }
    }
}
