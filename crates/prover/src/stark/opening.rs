//! The columns' values at the out-of-domain point, and the quotients by which FRI proves them.

use p3_commit::{Mmcs as _, OpenedValues};
use p3_dft::Layout;
use p3_field::ExtensionField;
use p3_fri::{PcsProverTranscript, PcsShape};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;

use super::{Context, Tree, barycentric, constants, fri};
use crate::erased::Challenger;
use crate::machine::{Assembler, Element, Input, RunningSum};
use crate::{Config, ProofField};

/// A tree to open, and whether each of its matrices is opened at the next row's point too.
pub(super) struct Request<'a, F: ProofField> {
    pub tree: &'a Tree<F>,
    pub has_next: Vec<bool>,
}

/// The matrices of one height, each with the number of points at which it is opened.
struct Group<'a, F> {
    log_height: usize,
    matrices: Vec<(&'a RowMajorMatrix<F>, usize)>,
    points: Vec<Element<F>>,
    weights: RowMajorMatrix<F>,
}

pub(super) fn open<F: ProofField, E: ExtensionField<F>>(
    config: &Config<F, E>,
    context: &Context<F>,
    requests: &[Request<'_, F>],
    point: E,
    challenger: &mut Challenger<F>,
) -> (OpenedValues<E>, fri::Proof<F, E>) {
    let span = tracing::debug_span!("openings").entered();
    let mmcs = config.mmcs();
    let log_height =
        |matrix: &RowMajorMatrix<F>| matrix.height().ilog2() as usize - context.log_blowup;
    let mut matrices = Vec::new();
    for Request { tree, has_next } in requests {
        matrices.extend(
            mmcs.get_matrices(tree).into_iter().zip(has_next.iter().map(|&it| 1 + usize::from(it))),
        );
    }

    let (mut groups, mut values) = (Vec::new(), vec![Vec::new(); matrices.len()]);
    for log in (1..=F::TWO_ADICITY).rev() {
        let members: Vec<_> =
            (0..matrices.len()).filter(|&it| log_height(matrices[it].0) == log).collect();
        let Some(count) = members.iter().map(|&it| matrices[it].1).max() else { continue };
        let points = constants(&[point, point * F::two_adic_generator(log)][..count]);
        let weights = barycentric::weights(context, log, &points);
        // The barycentric formula's factor, which is the same at both points.
        let shift = F::GENERATOR.exp_power_of_2(log);
        let factor = (point.exp_power_of_2(log) - shift) * shift.mul_2exp_u64(log as u64).inverse();
        for &member in &members {
            for sums in barycentric::sums(context, matrices[member].0, &weights, matrices[member].1)
            {
                values[member].push(
                    E::reconstitute_from_base(sums)
                        .into_iter()
                        .map(|it| it * factor)
                        .collect::<Vec<_>>(),
                );
            }
        }
        groups.push((
            Group {
                log_height: log,
                matrices: members.iter().map(|&it| matrices[it]).collect(),
                points,
                weights,
            },
            members,
        ));
    }
    let mut rest = values.iter().cloned();
    let by_tree: OpenedValues<E> =
        requests.iter().map(|it| rest.by_ref().take(it.has_next.len()).collect()).collect();

    let shape = PcsShape::from_opened_values(&config.fri(), &by_tree);
    let mut transcript = PcsProverTranscript::<_, F, E>::new(challenger, shape);
    transcript.claimed_openings(&by_tree);
    let (challenge, witness) = transcript.batch_phase();
    drop(span);

    let mut inputs = Vec::new();
    for (group, members) in groups {
        let (mut powers, mut claims) = (challenge.powers(), [E::ZERO; 2]);
        for rows in members.iter().map(|&member| &values[member]) {
            for (claim, row) in claims.iter_mut().zip(rows) {
                row.iter().zip(&mut powers).for_each(|(&value, power)| *claim += value * power);
            }
        }
        inputs.push(group.quotient(context, Element::constant(challenge), &constants(&claims)));
    }

    let trees: Vec<_> = requests.iter().map(|request| request.tree).collect();
    let witness = witness.unwrap_or(F::ZERO);
    let proof = transcript
        .delegate(|challenger| fri::prove(config, context, inputs, &trees, witness, challenger));
    transcript.finish();
    (by_tree, proof)
}

impl<F: ProofField> Group<'_, F> {
    /// The sum of `(p(z) - p(x)) / (z - x)` over each column and point, each times the next power of the challenge.
    /// `claims` has the sum of the `p(z)` for each point.
    ///
    /// That is a polynomial of low degree. So it is computed on the first coset alone, and then blown up.
    fn quotient(
        &self,
        context: &Context<F>,
        challenge: Element<F>,
        claims: &[Element<F>],
    ) -> RowMajorMatrix<F> {
        let mut assembler = Assembler::new(&context.extension);
        let widest = self.matrices.iter().map(|(matrix, _)| matrix.width).max().unwrap_or(0);
        let powers = assembler.powers(challenge, widest + 1);
        let (mut sums, mut weight) = ([(); 2].map(|()| RunningSum::new()), Element::ONE);
        for (input, &(matrix, points)) in self.matrices.iter().enumerate() {
            let mut row = RunningSum::new();
            for (column, &power) in powers[..matrix.width].iter().enumerate() {
                let cell = Element::base(assembler.cell(input, column));
                row.add(&mut assembler, cell, power);
            }
            let row = row.total(&mut assembler);
            for sum in &mut sums[..points] {
                sum.add(&mut assembler, row, weight);
                weight = assembler.times(weight, powers[matrix.width]);
            }
        }

        let mut quotient = RunningSum::new();
        for (index, inverse) in assembler.inverses(&self.points).into_iter().enumerate() {
            // The barycentric weight is `x / (z - x)`, which is `z / (z - x) - 1`.
            let (weight, sum) =
                (assembler.element(self.matrices.len(), index), sums[index].total(&mut assembler));
            let pole = assembler.sum_of_products(inverse, &[[weight, inverse]]);
            let gap = assembler.minus(claims[index], sum);
            quotient.add(&mut assembler, gap, pole);
        }
        let quotient = quotient.total(&mut assembler);
        let code = assembler.finish(&context.extension.flatten(&[quotient]));

        let matrices = self.matrices.iter().map(|&(matrix, _)| matrix).chain([&self.weights]);
        let inputs: Vec<_> = matrices.map(|matrix| Input::of(Some(matrix))).collect();
        let (size, domain) =
            ([context.extension.degree, self.log_height], (Layout::BitReversed, F::GENERATOR));
        context.blown_up(size, domain, |cells| {
            let _span = tracing::debug_span!("openings").entered();
            code.run(context.backend, &inputs, 0, cells)
        })
    }
}
