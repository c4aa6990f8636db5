//! The provers' vectors against scalar arithmetic, on every back end.

use seastack_core::Backend;
use seastack_core::field::{BabyBear, Field, Goldilocks, KoalaBear};
use seastack_core::vector::{Accumulator, COLUMNS, MAX_TERMS, Vector, VectorField, VectorKernel};

/// Elements whose value or whose Montgomery form is near zero, p, or the end of a limb.
fn edges<F: Field>() -> Vec<F> {
    let two = F::ONE + F::ONE;
    let powers = [0u64, 16, 22, 30, 31, 32, 43, 63].map(|bits| two.pow(bits.into()));
    let near = powers.into_iter().flat_map(|power| [power - F::ONE, power, -power, F::ONE - power]);
    let unit = two.pow(32u64.into()).inverse().unwrap();
    let mut edges: Vec<F> = near.flat_map(|x| [x, x * unit]).collect();
    let random = std::iter::successors(Some(two), |&x| Some(x * x * x + two));
    edges.extend(random.skip(5).take(64));
    edges
}

struct Check;

impl<F: VectorField> VectorKernel<F> for Check {
    type Output = ();

    fn run<V: Vector<Field = F>>(self, token: V::Token) {
        let edges = edges::<F>();
        let compare = |found: V, lanes: &[F], expected: &dyn Fn(F) -> F| {
            let mut stored = vec![F::ZERO; V::LANES];
            found.store(&mut stored);
            assert_eq!(stored, lanes.iter().map(|&x| expected(x)).collect::<Vec<_>>(), "{lanes:?}");
        };
        for (lanes, &y) in edges.chunks(V::LANES).flat_map(|it| edges.iter().map(move |y| (it, y)))
        {
            let (a, b, factor) = (V::load(token, lanes), V::splat(token, y), y.factor());
            compare(a + b, lanes, &|x| x + y);
            compare(a - b, lanes, &|x| x - y);
            compare(a * b, lanes, &|x| x * y);
            compare(a.scale(&factor), lanes, &|x| x * y);

            let (mut products, mut multiples) = (V::Products::new(a), V::Multiples::new(a));
            for terms in 1..=MAX_TERMS as u64 {
                (products, multiples) = (products.add(a, b), multiples.add(a, &factor));
                if terms % 2 == 0 {
                    (products, multiples) = (products.carry(), multiples.carry());
                }
                if !(6..=62).contains(&terms) {
                    let expected = |x| x + x * y * F::new(terms).unwrap();
                    compare(products.carry().finish(), lanes, &expected);
                    compare(multiples.carry().finish(), lanes, &expected);
                }
            }
        }

        for stride in [0, 1, 5, 8] {
            let columns =
                V::load_columns(token, &edges[..(V::LANES - 1) * stride + COLUMNS], stride);
            for (j, column) in columns.into_iter().enumerate() {
                let lanes: Vec<F> = (0..V::LANES).map(|row| edges[row * stride + j]).collect();
                compare(column, &lanes, &|x| x);
            }
        }
    }
}

#[test]
fn vectors_compute_as_scalars_do() {
    for backend in Backend::available() {
        KoalaBear::run(backend, Check);
        BabyBear::run(backend, Check);
        Goldilocks::run(backend, Check);
    }
}
