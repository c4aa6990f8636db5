//! The field, and arithmetic on tables.

use seastack_core::binary::{Gf128, Kernels, Line};

use crate::{Values, times};

#[test]
fn products_of_elements() {
    let mut values = Values(1);
    for _ in 0..2000 {
        let (a, b) = (values.element(), values.element());
        assert_eq!(a * b, times(a, b));
    }
    let (x, element) = (Gf128::new(2), values.element());
    assert_eq!(x.powers().nth(128), Some(Gf128::new(0x87)));
    assert_eq!(element.squares().nth(128), Some(element));
}

#[test]
fn arithmetic_on_tables() {
    for (kernels, len) in Kernels::available().flat_map(|it| [0, 1, 3, 200].map(|len| (it, len))) {
        let mut values = Values(len as u64);
        let (lines, at) = ([0; 5].map(|_| values.lines(len)), values.element());
        let [a, b, c, d, w] = lines.each_ref().map(|it| Line::elements(it));
        let check = |kernel: &dyn Fn(&mut [Line], &[Line]),
                     expected: &dyn Fn(Gf128, Gf128) -> Gf128| {
            let mut found = lines[0].clone();
            kernel(&mut found, &lines[1]);
            let expected: Vec<_> = a.iter().zip(b).map(|(&a, &b)| expected(a, b)).collect();
            assert_eq!(Line::elements(&found), expected, "{kernels:?}");
        };
        check(&|a, b| kernels.add(a, b), &|a, b| a + b);
        check(&|a, b| kernels.add_scaled(a, b, at), &|a, b| a + times(b, at));
        check(&|a, b| kernels.multiply(a, b), &times);
        check(&|a, b| kernels.interpolate(a, b, at), &|a, b| {
            times(a, Gf128::ONE + at) + times(b, at)
        });

        let sum = |term: &dyn Fn(usize) -> Gf128| (0..4 * len).map(term).sum::<Gf128>();
        assert_eq!(kernels.dot(&lines[0], &lines[1]), sum(&|i| times(a[i], b[i])), "{kernels:?}");
        let round = |weighed: &dyn Fn(usize, Gf128) -> Gf128| {
            [
                sum(&|i| weighed(i, times(b[i], d[i]))),
                sum(&|i| weighed(i, times(a[i] + b[i], c[i] + d[i]))),
            ]
        };
        let (plain, weighted) = (round(&|_, it| it), round(&|i, it| times(w[i], it)));
        assert_eq!(
            kernels.round([&lines[0], &lines[1]], [&lines[2], &lines[3]], &lines[4]),
            weighted,
            "{kernels:?}"
        );

        let (left, right) = (zipped(a, b), zipped(c, d));
        assert_eq!(kernels.round_of_neighbours(&left, &right, None), plain, "{kernels:?}");
        assert_eq!(
            kernels.round_of_neighbours(&left, &right, Some(&lines[4])),
            weighted,
            "{kernels:?}"
        );
        check(&|folded, _| kernels.fold_neighbours(&left, folded, at), &|a, b| {
            a + times(a + b, at)
        });
    }
}

/// Elements of each in turn.
fn zipped(even: &[Gf128], odd: &[Gf128]) -> Vec<Line> {
    let line = |(even, odd): (&[Gf128], &[Gf128])| {
        Line([even[0], odd[0], even[1], odd[1]].map(Gf128::bits))
    };
    even.chunks(2).zip(odd.chunks(2)).map(line).collect()
}
