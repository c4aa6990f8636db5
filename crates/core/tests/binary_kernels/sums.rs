//! Weighted sums of bits, and grids of products.

use seastack_core::binary::{Gf128, Grid, Kernels, Line, Weights};

use crate::{Values, bit, times};

fn weighed(weights: &[Gf128], is_set: impl Fn(usize) -> bool) -> Gf128 {
    (0..weights.len()).filter(|&index| is_set(index)).map(|index| weights[index]).sum()
}

#[test]
fn rows_of_bits_are_combined() {
    for (count, width) in [(16, 1), (64, 8), (48, 3), (1152, 1)] {
        let mut values = Values(count as u64);
        let (weights, rows) = (values.elements(count), values.lines(count * width));
        let sum = |i: usize| weighed(&weights, |row| bit(&rows[row * width + i / 512], i % 512));
        let expected: Vec<_> = (0..512 * width).map(sum).collect();
        for kernels in Kernels::available() {
            let mut sums = values.lines(128 * width);
            Weights::new(kernels, &weights).combine(&mut rows.clone(), &mut sums);
            assert!(Line::elements(&sums) == expected, "{count} x {width} on {kernels:?}");
        }
    }
}

#[test]
fn elements_are_mapped() {
    let mut values = Values(2);
    let (weights, table, before) = (values.elements(128), values.lines(48), values.lines(48));
    let image = |(element, &sum): (&Gf128, _)| {
        weighed(&weights, |bit| element.bits() >> bit & 1 == 1) + sum
    };
    let expected: Vec<_> =
        Line::elements(&table).iter().zip(Line::elements(&before)).map(image).collect();
    for kernels in Kernels::available() {
        let mut sums = before.clone();
        Weights::new(kernels, &weights).add_mapped(&table, &mut sums);
        assert_eq!(Line::elements(&sums), expected, "{kernels:?}");
    }
}

#[test]
fn elements_become_lines_of_their_bits() {
    let elements: [Line; 128] = Values(3).lines(128).try_into().unwrap();
    for kernels in Kernels::available() {
        let mut lines = elements;
        kernels.transpose(&mut lines);
        for (instance, element) in Line::elements(&elements).iter().enumerate() {
            let bits = (0..128).map(|place| u128::from(bit(&lines[place], instance)) << place);
            assert_eq!(bits.sum::<u128>(), element.bits(), "{kernels:?}");
        }
    }
}

/// One place of a table's rows, at a point whose digits are 0, 1 or, for the sum of both, 2.
fn at_point(rows: &[Gf128], variables: u32, point: usize, place: usize) -> Gf128 {
    if variables == 0 {
        return rows[place];
    }
    let (size, (low, high)) = (3usize.pow(variables - 1), rows.split_at(rows.len() / 2));
    let halves = &[low, high][[0..1, 1..2, 0..2][point / size].clone()];
    halves.iter().map(|half| at_point(half, variables - 1, point % size, place)).sum()
}

#[test]
fn grids_sum_the_products_at_every_point() {
    for (variables, width) in [(3, 1), (3, 5), (4, 2), (6, 1)] {
        let (mut values, len) = (Values(variables.into()), width << variables);
        let (tables, weights, weight) =
            ([0; 2].map(|_| values.lines(2 * len)), values.lines(width), values.element());
        let expected = |point: usize| -> Gf128 {
            let term = |place| {
                let [a, b] = tables
                    .each_ref()
                    .map(|it| at_point(Line::elements(&it[len..]), variables, point, place));
                times(Gf128::new(a.bits() & b.bits()), Line::elements(&weights)[place])
                    + times(times(a, b), weight)
            };
            (0..4 * width).map(term).sum()
        };
        let expected: Vec<_> = (0..3usize.pow(variables)).map(expected).collect();
        for kernels in Kernels::available() {
            let (mut grid, [mut a, mut b]) =
                (Grid::new(kernels, variables as usize), tables.clone());
            grid.add_bits(&mut a, &mut b, &weights);
            grid.add_elements(&mut a, &mut b, weight);
            assert!(grid.sums() == expected, "{variables} variables on {kernels:?}");
        }
    }
}
