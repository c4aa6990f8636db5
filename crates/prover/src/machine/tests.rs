//! The interpreter against Plonky3's scalar arithmetic, on every back end.

use std::iter::{once, repeat_with};

use p3_air::symbolic::{BaseEntry, SymbolicExpression, SymbolicVariable};
use p3_baby_bear::BabyBear;
use p3_field::ExtensionField;
use p3_goldilocks::Goldilocks;
use p3_koala_bear::KoalaBear;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use seastack_air::{Leaf, Recipe, Step};
use seastack_core::Backend;

use super::{Assembler, Code, Element, Extension, Input, ROWS};
use crate::ProofField;
use crate::trace::{self, Sources};

/// Half are at an edge. Over Goldilocks the last of those is not reduced.
fn element<F: ProofField>(rng: &mut SmallRng) -> F {
    let edges = [0, 1, 2, F::ORDER_U64 - 1, F::ORDER_U64 - 2, u32::MAX.into(), 1 << 32, u64::MAX];
    F::from_u64(edges.get(rng.random_range(0..16)).copied().unwrap_or_else(|| rng.random()))
}

fn run<F: ProofField>(code: &Code<F>, inputs: &[Input<'_, F>], rows: usize, expected: &[F]) {
    for backend in Backend::available() {
        let mut output = vec![F::NEG_ONE; rows * code.outputs];
        code.run(backend, inputs, 0, &mut output);
        assert!(output == expected, "{backend}, {rows} rows of {}", code.outputs);
    }
}

macro_rules! for_each_field {
    ($test:ident) => {
        $test::<KoalaBear>();
        $test::<BabyBear>();
        $test::<Goldilocks>();
    };
}

/// Some expressions are used again, some are long sums, and some columns are the same value or a constant.
#[test]
fn random_recipes_fill_what_their_expressions_say() {
    fn test<F: ProofField>() {
        let rng = &mut SmallRng::seed_from_u64(1);
        for (inputs, rows) in [(1, 1), (3, 7), (9, ROWS), (20, 3 * ROWS + 5), (8, 2)] {
            let column =
                |index| SymbolicVariable::<F>::new(BaseEntry::Main { offset: 0 }, index).into();
            let mut pool: Vec<SymbolicExpression<F>> = (0..inputs).map(column).collect();
            let mut steps = vec![Step::Input; inputs];
            for _ in 0..300 {
                let [x, y] = [(); 2].map(|()| {
                    pool[pool.len() - 1 - rng.random_range(0..pool.len().min(9))].clone()
                });
                let (length, constant) = (rng.random_range(0..150), element::<F>(rng));
                let value = match rng.random_range(0..10) {
                    0 => x + y,
                    1 => x - y,
                    2 | 3 => x * y + constant,
                    4 => -x * constant + y,
                    5 => SymbolicExpression::from(constant) - x,
                    6 => constant.into(),
                    7 => pool
                        .iter()
                        .rev()
                        .take(length)
                        .map(|term| term.clone() * element::<F>(rng))
                        .sum(),
                    _ => {
                        steps.push(Step::Value(x));
                        column(steps.len() - 1)
                    }
                };
                pool.push(value);
            }
            let (recipe, width) = (Recipe::new(&steps), steps.len() + 1);
            let values: Vec<F> = repeat_with(|| element(rng)).take(inputs * rows).collect();

            let mut expected = Vec::new();
            for given in values.chunks(inputs).chain(once(&F::zero_vec(inputs)[..])) {
                let mut row = [given, &F::zero_vec(width - inputs)].concat();
                for (place, step) in recipe.steps.iter().enumerate() {
                    let cell = |leaf| {
                        if let Leaf::Main { column, .. } = leaf {
                            row[column]
                        } else {
                            unreachable!()
                        }
                    };
                    if let Step::Value(node) = *step {
                        row[place] = recipe.expressions.evaluate(cell)[node];
                    }
                }
                expected.extend(row);
            }
            for backend in Backend::available() {
                let sources = Sources { public: &[], known: None, inputs: &values };
                let (trace, _) =
                    trace::fill::<F, ()>(&recipe, sources, [width, rows + 1], backend, &|_, _| ());
                assert!(trace.values == expected, "{backend}, {inputs} inputs");
            }
        }
    }
    for_each_field!(test);
}

#[test]
fn rows_of_any_width_are_read_and_written_where_they_should_be() {
    fn test<F: ProofField>() {
        let (extension, rng) = (Extension::of::<F>(), &mut SmallRng::seed_from_u64(2));
        for (width, rows) in [1, 2, 7, 8, 9, 15, 16, 17, 33]
            .into_iter()
            .zip([2, 4 * ROWS, ROWS, 32].into_iter().cycle())
        {
            let cells: Vec<F> = repeat_with(|| element(rng)).take(width * rows).collect();
            let mut assembler = Assembler::new(&extension);
            let outputs: Vec<_> =
                (0..width).rev().map(|column| assembler.cell(0, column)).collect();
            let code = assembler.finish(&outputs);
            let orders: [&(dyn Fn(usize) -> usize + Sync); 4] =
                [&|row| row, &|row| (row + 1) % rows, &|row| row / ROWS, &|row| row % 2];
            for order in orders {
                let row = |row| cells[order(row) * width..][..width].iter().rev().copied();
                run(
                    &code,
                    &[Input::new(&cells, width).at(order)],
                    rows,
                    &(0..rows).flat_map(row).collect::<Vec<_>>(),
                );
            }
        }
    }
    for_each_field!(test);
}

#[test]
fn extensions_multiply_and_invert_as_plonky3s_do() {
    fn over<F: ProofField, E: ExtensionField<F>>() {
        let (extension, rng) = (Extension::of::<E>(), &mut SmallRng::seed_from_u64(3));
        let mut random = repeat_with(|| E::from_basis_coefficients_fn(|_| element(rng)))
            .filter(|it| !it.is_zero());
        let (constant, values) =
            (random.next().unwrap(), random.take(2 * ROWS).collect::<Vec<_>>());

        let mut assembler = Assembler::new(&extension);
        let ([x, y], c) =
            ([0, 1].map(|index| assembler.element(0, index)), Element::constant(constant));
        let mut results = assembler.inverses(&[x, y, c]);
        // So many products take several instructions.
        results.push(assembler.sum_of_products(c, &[[x, y], [y, c], [c, x]].repeat(40)));
        results.push(assembler.minus(x, c));
        let code = assembler.finish(&extension.flatten(&results));

        let row = |&[x, y]: &[E; 2]| {
            let sum = constant + (x * y + y * constant + constant * x) * F::from_u8(40);
            [x.inverse(), y.inverse(), constant.inverse(), sum, x - constant]
        };
        let expected = E::flatten_to_base(values.as_chunks().0.iter().flat_map(row).collect());
        run(&code, &[Input::new(&E::flatten_to_base(values), 2 * E::DIMENSION)], ROWS, &expected);
    }
    fn test<F: ProofField>() {
        over::<F, F::Extension>();
        over::<F, F::LargeExtension>();
    }
    for_each_field!(test);
}

/// Hints are reduced, so a value past p is no fault.
#[test]
fn hints_see_canonical_values_and_fill_their_columns() {
    fn test<F: ProofField>() {
        let column = |index| -> SymbolicExpression<F> {
            SymbolicVariable::<F>::new(BaseEntry::Main { offset: 0 }, index).into()
        };
        let hint = |from, columns| Step::Hint { from, columns };
        let steps = [
            Step::Input,
            hint(vec![column(0) + F::ONE], 2),
            hint(vec![column(1), F::TWO.into()], 1),
        ];
        let inputs: Vec<F> = (0..1000).map(F::from_u32).collect();
        for backend in Backend::available() {
            let sources = Sources { public: &[], known: None, inputs: &inputs };
            let (trace, rows) = trace::fill(
                &Recipe::new(&steps),
                sources,
                [4, 1000],
                backend,
                &|hints, rows: &mut usize| {
                    hints.by_columns(&mut |from, into| {
                        [into[0], into[1]] = [from[0].map(|x| x / 2), from[0].map(|x| !x)]
                    });
                    hints.by_rows(&mut |from, into| {
                        (0..).zip(into).for_each(|(i, x)| *x = from[2 * i] - from[2 * i + 1])
                    });
                    *rows += hints.rows();
                },
            );
            let row = |x: u64| {
                let half = F::from_u64(x.div_ceil(2));
                [F::from_u64(x), half, F::from_u64(!(x + 1)), half - F::TWO]
            };
            assert!(trace.values.into_iter().eq((0..1000).flat_map(row)));
            assert_eq!(rows.into_iter().sum::<usize>(), 1000);
        }
    }
    for_each_field!(test);
}
